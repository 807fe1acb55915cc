DUTCH = """Dutch, latin
answer: antwoord//en eindantwoord
answers: antwoorden elk_antwoord
option: optie//s keuze//s alternatief antwoordoptie
thing: stelling//en uitspraak bewering oplossing
right: juist//e correct//e goed//e beste klopt waar
final: mijn uiteindelijke definitieve alleen
wrong: fout//e foutief onjuist//e verkeerd//e incorrect//e onwaar
is: is zijn luidt wordt
not: niet geen
and: en
or: of
but: maar echter
because: omdat want aangezien
so: dus daarom kortom
choose: kies kiezen
if: als indien bijvoorbeeld
maybe: misschien mogelijk
revise: wacht eigenlijk correctie bij_nader_inzien
none: geen_van geen_enkele
refuse: ik_weet_het_niet niet_te_bepalen
other: andere overige vorige
this: dit dat deze
explanation: uitleg toelichting
question: vraag
filler: de het een ik voor meest nummer ook zou moet
ordinals: eerste tweede derde vierde vijfde
months: januari februari maart april mei juni juli augustus september oktober november december
greeting: natuurlijk zeker hallo
pleasantry: ik_hoop hopelijk laat_het_me_weten
"""
