"""Find the options that a prompt or a question lists, by their labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.robust import USUAL_ORDERS

_Series = Sequence[str]
_Run = list[re.Match[str]]
_COUNTING = [str(number) for number in range(27)]
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
# Of two series that a text holds, the earlier is likelier to label its options.
_USUAL_SERIES: Sequence[_Series] = (
    *(LETTERS, LETTERS.lower(), _COUNTING, _COUNTING[1:]),
    *(*USUAL_ORDERS, "АБВГД", "أبجده"),
)
# In a prompt, Roman numerals count statements unless they are declared as the labels.
ANY_SERIES = (*_USUAL_SERIES, _ROMAN, [each.upper() for each in _ROMAN])

# As "(a)", "A." or "Option A:", but not the 1 of "1:30" or the a of "a.m.". A circle needs no mark.
_LABEL_MARK = r"""\**(?P<word>(?i:option|choice)[ ]|选项)?(?P<bracket>[(\[（])?
    (?P<label>[①-⓿❶-➓㉠-㉻]|\w{1,4})\**
    (?P<end> [)\]）、][.:]? | (?<!\d)[.:．：](?![^\W\d]\.) | (?<=\d)[.:．：](?!\d) | [ ][-–—][ ]
    | (?<=[①-⓿❶-➓㉠-㉻]) )(?:\*\*(?=\s))?"""
_OPENING_A_LINE = re.compile(rf"\n[ \t]*(?:[-*•][ \t])?{_LABEL_MARK}", re.VERBOSE)
_ANYWHERE = re.compile(rf"(?:[\s,;|，；：:？]|(?=（)){_LABEL_MARK}", re.VERBOSE)
_USUAL_FORMS = ("\n{}. {}", "\n({}) {}", "\n{}) {}")
_JOINING = ("", "or", "and")  # As between the labels of "Reply with (A), (B) or (C)."
_LONGEST_PROMPT = 20_000  # Only its end is read.

_QUESTION_MARK = re.compile("[?？؟]")
_LEADS_TO_OPTIONS = re.compile(
    r"(?i)(?:[?？؟]|options|choices|alternatives|answers|选项|選択肢|선택지|보기|opciones|варианты)\W*\Z"
)
_ASKS_TO_CHOOSE = re.compile(r"(?i)\b(?:which|choose|select)\b")
_OPENS_AN_ANSWER = re.compile(r"\W*(?:Answer|A|Solution|Explanation)\W*:")
_GIVES_A_HINT = re.compile(
    r"""(?i)["“`{例]|e\.g|格式|\b(?:example|format|such as|as in|like|letter|your|write|reply)"""
)
_TURN_MARK = r"<[|｜][^<>]*>|<\w+_\w+>|\[/INST\]|</s>"
_AFTER_THE_LAST = re.compile(rf"\n|{_TURN_MARK}|\s(?:Answer|ANSWER)\s*:|\sA:\s*\Z|答案[:：]")
_NEXT_SENTENCE = re.compile(r"(?<=\w\w)[.!?] +(?=[A-Z])| (?=Answer |Reply |Respond )")


class Listed(NamedTuple):
    """A prompt's options."""

    options: tuple[str, ...]
    labels: Labels  # Only where they are not Latin letters.


class Listing(NamedTuple):
    labels: tuple[str, ...]
    options: tuple[str, ...]
    before: str
    after: str
    is_on_lines: bool
    is_set_off: bool  # Its first label opens a line, follows a heading or has brackets.
    may_be_speech: bool  # It is marked as the speakers of a dialogue are.

    @property
    def own_labels(self) -> Labels:
        return None if self.labels[0] in ("A", "a") else self.labels

    @property
    def follows_a_question(self) -> bool:
        return bool(_LEADS_TO_OPTIONS.search(self.before[-30:]))

    @property
    def is_sure(self) -> bool:
        """Whether it lists options, where others may list steps, statements or speeches."""
        if self.follows_a_question:
            return True
        if self.may_be_speech or self.own_labels:
            return False
        return self.labels[0] == "A" or not self.before.endswith((":", "："))

    @property
    def may_be_parts(self) -> bool:
        """As in "Find (a) the speed and (b) the time", which asks two things."""
        is_apart = self.is_sure and (self.is_on_lines or self.follows_a_question)
        asks = _QUESTION_MARK.search("".join(self.options))
        return not (self.is_sure and self.labels[0] == "A") and (not is_apart or bool(asks))

    @property
    def may_be_options(self) -> bool:
        heading = self.before.rpartition("\n")[2]
        is_announced = heading.endswith((":", "："))
        is_to_choose = _ASKS_TO_CHOOSE.search(heading) or "number" in self.after
        return (bool(is_to_choose) or not is_announced) and not _QUESTION_MARK.search(self.after)


def _may_be_speech(mark: re.Match[str]) -> bool:
    return mark["end"] in (":", "：") and not mark["word"]


def _runs(marks: _Run, series: _Series) -> Iterator[_Run]:
    run: _Run = []
    for mark in marks:
        is_next = 0 < len(run) < len(series) and mark["label"] == series[len(run)]
        if is_next and _may_be_speech(mark) == _may_be_speech(run[0]):
            run.append(mark)
        elif mark["label"] == series[0]:
            # On one line, an option may itself say "both a) and b)".
            may_start_anew = len(run) < 2 or mark.string.find("\n", run[-1].end(), mark.end()) >= 0
            if may_start_anew:
                yield run
                run = [mark]
    yield run


def _lists_among(marks: _Run, series: _Series) -> Iterator[_Run]:
    """The lists, from the last back. Labels that take turns, as speakers do, make no list."""
    for run in reversed(list(_runs(marks, series))):
        if len(run) < 2:
            continue
        first = run[0]
        *_, line_before = first.string[: first.start()].rstrip().rpartition("\n")
        takes_turns = _may_be_speech(first) and line_before.startswith(f"{series[1]}:")
        if not takes_turns:
            yield run


def _listing(run: _Run) -> Listing:
    first = run[0]
    text = first.string
    options = [text[mark.end() : later.start()] for mark, later in pairwise(run)]
    rest = text[run[-1].end() :].lstrip()
    last = _AFTER_THE_LAST.split(rest, maxsplit=1)[0]
    is_on_lines = text[run[-1].start()] == "\n"
    if not is_on_lines and not any(map(_NEXT_SENTENCE.search, options)):
        last = _NEXT_SENTENCE.split(last, maxsplit=1)[0]
    lead = text[: first.start() + 1].rstrip(" \t")
    return Listing(
        labels=tuple(mark["label"] for mark in run),
        options=tuple(option.strip().rstrip(" ,;|，；") for option in (*options, last)),
        before=lead.strip(),
        after=rest[len(last) :],
        is_on_lines=is_on_lines,
        is_set_off=bool(first["bracket"] or first["word"]) or lead.endswith(tuple("\n:：?？")),
        may_be_speech=_may_be_speech(first),
    )


def listings(text: str, all_series: Sequence[_Series]) -> Iterator[Listing]:
    """By series, and from the last back. Labels that open lines go before any inside them."""
    text = "\n" + text
    on_lines = list(_OPENING_A_LINE.finditer(text))
    anywhere = None  # These are slow to find, and seldom needed.
    for series in all_series:
        if anywhere is not None and len(anywhere) < 2:
            return
        for run in _lists_among(on_lines, series):
            rest = text[run[-1].end() :].partition("\n")[0]
            following = series[len(run) : len(run) + 1]
            if any(mark["label"] in following for mark in _ANYWHERE.finditer(rest)):
                break
            yield _listing(run)
        if anywhere is None:
            anywhere = list(_ANYWHERE.finditer(text))
        for run in _lists_among(anywhere, series):
            found = _listing(run)
            if found.options[0] not in _JOINING:
                yield found


def _is_worked_example(found: Listing) -> bool:
    """Whether a line after it gives its answer, and then another question comes."""
    lines = re.sub(_TURN_MARK, "\n", found.after).strip().split("\n")
    for at, line in enumerate(lines):
        words = re.findall(r"[A-Za-z]+|\w", line[-30:])
        labels = [word for word in words if word in found.labels]
        ends_on_its_only_label = len(labels) == 1 and words[-1] in labels
        *_, after_the_colon = line.rpartition(":")
        if ends_on_its_only_label or after_the_colon.strip(" .") in found.options:
            told = "\n".join(lines[: at + 1])
            rest = "\n".join(lines[at + 1 :])
            is_hint = _GIVES_A_HINT.search(told) and not _OPENS_AN_ANSWER.match(told)
            return not is_hint and (len(rest.split()) > 3 or bool(_QUESTION_MARK.search(rest)))
    return False


def _is_whole_and_last(found: Listing, labels: Labels) -> bool:
    if not all(found.options) or "\n" in "".join(found.options) or _is_worked_example(found):
        return False
    later = {mark["label"] for mark in _OPENING_A_LINE.finditer(found.after)}
    unused_labels = (labels or LETTERS)[len(found.options) :]
    if later.intersection(unused_labels[:2]):  # A label was skipped.
        return False
    return not later or not any(each.is_sure for each in listings(found.after, _USUAL_SERIES))


def _lists_plainly(text: str, options: tuple[str, ...]) -> bool:
    """Whether the last list is these options in a usual form. It spares most prompts a parse."""
    start, form = max((text.rfind(form.format("A", "")), form) for form in _USUAL_FORMS)
    block = "".join(map(form.format, LETTERS, options))
    return text.startswith(block, start) and not _QUESTION_MARK.search(text, start + len(block))


def options_listed(
    text: str | None, labels: Labels, expected: Options = None, may_have_none: bool = False
) -> Listed | None:
    """Those of the text's last question, or None where they cannot be told surely.

    A prompt lists its options somewhere, but a bare question `may_have_none`.
    """
    if not text:
        return None
    if expected and _lists_plainly(text, expected):
        return Listed(expected, None)
    unsure = []
    failed_at = -1
    for found in listings(text[-_LONGEST_PROMPT:], [labels] if labels else _USUAL_SERIES):
        # After a list that would not do, only a later question's can.
        is_later = len(found.before) > failed_at and (failed_at < 0 or found.follows_a_question)
        if not found.is_set_off or not is_later or (may_have_none and found.may_be_parts):
            continue
        if not (labels or found.is_sure):
            unsure.append(found)
        elif _is_whole_and_last(found, labels):
            return Listed(found.options, found.own_labels)
        else:
            failed_at = len(found.before)
    for found in unsure:
        if found.may_be_options and _is_whole_and_last(found, labels):
            return Listed(found.options, found.own_labels)
    return None
