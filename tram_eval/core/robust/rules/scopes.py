"""The stretches of a reply on which a tier's rules are tried and those that recap others."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from tram_eval.core.robust.mentions.mention import Mention
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.mentions.prefilters import (
    may_name,
    may_open_with_a_label,
    may_stop_on_a_label,
)
from tram_eval.core.robust.mentions.values import (
    may_open_with_a_text,
    nearly_in,
    texts_in,
)
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.candidates import Candidate
from tram_eval.core.robust.rules.triggers import Triggers
from tram_eval.core.robust.text.sentences import (
    Span,
    last_sentence_start,
    next_words,
    point_at,
    sentence_end,
    sentence_start,
    sentences_at,
)
from tram_eval.core.robust.words.roles import Role, grammar, roles_named

_STARTS_STATEMENT = grammar("line (?: [label beyond] [colon stop])? final? $")
_STARTS_HEADING = grammar("line word $")
_PART = re.compile(
    r"\s\(?(?:[b-f]|ii|iii|iv)\)\s|\b[Pp]art \(?(?:[b-fB-F2-6]|ii|II)\b|\b[Ss]econd\b"
)
# A question that shows no second thoughts, with or without its options.
_NEW_QUESTION = grammar(
    "stop? line [^edge revise but so right wrong label]+ asks line (?: label [^line]* line)* word?"
)
_KEY_LINES = 3
# A sentence with one of these speaks of options, and shows what their labels elsewhere mean.
_OF_OPTIONS = roles_named("answer box option counter choose choose_after right wrong revise")
_WITHOUT_THOSE = str.maketrans("", "", _OF_OPTIONS + Role.LABEL)
_DOTTED = re.compile(r"\W\w\. +\w")
LIST_REACH = 600  # How far after its cue a list may reach.
_AFTERTHOUGHT, _ENDING = 120, 60  # Characters.
_LAST_LINES = 600
_BOLD = re.compile(r"\*\*(\S[^*\n]*)\*\*")
_HEADING = 40


class Recap(NamedTuple):
    first: int  # Which statement begins it.
    is_announced: bool


def _is_bare(found: Candidate) -> bool:
    """A line that is a statement and no more."""
    passage = found.passage
    starts_line = _STARTS_HEADING if passage.roles[found.first] == Role.COLON else _STARTS_STATEMENT
    return found.first < found.at and bool(passage.before(starts_line, found.first))


def recap_in(statements: Sequence[Candidate]) -> Recap | None:
    """Find where bare statements follow the reply's own: "Now all the answers:", or an answer key.

    A key that opens the reply is the prompt's examples, answered first, and its last line counts.
    """
    roles = statements[0].passage.roles
    heading = roles.find(Role.RECAP, statements[0].last)
    if heading < 0 and len(statements) < 2:
        return None
    first_bare = len(statements) - len(list(itertools.takewhile(_is_bare, reversed(statements))))
    if heading >= 0:
        first = sum(each.at < heading for each in statements)
        if first_bare <= first + 1:
            return Recap(first, is_announced=True)
    words = roles.find(Role.WORD)
    key = [at for at in range(first_bare, len(statements)) if 0 <= words < statements[at].first]
    changes = itertools.groupby(statements[at].choice.letters for at in key)
    if len(list(changes)) >= _KEY_LINES:
        return Recap(max(key[0], 1), is_announced=False)
    for at, (a, b) in enumerate(itertools.pairwise(statements), 1):
        if _is_bare(a) and _is_bare(b) and _NEW_QUESTION.fullmatch(roles, a.last + 1, b.first):
            return Recap(at, is_announced=False)
    return None


def are_for_parts(statements: Sequence[Candidate]) -> bool:
    """As in "(a) ... The answer is B. (b) ... The answer is D."."""
    passage, last = statements[0].passage, statements[-1]
    is_final = Role.FINAL in passage.roles[last.first - 1 : last.at]
    if is_final or any(each.is_slight for each in last.choice.mentions):
        return False
    return any(
        "" != a.choice.letters != b.choice.letters != ""
        and not a.mention.is_slight
        and not {Role.REVISE, Role.BUT} & set(passage.roles[a.last : b.first])
        and _PART.search(passage.reply.cased, a.end, b.start)
        for a, b in itertools.pairwise(statements)
    )


def _statements(reply: Reply, cues: list[int]) -> list[Span]:
    """The sentences at these cues. A list that follows is taken in, as is the rest of "E. coli"."""
    text, more = reply.lowered, []
    spans = sentences_at(text, cues)
    for start, end in spans:
        if reply.question.multiple or "\n" in text[start : end - 1]:
            more += reply.labelling.set_off(reply.cased, end, end + LIST_REACH)
        if _DOTTED.match(text, end - 3):
            more.append(end + 1)
    return sentences_at(text, sorted(cues + more)) if more else spans


def at_cues(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The sentences with a cue that could name an option, and those that part them."""
    if reply.question.multiple:  # There, a statement is weighed with the verdicts.
        return discussion(reply, triggers) if triggers.places(reply) else None
    if (cues := tuple(triggers.places(reply))) and cues not in reply.passages:
        naming = [at for at in cues if may_name(reply, *point_at(reply.lowered, at))]
        parting = reply.places(Role.RECAP + Role.REVISE, naming[0]) if naming else []
        spans = _statements(reply, sorted(naming + parting))
        reply.passages[cues] = Passage(reply, spans) if spans else None
    return reply.passages.get(cues)


def discussion(reply: Reply, triggers: Triggers, after: int = 0) -> Passage | None:
    """The sentences with a cue or a label that is set off."""
    if (roles := _OF_OPTIONS + triggers.roles.translate(_WITHOUT_THOSE)) not in reply.passages:
        labels = reply.places(Role.LABEL)
        spans = sentences_at(reply.lowered, sorted(reply.places(roles) + labels))
        is_telling = labels or any(may_name(reply, *each) for each in spans)
        reply.passages[roles] = Passage(reply, spans) if is_telling else None
    return reply.passages[roles]


def last_lines(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """How a reply ends, and the sentences before that in which a label is set off."""
    text, end = reply.lowered, len(reply.lowered)
    if reply.is_english and reply.breaks_off and not may_stop_on_a_label(reply):
        return None
    start = sentence_start(text, max(0, end - _LAST_LINES))
    earlier = sentences_at(text, [at for at in reply.places(Role.LABEL) if at < start])
    if not earlier and not may_name(reply, start, end):
        return None
    spans = [(first, min(last, start)) for first, last in earlier]
    return Passage(reply, [*spans, (start, end)])


def first_words(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    return discussion(reply, triggers) if may_open_with_a_label(reply) else None


def texts_at_cues(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The sentences with a cue, if an option's text is in them."""
    if not reply.question.has_texts or not (places := triggers.places(reply, after)):
        return None
    spans = _statements(reply, places)
    texts = texts_in(reply, spans)
    return Passage(reply, spans, texts) if texts else None


def afterthoughts(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The sentences that end the reply, and those with a cue that follow a place closely."""
    end = len(reply.lowered)
    close_end = after + _AFTERTHOUGHT
    far_start = max(close_end, end - _AFTERTHOUGHT + 1)
    places = reply.places(triggers.roles, after, close_end)
    if far_start < end:
        places += reply.places(triggers.roles, far_start)
    has_cues = bool(places)
    if end - after < _AFTERTHOUGHT or not reply.breaks_off:  # A long run-on has no conclusion.
        places += [max(after, end - _ENDING), end - 1]
    spans = sentences_at(reply.lowered, sorted(places))
    texts = texts_in(reply, spans) if spans and reply.question.has_texts else []
    is_telling = has_cues or (texts and texts[-1].start >= after)
    is_telling = is_telling or any(may_name(reply, max(start, after), to) for start, to in spans)
    return Passage(reply, spans, texts) if is_telling else None


def ends(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The first sentence and the last two, if an option's text or a label is in them."""
    text = reply.lowered
    if not reply.is_finished:  # It came to no conclusion, so only its opening words can count.
        places = [0] if may_open_with_a_text(reply) else []
    else:
        last = last_sentence_start(text)
        named = [text.find(option) for option in reply.question.options if option[:1].isalpha()]
        named = [at for at in named if at >= 0]
        places = [0, sentence_start(text, max(0, last - 3)), last, *([] if named[1:] else named)]
    places = sorted(next_words(text, at) for at in places)
    spans = sentences_at(text, places)
    texts = texts_in(reply, spans) if spans and reply.question.has_texts else []
    if spans and reply.question.are_lettered:
        return Passage(reply, spans, texts)
    labels = discussion(reply, triggers) if reply.is_finished else None
    for mention in map(labels.mention, labels.labels()) if labels else ():
        if mention.is_plain and any(first <= mention.start < last for first, last in spans):
            # The other labels show whether one at an end is part of a list.
            places += reply.places(_OF_OPTIONS + Role.LABEL)
            return Passage(reply, sentences_at(text, sorted(places)), texts)
    return Passage(reply, spans, texts) if texts else None


def lead(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The first sentence, if its bold words, or it alone, are nearly an option's text."""
    if not reply.question.has_texts:
        return None
    text = reply.lowered
    first = next_words(text, 0)
    end = sentence_end(text, first)
    if text[end - 1] in ":\n" and end < _HEADING:
        first = next_words(text, end)
        end = sentence_end(text, first)
    matches = _BOLD.finditer(text, max(0, first - 2), end + 200)
    bold = [match.span(1) for match in matches if match.start() < end]
    found: list[Mention] = []
    for span in bold:
        found += texts_in(reply, [span]) or nearly_in(reply, span, is_bold=True)
    if not bold and end >= len(text):
        found += nearly_in(reply, (first, end), is_bold=False)
    return Passage(reply, [(0, max(end, found[-1].end))], found) if found else None
