"""Apply the rules in order, round reasoning and new questions."""

import re
from collections.abc import Iterator

from tram_eval.core.answer import LETTERS, NONE_FOUND, UNFINISHED, Answer, Options, no_answer
from tram_eval.core.robust.context import (
    ASKS,
    BARE_CHANNEL,
    END_OF_TURN,
    LISTED,
    NEW_QUESTION,
    PLAIN_ENDING,
    REASONING,
    RETRACTION,
    REVISION,
    TAG,
)
from tram_eval.core.robust.softer import Softer
from tram_eval.core.robust.text import (
    CLAUSE,
    NEAR,
    SENTENCE,
    Found,
    lowered,
    plain_text,
    spelling_key,
)


def _new_questions(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    for match in NEW_QUESTION.finditer(text, start, end):
        at = match.start()
        if match.lastgroup != "list" or ASKS.search(text, max(0, at - NEAR), at):
            yield match


class _Reader(Softer):
    """The rules. Each returns None where it finds no commitment."""

    def read(self) -> Found | None:
        """Read up to the first new question of the response's own making."""
        start, end = len(self.text) - len(self.text.lstrip()), len(self.text)
        if "<" in self.text and (turn := END_OF_TURN.search(self.text, start + 1)):
            end = turn.start()
        for question in _new_questions(self.text, start, end):
            at, is_heading = question.start(), question.lastgroup is None
            if question.lastgroup == "list" and self.lists_own_options(at, end):
                continue
            if found := self.commitment(start, at, firm_only=not is_heading):
                return found
            # With nothing chosen yet, the question is the one asked, unless its options differ.
            if is_heading and self.lists_own_options(at, end) is False:
                return None
            start = at
        return self.commitment(start, end)

    def lists_own_options(self, start: int, end: int) -> bool | None:
        """Whether a question lists this row's options; None where there is no telling."""
        listed = LISTED.findall(self.text, start, min(end, start + SENTENCE))[:2]
        if len(listed) < 2 or not self.given:
            return None
        pairs = zip(listed, self.options.values(), strict=False)
        return any(spelling_key(seen).startswith(spelling_key(own)[:20]) for seen, own in pairs)

    def commitment(self, start: int, end: int, firm_only: bool = False) -> Found | None:
        """Apply the rules in order, from the firmest."""
        stretch = self.text[start:end]
        start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
        if start >= end:
            return None
        by_letter, by_text, doubted = self.declarations(start, end)
        if firm := by_letter or self.opening_letter(start, end) or by_text:
            return self.revised(firm, by_text, end)
        if firm_only:
            return None
        return self.softer(start, end) or doubted or self.described(start, end)

    def revised(self, firm: Found, by_text: Found | None, end: int) -> Found:
        """After "wait" or "actually", a softer commitment replaces a firm one."""
        if not (revision := REVISION.search(self.text, firm.end, end)):
            return firm
        start = revision.end()
        if by_text and by_text.start >= start:
            return by_text
        later = self.softer(start, end) or self.opening_letter(start, end)
        if later and later.letter:
            return later
        return firm.void(NONE_FOUND) if self.after(RETRACTION, start, end) else firm


def _without_reasoning(cased: str, text: str) -> tuple[str, tuple[int, int] | None, bool]:
    """Blank out reasoning. Also give the last finished block, and whether one is left open."""
    pieces, done, opened, block = [], 0, None, None
    text = text.replace(BARE_CHANNEL, "<channel|>".rjust(len(BARE_CHANNEL)))
    for tag in REASONING.finditer(text):
        if tag["open"]:
            opened = opened or tag
            continue
        start = opened.start() if opened else done
        pieces += [cased[done:start], " " * (tag.end() - start)]
        block = (opened.end() if opened else done, tag.start())
        done, opened = tag.end(), None
    pieces.append(cased[done : opened.start() if opened else None])
    return "".join(pieces), block, opened is not None


def _read_round_reasoning(reader: _Reader) -> Found | None:
    visible, block, is_unfinished = _without_reasoning(reader.cased, reader.text)
    if found := _Reader(visible, reader.given).read():
        return found
    if is_unfinished:
        return Found("", 0, 0, UNFINISHED.rule)
    if not block or not (found := reader.commitment(*block)) or not found.letter:
        return None
    rest = reader.text[found.end : block[1]].rstrip()
    is_clear = len(rest) < CLAUSE and "?" not in rest and not REVISION.search(rest)
    return found.named("end of reasoning") if is_clear else None


def _has_tags(text: str) -> bool:
    could_have = "<" in text or "[" in text or "◁" in text
    return (could_have and bool(TAG.search(text))) or BARE_CHANNEL in text


def read_robust(response: str, options: Options) -> Answer:
    """Settle the commonest endings with a cheap check, which gives what the rules would."""
    own = response.partition("\nQuestion:")[0]
    ending = PLAIN_ENDING.match(own, own.rfind("answer"))
    if not ending or _has_tags(response):
        return _read_by_rules(response, options)
    letter = ending["stated"] or ending["field"]
    text = lowered(plain_text(own)) if "\n" in own.strip() or ". Q" in own else ""
    if letter not in LETTERS[: len(options or ()) or 10] or (text and _runs_on(text)):
        return _read_by_rules(response, options)
    return Answer(letter, "answer statement" if ending["stated"] else "answer field", ending.span())


def _runs_on(text: str) -> bool:
    return "\n" in text and any(_new_questions(text, 0, len(text)))


def _read_by_rules(response: str, options: Options) -> Answer:
    reader = _Reader(plain_text(response), options)
    found = _read_round_reasoning(reader) if _has_tags(reader.cased) else reader.read()
    if not found:
        return no_answer(response)
    if not found.letter:
        return Answer(None, found.rule, None)
    return Answer(found.letter, found.rule, (found.start, found.end))
