TURKISH = """Turkish, latin
answer: cevap//lar cevab/ı/ım/ımız yanıt//lar/ı/ım cevaptır yanıttır
answers: cevaplar* yanıtlar* her_cevabı
option: seçenek//ler/tir seçeneğ/i/idir seçenekleri//dir şık şıkk/ı/ıdır şıkları//dır
thing: ifade//si/ler sonuç
right: doğru//dur/su uygun//dur en_iyi
final: nihai son sadece yalnızca
wrong: yanlış//tır hatalı//dır
is: 'dir 'dır 'dur 'dür 'tir 'tır 'tür dir dır olur olacaktır olmalıdır şudur
not_after: değil//dir olamaz
and: ve ile
or: veya ya_da yahut
but: ama fakat ancak
because: çünkü zira
so: dolayısıyla bu_nedenle bu_yüzden o_halde sonuç_olarak yani
choose_after: seçiyorum seçerim seçilmelidir
if: eğer örneğin
maybe: belki olabilir
revise: bekle bir_dakika aslında pardon düzeltme
none: hiçbiri
refuse: bilmiyorum belirlenemez cevaplayamam
all: hepsi tüm
other: diğer önceki
this: bu
explanation: açıklama gerekçe
question: soru
filler: en olan ise 'yi 'yı 'i numaralı
ordinals: birinci,ilk ikinci üçüncü dördüncü beşinci
months: ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık
greeting: elbette tabii merhaba
pleasantry: umarım
"""
