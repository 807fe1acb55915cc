"""With no statement to go by: the one option that the opening or the conclusion puts forward."""

import re
from collections.abc import Iterator

from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.rules.candidates import Candidate
from tram_eval.core.robust.rules.vetoes import (
    hypothetical,
    listed,
    negated,
    of_a_wrong_answer,
    rejected,
)
from tram_eval.core.robust.words.roles import Role, grammar

# A sentence runs on past a colon at the end of a line.
_SENTENCE = grammar("(?: [^edge] | (?<= link) line)+ asks?")
_UNDECIDED = grammar("[asks undecided refuse none]")
_CONCLUDING = grammar("[so answer right]")
_LINKED = grammar("[link so think choose] [about noun open line maybe]{0,3} $")
_SO_CLAUSE = grammar("so [^edge number colon]* $")
_IN_PASSING = grammar("passing $")
_DENIED_BEFORE = grammar("not [^comma but]* $")
_DENIED_AFTER = grammar("is? not")
_VALUE_ENDS = grammar("word? close? [edge because this not open comma]")
_SET_APART = grammar("[edge comma is close]")
_OPENING = grammar("line [about so]? (text) (?: [edge comma colon open because] | is edge)")
_NEXT_IS_LISTED = grammar("edge+ (text) [edge colon]")
_NOT_PUT_FORWARD = (negated, rejected, of_a_wrong_answer)
_DIGIT = re.compile(r"\d")
_SUMS = re.compile(r"[=\\^_<>]")


def _stands_out(found: Candidate, first: int, last: int) -> bool:
    """Whether an option's text is put forward, and not met in passing or in a calculation."""
    passage, mention = found.passage, found.choice.mentions[0]
    if passage.before(_IN_PASSING, found.at):
        return False
    size = mention.end - mention.start
    if not mention.is_slight or size > 24:
        return size > 3 or (size > 1 and bool(passage.after(_SET_APART, found.at)))
    text = passage.reply.lowered
    start, end = passage.start(first), passage.end(last - 1)
    is_value = bool(passage.before(_LINKED, found.at) and passage.after(_VALUE_ENDS, found.at))
    is_last_number = not _DIGIT.search(text, found.end, end)
    if "=" in text[start:end]:
        return is_last_number and (is_value or bool(passage.before(_SO_CLAUSE, found.at)))
    is_telling = size > 2 or _CONCLUDING.search(passage.roles, first, last)
    return is_value or bool(is_last_number and is_telling and not _SUMS.search(text, start, end))


def _is_symbol(found: Candidate) -> bool:
    """In "the energy (E)", the letter stands for the word before it."""
    passage, mention = found.passage, found.choice.mentions[0]
    text = passage.reply.lowered
    word = text[max(0, mention.start - 30) : mention.start].rstrip("( ").rpartition(" ")[2]
    is_initial = len(word) > 3 and word[0] == text[mention.start] and not mention.has_text
    return is_initial and passage.roles[found.at - 1] in Role.WORD + Role.NUMBER


def _put_forward(passage: Passage, first: int, last: int) -> Candidate | None:
    """The one option that a sentence puts forward, by label or else by text."""
    roles = passage.roles
    if _UNDECIDED.search(roles, first, last):
        return None
    named = [
        Candidate(passage, at, at, at, choice)
        for at in range(first, last)
        if (choice := passage.tokens[at][3]) and choice.letters
    ]
    labels = [
        each
        for each in named
        if roles[each.at] == Role.LABEL
        and each.choice.mentions[0].is_marked
        and not each.choice.mentions[0].is_slight
    ]
    labels = [each for each in labels if not _is_symbol(each)]
    kept = labels or [each for each in named if roles[each.at] == Role.TEXT]
    if not kept or hypothetical(kept[0]) or hypothetical(kept[-1]) or any(map(listed, labels)):
        return None
    kept = [each for each in kept if not any(veto(each) for veto in _NOT_PUT_FORWARD)]
    # "So (C) is not a prime" answers a question that asks which is not.
    if kept and not _CONCLUDING.search(roles, first, kept[0].at):
        kept = [
            each
            for each in kept
            if not passage.after(_DENIED_AFTER, each.at)
            and (
                passage.before(_LINKED, each.at) or not _DENIED_BEFORE.search(roles, first, each.at)
            )
        ]
    kept = [each for each in kept if labels or _stands_out(each, first, last)]
    if len({each.choice.letters for each in kept}) > 1:
        kept = [each for each in kept if passage.before(_LINKED, each.at)]
    return kept[-1] if len({each.choice.letters for each in kept}) == 1 else None


def _has_no_rival(found: Candidate) -> bool:
    passage, reply, mention = found.passage, found.passage.reply, found.choice.mentions[0]
    if mention.is_slight:  # Later working may supersede a value.
        return not _DIGIT.search(reply.lowered, found.end)
    if passage.before(_LINKED, found.at):
        return True
    if not mention.is_text:
        is_alone = all(passage.choice(at).letters == mention.letters for at in passage.labels())
        return is_alone and bool(mention.has_text or passage.after(_SET_APART, found.at))
    options = zip(reply.question.letters, reply.question.options, strict=True)
    return all(
        letter in mention.letters for letter, text in options if text and text in reply.lowered
    )


def _opening_text(passage: Passage) -> Candidate | None:
    """An option's text as the first words: "Tuesday. The post takes a day."."""
    if not (match := _OPENING.match(passage.roles)):
        return None
    at = match.start(1)
    found = Candidate(passage, at, at, at, passage.choice(at))
    second = passage.after(_NEXT_IS_LISTED, at)
    if second and passage.choice(second.start(1)).letters != found.choice.letters:
        return None
    return None if rejected(found) else found


def only_text(passage: Passage) -> Iterator[Candidate]:
    texts = [at for at, role in enumerate(passage.roles) if role == Role.TEXT]
    if len({passage.choice(at).letters for at in texts}) == 1 and not _UNDECIDED.search(
        passage.roles
    ):
        yield Candidate(passage, texts[0], texts[0], texts[0], passage.choice(texts[0]))


def concluded(passage: Passage) -> Iterator[Candidate]:
    if found := _conclusion(passage):
        yield found


def _conclusion(passage: Passage) -> Candidate | None:
    roles, opening = passage.roles, _opening_text(passage)
    sentences = [match.span() for match in _SENTENCE.finditer(roles)]
    if not sentences or not passage.reply.is_finished:
        return opening
    closing = _put_forward(passage, *sentences[-1])
    if len(sentences) == 1:
        return closing or opening
    concludes = _CONCLUDING.search(roles, *sentences[-1])
    if closing and concludes:
        return closing
    if opening or (not closing and _UNDECIDED.search(roles, *sentences[-1])):
        return opening
    # A conclusion that gives a value of its own leaves no room for an earlier one.
    if concludes and Role.NUMBER in roles[slice(*sentences[-1])]:
        return None
    if _CONCLUDING.search(roles, *sentences[-2]) and (
        found := _put_forward(passage, *sentences[-2])
    ):
        return found
    if "**" in passage.reply.lowered[: passage.end(sentences[0][1] - 1)]:
        return None  # What the first sentence sets in bold weighs more than a passing mention.
    # Nothing is marked as the conclusion, so the reply must speak for one option alone.
    firm = [
        each
        for each in (closing, _put_forward(passage, *sentences[0]))
        if each and _has_no_rival(each)
    ]
    if not firm and roles.count(Role.TEXT) == 1:
        inner = (_put_forward(passage, *sentence) for sentence in sentences[1:-1])
        firm = [
            each
            for each in inner
            if each and each.choice.mentions[0].is_text and _has_no_rival(each)
        ]
    return firm[0] if len({each.choice.letters for each in firm}) == 1 else None
