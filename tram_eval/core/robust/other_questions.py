"""Part a reply where it takes up a question, and tell the row's own question from others."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from tram_eval.core.answer import Labels
from tram_eval.core.robust.question import Question, labelling_for
from tram_eval.core.robust.words.detection import cue_words, lexicon_for
from tram_eval.core.robust.words.lexicon import any_of, in_every_language
from tram_eval.core.robust.words.roles import Role, roles_named

_LISTED = re.compile(r"(?<!\S)\**[(\[]?(\w\w?)[.)\]、] ?")
_ASKED_BEFORE = re.compile(r"(?:\?|\n\W*(?:options|choices):)\W*$")
_SHORT_ITEMS = re.compile(
    r"((?:\s{0,9}\n[ \t(*]{0,9}\w[.)\]][^\n]{1,120}){2,26})(?:\s{0,9}\n([^\n]{0,24})|\s{0,40}\Z)"
)
_BEFORE_A_WALK = set(roles_named("answer option revise explanation undecided"))
_IN_A_WALK = set(roles_named("answer option right wrong because"))
_OPTIONS_REACH = 1500
_MOST_QUESTIONS = 1000  # Later ones are not looked for, which keeps the time linear.
PREAMBLE = 80  # After no more than this, a question is being restated.


class Whose(Enum):
    OWN = "own"
    OTHER = "other"
    UNKNOWN = "unknown"


class _QuestionStart(NamedTuple):
    """Where a question begins. One with no heading is known by its list of options alone."""

    start: int
    has_heading: bool
    is_asked: bool = True  # If not, only its layout shows it, and it must follow a statement.


class Part(NamedTuple):
    start: int
    end: int
    needs_statement: bool = False  # It may be cut from its end, or be about another question.
    is_one_of_several: bool = False  # Nothing shows which of the questions was asked.


@functools.cache
def _heading(in_mid_line: bool) -> re.Pattern[str]:
    words = any_of(in_every_language("question"))
    line = rf"\n[ \t#*>\[]{{0,9}}{words}(?: ?#?\d{{1,4}})?\** ?(?:[:\]]|(?<=\d)\.|\r?\n)"
    # A pattern with one first character is found several times as fast.
    return re.compile(rf"{line}|\. q(?:uestion)?: " if in_mid_line else line)


@functools.lru_cache(maxsize=64)
def _first_item(labels: Labels) -> re.Pattern[str]:
    label = re.escape(labels[0].lower()) if labels else "a"
    return re.compile(rf"\n[ \t#*]{{0,9}}[(\[]?{label}[.)\]]")


def question_starts(text: str, lowered: str, question: Question) -> Iterator[_QuestionStart]:
    done = 0
    # The line end in front lets a heading open the text, and moves each place past its own.
    for match in _heading(". Q" in text).finditer("\n" + lowered):
        if match[0][0] == "\n" or text[match.start() + 1] == "Q":
            yield from _lists_of_options(text, lowered, done, match.start(), question)
            done = match.start()
            yield _QuestionStart(done, has_heading=True)
    yield from _lists_of_options(text, lowered, done, len(lowered), question)


def _lists_of_options(
    text: str, lowered: str, start: int, end: int, question: Question
) -> Iterator[_QuestionStart]:
    for item in _first_item(question.labels).finditer(lowered, start, end):
        at = item.start()
        is_asked = _ASKED_BEFORE.search(lowered, max(0, at - 40), at)
        is_a_part = text[item.end() - 2].islower()
        if not is_asked and (is_a_part or not _is_set_like_a_question(lowered, at, question)):
            continue
        if len(list(_listed(lowered, at, at + _OPTIONS_REACH, question))) > 1:
            yield _QuestionStart(at, False, bool(is_asked))


def _is_set_like_a_question(lowered: str, at: int, question: Question) -> bool:
    """A stem that leads on, short options that are not the row's own, and a line for the answer."""
    if not (lines := _SHORT_ITEMS.match(lowered, at)) or not question.has_texts:
        return False
    stem = lowered[lowered.rfind("\n", 0, max(0, at - 2)) + 1 : at]
    lexicon = lexicon_for(lowered[at - len(stem) : lines.end()], cue_words(stem + lines[0]))
    asked, items, answered = (
        {*map(lexicon.role_of, lexicon.token.findall(each))} for each in (stem, *lines.groups(""))
    )
    is_own = 2 * sum(option in lines[1] for option in question.options) > question.count
    is_a_walk = asked & _BEFORE_A_WALK or items & _IN_A_WALK
    has_answer_line = Role.ANSWER in answered or len((lines[2] or "").strip()) < 4
    return has_answer_line and not (is_own or is_a_walk)


def _listed(lowered: str, start: int, end: int, question: Question) -> Iterator[tuple[int, int]]:
    """The place and the end of the first two labels of a list."""
    places, wanted = labelling_for(question.labels, question.count, False).places, 0
    for match in _LISTED.finditer(lowered, start, min(end, start + _OPTIONS_REACH)):
        if places.get(match[1]) == wanted:
            yield wanted, match.end(1)
            if (wanted := wanted + 1) == 2:
                return


def whose(lowered: str, start: int, end: int, question: Question) -> Whose:
    """Whether the question that starts here is the row's own, by the options that it lists."""
    listed = list(_listed(lowered, start, end, question))
    if len(listed) < 2 or not question.has_texts:
        return Whose.UNKNOWN
    for place, at in listed:
        opening = question.option(place)[:20]
        opens_alike = len(opening) == 20 and opening in lowered[at : at + 30]
        if opens_alike or question.end_of_text(place, lowered, at + 1):
            return Whose.OWN
    return Whose.OTHER


def parts_of(text: str, question: Question) -> Iterable[Part]:
    """The stretches that may answer the row's own question, in the order in which to try them.

    With nothing chosen yet, a question is the one that was asked, unless its options differ. Past
    such a question, only one that lists the row's own options counts.
    """
    if "\n" in text.rstrip() or ". Q" in text:
        lowered = text.lower()
        rest = question_starts(text, lowered, question)
        if first := next(rest, None):
            return _parts(lowered, first, rest, question)
    return [Part(0, len(text))]


def _parts(
    lowered: str, first: _QuestionStart, rest: Iterable[_QuestionStart], question: Question
) -> Iterator[Part]:
    # What stands before the first heading usually settles it, whatever the questions are.
    if is_passed_over := first.has_heading:
        yield Part(0, first.start)
    starts = [first, *itertools.islice(rest, _MOST_QUESTIONS)]
    ends = [each.start for each in starts[1:] if each.has_heading] + [len(lowered)]
    owners = [whose(lowered, at, ends[bisect.bisect(ends, at)], question) for at, *_ in starts]
    start, is_sure, shows_own, is_unknown, has_strayed = 0, True, Whose.OWN in owners, False, False
    for (at, has_heading, is_asked), owner in zip(starts, owners, strict=True):
        if owner == Whose.OWN and not has_heading and not is_passed_over:
            continue
        if not is_passed_over:
            is_whole = has_heading or (owner == Whose.OTHER and is_asked)
            yield Part(start, at, not (is_sure and is_whole), is_unknown)
        has_strayed |= owner == Whose.OTHER and (has_heading or (shows_own and is_asked))
        is_passed_over, is_unknown = has_strayed and owner != Whose.OWN, owner == Whose.UNKNOWN
        is_restated = not has_heading or len(lowered[start:at].strip()) < PREAMBLE
        start, is_sure = at, owner == Whose.OWN or is_restated
    if not is_passed_over:
        yield Part(start, len(lowered), not is_sure)
