"""Where sentences start and end, and where they only repeat themselves."""

import re
from collections.abc import Iterator

Span = tuple[int, int]
_REACH = 400  # Of a longer sentence, this much is weighed on each side. It keeps time linear.
_SENTENCE_END = re.compile(
    r"[.!?\n。](?:(?<![.])|(?<![^\W\d]\.[^\W\d]\.|..\.\.)"
    r"(?!(?<=\b[a-z]{3}\.) \d|(?<=\bn[or]\.) \d)"
    r"""(?=["')*\]$\\]{0,3}(?:\s|\Z)))|",\s?(?="[^"]{1,32}" ?:)"""
)
# The greedy start makes `re` go backwards from the end.
_EARLIER_SENTENCES = re.compile(
    r"""(?s:.*)[ \n。"](?:(?<=[\n。])|(?<=[.?!] )(?<!\b[^\W\d]\.[^\W\d]\. |..\.\. )"""
    r"""|(?<=")(?=,)|(?<=\.(?:\$\$|\\\]) ))"""
)
_NOT_WORDS = re.compile(r"\W*")
_CLOSING_MARKS = ".!?。*$\\]})\"' \r\n"
_FINISHED = re.compile(r"(?:[.!。]|\*\*|\\\]|\$\$|>)[^\w=]{0,6}$|\}(?:[$\s\"]|\\\))*$")
_SHORT_REPLY = 160
_SHORT_GAP = 24  # A line this short between two sentences may be a heading.
_PROBE = 60
_LONGEST_TURN = 1000  # Of a loop.
_STEP = 600


def sentence_start(text: str, at: int) -> int:
    floor = at - _REACH if at > _REACH else 0
    return match.end() if (match := _EARLIER_SENTENCES.match(text, floor, at)) else floor


def sentence_end(text: str, at: int) -> int:
    match = _SENTENCE_END.search(text, at, at + _REACH)
    return match.end() if match else min(len(text), at + _REACH)


def last_sentence_start(text: str) -> int:
    return sentence_start(text, len(text.rstrip(_CLOSING_MARKS)))


def next_words(text: str, at: int) -> int:
    return gap.end() if (gap := _NOT_WORDS.match(text, at, at + _REACH)) else at


def is_finished(text: str) -> bool:
    """Whether it surely ends where it meant to. One short sentence needs no full stop."""
    tail = text[-_SHORT_REPLY:]
    if _FINISHED.search(tail[-9:]) and tail.rfind("{") <= tail.rfind("}"):
        return True
    return len(text) < _SHORT_REPLY and last_sentence_start(text) == 0


def _end_of_point(text: str, at: int) -> int:
    """After a heading, a colon or a label's own dot, the point comes in the next sentence."""
    end = sentence_end(text, at)
    if end < len(text) and (text[end - 1] == "\n" or end - at < 5):
        end = sentence_end(text, next_words(text, end))
        end = sentence_end(text, end) if text[end - 3 : end - 2] in "\n (*" else end
    return end


def with_its_lead(text: str, start: int) -> int:
    """What starts a sentence may finish one that ended in a colon."""
    lead = text[start - 9 : start].rstrip(" *\r\n")
    return sentence_start(text, start - 10 + len(lead)) if lead.endswith(":") else start


def point_at(text: str, at: int) -> Span:
    start = sentence_start(text, at)
    return with_its_lead(text, start) if at < start + 12 else start, _end_of_point(text, at)


def sentences_at(text: str, places: list[int]) -> list[Span]:
    """The sentences at these places, which are in order."""
    spans: list[Span] = []
    done = read = 0
    for at in places:
        if at >= read:
            start, end = point_at(text, at)
            if start <= done + _SHORT_GAP:
                start = spans.pop()[0] if spans else 0
            spans.append((start, end))
            done = end
            read = min(done - 8, at + _REACH // 2)  # A long sentence may not have been taken whole.
    return spans


def repeats_in(text: str) -> Iterator[Span]:
    """The middle of each loop, from the last. Its first and last turns are left to be read."""
    at = len(text) - 2 * _PROBE
    while at > _STEP:
        earlier = text.rfind(text[at : at + _PROBE], max(0, at - _LONGEST_TURN), at + _PROBE - 1)
        if earlier >= 0:
            turn, end = text[earlier:at] * (1 + _PROBE // (at - earlier)), at
            while text.endswith(turn, 0, at):
                at -= len(turn)
            # Cut between sentences, where the loop has any.
            shift = (sentence_end(text, at) - at) % len(turn)
            if end - at > 4 * len(turn):
                yield at + len(turn) + shift, end - 3 * len(turn) + shift
        at -= _STEP


def ends_in_a_loop(text: str) -> bool:
    earlier = text.rfind(text[-_PROBE // 2 :], -_LONGEST_TURN, -1)
    turn = text[earlier + _PROBE // 2 :]
    return earlier > 0 and text.endswith(turn * max(3, _PROBE // len(turn)))
