"""Text that repeats itself says nothing new, however long it goes on."""

from collections.abc import Iterator

from tram_eval.core.robust.text.sentences import Span, sentence_end

_PROBE = 60
_LONGEST_TURN = 1000  # Of a loop.
_STEP = 600


def repeats_in(text: str) -> Iterator[Span]:
    """The middle of each loop, from the last. Its first and last turns are left to be read."""
    at = len(text) - 2 * _PROBE
    while at > _STEP:
        earlier = text.rfind(text[at : at + _PROBE], max(0, at - _LONGEST_TURN), at + _PROBE - 1)
        if earlier >= 0:
            turn, end = text[earlier:at] * (1 + _PROBE // (at - earlier)), at
            while text.endswith(turn, 0, at):
                at -= len(turn)
            # Cut between sentences, where the loop has any.
            shift = (sentence_end(text, at) - at) % len(turn)
            if end - at > 4 * len(turn):
                yield at + len(turn) + shift, end - 3 * len(turn) + shift
        at -= _STEP


def ends_in_a_loop(text: str) -> bool:
    earlier = text.rfind(text[-_PROBE // 2 :], -_LONGEST_TURN, -1)
    turn = text[earlier + _PROBE // 2 :]
    return earlier > 0 and text.endswith(turn * max(3, _PROBE // len(turn)))
