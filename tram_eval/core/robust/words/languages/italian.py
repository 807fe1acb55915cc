ITALIAN = """Italian, latin
answer: rispost/a/e
answers: risposte ogni_risposta ciascuna_risposta
option: opzion/e/i scelta lettera alternativa
thing: affermazion/e/i soluzione
right: corrett/a/o/e/i giust/a/o/e esatt/a/o/e ver/a/e migliore appropriata
final: finale definitiva mia solo
wrong: sbagliat/a/o/e errat/a/o/e fals/a/o/e scorrett/a/o
is: è sono sarebbe sarà essere corrisponde_a
not: non né anziché non_può non_potrebbe non_deve
and: e ed
or: o oppure
but: ma però bensì tuttavia
because: perché poiché in_quanto
so: quindi dunque pertanto perciò in_conclusione
choose: scelgo sceglierei scegliere
think: penso credo
if: se ad_esempio
maybe: forse potrebbe
revise: aspetta anzi in_realtà scusa correzione
none: nessuna nessuno
refuse: non_lo_so non_posso non_è_possibile
all: tutte
other: altr/a/e precedente
this: questa questo che
about: a di tra per alla
explanation: spiegazione motivazione
question: domanda quesito
filler: la il le lo l' un una un' più numero quella probabilmente
ordinals: prima seconda terza quarta quinta
months: gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre
months: dicembre
greeting: certo certamente ciao
pleasantry: spero fammi_sapere
"""
