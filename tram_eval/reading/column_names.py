"""What the words in a column's name suggest. They decide only where the contents cannot."""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FIRST_UNSPACED_SCRIPT = "\u1100"  # Korean, Chinese and Japanese names run their words together.
_LONGEST_NAME = 100


def _unaccented(text: str) -> str:
    parts = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(part for part in parts if not unicodedata.combining(part))
    return unicodedata.normalize("NFC", plain)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_unaccented(_CAMEL_HUMP.sub(" ", name))))


class Words:
    """Words of one meaning. A star stands for any ending."""

    def __init__(self, listed: str) -> None:
        self._listed = listed
        words = _unaccented(listed).split()
        self._whole = set(words)
        self._stems = tuple(word[:-1] for word in words if word.endswith("*"))
        self._unspaced = [word for word in words if word >= _FIRST_UNSPACED_SCRIPT]

    def _fits(self, word: str) -> bool:
        if word in self._whole or word.startswith(self._stems):
            return True
        return not word.isascii() and any(each in word for each in self._unspaced)

    def __or__(self, other: "Words") -> "Words":
        return Words(f"{self._listed} {other._listed}")

    def are_in(self, name: str) -> bool:
        return any(map(self._fits, words_of(name)))

    def make_up(self, name: str) -> bool:
        """Whether the name has no other word, which might say something else of its column."""
        words = words_of(name)
        return bool(words) and all(map(self._fits, words))


GOLD = Words(
    "gold* gt ground* truth reference* ref expected ideal oracle standard official "
    "gabarito эталон* 标准 標準 参考"
)
CORRECT = Words(
    "correct correcta correcto correcte corret* korrekt* true right actual key answerkey solution* "
    "solucion solucao soluzione lösung loesung richtig* правильн* верн* 正确 正確 正解 정답"
)
ANSWER = Words(
    "answer answers ans label labels target targets cop respuesta resposta réponse antwort "
    "risposta ответ 答案 答え 回答 解答 답"
)
RAW = Words(
    "response* resp resps output* completion* generat* reply replies raw "
    "输出 輸出 回复 出力 応答 응답 출력"
)
MODEL = Words("model* llm ai ia agent assistant модел* 模型 モデル 모델")
MODEL_NAME = Words("gpt chatgpt claude gemini gemma llama mistral mixtral qwen deepseek")
PARSED = Words("extract* extraid* pars* filtered 提取 抽出 추출")
PREDICTED = Words("pred preds predic* guess* chosen selected picked 预测 予測 예측")
ASIDE = Words(
    "reason* think* explan* explic* justif* rationale analysis evidence judge* grader critique "
    "feedback 解析"
)
WRONG = Words("incorrect wrong distract*")
MARK = Words("correct correctness score acc accuracy hit grade* verdict acert* acierto 是否正确")
FAILURE = Words("error* exception* fail* traceback timeout")
TOTAL = Words("total* accuracy acc score mean average avg overall summary correct 准确率 合计")
OPTIONS = Words(
    "option* opt op choice* alternativ* endings ending candidat* opcion* opcoes opcao "
    "вариант* 选项 選択肢 선택지"
)
SHUFFLED = Words("shuffl* permut* randomi* reorder* shown presented displayed")
REORDERING = Words("rotation* permut* shuffl*")
PROMPT = Words("prompt* input inputs query instruction* 提示")
QUESTION = Words(
    "question problem stem pregunta pergunta enunciado frage вопрос 问题 题目 問題 질문"
)
CONTEXT = Words(
    "passage* context* ctx article story narrative paragraph* premise hypothesis background "
    "scenario document texto 材料"
)
PICTURE = Words("image* img picture* photo* figure video* audio* url")
REPEAT = Words("run trial seed epoch attempt repeat* repetition rep sample iteration iter round")
EXAMPLES = Words("shot shots fewshot demo* exemplar*")
ID = Words("id qid uid uuid guid idx index number num qnum no nr 编号 番号 번호")
# These say how a cell is written, and nothing of whose it is.
FORM = Words("index idx id letter letters text txt str string option choice number num list full")

_OF_THE_MODELS_NAME = {"model", "modelo", "modell", "模型", "llm", "agent", "name", "id", "version"}
_OF_A_MODEL = MODEL | MODEL_NAME | PARSED | PREDICTED
_OF_RESPONSES = RAW | MODEL | PREDICTED | ANSWER | FORM
_OF_ANSWERS = ANSWER | FORM
_OF_A_ROLE = GOLD | CORRECT | ANSWER | RAW | PREDICTED | OPTIONS | PROMPT | QUESTION | ID
_OF_A_HEADER = _OF_A_ROLE | MODEL | FORM | Words("task category sample finish reason")

# How surely a name says that its column holds the right answers.
NO_KEY, UNTOLD, SOME_ANSWER, THE_ANSWER, RIGHT_ANSWER = range(5)


def key_rank(name: str) -> int:
    if WRONG.are_in(name):
        return NO_KEY
    if GOLD.are_in(name):
        return RIGHT_ANSWER
    if _OF_A_MODEL.are_in(name):
        return NO_KEY
    if CORRECT.are_in(name):
        return RIGHT_ANSWER
    if RAW.are_in(name):
        return NO_KEY
    if not ANSWER.are_in(name):
        return UNTOLD
    own_name = name.rpartition(".")[2]
    return THE_ANSWER if _OF_ANSWERS.make_up(own_name) else SOME_ANSWER


def says_response(name: str) -> bool:
    """Whether the name says that the column holds what a model chose."""
    names_the_model = _OF_THE_MODELS_NAME.issuperset(words_of(name))
    is_a_models = key_rank(name) == NO_KEY and not WRONG.are_in(name)
    return is_a_models and not names_the_model and not ASIDE.are_in(name)


def names_a_model(name: str) -> bool:
    """As "model", "model_name" and "Sampled_Model" do, but not "model_answer"."""
    words = words_of(name)
    is_a_name = MODEL.are_in(name) and _OF_THE_MODELS_NAME.issuperset(words[-1:])
    return is_a_name and not (ASIDE | RAW | ANSWER).are_in(name)


def says_only_response(name: str) -> bool:
    """As "model_output" does, where "gpt4_output" suggests that there are others."""
    return says_response(name) and _OF_RESPONSES.make_up(name)


def plain_spelling(name: str) -> str:
    """Spell a name so that case, spacing and the mark of a repeated header do not matter."""
    name = _CAMEL_HUMP.sub("_", re.sub(r" \(\d+\)$", "", name.strip()))
    return re.sub(r"[\s-]+", "_", name.lower())


def is_usual(cell: str) -> bool:
    """Whether a cell reads as a column's name, and not as a title or as a row's text."""
    if len(cell) > _LONGEST_NAME or not re.fullmatch(r"[\w -]+", plain_spelling(cell)):
        return False
    is_an_answer = plain_spelling(cell) in ("true", "no", "right", "correct")
    return _OF_A_HEADER.make_up(cell) and not is_an_answer and not re.search(r"\d", cell)
