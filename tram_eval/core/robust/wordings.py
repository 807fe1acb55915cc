"""The cues with which a response states its choice."""

from typing import NamedTuple

# Patterns run on lower-cased text, which is several times faster than re.IGNORECASE. A repeat
# that could run over the next match is bounded, so time stays linear in the response's length.


class Wording(NamedTuple):
    """A cue: the pattern `before`, one of `words`, then the pattern `then`.

    The choice follows the cue, or is its subject. Every example chooses B, and is a test.
    """

    name: str
    example: str
    words: str
    then: str = ""
    before: str = ""
    of_subject: bool = False


_MARKUP = r"""[ \t*_`"'”’$})\]】]{0,8}"""
_ADVERB = r"(?:(?:\w{2,14}ly|also|still|then|thus|therefore|indeed|now|here|most|again),? ){0,2}"
BE = (
    rf"{_ADVERB}(?:is|was|are|remains|becomes|(?:seems|appears|has|turns out) to be"
    rf"|(?:would|should|must|will|could|might|may) {_ADVERB}be)(?![a-z])"
)
_IS = rf"{_MARKUP}(?:,? ?{BE}|['’]s\b|[:=→]|[-–—]{{1,2}}>?\s)"
_ABOUT = r"(?:,? (?:to|for|of|in|from|among|that|which|based|given|out|according|i)\b| \()"
_LETTER_NEXT = r"(?=\W{0,12}(?:option |choice )?\W{0,3}[a-z](?:[^\w ]|\Z))"
# In "the answer that is closest is B", take the verb that a letter follows.
_ABOUT_IS = rf"(?:{_IS}|{_ABOUT}(?:[^.\n]{{0,200}}?{_IS}{_LETTER_NEXT}|[^.\n]{{0,120}}?{_IS}))"
_OPTION = r"(?:option|choice|letter|alternative|selection|statement|response|solution|conclusion)"
_PICK = rf"(?: \w+){{0,2}}? (?:{_OPTION}|one|match|pick|guess|fit)\b"
_BEST = "correct|right|best|closest|most|only"
_SEEMS = rf"(?:\b(?:is|be|seems|appears)(?: like)? {_ADVERB}(?:the |my |our )?|(?<=\W[a-z] )the )"
_I = r"(?:\b(?:i|we)(?:['’](?:d|ll|m))?|\blet['’]s|\byou should)(?: (?!not|never|cannot)\w+){0,3} "
_NOTHING_ELSE = rf"(?={_MARKUP}(?:[.!,;:(<\r\n]|\Z|(?:because|since|as|here|and|given)\b))"
_LATIN_IS = r"[^.\n:]{0,60}?(?::|\b(?:es|est|ist|é|è|lautet|wäre|ser[ií]a|serait|ser[aá])\b)"
_CJK_IS = rf"{_MARKUP}(?:(?:应该|应当|應該|应|就|可能)?[是为為选選は은는:]、?|(?=\W?[a-z]))"

# fmt: off
# Firm statements, of which the last wins.
DECLARED = (
    Wording("answer statement", "The answer is B.", "answer", rf"(?: {_OPTION})?{_ABOUT_IS}"),
    Wording("answer statement", "The answers are: B", "answers", " are"),
    Wording("answer heading", "## Answer\nB", "answer", rf"{_MARKUP}(?=\r?\n|\W?[a-z]\W*\Z)"),
    Wording("answer tag", "<answer>B</answer>", "answer|choice|solution", r"\|?[>\]{]"),
    Wording("answer field", '{"choice": "b"}', "answer|choice|option", r"""\w{0,12}\\?["'] ?:"""),
    Wording("box", r"\boxed{B}", r"\boxed|\fbox|begin_of_box", r"(?:\|>)?"),
    Wording("best option", "The closest option is B.", _BEST, _PICK + _ABOUT_IS),
    Wording("own option", "My choice is B.", "final|my|chosen|selected", _PICK + _ABOUT_IS),
    Wording("own choice", "I would pick B.", "choose|chose|select|pick|prefer", r"\b", _I),
    Wording("own choice", "I'm going with B.", "go with|going with|go for|lean toward", "s?", _I),
    Wording("is the answer", "B is the answer.", "answer", r"\b(?! is)",
             _SEEMS + r"(?<! is )(?<! be )(?:(?!not|an? )\w+ ){0,2}", of_subject=True),
    Wording("is the best", "B is the best option.", _BEST, _PICK, _SEEMS, of_subject=True),
    Wording("Spanish", "La respuesta correcta es la B.", "respuesta|opción correcta", _LATIN_IS),
    Wording("French", "La bonne réponse est B.", "réponse|option correcte|bon choix", _LATIN_IS),
    Wording("German", "Die Antwort lautet B.", "antwort|lösung|richtige option", _LATIN_IS),
    Wording("Portuguese", "A resposta é a letra B.", "resposta|correta", _LATIN_IS),
    Wording("Italian", "La risposta corretta è B.", "risposta", _LATIN_IS),
    Wording("Russian", "Правильный ответ: B", "ответ|правильный вариант|верный вариант",
             r"\b(?:[^.\n:]{0,40}?(?:[:—–-]|это|будет))?"),
    Wording("Chinese", "所以答案是B。", "答案|答|正确选项|正确的选项|正確選項|正确的", _CJK_IS),
    Wording("Chinese", "故选B。", "故选|故選|应选|应该选|我选|所以选|因此选|本题选",
             "(?![项項])[择擇]?"),
    Wording("Japanese", "答えはBです。", "答え|正解", _CJK_IS),
    Wording("Korean", "정답은 B입니다.", "답|답변", _CJK_IS),
    Wording("other languages", "Jawaban: B", "antwoord|jawaban|odpowiedź|đáp án|उत्तर|الإجابة",
             r"[^.\n:]{0,30}?(?::| is| adalah| là| هي)"),
)

# Verdicts on one option. They count only where no other option gets one.
AFFIRMED = (
    Wording("is correct", "Option B is correct.", "correct|right|best|closest",
             r"\b(?! (?:that|in|about|only|for|when|[a-z]+ (?:is|are))\b)", _SEEMS, True),
    Wording("is correct", "Option B seems most likely.", "most",
             " (?:likely|accurate|appropriate|plausible|suitable|reasonable)", _SEEMS, True),
    Wording("fits", "Option B fits best.", "fits|matches", r"(?: best| \w+ly|(?=[.!]))", "", True),
    Wording("fits", "Option B best explains it.", "best", r" \w+s\b", "", True),
    Wording("marked correct", "A. No\nB. Yes (correct)", "correct", f"(?: answer)?{_NOTHING_ELSE}",
             r"(?:(?<=[^\w ])|(?<=[^\w ] )|(?<=\W[a-z] ))", True),
    Wording("is left", "Only B remains.", "remains|survives", _NOTHING_ELSE, of_subject=True),
    Wording("tick", "A ❌\nB ✅", "✓|✔|✅", of_subject=True),
    Wording("is correct", "只有选项B是对的", "正确|正確|是对的|符合题意", of_subject=True),
    Wording("is correct", "Bが正しいです。", "が正解|が正しい|이 정답|가 정답", of_subject=True),
    Wording("is correct", "Also ist B richtig.", "richtig|korrekt|correcta|correcte|correta",
             _NOTHING_ELSE, r"(?:\b(?:ist|es|est|está|é) (?:la |a )?)?", True),
)
# fmt: on
