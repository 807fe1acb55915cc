"""Find the words of a few roles, without cutting a reply into tokens."""

import functools
import re
import string

from tram_eval.core.robust.words.detection import english_keys
from tram_eval.core.robust.words.lexicon import KEY, ROLE_OF_MARK, TAG, Lexicon, any_of
from tram_eval.core.robust.words.roles import Role

_LETTERS = frozenset(string.ascii_lowercase)
_IN_A_WORD = _LETTERS | {"\\"}
_MARKUP_OF = {Role.FIELD: (":", re.compile(KEY)), Role.BOX: ("<", re.compile(TAG))}


class Cues:
    def __init__(self, lexicon: Lexicon, roles: str) -> None:
        self.roles, self.role_of, keys = roles, lexicon.role_of, english_keys()
        wanted = [word for word, role in lexicon.roles.items() if role and role in roles]
        # An English cue is looked for only in a reply that has its rarest word.
        self.english: dict[bytes, list[str]] = {}
        for cue in filter(keys.__contains__, wanted):
            self.english.setdefault(keys[cue], []).append(cue)
        self.rarest = frozenset(self.english)
        others = [cue for cue in wanted if cue not in keys]
        others += [mark for mark, role in ROLE_OF_MARK.items() if role and role in roles]
        # In an unspaced script, a cue may be the start of another word: 选 of 选项.
        longer = [
            each for each in lexicon.roles if not each.isascii() and each.startswith(tuple(others))
        ]
        self.others = re.compile(any_of(others + longer)) if others else None
        self.has_ascii_others = any(map(str.isascii, others))
        self.go_by_words = not self.has_ascii_others and Role.LABEL not in roles
        self.markup = [(role, *each) for role, each in _MARKUP_OF.items() if role in roles]

    def places(self, lowered: str, words: frozenset[bytes], after: int) -> list[int]:
        found = []
        for word in self.rarest & words:
            for cue in self.english[word]:
                at = after - 1
                while (at := lowered.find(cue, at + 1)) >= 0:
                    end = at + len(cue)
                    is_inside = lowered[at - 1 : at] in _IN_A_WORD and cue[0] != "\\"
                    if not is_inside and lowered[end : end + 1] not in _LETTERS:
                        found.append(at)
        if self.others and (self.has_ascii_others or not lowered.isascii()):
            matches = self.others.finditer(lowered, after)
            found += [
                each.start() for each in matches if (self.role_of(each[0]) or "?") in self.roles
            ]
        for role, sign, pattern in self.markup:
            if sign in lowered:
                matches = pattern.finditer(lowered, after)
                found += (each.start() for each in matches if role in self.role_of(each[0]))
        return found


cues_for = functools.lru_cache(maxsize=512)(Cues)
