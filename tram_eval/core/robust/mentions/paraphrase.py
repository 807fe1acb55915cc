"""The option that a sentence puts nearly word for word. No value is ever matched roughly."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from tram_eval.core.robust.mentions.mention import Mention
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.text.characters import LATIN, SPACED, UNSPACED
from tram_eval.core.robust.text.sentences import Span
from tram_eval.core.robust.words.roles import Role

# A number, a word that is long enough to carry meaning, or two characters of an unspaced script.
_TERM = re.compile(rf"(\d+(?:[.,]\d+)*)|([{LATIN}{SPACED}]{{4,}})|(?=([{UNSPACED}]{{2}}))")
_STEM = 6
_FEW_TERMS = 3  # That set the option apart. With so few, each of them matters.
_LEAST_SHARE = 0.6
_LEAST_LEAD = 0.3
_DENIALS = (Role.NOT, Role.NOT_AFTER, Role.WRONG, Role.NONE)


def _terms(text: str) -> set[str]:
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", text)
    return {
        number or word.removesuffix("s")[:_STEM] or pair
        for number, word, pair in _TERM.findall(text)
    }


def _denies(reply: Reply, text: str) -> bool:
    return any(
        reply.lexicon.role_of(token) in _DENIALS for token in reply.lexicon.token.findall(text)
    )


def nearly_in(reply: Reply, span: Span, is_bold: bool) -> Iterator[Mention]:
    """The option whose words a stretch mostly has, weighing each by how few options share it.

    Unless it is bold, the stretch must also have few other words.
    """
    stretch, options = reply.lowered[slice(*span)], reply.question.options
    said, terms = _terms(stretch), list(map(_terms, options))
    holders = Counter(term for each in terms for term in each)
    weights = {term: 1 / count if count < len(options) else 0.1 for term, count in holders.items()}
    shares = [
        sum(map(weights.__getitem__, each & said)) / (sum(map(weights.__getitem__, each)) or 1)
        for each in terms
    ]
    *_, second, best = sorted([0.0, *shares])
    place = shares.index(best)
    if best < _LEAST_SHARE or best - second < _LEAST_LEAD:
        return
    telling = [term for term in terms[place] if holders[term] < len(options)]
    has_numbers = all(term in said for term in terms[place] if term[0].isdecimal())
    words = [term for term in telling if not term[0].isdecimal()]
    is_prose = len(words) > _FEW_TERMS or (len(words) > 1 and said.issuperset(words))
    is_prose = is_prose and (is_bold or len(said & terms[place]) > _LEAST_SHARE * len(said))
    if is_prose and has_numbers and _denies(reply, stretch) == _denies(reply, options[place]):
        yield Mention(reply.question.letters[place], *span, is_text=True)
