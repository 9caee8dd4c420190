"""A first look at the end of phase 1, which throws out nearly all that phase 2 cannot finish cheaply.

The last letter and the last pre-move have four variants each. A cube's signature is the same for all sixteen, and the
sieve holds the least price of phase 2 for each signature.
"""

import numpy as np

from ..facets import SLOTS, UPRIGHT
from ..kernels import LANES, Array, inline, kernel, permute
from ..store import Record
from .heads import MAX_HEAD, grow, spell
from .letters import HALVES, LETTERS, PHASE2_LETTERS
from .tariff import BACKWARDS

_SIGNATURES = 1 << 22
_ENDINGS = 4_000_000

SIEVE_FIELDS = {
    "sieve": (np.uint8, (_SIGNATURES,)),
    "keys": (np.uint32, (3, 3, SLOTS, LANES)),  # [axis of the last pre-move or 0, axis of the last letter, slot, piece]
    "letter_pieces": (np.uint8, (LETTERS, LANES)),
}


def fill_sieve(c: Record, guide: Record) -> None:
    pieces = guide["letter_pieces"]
    pieces[:, :SLOTS] = guide["letter_facets"][:, ::4] >> 2
    kinds = [pieces[0], *(pieces[axis + np.array(HALVES)].min(axis=0) for axis in (16, 32))]
    keys = np.random.RandomState(0).randint(_SIGNATURES, size=guide["keys"].shape)
    for before, after in np.ndindex(3, 3):
        guide["keys"][before, after] = keys[before, after][kinds[after][:SLOTS]][:, kinds[before]]
    endings = grow(c, guide, BACKWARDS, [*range(0, 48, UPRIGHT)], PHASE2_LETTERS, _ENDINGS)
    guide["sieve"] = endings.head_prices.max()
    nodes, prices = (np.insert(each, 0, 0) for each in (endings.heads, endings.head_prices))
    _enter(guide, nodes, prices, endings.stems, np.zeros((2, LANES), np.uint8))


@kernel
def _enter(guide: Record, nodes: Array, prices: Array, stems: Array, scratch: Array) -> None:
    letters, pieces = scratch[0], scratch[1]
    for at in range(len(nodes)):
        first = spell(stems, nodes[at], guide.letter_seen[0], letters)
        arrange(guide, pieces, guide.letter_pieces[0], letters, first, MAX_HEAD)
        for before in range(3):
            for after in range(1, 3):
                entry = signature(guide, pieces, before, after)
                guide.sieve[entry] = min(guide.sieve[entry], prices[at])


@inline
def arrange(guide: Record, pieces: Array, start: Array, letters: Array, first: int, end: int) -> None:
    """Fill in where the pieces are after some of the letters."""
    permute(pieces, start, guide.letter_pieces[letters[first]] if first < end else guide.letter_pieces[0])
    for at in range(first + 1, end):
        permute(pieces, pieces, guide.letter_pieces[letters[at]])


@inline
def signature(guide: Record, pieces: Array, before: int, after: int) -> int:
    keys, total = guide.keys[before, after], 0
    for slot in range(SLOTS):
        total += keys[slot, pieces[slot]]
    return total & _SIGNATURES - 1
