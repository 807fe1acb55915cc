"""Find letters and options' texts in one response."""

import functools
import itertools
import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Answer, Options
from tram_eval.core.robust.context import (
    AFTER_AND,
    ALSO,
    BARE_NUMBER,
    CAPITAL,
    CLOSE,
    CONNECTIVE,
    DIGIT,
    DOUBTED,
    DOUBTED_AFTER,
    EXPLAINS,
    FIRST_ITEM,
    INLINE_B,
    ITEM,
    JOINED,
    LABEL_WORD,
    LEAD,
    LETTER,
    LINK,
    LONG_WORD,
    LOOKALIKE,
    NEGATED,
    OR_LATER,
    PLAIN,
    REJECTED,
    SENTENCE_END,
    SEPARATOR,
    SILENT_MACRO,
    SMALL_LABEL,
    SPELLINGS,
    STOP,
    TEXT_LEAD,
    TOKEN,
    UNIT,
    VALUE_BEGAN,
    VALUE_GOES_ON,
    VERB,
)
from tram_eval.core.robust.wordings import AFFIRMED, DECLARED

SEVERAL = Answer(None, "several options", None)
NEAR = 48  # How far before a letter the words that qualify it may start.
CLAUSE = 160
SENTENCE = 700  # Of a longer sentence, this much is weighed at once.
_ONLY_LETTERS = bytes(code if chr(code) in string.ascii_lowercase else 32 for code in range(256))


class Found(NamedTuple):
    """A mention of an option, or a commitment. One with no letter commits to no single option."""

    letter: str
    start: int
    end: int
    rule: str = ""

    def named(self, rule: str) -> "Found":
        return Found(self.letter, self.start, self.end, rule)

    def void(self, reason: Answer) -> "Found":
        return Found("", self.start, self.end, reason.rule)


def plain_text(text: str) -> str:
    """Replace look-alike characters one for one, so that positions stay the same."""
    if text.isascii():
        return text
    return LOOKALIKE.sub(lambda match: PLAIN.get(match[0], " "), text.replace("，", ","))


def lowered(text: str) -> str:
    """Lower the case, and start a new line for a question that begins in mid-line."""
    if ". Q" in text:
        text = text.replace(". Question: ", ".\nQuestion: ").replace(". Q: ", ".\nQ: ")
    return text.lower()


@functools.lru_cache(maxsize=8192)
def _respelled(token: str) -> str:
    if token[-1].isdecimal():
        token = token.replace(",", "")
        if token.count(".") == 1:
            token = token.rstrip("0").rstrip(".")
        return token.lstrip("0") or "0"
    if token[0] == "\\" and SILENT_MACRO.match(token):
        return ""
    return SPELLINGS.get(token) or ("" if token in SPELLINGS else token.lstrip("\\"))


@functools.lru_cache(maxsize=1024)
def spelling_key(text: str) -> str:
    """Spell lower-cased text so that trivial differences vanish."""
    words = list(filter(None, map(_respelled, TOKEN.findall(text))))
    has_article = len(words) > 1 and words[0] in ("a", "an", "the")
    return " ".join(words[1:] if has_article and words[1] not in ("and", "or") else words)


def ascii_tokens(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_ONLY_LETTERS).split()


_CUE_TOKENS = frozenset(
    ascii_tokens(word)[0]
    for wording in DECLARED + AFFIRMED
    for word in filter(str.isascii, wording.words.split("|"))
)


class Text:
    """One response and its options. Methods look between positions, and copy little."""

    def __init__(self, cased: str, options: Options) -> None:
        self.cased = cased
        self.text = lowered(cased)
        self.given = options or ()
        self.letters = LETTERS[: len(self.given) or 10]
        self._cue_tokens: dict[tuple[int, int], list[bytes]] = {}

    def cue_tokens(self, start: int, end: int) -> list[bytes]:
        """One pass over the text's words is quicker than a search for each wording's."""
        if (tokens := self._cue_tokens.get((start, end))) is None:
            stretch = self.text[start:end]
            # "answer" may be part of a longer name, as in "finalAnswer".
            words = ascii_tokens(stretch.replace("\\right", "")) + [b"answer"] * (
                "answer" in stretch
            )
            tokens = self._cue_tokens[start, end] = sorted(_CUE_TOKENS.intersection(words))
        return tokens

    def option(self, letter: str) -> str:
        index = LETTERS.index(letter)
        given = self.given[index] if index < len(self.given) else ""
        return plain_text(given).lower().rstrip(' .$*_"').lstrip(' $*_"')

    @functools.cached_property
    def options(self) -> dict[str, str]:
        return {letter: self.option(letter) for letter in LETTERS[: len(self.given)]}

    @functools.cached_property
    def long_words(self) -> dict[str, str]:
        matches = {letter: LONG_WORD.search(text) for letter, text in self.options.items()}
        return {letter: match[0] if match else "" for letter, match in matches.items()}

    def could_be_in_an_option(self, *fragments: str) -> bool:
        """A cheap look that spares most responses the respelling of every option."""
        return all(map(plain_text(" ".join(self.given)).lower().__contains__, fragments))

    def keys(self) -> dict[str, str]:
        return {letter: spelling_key(option) for letter, option in self.options.items()}

    def before(self, pattern: re.Pattern[str], at: int, start: int = 0) -> re.Match[str] | None:
        return pattern.search(self.text, max(start, at - NEAR), at)

    def after(self, pattern: re.Pattern[str], at: int, end: int) -> re.Match[str] | None:
        return pattern.match(self.text, at, end)

    def skip(self, pattern: re.Pattern[str], at: int, end: int) -> int:
        return match.end() if (match := pattern.match(self.text, at, end)) else at

    def clause_start(self, start: int, at: int) -> int:
        start = max(start, at - CLAUSE)
        marks = (". ", "\n", "? ", "; ", '",')  # The last ends a JSON field.
        return max(start, *(self.text.rfind(mark, start, at) for mark in marks))

    def sentence_start(self, start: int, at: int) -> int:
        start = max(start, at - SENTENCE)
        for boundary in SENTENCE_END.finditer(self.text, start, at):
            start = boundary.end()
        return start

    def sentence_end(self, at: int, end: int) -> int:
        end = min(end, at + SENTENCE)
        return match.start() + 1 if (match := SENTENCE_END.search(self.text, at, end)) else end

    def items(self, start: int, end: int) -> Iterator[re.Match[str]]:
        """The labels that start lines."""
        if not self.text[start - 1 : start].strip() and (
            first := self.after(FIRST_ITEM, start, end)
        ):
            yield first
        yield from ITEM.finditer(self.text, start, end)

    def past(self, mention: Found, end: int) -> int:
        """Where a mention ends, with closing markup and, after a label, its option's own text."""
        at = self.skip(CLOSE, mention.end, end)
        if at + 1 < end and (option := self.option(mention.letter)):
            reach = min(end, self.skip(SEPARATOR, at, end) + len(option))
            stop = self.text.find(option, at, reach) + len(option)
            if stop >= len(option) and not self.text[stop : stop + 1].isalnum():
                return self.skip(CLOSE, stop, end)
        return at

    def letter_at(self, at: int, end: int) -> Found | None:
        """Read the letter at a position, unless it is a word or a variable."""
        letter = self.cased[at : at + 1]
        if at >= end or not letter.isascii() or not letter.isalpha():
            return None
        label = Found(letter.upper(), at, self.skip(CLOSE, at + 1, end))
        if not self.after(LETTER, at, end):
            has_text = not self.text[at + 1].isalnum() and self.past(label, end) > at + 2
            return label if has_text else None
        is_label = (
            label.end > at + 1
            or letter not in "AI" + string.ascii_lowercase
            or self.after(STOP, label.end, end)
            or self.after(CONNECTIVE, label.end, end)
            or self.before(LABEL_WORD, at)
            or self.past(label, end) > label.end
            # In mid-sentence, the article would not be a capital.
            or (letter == "A" and self.cased.endswith((" is ", " be "), 0, at))
        )
        return label if is_label else None

    def labels(self, start: int, end: int) -> list[Found]:
        places = [match.start() for match in CAPITAL.finditer(self.cased, start, end)]
        places += [match.start(1) for match in SMALL_LABEL.finditer(self.cased, start, end)]
        labels: list[Found] = []
        for at in sorted(places):
            label = self.letter_at(at, end)
            # The J of "Option B, 172 J" belongs to option B's text.
            is_text = label and labels and at < self.past(labels[-1], end)
            if label and label.letter in self.letters and not is_text:
                labels.append(label)
        return labels

    def is_marked(self, label: Found, end: int) -> bool:
        """Whether a letter is set off as a label: "(B)", "**B", "option B", "B. Tuesday"."""
        at = label.start
        opener, closer = self.text[max(0, at - 2) : at], self.text[at + 1 : at + 2]
        if opener[-1:] + closer in ("()", "[]"):
            return not opener[:-1].isalnum() and not self.is_symbol(label)
        if opener == "**" or closer == "选" or self.before(LABEL_WORD, at):
            return True
        if self.given:
            return closer in (".", ")", ":") and self.past(label, end) > label.end
        return closer == ")" and not opener[-1:].strip() and not self.before(AFTER_AND, at)

    def marked_labels(self, start: int, end: int) -> list[Found]:
        return [label for label in self.labels(start, end) if self.is_marked(label, end)]

    def is_only_label(self, label: Found, start: int, end: int) -> bool:
        return all(each.letter == label.letter for each in self.marked_labels(start, end))

    def is_symbol(self, label: Found) -> bool:
        """In "the energy (E)", the letter stands for the word before it."""
        at = label.start
        word = self.text[max(0, at - NEAR) : at - 1].rstrip().rpartition(" ")[2]
        if len(word) < 4 or word[0] != self.text[at] or word in self.option(label.letter):
            return False
        return not (self.before(LINK, at) or self.before(LABEL_WORD, at))

    def is_rejected(self, mention: Found, end: int) -> bool:
        return bool(self.after(REJECTED, self.past(mention, end), end))

    def is_called_wrong(self, label: Found, end: int) -> bool:
        """True of "D is false", but not of "D. This is false", which answers "which is false?"."""
        return bool(self.after(VERB, self.past(label, end), end)) and self.is_rejected(label, end)

    def is_dismissed(self, mention: Found, start: int, end: int) -> bool:
        return bool(self.before(NEGATED, mention.start, start)) or self.is_rejected(mention, end)

    def is_doubted(self, start: int, first: int, last: int, end: int) -> bool:
        doubt = DOUBTED.search(self.text, self.clause_start(start, first), first)
        return bool(doubt or self.after(DOUBTED_AFTER, last, end))

    def is_hedged(self, label: Found, end: int) -> bool:
        """Whether other letters are offered with this one, as in "(A) or (B)"."""
        others, at = set(), self.past(label, end)
        for _ in self.letters:
            joint = self.after(ALSO, at, end) or self.after(OR_LATER, at, end)
            other = joint and self.letter_at(self.skip(LEAD, joint.end(), end), end)
            if not other or self.cased[other.start].islower() != self.cased[label.start].islower():
                break
            others.add(other.letter)
            at = self.past(other, end)
        others = others.intersection(self.letters) - {label.letter}
        # In "B, and C is wrong", C is the subject of another clause.
        return bool(others) and not self.after(VERB, at, end)

    def heads_a_list(self, label: Found, end: int) -> bool:
        """Whether a label starts a list of the options, or a walk through them."""
        at = self.past(label, end)
        successor = chr(ord(self.cased[label.start]) + 1)
        same_line = self.cased.find(f" ({successor}) ", at, min(end, at + NEAR))
        if same_line == at or (same_line > at and self.cased[at:same_line].istitle()):
            return True
        reach = min(end, at + 3 * SENTENCE)
        if successor == "B" and (inline := INLINE_B.search(self.cased, at, reach)):
            return not self.after(EXPLAINS, at, inline.start())
        item = ITEM.search(self.text, at, reach)
        if not item or not label.letter < item[1].upper() <= self.letters[-1]:
            return False
        if self.after(EXPLAINS, at, item.start() + 1):
            return False
        is_next_line = self.text[at : item.start()].strip().count("\n") == 0
        following = Found(item[1].upper(), item.start(1), item.end(1))
        is_alone = not self.text[at : item.start()].strip(" .*\r\n")
        if is_alone and self.is_rejected(following, end):
            return False
        return is_next_line or label.letter + following.letter == "AB"

    def is_in_an_option(self, lead: int, at: int, end: int) -> bool:
        """Whether a letter is part of an option's text, as in "B cells" and "both A and B"."""
        return self.could_be_in_an_option(self.text[at : at + 3]) and any(
            self.text.find(option, lead, min(end, at + len(option))) + len(option) > at + 2
            for option in self.options.values()
            if len(option) > 3 and option in self.text[lead : at + len(option)]
        )

    def texts(self, start: int, end: int) -> list[Found]:
        """Each place where an option's text stands whole, in order."""
        # Respelling is slow, so first look for a word of each option that has only one spelling.
        stretch = self.text[start:end]
        likely = [each for each, word in self.long_words.items() if word in stretch]
        if not likely:
            return []
        tokens = list(map(_respelled, TOKEN.findall(self.text, start, end)))
        line = f" {' '.join(filter(None, tokens))} "
        keys = ((letter, spelling_key(self.options[letter])) for letter in likely)
        present = {letter: key for letter, key in keys if key and f" {key} " in line}
        if not present:
            return []
        spans = list(itertools.compress(TOKEN.finditer(self.text, start, end), tokens))
        found = []
        for letter, key in present.items():
            at = -1
            while (at := line.find(f" {key} ", at + 1)) >= 0:
                first = line.count(" ", 0, at)
                last = first + key.count(" ")
                found.append(Found(letter, spans[first].start(), spans[last].end(), "option text"))
        whole = (mention for mention in found if self.is_whole(mention, found))
        return sorted(whole, key=lambda mention: mention.start)

    def is_whole(self, mention: Found, found: list[Found]) -> bool:
        """False for part of a longer value or option, and where a twin is spelled more exactly."""
        if DIGIT.search(spelling_key(self.options[mention.letter])) and (
            VALUE_GOES_ON.match(self.text, mention.end) or self.before(VALUE_BEGAN, mention.start)
        ):
            return False
        return not any(
            other[1:] != mention[1:] or self.exactness(other) > self.exactness(mention)
            for other in found
            if other.start <= mention.start and mention.end <= other.end
        )

    def exactness(self, mention: Found) -> tuple[int, bool]:
        near = slice(max(0, mention.start - 3), mention.end + 3)
        option, given = self.options[mention.letter], self.given[self.letters.index(mention.letter)]
        return len(option) * (option in self.text[near]), given in self.cased[near]

    def text_at(self, lead: int, at: int, end: int) -> Found | None:
        """Read an option's text that starts between `lead` and `at`."""
        if not self.given:
            return None
        at = self.skip(TEXT_LEAD, at, end)
        end = min(end, at + NEAR + 2 * max(map(len, self.given)))
        mentions = self.texts(lead, end)
        if not mentions or mentions[0].start > at:
            return self.number_at(at, end)
        chosen, after = mentions[0], self.skip(CLOSE, mentions[0].end, end)
        for other in mentions[1:2]:
            is_joined = other.start == chosen.start or self.are_joined(chosen, other)
            if is_joined and not self.after(VERB, other.end, end):
                return chosen.void(SEVERAL)
        # "No" in "no longer clear" is not the option.
        runs_on = not (self.after(STOP, after, end) or self.after(CONNECTIVE, after, end))
        is_word = self.text[chosen.start : after].isalpha()
        return None if (is_word and runs_on) or self.is_rejected(chosen, end) else chosen

    def number_at(self, at: int, end: int) -> Found | None:
        """Read a number that one option gives with a unit."""
        if not (number := self.after(BARE_NUMBER, at, end)):
            return None
        value = spelling_key(number[1]) + " "
        fits = [
            letter
            for letter, key in self.keys().items()
            if key.startswith(value) and UNIT.fullmatch(key, len(value) - 1)
            if not VALUE_GOES_ON.match(key, len(value) - 1)
        ]
        return Found(fits[0], *number.span(1), "option text") if len(fits) == 1 else None

    def are_joined(self, first: Found, second: Found) -> bool:
        gap = second.start - first.end
        return 0 < gap < NEAR and bool(JOINED.fullmatch(self.text, first.end, second.start))
