"""Whether a reply came to its end."""

import re

from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.text.sentences import ends_in_a_loop, last_sentence_start
from tram_eval.core.robust.words.roles import Role, roles_named

# A mark that ends a sentence, with its closing markup; or a picture, such as a smile.
_HAS_ENDED = re.compile(r"""(?:[.!?。…]|\*\*|\w\|?>|[☀-➿🌀-🫿])[\s*_"'$)\]}\ufe0f]*\Z""")
_LEFT_HANGING = re.compile(
    r"(?:[,:=+\\^、→-]|[-=]>|\([^()]*|\{[^{}]*|\[[^\[\]]*"
    r"|\b(?:an?|[Tt]he(?: \w+)? answer|[Tt]he|[Ww]e))\Z"
)
_A_RESULT = re.compile(r"[^\w\n]{0,4}(?:[^\W_a-z]\S{0,24}|\d.{0,24})")  # On a line of its own.
_CANNOT_END = roles_named("is and or but because so if about passing")
_DELIBERATION = roles_named("revise undecided")
_A_SENTENCE = 80  # Characters. A shorter reply is often left without a full stop.
_AT_ONCE = 120


def breaks_off(reply: Reply) -> bool:
    """Whether it surely stops in mid-sentence, or loops."""
    text, lexicon = reply.lowered, reply.lexicon
    if ends_in_a_loop(text):
        return True
    if not text or _HAS_ENDED.search(text[-12:]):
        return False
    last_role = not lexicon.languages and lexicon.roles.get(text.rpartition(" ")[2])
    if (last_role and last_role in _CANNOT_END) or _LEFT_HANGING.search(reply.cased[-20:]):
        return True
    start = last_sentence_start(text)
    if text[start - 1] == "\n" and _A_RESULT.fullmatch(reply.cased, start):
        return False
    is_whole = reply.places(Role.ANSWER + Role.BOX + Role.REFUSE, start)
    has_full_stops = all(each.script != "thai" for each in lexicon.languages)
    return has_full_stops and not is_whole and (start > 0 or len(text) > _A_SENTENCE)


def thinks_on(reply: Reply, after: int) -> bool:
    """Whether it goes on to weigh the matter after a place, rather than to explain it."""
    objections = reply.places(Role.BUT, after)
    is_objected_to = objections and objections[0] - after < _AT_ONCE
    return bool(
        is_objected_to or "?" in reply.lowered[after:] or reply.places(_DELIBERATION, after)
    )
