POLISH = """Polish, latin
answer: odpowied/ź/zi/zią/z
answers: każdą_odpowiedź możliwe_odpowiedzi poszczególne_odpowiedzi
option: opcj/a/e/ę/ą/i wariant litera wybór
thing: stwierdzeni/e/a zdanie rozwiązanie
right: poprawn/a/e/y/ą prawidłow/a/e/y/ą właściw/a/e/y/ą najlepsz/a/ą prawdziw/a/e prawda
final: ostateczn/a/ą moja tylko
wrong: błędn/a/e/y/ą niepoprawn/a/e/y/ą nieprawidłow/a/e/y/ą fałszyw/a/e zła fałsz
is: jest są to brzmi będzie
not: nie ani nie_może_być
and: i oraz
or: lub albo czy
but: ale lecz jednak tylko_że
because: bo ponieważ gdyż
so: więc zatem dlatego stąd podsumowując ostatecznie
choose: wybieram wybrać wybieramy
if: jeśli jeżeli gdyby na_przykład
maybe: może
revise: chwila czekaj właściwie przepraszam poprawka
none: żadna żaden żadne
refuse: nie_wiem nie_można_określić nie_mogę
all: wszystkie
other: inn/a/e pozostałe
this: ta która
explanation: wyjaśnienie uzasadnienie
question: pytanie zadanie
filler: numer nr najbardziej
ordinals: pierwsza druga trzecia czwarta piąta
months: stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października
months: listopada grudnia
greeting: oczywiście jasne cześć
pleasantry: mam_nadzieję daj_znać
"""
