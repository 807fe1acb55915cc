YORUBA = """Yoruba, latin
answer: ìdáhùn èsì
option: àṣàyàn ẹ̀yàn lẹ́tà
thing: gbólóhùn
right: tọ́ tọ̀nà tọna péye yẹ òtítọ́ dára_jù
final: ìkẹyìn nìkan
wrong: àṣìṣe àìtọ́ irọ́ tí_kò_tọ́ ti_ko_to
is: ni jẹ́ je
not: kì_í_ṣe kìí_ṣe kii_se kò ko
not_after: kọ́
and: àti ati
or: tàbí àbí
but: ṣùgbọ́n àmọ́ bí_kò_ṣe
because: nítorí
so: nítorí_náà torí_náà
choose: yan
if: bí tí_ó_bá
maybe: bóyá
revise: dúró má_bínú ní_tòótọ́
none: kò_sí
refuse: èmi_kò_mọ̀ n_kò_mọ̀
all: gbogbo
other: mìíràn yòókù
this: èyí yìí
explanation: àlàyé
question: ìbéèrè
filler: tí ti ó o tó to náà naa mo àwọn
ordinals: àkọ́kọ́,kìíní kejì kẹta kẹrin karùn-ún
greeting: ẹ_n_lẹ́ dájúdájú
pleasantry: mo_nírètí ẹ_ṣé
"""
