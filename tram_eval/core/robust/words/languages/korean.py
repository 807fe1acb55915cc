KOREAN = """Korean, hangul
answer: 정답 답 답변 해답 답안
answers: 각_답변 각_답안
option: 선택지 보기 옵션 선지 항목
thing: 것 진술 결론
right: 옳은 옳다 옳습니다 맞는 맞다 맞습니다 올바른 올바릅니다 적절 알맞은 정확 적합 타당
final: 최종 오직
wrong: 틀린 틀렸 틀립니다 오답 잘못 부적절 옳지_않 맞지_않 적절하지_않 올바르지_않
is: 은 는 이 가 입니다 이다 예요 이에요 됩니다 일_것
not_after: 아니 아닙니다 아닌 않 일_수_없 될_수_없
and: 와 과 및 그리고
or: 또는 혹은 이나
but: 하지만 그러나 반면
because: 왜냐하면 때문 이므로
so: 따라서 그러므로 그래서 결론적으로 즉
choose_after: 을_선택 를_선택 을_고르 를_고르
if: 만약 만일 예를_들어
maybe: 아마 어쩌면
revise: 잠깐 잠시만 정정 죄송 다시_생각
none: 정답_없음 정답이_없 답이_없
refuse: 모르겠 알_수_없 판단할_수_없 답변할_수_없
all: 모든
other: 다른 나머지
this: 이것 이는
explanation: 해설 설명 이유 풀이
question: 문제 질문
filler: 가장 한 합니다 하다 바로 모두 제
word: 응답 대답 이유는 이후 이전 이상 이하 가능 결과
ordinals: 첫_번째,첫번째 두_번째,두번째 세_번째,세번째 네_번째,네번째 다섯_번째
counter: 번
greeting: 네, 물론입니다 안녕하세요
pleasantry: 도움이_되 감사합니다 궁금한_점
"""
