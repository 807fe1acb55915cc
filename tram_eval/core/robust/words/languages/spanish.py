SPANISH = """Spanish, latin
answer: respuesta//s
answers: respuestas cada_respuesta
option: opción opcion opciones alternativa//s letra//s inciso//s elección
thing: afirmación afirmaciones enunciado//s solución
right: correct/a/o/as/os verdader/a/o/as ciert/a/o/as mejor adecuad/a/o acertada apropiada
right: más_probable
final: final definitiva mi solo sólo
wrong: incorrect/a/o/as/os fals/a/o/as erróne/a/o/as equivocad/a/o descartad/a/o
is: es sea son sería será está ser corresponde_a
not: no ni en_lugar_de descartamos no_puede no_podría no_debe//ría
and: y e
or: o u
but: pero sino sin_embargo aunque
because: porque ya_que pues puesto_que dado_que
so: por_lo_tanto por_tanto entonces así_que en_conclusión por_ello en_resumen
choose: elijo escojo elegir elegiría selecciono marcaría
think: creo pienso
if: si por_ejemplo
maybe: quizá//s tal_vez podría
revise: espera un_momento en_realidad perdón disculpa corrección
none: ninguna ninguno
refuse: no_lo_sé no_sé no_se_puede_determinar no_puedo
all: todas
other: otr/a/as demás anterior
this: esta esto que
about: a de para entre en
explanation: explicación justificación razonamiento
question: pregunta ejercicio
filler: la el las los un una lo más número nº yo probablemente
ordinals: primera,primer segunda,segundo tercera,tercer cuarta,cuarto quinta,quinto
months: enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
greeting: claro por_supuesto hola
pleasantry: espero_que espero_haber si_tienes_alguna
"""
