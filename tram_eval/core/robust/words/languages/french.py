FRENCH = """French, latin
answer: réponse//s reponse//s
answers: réponses chaque_réponse
option: option//s choix lettre//s proposition//s
thing: affirmation//s énoncé//s solution
right: correct//e/s/es bon//ne/nes/s exact//e/es juste//s vrai//e/es meilleur//e approprié//e
final: finale définitive ma mon seul//e/es
wrong: faux fausse//s incorrect//e/s/es mauvais//e/es erroné//e/es inexact//e
is: est sont serait sera être semble correspond_à s'agit_de
not: pas ni non jamais plutôt_que
and: et ainsi_que
or: ou
but: mais cependant toutefois
because: car parce_que puisque
so: donc ainsi alors par_conséquent en_conclusion
choose: choisis choisir choisirais opte_pour retiens
think: pense crois
if: si par_exemple
maybe: peut-être pourrait
revise: attendez attends en_fait pardon désolé rectification
none: aucun//e
refuse: je_ne_sais_pas impossible_de je_ne_peux_pas
all: toutes tous
other: autre//s précédente
this: ce c' cette cela qui
about: à de parmi pour
explanation: explication raisonnement
question: question exercice
filler: le la les l' un une ne n' je j' plus bien que numéro doit probablement
ordinals: premier,première deuxième,seconde troisième quatrième cinquième
months: janvier février mars avril mai juin juillet août septembre octobre novembre décembre
greeting: bien_sûr bonjour d'accord
pleasantry: j'espère n'hésitez_pas n'hésite_pas
"""
