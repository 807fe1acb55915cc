"""With no statement to go by: the one option that the opening or the conclusion puts forward."""

import re
from collections.abc import Iterator

from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.rules.candidates import Candidate, matching, one_token, stands
from tram_eval.core.robust.rules.lists import listed
from tram_eval.core.robust.rules.vetoes import (
    hypothetical,
    minor,
    negated,
    of_a_wrong_answer,
    rejected,
)
from tram_eval.core.robust.text.sentences import sentence_end
from tram_eval.core.robust.words.roles import Role, grammar

CONCLUDING, ENDING = "concluding text", "last word"
# A sentence runs on past a colon at the end of a line.
_SENTENCE = grammar("(?: [^edge] | (?<= link) line)+ asks?")
_EARLIER = grammar(".* (?: [stop asks] | (?<! link) line)")
_LONGEST = 400  # Roles.
_UNDECIDED = grammar("[asks undecided refuse none]")
_SUMS_UP = grammar("[so answer right]")
_LINKED = grammar("[link so think choose] [about noun open line maybe]{0,3} $")
_SO_CLAUSE = grammar("so [^edge number colon]* $")
_IN_PASSING = grammar("(?: passing | ordinals [and or]) $")
_COMPARED = grammar("passing noun? $")
_FAULTED = grammar("[^edge but because label]* [wrong not_after] | [prose is maybe]{0,4} not")
_AMONG_THE_WRONG = grammar("wrong [noun answer is]+ $")
_DENIED_BEFORE = grammar("not [^comma but]* $")
_DENIED_AFTER = grammar("is? not")
_VALUE_ENDS = grammar("word? close? [edge because this not open comma]")
_SET_APART = grammar("[edge comma is close]")
_OPENING = grammar("line [about so]? (text) (?: [edge comma colon open because] | is edge)")
_NEXT_IS_LISTED = grammar("edge+ (text) [edge colon]")
_ENDS_A_CLAUSE = grammar(
    "noun? close? (?: this is | is? right)? (?: [edge because open]| comma [^word about all label])"
)
_ENDS_A_SENTENCE = grammar("edge+ $ | comma not")
_with_any_cue = matching("(?: [answer field box] link*)? (choice)")
_SET_ASIDE = grammar("[because wrong other not] [^edge comma but colon]* colon? $")
_NAMES = grammar("choice")
_COMPARES = re.compile(r"\b(?:more|most|better|best|closer|closest|same|\w+er than)\b")
_FAVOURS = re.compile(r"\b(?:also|as well|equally|too[.,!]|too$|better|more sense)")
_DIGIT = re.compile(r"\d")
_SUMS = re.compile(r"[=\\^_<>]")


def sentence_of(found: Candidate) -> tuple[int, int]:
    roles = found.passage.roles
    earlier = _EARLIER.match(roles, max(0, found.at - _LONGEST), found.at)
    rest = _SENTENCE.match(roles, found.at, found.at + _LONGEST)
    return earlier.end() if earlier else 0, rest.end() if rest else found.at + 1


def undecided(found: Candidate) -> object:
    """As in "I cannot tell whether it is Monday"."""
    return _UNDECIDED.search(found.passage.roles, *sentence_of(found))


def denied(found: Candidate) -> object:
    """As in "it is not Monday". A conclusion is exempt, as the question may ask what is not."""
    passage, (first, _) = found.passage, sentence_of(found)
    if _SUMS_UP.search(passage.roles, first, found.at):
        return False
    is_linked = found.before(_LINKED)
    is_denied = not is_linked and _DENIED_BEFORE.search(passage.roles, first, found.at)
    return is_denied or found.after(_DENIED_AFTER)


def faulted(found: Candidate) -> object:
    """As in "option B seems to me too late" and "the wrong options are A and C"."""
    is_bare_label = not (found.mention.is_text or found.mention.has_text)
    return is_bare_label and (found.after(_FAULTED) or found.before(_AMONG_THE_WRONG))


def in_passing(found: Candidate) -> object:
    """It follows a word such as "after" or "than", or is a text that is too short to tell."""
    mention = found.mention
    if not mention.is_text:
        return found.before(_COMPARED)
    size = mention.end - mention.start
    is_short = size <= 3 and not mention.is_slight
    is_lost = is_short and not (size > 1 and found.after(_SET_APART))
    return is_lost or found.before(_IN_PASSING)


def in_a_calculation(found: Candidate) -> bool:
    """A value counts where it is the sentence's point, or its last number."""
    passage, mention, (first, last) = found.passage, found.mention, sentence_of(found)
    size = mention.end - mention.start
    if not (mention.is_text and mention.is_slight) or size > 24:
        return False
    text, start, end = passage.reply.lowered, passage.start(first), passage.end(last - 1)
    is_point = found.before(_LINKED) and found.after(_VALUE_ENDS)
    is_last = not _DIGIT.search(text, found.end, end)
    if "=" in text[start:end]:
        return not (is_last and (is_point or found.before(_SO_CLAUSE)))
    is_telling = size > 2 or _SUMS_UP.search(passage.roles, first, last)
    return not (is_point or (is_last and is_telling and not _SUMS.search(text, start, end)))


def is_symbol(found: Candidate) -> bool:
    """In "the energy (E)", the letter stands for the word before it."""
    passage, mention = found.passage, found.mention
    text = passage.reply.lowered
    word = text[max(0, mention.start - 30) : mention.start].rstrip("( ").rpartition(" ")[2]
    is_initial = len(word) > 3 and word[0] == text[mention.start] and not mention.has_text
    return is_initial and passage.roles[found.at - 1] in Role.WORD + Role.NUMBER


_OF_THE_SENTENCE = (undecided, hypothetical, listed)
_OF_ONE_MENTION = (negated, rejected, of_a_wrong_answer, denied, in_passing, in_a_calculation)


def _named_in(passage: Passage, first: int, last: int) -> list[Candidate]:
    """A sentence's marked labels, or else its options' texts, or else its bare letters."""
    places = _NAMES.finditer(passage.roles, first, last)
    named = [one_token(passage, match.start()) for match in places]
    texts = [each for each in named if each.mention.is_text]
    labels = [each for each in named if each not in texts and not is_symbol(each)]
    marked = [each for each in labels if each.mention.is_plain]
    if marked or texts or not passage.reply.question.are_lettered:
        return marked or texts
    return [each for each in labels if not each.mention.is_slight and len(each.choice.letters) == 1]


def _put_forward(passage: Passage, first: int, last: int) -> Candidate | None:
    """The one option that a sentence puts forward."""
    named = _named_in(passage, first, last)
    if not all(stands(each, CONCLUDING, _OF_THE_SENTENCE) for each in named[:1] + named[1:][-1:]):
        return None
    kept = [each for each in named if stands(each, CONCLUDING, (*_OF_ONE_MENTION, faulted))]
    if len({each.choice.letters for each in kept}) > 1:
        kept = [each for each in kept if each.before(_LINKED)]
    return kept[-1] if len({each.choice.letters for each in kept}) == 1 else None


def _is_incidental(found: Candidate) -> object:
    """As in "a trap is C", and the "(2)" of a citation."""
    is_a_number = minor(found) and not found.after(_ENDS_A_SENTENCE)
    is_a_symbol = not found.mention.is_text and is_symbol(found)
    return is_a_number or is_a_symbol or found.before(_SET_ASIDE)


def last_named(passage: Passage) -> Iterator[Candidate]:
    """The option on which a reply ends: the last that it names, and does not dismiss."""
    named = reversed(list(_with_any_cue(passage)))
    vetoes = (_is_incidental, *_OF_ONE_MENTION, hypothetical, listed)
    if found := next((each for each in named if not any(it(each) for it in vetoes)), None):
        text = passage.reply.lowered
        is_alone = len(_NAMES.findall(passage.roles, *sentence_of(found))) == 1
        is_the_point = (is_alone or found.before(_LINKED)) and found.after(_ENDS_A_CLAUSE)
        if is_the_point or _FAVOURS.search(text, found.end, sentence_end(text, found.end)):
            yield found


def _has_no_rival(found: Candidate) -> bool:
    passage, reply, mention = found.passage, found.passage.reply, found.mention
    if mention.is_slight:  # Later working may supersede a value.
        return not _DIGIT.search(reply.lowered, found.end)
    if found.before(_LINKED):
        return True
    if not mention.is_text:
        is_alone = all(passage.choice(at).letters == mention.letters for at in passage.labels())
        return is_alone and bool(
            mention.has_text or reply.question.are_lettered or found.after(_SET_APART)
        )
    options = zip(reply.question.letters, reply.question.options, strict=True)
    return all(
        letter in mention.letters for letter, text in options if text and text in reply.lowered
    )


def _opening_text(passage: Passage) -> Candidate | None:
    """An option's text as the first words: "Tuesday. The post takes a day."."""
    if not (match := _OPENING.match(passage.roles)):
        return None
    at = match.start(1)
    found = one_token(passage, at)
    second = passage.after(_NEXT_IS_LISTED, at)
    if second and passage.choice(second.start(1)).letters != found.choice.letters:
        return None
    return None if rejected(found) else found


def only_text(passage: Passage) -> Iterator[Candidate]:
    texts = [at for at, role in enumerate(passage.roles) if role == Role.TEXT]
    if len({passage.choice(at).letters for at in texts}) == 1:
        yield one_token(passage, texts[0])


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
    concludes = _SUMS_UP.search(roles, *sentences[-1])
    if closing and concludes and (concludes[0] != Role.SO or concludes.start() < closing.at):
        return closing
    if opening or (not closing and _UNDECIDED.search(roles, *sentences[-1])):
        return opening
    # A conclusion that gives a value of its own leaves no room for an earlier one.
    if concludes and Role.NUMBER in roles[slice(*sentences[-1])]:
        return None
    if _SUMS_UP.search(roles, *sentences[-2]) and (found := _put_forward(passage, *sentences[-2])):
        return found
    return _only_one_put_forward(passage, sentences, closing)


def _only_one_put_forward(
    passage: Passage, sentences: list[tuple[int, int]], closing: Candidate | None
) -> Candidate | None:
    """Where nothing is marked as the conclusion, the reply must speak for one option alone."""
    end_of_first = passage.end(sentences[0][1] - 1)
    if "**" in passage.reply.lowered[:end_of_first]:
        return None  # What the first sentence sets in bold weighs more than a passing mention.
    first = _put_forward(passage, *sentences[0])
    if first and first.at == 1 and _COMPARES.search(passage.reply.lowered, first.end, end_of_first):
        return first  # As in "Box B fits more closely. Box A is too small".
    alone = [each for each in (closing, first) if each and _has_no_rival(each)]
    if not alone and passage.roles.count(Role.TEXT) == 1:
        inner = (_put_forward(passage, *sentence) for sentence in sentences[1:-1])
        alone = [each for each in inner if each and each.mention.is_text and _has_no_rival(each)]
    return alone[0] if len({each.choice.letters for each in alone}) == 1 else None
