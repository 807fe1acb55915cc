SWAHILI = """Swahili, latin
answer: jibu majibu jawabu
answers: majibu kila_jibu
option: chaguo machaguo herufi
thing: kauli
right: sahihi kweli bora linalofaa
final: mwisho langu pekee
wrong: kosa makosa uongo lisilo_sahihi batili
is: ni ndilo ndio ndiyo litakuwa
not: si sio siyo silo wala haliwezi_kuwa haiwezi_kuwa
and: na
or: au ama
but: lakini bali ila
because: kwa_sababu kwani kwa_kuwa
so: kwa_hivyo kwa_hiyo hivyo basi
choose: nachagua ninachagua chagua
if: ikiwa kama kwa_mfano
maybe: labda huenda
revise: subiri ngoja samahani kwa_kweli
none: hakuna
refuse: sijui siwezi haiwezekani
all: yote
other: lingine mengine
this: hili hii
explanation: maelezo ufafanuzi
question: swali
filler: la ya zaidi lililo namba
ordinals: kwanza pili tatu nne tano
greeting: hakika sawa habari
pleasantry: natumaini natumai asante
"""
