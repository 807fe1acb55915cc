"""Verdicts, implied letters and conclusions."""

import itertools

from tram_eval.core.robust.context import (
    CLAUSE_END,
    CLOSE,
    CONCLUDING,
    DECORATION,
    DIGIT,
    FINISHED,
    FIRST_ITEM,
    IN_PASSING,
    IS_NOT,
    IT_IS,
    LABEL_ENDS,
    LABEL_WORD,
    LAST_LETTER,
    LATIN,
    LEAD,
    LINK,
    MATHS,
    NEW_SENTENCE,
    NOT,
    NOTHING_MORE,
    OPENING_WORDS,
    PROSE,
    STOP,
    TEXT_LEAD,
    UNDECIDED,
    UNIT,
)
from tram_eval.core.robust.statements import Statements, compiled_cues
from tram_eval.core.robust.text import CLAUSE, NEAR, SENTENCE, SEVERAL, Found, spelling_key


class Softer(Statements):
    def softer(self, start: int, end: int) -> Found | None:
        """The later of a verdict and an implied letter."""
        found = [each for each in (self.affirmed(start, end), self.implied(start, end)) if each]
        latest = max(found, key=lambda each: (bool(each.letter), each.end), default=None)
        return latest or self.only_item(start, end)

    def only_item(self, start: int, end: int) -> Found | None:
        """The only label to start a line, or the only bold one in a list."""
        items = list(self.items(start, end))
        chosen = items if len(items) < 3 else [item for item in items if "**" in item[0]]
        label = self.letter_at(chosen[0].start(1), end) if len(chosen) == 1 else None
        if not label or label.letter not in self.letters or self.is_rejected(label, end):
            return None
        if len(items) == 1 and self.heads_a_list(label, end):
            return None
        past = self.past(label, end)
        if not self.after(CLAUSE_END, past, end):
            return None
        other_text = self.text[past : self.sentence_end(past, end)].strip(" .\r\n")
        if past == label.end and ((self.given and other_text) or self.cased[label.start].islower()):
            return None
        return label.named("letter on its own line")

    def affirmed(self, start: int, end: int) -> Found | None:
        statements = self.statements(compiled_cues()[1].find(self, start, end), start, end)
        verdicts = [found for found, in_doubt in statements if not in_doubt]
        if not verdicts:
            return None
        last = verdicts[0]
        concludes = CONCLUDING.search(self.text, self.clause_start(start, last.start), last.start)
        if concludes and self.after(NOTHING_MORE, self.sentence_end(last.end, end), end):
            return last
        return last if all(each.letter == last.letter for each in verdicts) else last.void(SEVERAL)

    def implied(self, start: int, end: int) -> Found | None:
        """The last label that closes a clause such as "so (b)", or that ends the response."""
        matches = (match for each in LABEL_ENDS for match in each.finditer(self.cased, start, end))
        last = LAST_LETTER.search(self.text, max(start, end - NEAR // 3), end)
        places = {match.start(1) for match in (*matches, last) if match}
        for at in sorted(places, reverse=True):
            if self.text[at].upper() not in self.letters:
                continue
            label = not LATIN.match(self.text[at - 1 : at]) and self.letter_at(at, end)
            if label and (found := self.implies(label, start, end)):
                return found
        return None

    def implies(self, label: Found, start: int, end: int) -> Found | None:
        is_marked = self.is_marked(label, end)
        if not is_marked and self.cased[label.start].islower():
            return None
        past = self.past(label, end)
        is_last = self.after(NOTHING_MORE, past, end)
        if is_last and self.before(NEW_SENTENCE, label.start, start):
            return None if self.ends_a_list(label, start) else label.named("closing letter")
        if not (link := self.before(LINK, label.start, start)):
            return None
        # An unmarked capital is as often a variable or a name.
        is_set_apart = link["firm"] and (is_last or ":" in link[0] or not self.given)
        if not (is_marked or is_set_apart or self.before(IT_IS, label.start, start)):
            return None
        if self.is_doubted(start, label.start, past, end) or self.is_dismissed(label, start, end):
            return None
        if self.is_hedged(label, end):
            return label.void(SEVERAL)
        if not self.ends_clause(label, end) or (":" in link[0] and self.heads_a_list(label, end)):
            return None
        return Found(label.letter, link.start(), label.end, "implied letter")

    def ends_a_list(self, label: Found, start: int) -> bool:
        items = list(self.items(max(start, label.start - SENTENCE), label.start))
        if not items:
            return False
        is_apart = self.text[items[-1].end() : label.start].count("\n") > 1
        return not is_apart or ord(items[-1][1].upper()) + 1 == ord(label.letter)

    # No statement: what the sentences say

    def described(self, start: int, end: int) -> Found | None:
        """The option that a conclusion, the opening words or the response as a whole states."""
        if quoted := self.whole_option(start, end):
            return quoted
        start = self.skip(DECORATION, start, end)
        tail = self.text[max(start, end - NEAR) : end]
        body_end = end - len(tail) + len(tail.rstrip(".!。*$\\]} \r\n"))
        first_end = self.sentence_end(start, end)
        is_short = first_end >= body_end and end - start < CLAUSE
        if not (is_short or FINISHED.search(tail[-9:])):  # Cut off before any conclusion.
            return self.opening_text(start, first_end, end)
        last = self.sentence_start(start, body_end)
        closing = self.stated(last, end)
        if closing and (last == start or CONCLUDING.search(self.text, last, end)):
            return closing
        if opening := self.opening_text(start, first_end, end):
            return opening
        if last == start or (not closing and UNDECIDED.search(self.text, last, end)):
            return None
        earlier = self.sentence_start(start, max(start, last - 3))
        if CONCLUDING.search(self.text, earlier, last) and (found := self.stated(earlier, last)):
            return found
        # Nothing is marked as the conclusion, so the response must speak for one option alone.
        candidates = (closing, self.stated(start, first_end))
        firm = [each for each in candidates if each and self.has_no_rival(each, start, end)]
        if len({each.letter for each in firm}) > 1:
            return firm[0].void(SEVERAL)
        return firm[0] if firm else self.only_mention(start, end)

    def whole_option(self, start: int, end: int) -> Found | None:
        """A response that is one option's text, which may have several sentences or parts."""
        if end - start > max(map(len, self.given), default=0) + 1:
            return None
        words = self.text[start:end].rstrip(".")
        same = [letter for letter, option in self.options.items() if option == words]
        return Found(same[0], start, end, "option text") if len(same) == 1 and words else None

    def has_no_rival(self, found: Found, start: int, end: int) -> bool:
        if not found.letter:
            return False
        if DIGIT.search(self.text, found.start, found.end):  # Later sums may supersede it.
            return self.text.find("=", found.end, end) < 0
        if self.before(LINK, found.start, start):
            return True
        if found.rule == "only letter":
            return self.ends_clause(found, end) and self.is_only_label(found, start, end)
        return self.named_options(start, end).keys() <= {found.letter}

    def named_options(self, start: int, end: int) -> dict[str, int]:
        places = {letter: self.text.find(text, start, end) for letter, text in self.options.items()}
        return {letter: at for letter, at in places.items() if at >= 0 and self.options[letter]}

    def opening_text(self, start: int, first_end: int, end: int) -> Found | None:
        """An option's text as the first words: "Tuesday. The post takes a day."."""
        at = self.skip(LEAD, start, end)
        first = self.skip(TEXT_LEAD, at, end)
        words = self.after(OPENING_WORDS, first, end)
        if words and not self.could_be_in_an_option(*words[0].split()):
            return None
        found = self.text_at(start, at, first_end)
        if not found or not found.letter:
            return found
        after = self.skip(CLOSE, found.end, end)
        if not (self.after(CLAUSE_END, after, end) or self.text.startswith(", ", after)):
            return None
        at = self.skip(LEAD, first_end, end)
        second_end = self.sentence_end(at, end)
        second = self.text_at(first_end, at, second_end)
        if second and second.letter != found.letter:
            after_second = self.text[second.end : second_end].lstrip("*")
            if after_second[:1] in ("", *".:\r\n"):  # A list of the options.
                return found.void(SEVERAL)
        return found.named("opening text")

    def only_mention(self, start: int, end: int) -> Found | None:
        """The only option that the response names at all, unless that is a mere number."""
        named = list(self.named_options(start, end).values())
        if len(named) != 1 or not self.text[named[0]].isalpha():
            return None
        at = named[0]
        return self.stated(self.sentence_start(start, at), self.sentence_end(at, end))

    def stated(self, start: int, end: int) -> Found | None:
        """The one option that a sentence puts forward, by label or else by text."""
        # A small letter in brackets is as often a question's part, or a state such as "(g)".
        labels = [
            label
            for label in self.marked_labels(start, end)
            if self.cased[label.start].isupper()
            or self.past(label, end) > label.end
            or self.before(LABEL_WORD, label.start)
        ]
        mentions = labels or self.texts(start, end)
        if not mentions or self.after(FIRST_ITEM, start, end):
            return None
        first, last = mentions[0].start, self.past(mentions[-1], end)
        frame = f"{self.text[start:first]} {self.text[last:end]}"
        if UNDECIDED.search(frame) or self.is_doubted(start, first, last, end):
            return None
        if (
            labels
            and "\n" in self.text[start:first]
            and self.heads_a_list(labels[0], len(self.text))
        ):
            return None
        kept = [each for each in mentions if not self.is_dismissed(each, start, end)]
        # "So (C) is not a prime" answers a question that asks which is not.
        if not CONCLUDING.search(self.text, start, first):
            kept = [each for each in kept if not self.is_denied(each, start, end)]
        if any(self.are_joined(*pair) for pair in itertools.pairwise(kept)):
            return kept[0].void(SEVERAL)
        if not labels:
            kept = [each for each in kept if self.stands_out(each, start, end)]
        if len({each.letter for each in kept}) > 1:
            kept = [each for each in kept if self.before(LINK, each.start, start)]
        if len({each.letter for each in kept}) != 1:
            return None
        return kept[-1].named("only letter" if labels else "concluding text")

    def is_denied(self, mention: Found, start: int, end: int) -> bool:
        if self.after(IS_NOT, self.past(mention, end), end):
            return True
        is_value = self.before(LINK, mention.start, start)
        return not is_value and bool(NOT.search(self.text, start, mention.start))

    def stands_out(self, mention: Found, start: int, end: int) -> bool:
        """Whether an option's text is put forward, not met in passing or in a calculation."""
        key, after = spelling_key(self.options[mention.letter]), self.skip(CLOSE, mention.end, end)
        if self.before(IN_PASSING, mention.start, start):
            return False
        if not DIGIT.search(key) or PROSE.search(key):
            is_apart = self.after(STOP, after, end) or self.text.startswith(" is ", after)
            return len(key) > 3 or (len(key) > 1 and bool(after > mention.end or is_apart))
        is_linked = self.before(LINK, mention.start, start)
        is_value = is_linked and self.after(CLAUSE_END, self.skip(UNIT, after, end), end)
        is_last_number = not DIGIT.search(self.text, after, end)
        if "=" in self.text[start:end]:
            return bool(is_value and is_last_number)
        sentence = self.text[start:end]
        is_telling = len(self.options[mention.letter]) > 2 or CONCLUDING.search(sentence)
        return bool(is_value or (is_last_number and is_telling and not MATHS.search(sentence)))
