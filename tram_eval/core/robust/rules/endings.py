"""Where nothing else decides: the option that a finished reply names last, in any language."""

import re
from collections.abc import Iterator

from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.rules.candidates import Candidate, one_token, stands
from tram_eval.core.robust.rules.conclusions import (
    denied,
    faulted,
    in_passing,
    is_symbol,
    sentence_of,
)
from tram_eval.core.robust.rules.lists import listed, starts_a_list
from tram_eval.core.robust.rules.vetoes import (
    hypothetical,
    negated,
    of_a_wrong_answer,
    rejected,
)
from tram_eval.core.robust.words.roles import Role, grammar

LAST_NAMED = "named last"
_CLOSE_TO_THE_END = 160  # Characters. A bare letter that is farther off is seldom a choice.
_WORD_BEFORE = re.compile(r"([^\W\d]+) \W{0,3}\Z")
# In English, a word before a bare letter is a noun, as in "plan B", unless it has a verb's form.
_VERB_BEFORE = re.compile(
    r"(?:(?:\b(?:i|we|will|shall|would|should|must|just)|'ll|'d|let's) \w+"
    r"|\w\w[^\Wsuia]s|\w{3}ing|\w{3}ed) \W{0,3}\Z"
)
_IN_LABEL_MARKS = re.compile(r"(?<![\w)(])\(\w\)|\s\w\)(?!\()|\*\*\w\*\*|<\w>")
_LINE_STARTS = re.compile(r"(?:\A|\n)\W*\Z")
_A_WORD = re.compile(r"(?<![\\\w])[^\W\d]{3}")
_FORMULA = re.compile(r"[=^_$∴⊃≤≥≅]|\\\S|[A-Z]/\W|\w\[")
_CLAUSE_ENDS = grammar("[noun counter is close]{0,3} [edge comma because open]")
_AN_ITEM = grammar("line option? (label)")
_IS = grammar("is")
_LEADS_TO_IT = grammar("[word is about option] $")
_CANNOT_TELL = grammar("[undecided refuse none]")
_CONFIRMED = grammar("asks line? [word right]{1,2} edge* $")
_OPENS_ITS_SENTENCE = grammar("[edge colon] (?: [so but and answer] comma?)? option? $")
_FOLLOWS_ONE_WORD = grammar("edge [word thing] $")
_PRAISED = grammar("[^edge not]* right")
_IS_THE_ONLY_OPENING = grammar("line noun? label [^label]* $")
_GIVES_A_VALUE = grammar("[so answer box] [^edge]* [number text]")
_ARE_WRONG = grammar("noun is (?: not right | wrong) edge")
_EVERY_ONE = re.compile(r"\b(?:both|all)(?: of)?(?: the)? \Z")


def _is_called_an_option(found: Candidate) -> bool:
    """As in "option B", "the second one" and "B. Tuesday"."""
    passage, mention = found.passage, found.mention
    is_named = Role.OPTION in passage.roles[found.at - 1 : found.at + 2]
    has_words = mention.is_marked and _A_WORD.search(
        passage.reply.cased, mention.start, mention.end
    )
    return not mention.is_slight and bool(is_named or has_words)


def _follows_its_noun(found: Candidate) -> bool:
    """The word before the letter is what it is the name of, as in "plan B"."""
    reply, start = found.passage.reply, found.mention.start
    near = max(0, start - 40)
    if not (word := _WORD_BEFORE.search(reply.cased, near, start)):
        return False
    if reply.lexicon.role_of(word[1].lower()) != Role.WORD:
        return False
    opens_a_line = _LINE_STARTS.search(reply.cased, max(0, word.start() - 12), word.start())
    is_a_proper_name = word[1].istitle() and not opens_a_line
    if is_a_proper_name and found.after(_CLAUSE_ENDS):
        return True
    if reply.is_english:
        return not _VERB_BEFORE.search(reply.lowered, near, start)
    letters_after = re.findall(rf"(?i:\b{word[1]}) ([A-Z])\b", reply.cased)
    return len(set(letters_after)) > 1


def had_its_turn(found: Candidate) -> bool:
    """It headed an item of an earlier list, so the reply has come back to it."""
    passage = found.passage
    items = (match.start(1) for match in _AN_ITEM.finditer(passage.roles, 0, found.at))
    own = (at for at in items if passage.choice(at).letters == found.choice.letters)
    return any(passage.mention(at).is_marked or passage.roles[at + 1] == Role.COLON for at in own)


def _is_a_variable(found: Candidate) -> bool:
    """It stands in a formula, or is spoken of in a reply that has any."""
    passage, text = found.passage, found.passage.reply.cased
    if passage.roles[found.at - 1] == Role.NUMBER:
        return True
    if not found.after(_CLAUSE_ENDS) and not had_its_turn(found):
        return bool(_FORMULA.search(text))
    first, last = sentence_of(found)
    return bool(_FORMULA.search(text, passage.start(first), passage.end(last - 1)))


def _is_another_word(found: Candidate) -> bool:
    """As in "A man", "C'est" and the "A:" that answers a "Q:"."""
    reply, mention = found.passage.reply, found.mention
    if reply.cased[mention.end - 1] == "'" and reply.cased[mention.end : mention.end + 1].isalpha():
        return True
    may_be_one = reply.is_english and reply.lowered[mention.start] in reply.lexicon.roles
    return may_be_one and not found.after(_CLAUSE_ENDS) and not found.after(_IS)


def _names_an_option(found: Candidate) -> bool:
    """A letter may also be a unit, a variable, a name or a word."""
    reply, mention = found.passage.reply, found.mention
    if _is_called_an_option(found) or (reply.question.are_lettered and not mention.is_slight):
        return True
    is_set_off = _IN_LABEL_MARKS.search(reply.cased, max(0, mention.start - 2), mention.end + 1)
    if is_symbol(found) or (mention.is_slight and (reply.is_english or not is_set_off)):
        return False
    if is_set_off:
        return True
    if _is_another_word(found):
        return False
    if found.at == 1 and not reply.is_english:
        return True
    is_far_off = reply.is_english and len(reply.cased) - mention.end > _CLOSE_TO_THE_END
    return not (is_far_off or _is_a_variable(found) or _follows_its_noun(found))


def left_undecided(found: Candidate) -> object:
    """As in "I cannot tell if it is B". A question counts if one plain word then answers it."""
    roles = found.passage.roles
    first, last = sentence_of(found)
    if roles[last - 1] == Role.ASKS:
        return not _CONFIRMED.match(roles, last - 1)
    return _CANNOT_TELL.search(roles, first) or hypothetical(found)


def superseded(found: Candidate) -> object:
    """A later conclusion gives a value and no option's label, or rejects all the options."""
    roles = found.passage.roles
    _, end = sentence_of(found)
    if _GIVES_A_VALUE.search(roles, end):
        return True
    text = found.passage.reply.lowered
    starts = (found.passage.start(each.start()) for each in _ARE_WRONG.finditer(roles, end))
    return any(_EVERY_ONE.search(text, max(0, start - 20), start) for start in starts)


def _opens_its_sentence(found: Candidate) -> bool:
    """As "Option B" does, and "Image (B)"."""
    may_be_a_subject = found.mention.is_marked or not found.after(_CLAUSE_ENDS)
    is_a_name = may_be_a_subject and found.before(_FOLLOWS_ONE_WORD)
    return bool(is_a_name or found.before(_OPENS_ITS_SENTENCE))


def _is_a_step_of_a_walk(found: Candidate, earlier: list[Candidate]) -> bool:
    """It opens its sentence, as the options before it did, and has not had its turn yet."""
    if found.choice.mentions[1:]:
        return listed(found)
    letter = found.choice.letters[0]
    if not _opens_its_sentence(found):
        return False
    subjects = [each for each in earlier if _opens_its_sentence(each)]
    steps = [each for each in subjects if each.mention.is_marked >= found.mention.is_marked]
    if not steps or steps[-1].choice.letters[-1] >= letter:
        return starts_a_list(found)
    if found.mention.has_text or found.passage.roles[found.at + 1] == Role.COLON:
        return True
    is_next = ord(steps[-1].choice.letters[-1]) + 1 == ord(letter)
    # The others' faults leave the last option, or one that is praised.
    is_left = letter == found.passage.reply.question.letters[-1] or found.after(_PRAISED)
    return is_next and not (is_left and faulted(steps[-1]))


def left_unfinished(found: Candidate) -> bool:
    """A reply that breaks off has no ending, though a label may open it and have no rival."""
    reply = found.passage.reply
    is_plain = found.mention.is_marked or found.before(_LEADS_TO_IT)
    if (is_plain and not reply.has_words_after(found.end)) or not reply.breaks_off:
        return False
    return reply.is_english or not _IS_THE_ONLY_OPENING.match(found.passage.roles)


_DISMISSED = (negated, rejected, of_a_wrong_answer, denied, faulted, in_passing, left_undecided)


def named_last(passage: Passage) -> Iterator[Candidate]:
    """The one option that is not dismissed in the last sentence that names any."""
    labels = (one_token(passage, at) for at in passage.labels())
    named = list(filter(_names_an_option, labels))
    if not named:
        return
    start, _ = sentence_of(named[-1])
    earlier = [each for each in named if each.at < start]
    in_sentence = named[len(earlier) :]
    kept = [each for each in in_sentence if stands(each, LAST_NAMED, _DISMISSED)]
    chosen = {each.choice.letters for each in kept}
    is_one = len(chosen) == 1 and (len(chosen.pop()) == 1 or passage.reply.question.multiple)
    if is_one and not _is_a_step_of_a_walk(kept[0], earlier):
        yield kept[-1]
