INDONESIAN = """Indonesian, latin
answer: jawaban//nya jawab jawapan//nya
answers: setiap_jawaban tiap_jawaban jawaban-jawaban
option: pilihan//nya opsi huruf
thing: pernyataan
right: benar tepat betul sesuai terbaik
final: akhir hanya
wrong: salah keliru kurang_tepat
is: adalah ialah yaitu yakni merupakan
not: bukan//lah tidak//lah
and: dan serta
or: atau
but: tetapi tapi melainkan namun
because: karena sebab kerana
so: jadi maka sehingga oleh_karena_itu dengan_demikian
choose: memilih pilih
if: jika kalau apabila misalnya
maybe: mungkin
revise: tunggu sebenarnya maaf ralat koreksi
none: tidak_ada
refuse: tidak_tahu tidak_dapat_ditentukan tidak_bisa_menjawab
all: semua
other: lain lainnya sebelumnya
this: ini itu
explanation: penjelasan pembahasan alasan
question: pertanyaan soal soalan
filler: yang paling saya nomor seharusnya
word: salah_satu
ordinals: pertama kedua ketiga keempat kelima
months: januari februari maret april mei juni juli agustus september oktober november desember
greeting: tentu baik halo
pleasantry: semoga terima_kasih
"""
