PORTUGUESE = """Portuguese, latin
answer: resposta//s gabarito
answers: respostas cada_resposta
option: opção opções alternativa//s letra//s escolha item
thing: afirmação afirmações afirmativa//s assertiva//s solução
right: corret/a/o/as/os cert/a/o/as verdadeir/a/o/as melhor adequada apropriada
final: final minha apenas somente
wrong: incorret/a/o/as/os errad/a/o/as/os fals/a/o/as inadequada
is: é seja são seria será está estão ser corresponde_à
not: não nem em_vez_de não_pode//ria não_deve//ria
and: e
or: ou
but: mas porém contudo entretanto e_sim
because: porque pois já_que
so: portanto logo assim então dessa_forma desse_modo
choose: escolho escolheria escolher marcar
think: acho acredito
if: se caso por_exemplo
maybe: talvez poderia
revise: espere espera na_verdade desculpe correção
none: nenhum//a
refuse: não_sei não_é_possível não_posso
all: todas
other: outr/a/as demais anterior
this: esta essa isso que
about: de da do para entre no na
explanation: explicação justificativa
question: pergunta questão
filler: a o as os um uma mais eu número sim
ordinals: primeira segunda terceira quarta quinta
months: janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
greeting: claro olá com_certeza
pleasantry: espero_ter espero_que
"""
