GERMAN = """German, latin
answer: antwort//en lösung//en endantwort
answers: antworten jede_antwort
option: option//en antwortoption//en antwortmöglichkeit//en möglichkeit auswahl wahl buchstabe
thing: aussage//n ergebnis
right: richtig//e/en/er korrekt//e/en/er beste//n zutreffend//e/en wahr//e stimmt passendste
right: trifft_zu wahrscheinlichste
final: meine endgültige finale nur
wrong: falsch//e/en/er inkorrekt//e unzutreffend//e ausgeschlossen
is: ist sind lautet lauten wäre sein entspricht
not: nicht kein//e weder statt auf_keinen_fall keinesfalls nicht,_dass
and: und sowie
or: oder bzw
but: aber sondern jedoch
because: weil da denn
so: also daher deshalb somit folglich damit demnach zusammenfassend
choose: wähle wählen entscheide_mich_für
think: denke glaube
if: wenn falls zum_beispiel
maybe: vielleicht könnte möglicherweise
revise: moment warte eigentlich korrektur entschuldigung nein,
none: keine_der keiner_der keines_der
refuse: ich_weiß_es_nicht ich_weiß_nicht nicht_bestimmen nicht_beantworten
all: alle
other: andere//n übrigen vorherige
this: dies diese es
about: auf für von
explanation: erklärung begründung erläuterung
question: frage aufgabe
filler: der die das ein eine ich am auch hier nummer nr muss wohl wahrscheinlich
ordinals: erste zweite dritte vierte fünfte
months: januar februar märz april mai juni juli august september oktober november dezember
greeting: natürlich gerne klar
pleasantry: ich_hoffe lass_mich_wissen
"""
