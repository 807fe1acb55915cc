"""Firm statements, and a letter that opens the response."""

import functools
import re
from collections.abc import Iterable, Iterator

from tram_eval.core.answer import LETTERS, NONE_FOUND
from tram_eval.core.robust.context import (
    ASIDE,
    CLAUSE_END,
    DECORATION,
    DOUBTFUL_CUE,
    IS_NOT,
    LATER_PART,
    LEAD,
    LETTER_RUN,
    NEGATED,
    NO_OPTION,
    OPENS,
    PRONOUN,
    SUBJECT_GAP,
    VERB,
)
from tram_eval.core.robust.text import NEAR, SENTENCE, SEVERAL, Found, Text, ascii_tokens
from tram_eval.core.robust.wordings import AFFIRMED, DECLARED, Wording

_Cue = tuple[int, int, Wording]  # Its start, its end and its wording.


class _Cues:
    """Wordings, compiled. Each word gets its own pattern, as `re` finds a literal start fastest."""

    def __init__(self, wordings: Iterable[Wording]) -> None:
        self.by_word: dict[str, list[tuple[re.Pattern[str], re.Pattern[str], Wording]]] = {}
        for wording in wordings:
            before = re.compile(wording.before + r"\Z")
            for word in wording.words.split("|"):
                literal = re.escape(word)
                is_word = re.match("[a-zа-я]", word) and word != "answer"
                whole = rf"(?<![a-zа-я]{literal})" if is_word else ""
                pattern = re.compile(literal + whole + wording.then)
                self.by_word.setdefault(word, []).append((pattern, before, wording))
        self.by_token: dict[bytes, list[str]] = {}
        for word in filter(str.isascii, self.by_word):
            self.by_token.setdefault(ascii_tokens(word)[0], []).append(word)
        self.non_ascii = [word for word in self.by_word if not word.isascii()]

    def find(self, response: Text, start: int, end: int) -> list[_Cue]:
        """The cues in a stretch, from the last to the first."""
        text = response.text
        words: list[str] = []
        for token in response.cue_tokens(start, end):
            words += self.by_token.get(token, ())
        if not text.isascii() and not (stretch := text[start:end]).isascii():
            words += filter(stretch.__contains__, self.non_ascii)
        found = []
        for word in words:
            for pattern, before, wording in self.by_word[word]:
                for match in pattern.finditer(text, start, end):
                    at = match.start()
                    if not wording.before:
                        found.append((at, match.end(), wording))
                    elif opening := before.search(text, max(0, at - NEAR), at):
                        found.append((opening.start(), match.end(), wording))
        return sorted(found, key=lambda cue: -cue[0])


@functools.cache
def compiled_cues() -> tuple[_Cues, _Cues]:
    """Compile on first use, so that the other extractors never wait for it."""
    return _Cues(DECLARED), _Cues(AFFIRMED)


class Statements(Text):
    def declarations(self, start: int, end: int) -> tuple[Found | None, ...]:
        """The last firm statement of a letter, of an option's text, and in doubt."""
        by_text = doubted = None
        for cues in self.cues_from_the_end(start, end):
            for found, in_doubt in self.statements(cues, start, end):
                if in_doubt:
                    doubted = doubted or found
                elif found.rule == "option text":
                    by_text = by_text or found
                else:
                    return found, by_text, doubted
        return None, by_text, doubted

    def cues_from_the_end(self, start: int, end: int) -> Iterator[list[_Cue]]:
        """The last statement is usually at the last "answer", so the rest can often be spared."""
        cues = compiled_cues()[0]
        late = max(self.text.rfind("answer", start, end), self.text.rfind("答案", start, end))
        if tail := cues.find(self, late, end) if late - start > NEAR else []:
            yield tail
        yield [cue for cue in cues.find(self, start, end) if not tail or cue[0] < late]

    def statements(self, cues: list[_Cue], start: int, end: int) -> Iterator[tuple[Found, bool]]:
        """What each statement chooses, and whether it is in doubt, from the last to the first."""
        for index, (first, last, wording) in enumerate(cues):
            # In a loop of cues, each reads only as far as its fourth neighbour.
            if wording.of_subject:
                limit = cues[index + 4][0] if index + 4 < len(cues) else start
                found = self.subject(limit, first, end)
            else:
                found = self.choice(last, max(last, cues[index - 4][0]) if index >= 4 else end)
            if not found or self.before(NEGATED, first):
                continue
            in_doubt = bool(DOUBTFUL_CUE.search(self.text, first, last))
            first, last = min(first, found.start), max(last, found.end)
            in_doubt = in_doubt or self.is_doubted(start, first, last, end)
            yield Found(found.letter, first, last, found.rule or wording.name), in_doubt

    def choice(self, lead: int, end: int) -> Found | None:
        """Read what follows a cue such as "the answer is"."""
        at = self.skip(LEAD, lead, end)
        label = self.letter_at(at, end)
        if label and label.end + 1 < end and self.is_in_an_option(lead, at, end):
            label = None
        if label and label.letter in self.letters:
            if self.is_hedged(label, end):
                return label.void(SEVERAL)
            is_list = "\n" in self.text[lead:at] and self.heads_a_list(label, end)
            return None if is_list or self.is_called_wrong(label, end) else label
        if at >= end:
            return None
        if found := self.trailing_label(at, end) or self.text_at(lead, at, end):
            return found
        if label and self.given and self.cased[at] in LETTERS[:23]:  # X to Z are placeholders.
            return label.void(NONE_FOUND)
        if refusal := self.after(NO_OPTION, at, end):
            nones = [letter for letter, key in self.keys().items() if key.startswith("none of")]
            if len(nones) == 1 and refusal[0] == "none":
                return Found(nones[0], *refusal.span(), "option text")
            return Found("", *refusal.span(), NONE_FOUND.rule)
        run = LETTER_RUN.match(self.cased, at, end)
        return Found("", *run.span(), SEVERAL.rule) if run and len(run[0]) > 1 else None

    def trailing_label(self, at: int, end: int) -> Found | None:
        """The label in "the answer is 9:30, which is option C"."""
        end = self.sentence_end(at, end)
        marked = self.marked_labels(at, end)
        if len(marked) != 1 or self.is_dismissed(marked[0], at, end):
            return None
        label = marked[0]
        if self.is_in_an_option(at, label.start, end) or self.heads_a_list(label, len(self.text)):
            return None
        return label if self.ends_clause(label, end) else None

    def subject(self, start: int, cue: int, end: int) -> Found | None:
        """Read what comes before a cue such as "is the answer"."""
        start = max(start, cue - SENTENCE)
        clause = self.sentence_start(start, cue)
        # The labels see a little past the cue, to tell "A is" from the article.
        labels = [each for each in self.labels(clause, min(end, cue + 9)) if each.end <= cue]
        if labels:
            label, gap = labels[-1], self.past(labels[-1], cue)
            has_aside = len(labels) == 1 and self.is_marked(label, end)
            has_aside = has_aside and bool(not self.given or self.after(ASIDE, gap, cue))
            if has_aside or SUBJECT_GAP.fullmatch(self.text, gap, cue):
                if self.before(NEGATED, label.start, clause):
                    return None
                is_pair = len(labels) > 1 and self.are_joined(labels[-2], label)
                return label.void(SEVERAL) if is_pair else label
        # A verdict inside a list's item is about that item.
        items = list(self.items(start, cue))
        if items and (letter := items[-1][1].upper()) in self.letters:
            is_inside = self.text[items[-1].end() : cue].replace("\r", "").count("\n\n") == 0
            if is_inside and self.before(PRONOUN, cue):
                return Found(letter, *items[-1].span(1))
        for mention in self.texts(clause, cue)[-1:]:
            if SUBJECT_GAP.fullmatch(self.text, mention.end, cue):
                return None if self.before(NEGATED, mention.start, clause) else mention
        return None

    def opening_letter(self, start: int, end: int) -> Found | None:
        lead = self.skip(DECORATION, start, end)
        label = self.letter_at(self.skip(LEAD, lead, end), end)
        if not label or label.letter not in self.letters:
            return None
        if self.is_in_an_option(lead, label.start, end):
            return None
        if self.is_hedged(label, end):
            return label.void(SEVERAL)
        past = self.past(label, end)
        if past == label.end and not OPENS.match(self.cased, label.start + 1, end):
            return None
        if self.given and past == label.end and self.text.startswith("a: ", label.start):
            return None  # The "A:" of a "Q:" and "A:" prompt, as option A's text does not follow.
        # "(B) Gravity is the cause" chooses; a walk through the options would start from A.
        chooses = past > label.end and not self.after(IS_NOT, past, end)
        chooses = chooses and (label.letter != "A" or self.is_only_label(label, start, end))
        is_rejected = self.is_rejected if label.letter == "A" else self.is_called_wrong
        is_discussed = is_rejected(label, end) or (self.after(VERB, past, end) and not chooses)
        # "(a) The first leg takes ..." opens the answer to a question in parts.
        is_part = self.cased[label.start] in "ai" and (
            self.sentence_end(past, end) - past > NEAR or LATER_PART.search(self.text, past, end)
        )
        if is_discussed or (is_part and past == label.end) or self.heads_a_list(label, end):
            return None
        return label.named("opening letter")

    def ends_clause(self, label: Found, end: int) -> bool:
        past = self.past(label, end)
        has_text = past > label.end or (not self.given and self.is_marked(label, end))
        return bool(self.after(CLAUSE_END, past, end)) or (
            has_text and not self.after(VERB, past, end)
        )
