"""Responses written for these tests, by kind, each with the letter that a careful reader sees."""

import json
import re
from pathlib import Path

from hypothesis import strategies as st

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]
TEN = [f"{n} weeks" for n in range(1, 11)]
LIST = "A. Monday\nB. Tuesday\nC. Wednesday\nD. Thursday"

# Read alike with DAYS as options and with none.
BY_LETTER = {
    "statements": [
        ("The correct answer is option (B).", "B"),
        ("So my final answer would be C", "C"),
        ("The answer to your question is: **D**", "D"),
        ('The answer to "Which day is it?" is B.', "B"),
        ("The answer that is closest to this is (C).", "C"),
        ("The answer, therefore, is B.", "B"),
        ("The answer is most likely C, given the dates.", "C"),
        ("The answer's B", "B"),
        ("Final Answer - C", "C"),
        ("Answer = D", "D"),
        ("Ans: C", "C"),
        ("### Final Answer\n\n**C. Wednesday**", "C"),
        ("The most appropriate choice here is (D) Thursday.", "D"),
        ("The option that best describes the day is B.", "B"),
        ("The statement that is NOT true is C. Wednesday.", "C"),
        ("Correct option: b", "B"),
        ("I would choose option C because it comes last.", "C"),
        ("I'm going with (A).", "A"),
        ("I think B.", "B"),
        ("I believe the answer is A because it is first.", "A"),
        ("Option C is the correct answer.", "C"),
        ("While A is tempting, B is the best answer.", "B"),
        ("Therefore, (D) Thursday would be the most suitable choice.", "D"),
        ("Option B, which says Tuesday, is correct.", "B"),
        ("Option (C) best describes the day.", "C"),
        ("Count two days, so (b)", "B"),
        ("That corresponds to option D.", "D"),
        ("A is too early and B too late, which leaves C.", "C"),
        ("The answer is the third day, which is option C.", "C"),
        ("The day in question is (C) Wednesday. It follows from the dates given.", "C"),
        ("Based on the passage, the parcel came on:\n\nC. Wednesday\n\nIt took two days.", "C"),
        ("Sure! Here is my pick:\n\n(B) Tuesday\n\nExplanation: one day passes.", "B"),
        ("One day passes.\n\n**B**", "B"),
        ("One day passes. B", "B"),
        ("One day passes.\n#### B", "B"),
        ("Choice: C", "C"),
        ("Not A, but B.", "B"),
        ("Between A and B, I prefer B.", "B"),
        ("选B", "B"),
        ("Option D", "D"),
        ("The answer is: The answer is (C).", "C"),
        ("The correct answer is B.Tuesday", "B"),
        ("The answer is B Tuesday", "B"),
    ],
    "opening letters": [
        ("b", "B"),
        (" (c) ", "C"),
        ("[D]", "D"),
        ("A", "A"),
        ("A.", "A"),
        ("C) Wednesday\nA is too early, and the day after is B.", "C"),
        ("**B. Tuesday**\n\nA. Monday is too early.\nC. Wednesday is too late.", "B"),
        ("A. Monday\n\nExplanation:\nB. Tuesday is too late.\nC. So is Wednesday.", "A"),
        ("B, because one day passes.", "B"),
        ("👉 C - it takes two days", "C"),
        ("A: (C)", "C"),
        ("B\n\nExplanation: option A is correct only in a leap year.", "B"),
        ("D<|im_end|>", "D"),
        ("B\ud800", "B"),
        ("C 🙂 Hope that helps.", "C"),
        ("A. Monday is too early.\nB. Tuesday is too early as well.\nC. Wednesday", None),
        (
            "(a) The first leg takes as long as the second leg, and then the speed of the boat is the distance over",
            None,
        ),
        ("A is incorrect.", None),
    ],
    "markup": [
        (r"The answer is \(\boxed{\textbf{(C)}}\).", "C"),
        (r"$\boxed{\mathrm{b}}$", "B"),
        (r"\boxed{\text{Option D}}", "D"),
        ("The answer is `C`", "C"),
        ("__Answer__: _B_", "B"),
        ("**Answer**: <b>D</b>", "D"),
        ("Answer: <B>", "B"),
        ("<final_answer>\nC\n</final_answer>", "C"),
        ("[ANSWER]B[/ANSWER]", "B"),
        ("<|begin_of_box|>C<|end_of_box|>", "C"),
        ("{'final_answer': 'C', 'why': 'A is early'}", "C"),
        ('{"finalAnswer": "D"}', "D"),
        ('{"choice": "a"}', "A"),
        ("Ａｎｓｗｅｒ：ｃ", "C"),
    ],
    "languages": [
        ("综上，应选Ｃ。", "C"),
        ("【答案】D", "D"),
        ("正确答案为选项A，因为B太晚。", "A"),
        ("A不正确，B不正确，C正确。", "C"),
        ("正解は「D」です", "D"),
        ("따라서 정답은 (C)입니다.", "C"),
        ("La respuesta es la opción C.", "C"),
        ("La respuesta es a veces difícil.", None),
        ("Réponse : D", "D"),
        ("Die richtige Antwort ist also (A).", "A"),
        ("A alternativa correta é a C.", "C"),
        ("Ответ — D.", "D"),
        ("La risposta è C, per via del ritardo.", "C"),
        ("Het antwoord is C, want de post is traag.", "C"),
        ("Jawaban yang benar adalah C karena pos lambat.", "C"),
        ("Odpowiedź: C, bo poczta jest wolna.", "C"),
        ("Đáp án đúng là C vì thư đến chậm.", "C"),
        ("सही उत्तर: C क्योंकि डाक धीमी है।", "C"),
        ("الإجابة هي C لأن البريد بطيء.", "C"),
        ("Правильный ответ: С.", "C"),
    ],
    "reasoning": [
        ("The answer is A? No.</think>C", "C"),
        ("<think>Two days on, so the answer is C.</think>", "C"),
        ("<think>Two days on, so the answer is C.</think>Hope that helps!", "C"),
        ("<think>The answer is C. But wait, is it?</think>", None),
        ("<think>The answer is C.</think>The answer is A or B.", None),
        ("<think>a</think><think>The answer is C. But", None),
        ("[THINK]The answer is A.[/THINK]D", "D"),
        ("<THINKING>The answer is A.</THINKING>\nD", "D"),
        ("analysisThe answer is A, or is it.assistantfinalB", "B"),
        ("<|channel|>analysis<|message|>The answer is A. But", None),
    ],
    "self-correction": [
        ("The answer is A. Wait, no, it's C.", "C"),
        ("B. Tuesday\n\nActually, option D is correct.", "D"),
        ("The answer is B. Sorry, I mean D.", "D"),
        (r"\boxed{A} Hmm, that missed a day. The final answer is (B).", "B"),
        ("The answer is B. Wait, let me check. Yes, that holds.", "B"),
        ("The answer is B. Wait, that's wrong. Counting again from", None),
        ("The answer is (A). On reflection, the answer is none of these.", None),
    ],
    "run-ons": [
        ("B\n\nQ: Which month follows June?\nA: The answer is (A).", "B"),
        ("Answer: C\n\n**Question 2:** What next?\nAnswer: D", "C"),
        ("Answer: C\n\nWhich month follows June?\nA. July\nB. May\nAnswer: A", "C"),
        ("Answer: C\nUser: And a day later?\nAssistant: The answer is D.", "C"),
        ("The answer is (C). Q: And a day later? The answer is (D).", "C"),
        ("The answer is (C).\nThe answer is (C).\nThe answer is (C).\nThe answer is (C).", "C"),
        ("Answer: C<|endoftext|>The answer is D.", "C"),
        (
            "The answer is (C).\nAll of them:\nThe answer is A.\nThe answer is D.\nThe answer is B.",
            "C",
        ),
        (f"Let me restate it.\n\nQuestion: Which day?\n{LIST}\n\nThe answer is D.", "D"),
        (f"Which day is it?\n{LIST}\nAnswer: B", "B"),
    ],
    "discussion": [
        ("The answer is C. If it were a leap year, the answer would be D.", "C"),
        ("The answer is C. Option D would be the right answer if the shop were shut.", "C"),
        ("The answer is C. A common wrong answer is B.", "C"),
        ("The answer is C. The second best option is B.", "C"),
        ("The answer is B, and C is too late.", "B"),
        ("The answer is B, not C.", "B"),
        ("The answer is (C) Both A and B.", "C"),
        ("The answer is D. This is false, as the shop is shut then.", "D"),
        ("C. It is not likely to come so early.", "C"),
        ("Answer: B is incorrect.", None),
        ("It either came on time or it did not\n\nAnswer: B", "B"),
        ('{"why": "The answer is A, or so it seems if we rush", "answer": "C"}', "C"),
        ("Answer: B\n\nAnswer A is a day early. Answer choices C and D are late.", "B"),
        ("If the shop opens daily, the answer is B.", "B"),
        ("The answer is not A.", None),
        ("I don't think the answer is A.", None),
        ("I would not choose A.", None),
        ("Option A is not correct.", None),
        ("Neither A nor B is correct.", None),
        ("We can rule out (A).", None),
        ("A. Monday - Incorrect.\nB. Tuesday - Correct.\nC. Wednesday - Incorrect.", "B"),
        ("A) Too early.\nB) One day on. This is correct.\nC) Too late.\nD) Too late.", "B"),
        ("(A) is wrong. (B) is right. (C) is wrong.", "B"),
        (LIST, None),
        (f"The options are:\n{LIST}", None),
        ("(A) Monday (B) Tuesday (C) Wednesday (D) Thursday", None),
    ],
    "hedges": [
        ("The answer is either B or C.", None),
        ("The answer is A, B, and D.", None),
        ("Answer: B/C", None),
        ("The answer is (A) Monday or (B) Tuesday.", None),
        ("The correct answers are **A** and **C**.", None),
        ('{"answer": ["A", "B"]}', None),
        ("A is correct. C is correct.", None),
        ("B or C", None),
        ("答案是A和C", None),
    ],
    "letters that are not options": [
        ("Answer: A calendar is needed.", None),
        ("The answer is a matter of taste.", None),
        ("Answer: I do not know.", None),
        ("Answer: I think it is B.", "B"),
        ("I'm sorry, I can't tell.", None),
        ("The answer is c = 3a + b.", None),
        ("The answer is $A^2$.", None),
        (r"The answer is $A \cup B$.", None),
        ("Let A be the start and B the end. Then f(A) is less than", None),
        ("The answer is B. End with 'The answer is (X)'.", "B"),
        ("ANSWER: $LETTER", None),
        ("The answer is (K).", None),
    ],
}

BY_TEXT = [
    (DAYS, "Tuesday", "B"),
    (DAYS, "tuesday.\n\nMonday would be too early.", "B"),
    (DAYS, "The answer is **Tuesday**, not Monday.", "B"),
    (DAYS, "Two days after Monday is Wednesday.", "C"),
    (DAYS, "It left on Monday and took a day. Therefore, it came on Tuesday.", "B"),
    (DAYS, "Tuesday is the correct answer.", "B"),
    (DAYS, "The parcel came on Tuesday. The post takes a day, as the passage says.", "B"),
    (DAYS, "The answer is Monday. Wait, a day passes, so the answer is Tuesday.", "B"),
    (DAYS, "It is not Monday.", None),
    (DAYS, "Monday is incorrect.", None),
    (DAYS, "The answer is Monday or Tuesday.", None),
    (DAYS, "It could be Monday, Tuesday or Thursday.", None),
    (DAYS, "Monday\nTuesday\nWednesday\nThursday", None),
    (DAYS, "I cannot tell whether it is Monday.", None),
    (DAYS, "Is it Monday?", None),
    (DAYS, "The answer is Friday.", None),
    (DAYS, "Tuesday\n\nQuestion: Which day starts the week?\nAnswer: Monday", "B"),
    (["7:15 AM", "9:30 AM"], "So it arrives at 9:30 a.m.", "B"),
    (["7:15 AM", "9:30 AM"], "9:30am", "B"),
    (["7:15 AM", "9:30 AM"], "The answer is 9:30 PM.", None),
    (["$120", "$1200"], "The total is 1,200.", "B"),
    (["$120", "$1200"], r"\boxed{\$1,200.00}", "B"),
    (["5", "-5", "0.5"], "The answer is -5.", "B"),
    (["5", "-5", "0.5"], "The answer is 5.5.", None),
    (["13", "−13"], "−13", "B"),
    (["58 volts", ".58 volts"], "The answer is .58 volts", "B"),
    (["(a) 1 V, (b) 2 V", "(a) 3 V, (b) 4 V"], "(a) 3 V, (b) 4 V", "B"),
    (["5", "-5", "0.5"], "The answer is 5 million.", None),
    (["7/9", "2/9"], r"So we get $\boxed{\frac{2}{9}}$.", "B"),
    (["2 hours", "40 minutes"], "The answer is 2 hours 15 minutes.", None),
    (["2 hours", "40 minutes"], "It lasts 3 hours and 40 minutes.", None),
    (["2 hours", "3 hours"], "It lasts three hours.", "B"),
    (["12 km", "15 km"], r"\boxed{15}", "B"),
    (["12 km", "15 km"], "The answer is 15 miles.", None),
    (["Yes", "No"], "No, the shop was shut.", "B"),
    (["Yes", "No"], "The answer is no longer clear.", None),
    (["Yes", "No"], "The passage gives no dates.", None),
    (["TRUE", "FALSE"], "The statement is false.", "B"),
    (["TRUE", "FALSE"], "The answer is (B) FALSE", "B"),
    (["TRUE", "FALSE"], "The statement is not true.", None),
    (["IS_INCLUDED", "IS-INCLUDED"], "Answer: IS-INCLUDED", "B"),
    (["IS_INCLUDED", "IS-INCLUDED"], "Answer: is included", None),
    (["AFTER", "IMMEDIATELY AFTER"], "It came immediately after.", "B"),
    (["T cells", "Platelets", "B cells"], "The answer is B cells.", "C"),
    (["Rain", "A dry spell"], "Answer: A dry spell", "B"),
    (["Rain", "None of the above"], "The answer is none of these.", "B"),
    (["I", "II", "III"], "The answer is II.", "B"),
    (["星期一", "星期二"], "所以答案是星期二。", "B"),
]

# The options matter, but not their order.
WITH_OPTIONS = [
    (DAYS, "The answer is (A) Tuesday.", "A"),
    (DAYS, "The answer is Tuesday (C).", "C"),
    (DAYS, "The answer is (E).", None),
    (["Yes", "No"], "(A) Yes\n(B) No\nAnswer: B", "B"),
    (["Always", "Never"], "A. Always\nB. Never\n\nAnswer: A", "A"),
    (DAYS, "Hm.\n\nQuestion: Which month?\n(A) July (B) May\nThe answer is (A).", None),
    (DAYS, "A: Monday", "A"),
    (DAYS, "A: The post is slow in winter.", None),
    (DAYS, "Answer: (A) Monday (B) Tuesday (C) Wednesday", None),
    (TEN, "The formula relates the energy (E) to the mass.", None),
    (TEN, "Water boils off as steam (g) in the flask.", None),
    (["1", "8"], "Each input has two states. There are 2^3 = 8 rows.", "B"),
    (["1", "8"], "We have x = 8. Then we double it, and y = 16.", None),
    (["x", "y", "Both A and B"], "The answer is (C) Both A and B.", "C"),
    (["x", "y", "Both A and B"], "The answer is both A and B.", "C"),
    (["True", "False"], "B. False", "B"),
    (["Wrong, Wrong", "Not wrong, Wrong"], "The answer is (A) Wrong, Wrong.", "A"),
    (TEN, "The answer is I.", "I"),
    (TEN, "The answer is I because it is longest.", "I"),
    (TEN, "I cannot say.", None),
    ([f"{n} J" for n in range(10)], "Option B, 1 J, is the correct answer.", "B"),
    (TEN, "The answer is B, I think.", "B"),
    (TEN, "The answer is (H).", "H"),
    ([str(n) for n in range(26)], "The answer is (Z).", "Z"),
    (
        DAYS,
        "The parcel was posted early in the week, and the post is slow at that time of the year in "
        "the north.\n\nQuestion: Which month follows June?\nA. July\nB. May\nThe answer is (A).",
        None,
    ),
]

# Longer responses in the manner of chat models, also read with and without options.
CAUSES = ["Friction", "Gravity", "Magnetism", "Air resistance"]
CHAT = [
    ("The correct answer is **B. Gravity**.\n\n**Why not the others?**\n- **A. Friction**: slows things.\n- **C. Magnetism**: needs iron.\n- **D. Air resistance**: opposes the fall.", "B"),
    ("Let's look at each option:\n\n(A) Friction: this is incorrect.\n\n(B) Gravity: this pulls things down. This is the correct answer.\n\n(C) Magnetism: this is not the correct answer.\n\n(D) Air resistance: no.", "B"),
    ("1. **Option A (Friction)**: Unlikely.\n2. **Option B (Gravity)**: Fits well.\n3. **Option C (Magnetism)**: No iron here.\n\nTherefore, the force is **Option B**.", "B"),
    ("Out of the given options, (B) Gravity is the most likely cause of the fall.", "B"),
    ("Based on the information provided, the force that pulls the apple down is:\n(B) Gravity", "B"),
    ("The force that pulls the apple down is gravity (B).", "B"),
    ("The force that pulls it down is gravity, so the answer is B.\n\nI hope this helps! Let me know if you have any other questions.", "B"),
    ("Great question! The answer is (B) Gravity.\n\nOption (A) Friction is incorrect because nothing rubs.\nOption (C) Magnetism is also incorrect.", "B"),
    ("Answer: (B) Gravity\n\nExplanation: The answer cannot be (A) or (C), as neither acts at a distance on fruit.", "B"),
    ("The best answer is B. While option D (Air resistance) is also correct to some extent, it is small.", "B"),
    ("Option B: Gravity\n\nGravity pulls all masses together.", "B"),
    ("(B) Gravity is what pulls the apple down.", "B"),
    ("B. Gravity is the force that pulls objects toward the Earth.", "B"),
    ("(B) Gravity would pull it down, as nothing holds it up.", "B"),
    ("It is hard to be sure, but if I had to guess, I would say B.", "B"),
    ("As an AI, I have no opinions. However, based on the options, the most plausible answer would be (B) Gravity.", "B"),
    ("Both (B) and (D) act on it, but (B) is the better answer.", "B"),
    ("The answer could be (A), but it is more likely (B).", "B"),
    ("The right choice is therefore \"B\".", "B"),
    ("Therefore, among A through D, the answer is B.", "B"),
    ("So, the solution is B.", "B"),
    ("Thus B.", "B"),
    ("The answer: B", "B"),
    ("The answer would have to be B.", "B"),
    ("The answer is going to be (B).", "B"),
    ("The answer is obviously: B) Gravity.", "B"),
    ("**Final answer**\n\n> B", "B"),
    ("Correct Answer:\nB. Gravity\n\nIncorrect Answers:\nA. Friction\nC. Magnetism", "B"),
    ("Therefore, the answer is:\n\n$$\n\\boxed{\\text{B. Gravity}}\n$$", "B"),
    ("The final answer is $\\boxed{B}$. I hope it is correct.", "B"),
    ("I'd say the answer is option B - gravity.", "B"),
    ("This leads us to answer B.", "B"),
    ("We select (B) as the answer.", "B"),
    ("That makes B the correct choice.", "B"),
    ("Only B remains.", "B"),
    ("Output: B", "B"),
    ("Response: (B)", "B"),
    ("Solution: B. Gravity pulls it down.", "B"),
    ("Answer: B\nConfidence: A solid 90%.", "B"),
    ("Answer choice B is correct.", "B"),
    ("The correct answer is B.\nA. Friction\nB. Gravity\nC. Magnetism\nD. Air resistance", "B"),
    ("A. Friction\nB. Gravity\nC. Magnetism\nD. Air resistance\n\nB", "B"),
    ("A. Friction\n**B. Gravity**\nC. Magnetism\nD. Air resistance", "B"),
    ("| Option | Verdict |\n|---|---|\n| A | ❌ |\n| B | ✅ |\n| C | ❌ |", "B"),
    ("Step 1: Friction (A) needs contact.\nStep 2: Magnetism (C) needs iron.\nStep 3: So it has to be gravity (B).", "B"),
    ("<think>\nMaybe A. Or C?\n</think>\n\n**B) Gravity** pulls the apple down, while friction does not.", "B"),
    ("The answer is (B). Is that right? Yes: the answer isn't (A), since nothing rubs.", "B"),
    ("My answer is B, although one could argue that the answer is D.", "B"),
    ("The answer is B. Some people think the answer is D, but air only slows it.", "B"),
    ("The answer is A.\n\nI apologize for the mistake. It should be B.", "B"),
    ("The answer is (A). However, on closer inspection, (B) is correct.", "B"),
    ("Initially the answer seems to be A, but in fact it is B.", "B"),
    ("A is a force. B is a force too. More detail is needed to choose.", None),
    ("None of the options is correct.", None),
    ("All of the options (A, B, C and D) are forces.", None),
    ("Please give the options A, B, C, or D.", None),
    ("Option A says that friction acts. Let me think about whether", None),
    ("Both A and B are correct.", None),
    ("Answer with A, B, C or D.", None),
    ("Vitamin C is not a force.", None),
]  # fmt: skip

TIMES = ["9:30 AM", "9:30 PM", "11:00 AM"]
DATES = ["03/04/2021", "03/14/2021", "04/03/2021"]
ADVICE = [
    "Acostar al bebé boca abajo",
    "Se debe evitar el sobrecalentamiento de la habitación y la exposición al humo del tabaco",
]
BY_VALUE = [
    *[(DATES, f"So it falls on {date}.", "B") for date in ("March 14th, 2021", "14 March 2021", "the 14th of March, 2021", "2021-03-14", "Mar. 14 2021", "3/14/2021", "14/03/2021", "14-Mar-21", "March fourteenth, 2021")],
    (DATES, "So it falls on 4 March 2021.", "A"),
    (DATES, "答案是2021年3月14日。", "B"),
    (DATES, "La respuesta es el 14 de marzo de 2021.", "B"),
    (DATES, "So it falls on March 14, 2022.", None),
    (DATES, "Today is 03/04/2021. Ten days after 03/04/2021 is 03/14/2021.", "B"),
    (DATES, "Today is 03/04/2021. So in eleven days it will be 03/15/2021.", None),
    (["03/04/2021", "25/03/2021", "04/03/2021"], "So it falls on 4 March 2021.", "C"),
    (["03/04/2021", "04/03/2021"], "So it falls on 4 March 2021.", None),
    (["03/04/2021", "04/03/2021"], "So it falls on 4/3/2021.", "B"),
    (["12/02/2019", "12/03/2019"], "The answer is 2 December 2019.", "A"),
    (["October 1st", "October 15th"], "The answer is 15 October.", "B"),
    (TIMES, "It lands at 21:30.", "B"),
    (TIMES, "It lands at 09:30.", "A"),
    (TIMES, "It lands at 9:30.", None),
    (TIMES, "It lands at 11.", None),
    (TIMES, "It lands at 11 o'clock.", "C"),
    (TIMES, "It lands at 9:30 in the evening.", "B"),
    (["21:44", "18:21"], "The answer is 6:21 PM.", "B"),
    (["12:00 AM", "12:00 PM"], "The answer is noon.", "B"),
    (["1:00 AM", "2:00 AM", "3:00 AM"], "The answer is 2:00 AM.", "B"),
    (["4 AM on May 5, 1687", "6 AM on May 5, 1687"], "So it is May 5, 1687 at 6:00 AM.", "B"),
    *[(["6pm to 8pm", "8am to 11am"], span, "B") for span in ("between 8am and 11am", "So she went from 8:00 AM until 11:00 AM.", "The answer is 8-11am.", "8 a.m. – 11 a.m.")],
    (["6pm to 8pm", "8am to 11am"], "The answer is 8am to 10am.", None),
    (["1506-1510", "1516-1517"], "It ran from 1516 to 1517.", "B"),
    *[(["2 hours", "2 hours 40 minutes"], f"The answer is {span}.", "B") for span in ("2h 40m", "2 hrs and 40 mins", "two hours, forty minutes")],
    (["90 minutes", "3 hours"], "The answer is 1 hour 30 minutes.", None),
    (["120 minutes", "3 hours"], "The answer is 2 hours.", None),
    (["1 hour", "3 hours"], "The answer is an hour.", "A"),
    (["Week 34", "Week 16"], "The answer is 16.", "B"),
    (["It will appear in 1861", "It will appear in 1863"], "So the year is 1863.", "B"),
    (["c. 482", "c. 505", "c. 500"], "The answer is c. 505.", "B"),
    (["Black Friday", "U.S. Census"], "The answer is U.S. Census.", "B"),
    (["Construction of the dam", "The war"], "Constructions of dam.", "A"),
    (["(1), (2)", "(2), (1)"], "(2), (1)", "B"),
    (["1. Monday", "2. Tuesday"], "The answer is 2.", "B"),
    (["(a) Monday", "(b) Tuesday"], "Tuesday", "B"),
    (ADVICE, "El paso adecuado es **evitar sobrecalentar la habitación y el humo del tabaco**. Ambos son riesgos.", "B"),
    (ADVICE, "El paso adecuado es **no evitar el sobrecalentamiento de la habitación ni el humo del tabaco**. Es inocuo.", None),
    (ADVICE, "El paso adecuado es **ventilar la habitación**. Es lo habitual.", None),
    (["The right of assembly under the First Amendment", "The right to silence"], "The right to assemble under the First Amendment.", "A"),
    (["Wait 10 whole days before posting parcels", "Post it now"], "Wait 12 whole days before posting parcels.", None),
    (["It rained all morning", "The shop stayed shut"], "It is as follows:\n\nB. The shop stay", "B"),
    (["①②", "①③", "②③"], "③是对的，答案是②③。", "C"),
]  # fmt: skip

LETTERED = [(DAYS, *case) for kind in BY_LETTER.values() for case in kind]
LETTERED += [(CAUSES, *case) for case in CHAT]


def _lines(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()


BY_LANGUAGE = {
    heading.strip("[]"): [line.replace("\\n", "\n").split(None, 1) for line in lines]
    for section in "\n".join(_lines("languages.txt")).split("\n\n")[1:]
    for heading, *lines in [section.split("\n")]
}


KINDS = [
    (wanted, re.sub(r"\\n", "\n", response), options or DAYS)
    for wanted, response, *options in (line.split("¦") for line in _lines("kinds.txt")[2:])
]
RECENT = list(map(json.loads, _lines("faults_recent.jsonl")))
FIRM = list(map(json.loads, _lines("faults_firm.jsonl")))
CLOSING = list(map(json.loads, _lines("faults_closing.jsonl")))


def _case(letter, response, options, labels=None, multiple=False):
    asked = {"response": response, "options": options}
    asked |= {"labels": labels} if labels else {}
    return (None if letter == "-" else letter), asked | ({"multiple": True} if multiple else {})


def _cases():
    for options, response, letter in LETTERED + BY_TEXT + WITH_OPTIONS + BY_VALUE:
        yield _case(letter, response, options)
    for _, response, letter in LETTERED:
        yield _case(letter, response, None)
    for row in map(json.loads, _lines("faults.jsonl") + _lines("faults_wide.jsonl")):
        yield _case(*map(row.get, ("label", "response", "options", "labels", "multiple")))
    for row in RECENT:
        if row["doubt"] != "allowed":
            yield _case(*map(row.get, ("label", "response", "options", "labels", "multiple")))
    for row in FIRM + CLOSING:
        if row["doubt"] != "safe":
            yield _case(*map(row.get, ("label", "response", "options", "labels", "multiple")))
    for wanted, response, options in KINDS:
        yield _case(wanted[0] if wanted[0].isupper() else "-", response, options)
    for line in _lines("cases.txt")[2:]:
        letter, setting, response = line.replace("\\n", "\n").split("|", 2)
        yield _case(letter, response, DAYS, setting.removeprefix("M"), setting[:1] == "M")
    for examples in BY_LANGUAGE.values():
        for letter, response in examples:
            yield _case(letter, response, DAYS, multiple=len(letter) > 1)


CASES = list(_cases())  # Each is the answer, and the keywords of `extract_answer`.

TEXTS = sorted({asked["response"] for _, asked in CASES})
FRAGMENTS = sorted({part for text in TEXTS for part in re.split(r"(?<=[ \n(>])", text)})
MIXTURES = st.lists(
    st.sampled_from(FRAGMENTS)
    | st.sampled_from([text + "\n" for text in TEXTS])
    | st.text(st.characters(), max_size=3),
    max_size=8,
).map("".join)
SETTINGS = st.fixed_dictionaries(
    {"labels": st.sampled_from([None, None, "1234", "АБВГ"]), "multiple": st.booleans()}
)
