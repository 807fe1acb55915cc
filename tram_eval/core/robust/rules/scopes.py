"""The stretches of a reply on which a tier's rules are tried."""

import functools
import re

from tram_eval.core.answer import LETTERS, Labels
from tram_eval.core.robust.mentions.labelling import FOREIGN_LABELS
from tram_eval.core.robust.mentions.labels import MAY_FOLLOW, label_at
from tram_eval.core.robust.mentions.mention import Mention
from tram_eval.core.robust.mentions.paraphrase import nearly_in
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.mentions.values import may_open_with_a_text, texts_in
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.needs import Needs
from tram_eval.core.robust.text.sentences import (
    Span,
    end_of_point,
    last_sentence_start,
    next_words,
    sentence_end,
    sentence_start,
    sentences_at,
)
from tram_eval.core.robust.words.cues import cues_for
from tram_eval.core.robust.words.lexicon import Lexicon, any_of
from tram_eval.core.robust.words.roles import Role, roles_named

# A sentence with one of these speaks of options, and shows what their labels elsewhere mean.
_OF_OPTIONS = roles_named("answer box option counter choose choose_after right wrong revise")
_WITHOUT_THOSE = str.maketrans("", "", _OF_OPTIONS + Role.LABEL)
_NAMING = roles_named("option ordinals none refuse")
_DOTTED = re.compile(r"\b(\w{1,3})[*)]{0,3}\.[*)]{0,3} +\S\w{0,9}")
_BEFORE_AN_OPENING = ("", *roles_named("noun line colon stop open"))
_FIRST_WORDS = re.compile(r"(?:(?:The|We) )?([A-Za-z][a-z]+) [a-z]")
_WORD_BEFORE = re.compile(r" ([a-z]+|[|+]) \Z")
_BEFORE_A_NAME = set(roles_named("word about passing"))
_SUBJECT_REACH = 40  # How far before its cue a rival's label is looked for.
_LIST = 600  # How far after its cue a list may reach.
_NEAR = 60
_AFTERTHOUGHT = 120
_BOLD = re.compile(r"\*\*(\S[^*\n]*)\*\*")
_HEADING = 40


@functools.lru_cache(maxsize=256)
def possible_label(
    lexicon: Lexicon, labels: Labels, count: int, other_than: str
) -> re.Pattern[str]:
    """For text that keeps its case. It starts before the label, where `re` finds it soonest."""
    inside = "".join(each for each in LETTERS[:count] if labels or [each] != list(other_than))
    capital = f"[{inside}]" if other_than and inside and not labels else "[A-Z]"
    own = "".join(f"|(?i:{re.escape(label)})" for label in labels or ())
    return re.compile(
        rf"[^A-Za-z\d\\^~](?:(?<![a-z]')(?<!\d )(?![aI] (?!{lexicon.words(*MAY_FOLLOW, Role.ABOUT)})[a-z]{{2}})"
        rf"(?:{capital}|[{inside.lower()}{FOREIGN_LABELS}]|[A-{LETTERS[count - 1]}]{{2,}})"
        rf"(?![A-Za-z^]|_[a-z\d{{]| ?[=+])|\d\d?[번番]|(?<=[:s] )\d\d?[.):] \w{own})"
    )


@functools.lru_cache(maxsize=64)
def _position_or_refusal(lexicon: Lexicon) -> re.Pattern[str]:
    place, option = any_of(lexicon.places), lexicon.words(Role.OPTION)
    return re.compile(
        rf"{place}(?=.{{0,20}}{lexicon.words(Role.OPTION, Role.ONE)})"
        rf"|{option}\W*(?:\w{{1,6}}\W+)?(?:\d|{place})|{lexicon.words(Role.NONE, Role.REFUSE)}"
    )


def may_name(reply: Reply, start: int, end: int, other_than: str = "") -> bool:
    """Whether a stretch could name an option or refuse to. If not, it need not be read."""
    question, lexicon = reply.question, reply.lexicon
    label = possible_label(lexicon, question.labels, question.count, other_than)
    if question.multiple or label.search(
        reply.cased[start - 1 : end] if start else " " + reply.cased[:end]
    ):
        return True  # Where several may be chosen, any word may be letters run together.
    has_words = lexicon.languages or not cues_for(lexicon, _NAMING).rarest.isdisjoint(reply.words)
    return bool(has_words and _position_or_refusal(lexicon).search(reply.lowered, start, end))


def may_differ(reply: Reply, cue: int, chosen: str) -> bool:
    """Whether a statement at this cue could name another option than the chosen one."""
    start = max(sentence_start(reply.lowered, cue), cue - _SUBJECT_REACH)
    return may_name(reply, start, end_of_point(reply.lowered, cue), chosen)


def statements(reply: Reply, cues: list[int]) -> list[Span]:
    """The sentences at these cues, each with any text of its label or list that follows."""
    spans: list[Span] = []
    for start, end in sentences_at(reply.lowered, cues, gap=-1):
        if end < len(reply.lowered):
            end = _end_of_list(reply, start, _end_of_text(reply, end))
        while reply.lowered[start] == " ":
            start += 1
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return spans


def one_sentence(reply: Reply, span: Span) -> Passage | None:
    """A reply of its own, so that nothing outside it can bear on how it is read."""
    if span not in reply.passages:
        if not may_name(reply, *span):
            return None
        reply.passages[span] = Passage(reply.part(*span), [(0, span[1] - span[0])])
    return reply.passages[span]


def _end_of_text(reply: Reply, end: int) -> int:
    """The dot of "B. Tuesday" or of "E. coli" ends no statement."""
    text, question = reply.lowered, reply.question
    if not question.has_texts or not (match := _DOTTED.search(text, max(0, end - 9), end + 20)):
        return end
    number = int(match[1]) if match[1].isdecimal() else 0
    place = reply.labelling.places.get(match[1], number - 1 if number else question.count)
    text_end = question.end_of_text(place, text, match.end(1))
    if not text_end and match[0] in question.all_text:
        own = (option for option in question.options if text.startswith(option, match.start()))
        text_end = match.start() + max(map(len, own), default=len(match[0]))
    return max(end, sentence_end(text, text_end - 1)) if text_end else end


def _end_of_list(reply: Reply, start: int, end: int) -> int:
    """A label that starts a line may be the first item of a list, which the next one shows."""
    multiple = reply.question.multiple
    if not multiple and "\n" not in reply.lowered[start : end - 1]:
        return end
    end = sentence_end(reply.lowered, next_words(reply.lowered, end))
    items = reply.labelling.set_off(reply.cased, end, end=end + _LIST * (1 + 3 * multiple))
    return (
        sentences_at(reply.lowered, sorted(items) if multiple else items[:3])[-1][1]
        if items
        else end
    )


def discussion(reply: Reply, needs: Needs, after: int = 0) -> Passage | None:
    """The sentences with a cue or a label that is set off."""
    roles = _OF_OPTIONS + needs.roles.translate(_WITHOUT_THOSE)
    if roles not in reply.passages:
        words, labels = reply.places(roles), reply.places(Role.LABEL)
        is_telling = any(_stands_out(reply, at) for at in labels) or any(
            may_name(reply, *each) for each in sentences_at(reply.lowered, words)
        )
        reply.passages[roles] = (
            Passage(reply, sentences_at(reply.lowered, sorted(words + labels)))
            if is_telling
            else None
        )
    return reply.passages[roles]


def _stands_out(reply: Reply, at: int) -> bool:
    """In English, a bare letter after a plain word is a name, as in "add it to B"."""
    before = _WORD_BEFORE.search(reply.lowered, max(0, at - 20), at)
    is_bare = before and reply.lowered[at + 1 : at + 2] not in (")", "]", "*") and reply.is_english
    return not (
        before and is_bare and reply.lexicon.roles.get(before[1], Role.WORD) in _BEFORE_A_NAME
    )


def outside_english(reply: Reply, needs: Needs, after: int) -> Passage | None:
    return None if reply.is_english else discussion(reply, needs)


def first_words(reply: Reply, needs: Needs, after: int) -> Passage | None:
    return discussion(reply, needs) if may_open_with_a_label(reply) else None


def may_open_with_a_label(reply: Reply, other_than: str = "") -> bool:
    lexicon, labelling, before = reply.lexicon, reply.labelling, Role.LINE
    if (words := _FIRST_WORDS.match(reply.cased)) and lexicon.role_of(
        words[1].lower()
    ) == Role.WORD:
        return reply.question.multiple or words[1].lower() in labelling.places
    for match in lexicon.token.finditer(reply.lowered, 0, _NEAR):
        role = lexicon.role_of(token := match[0])
        may_be_one = token in labelling.places or not token.strip(labelling.characters)
        if may_be_one and (mention := label_at(reply, *match.span(), before)):
            is_a_part = other_than and mention.is_slight and mention.letters == "A"  # "(a) First".
            return mention.letters != other_than and not is_a_part
        if role not in _BEFORE_AN_OPENING and not (role == Role.NUMBER and before == Role.LINE):
            is_position = role == Role.ORDINALS or before == Role.OPTION
            return reply.cased[0] == "(" or (is_position and may_name(reply, 0, _NEAR))
        before = role if role and role != Role.OPEN else before
    return False


def texts_at_cues(reply: Reply, needs: Needs, after: int) -> Passage | None:
    """The sentences with a cue, if an option's text is in them."""
    if not reply.question.has_texts or not (places := needs.places(reply, after)):
        return None
    texts = texts_in(reply, spans := statements(reply, places))
    return Passage(reply, spans, texts) if texts else None


def afterthoughts(reply: Reply, needs: Needs, after: int) -> Passage | None:
    """The sentences with a cue that follow a place closely, or that end the reply."""
    end = len(reply.lowered)
    places = [at for at in needs.places(reply, after) if min(at - after, end - at) < _AFTERTHOUGHT]
    spans = sentences_at(reply.lowered, places)
    texts = texts_in(reply, spans) if spans and reply.question.has_texts else []
    is_telling = texts or any(may_name(reply, max(start, after), end) for start, end in spans)
    return Passage(reply, spans, texts) if is_telling else None


def ends(reply: Reply, needs: Needs, after: int) -> Passage | None:
    """The first sentence and the last two, if an option's text or a label is in them."""
    text = reply.lowered
    if not reply.is_finished:  # It came to no conclusion, so only its opening words can count.
        places = [0] if may_open_with_a_text(reply) else []
    else:
        last = last_sentence_start(text)
        named = [text.find(option) for option in reply.question.options if option[:1].isalpha()]
        named = [at for at in named if at >= 0]
        places = [0, sentence_start(text, max(0, last - 3)), last, *named * (len(named) == 1)]
    spans = sentences_at(text, places := sorted(next_words(text, at) for at in places))
    texts = texts_in(reply, spans) if spans and reply.question.has_texts else []
    if spans and reply.question.are_lettered:
        return Passage(reply, spans, texts)
    labels = discussion(reply, needs) if reply.is_finished else None
    for mention in map(labels.mention, labels.labels()) if labels else ():
        if mention.is_plain and any(first <= mention.start < last for first, last in spans):
            # The other labels show whether one at an end is part of a list.
            places += reply.places(_OF_OPTIONS + Role.LABEL)
            return Passage(reply, sentences_at(text, sorted(places)), texts)
    return Passage(reply, spans, texts) if texts else None


def lead(reply: Reply, needs: Needs, after: int) -> Passage | None:
    """The first sentence, if its bold words, or it alone, are nearly an option's text."""
    if not reply.question.has_texts:
        return None
    text = reply.lowered
    end = sentence_end(text, first := next_words(text, 0))
    if text[end - 1] in ":\n" and end < _HEADING:
        end = sentence_end(text, first := next_words(text, end))
    matches = _BOLD.finditer(text, max(0, first - 2), end + 200)
    bold = [match.span(1) for match in matches if match.start() < end]
    found: list[Mention] = []
    for span in bold:
        found += texts_in(reply, [span]) or nearly_in(reply, span, is_bold=True)
    if not bold and end >= len(text):
        found += nearly_in(reply, (first, end), is_bold=False)
    return Passage(reply, [(0, max(end, found[-1].end))], found) if found else None
