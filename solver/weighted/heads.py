"""Heads: the cheapest ways to begin, as a tree in order of price. Walking it takes no look at the tariff.

A node is 64 * its stem + its last letter. A stem is a node that others grow from, and stem 0 has no letters.
"""

import math
from typing import NamedTuple

import numpy as np

from ..kernels import Array, inline
from ..store import Record
from .letters import LETTERS, NO_MOVE
from .tariff import FORBIDDEN, NAT

MAX_HEAD = 12  # letters
MAX_HEADS, MAX_STEMS = 4_000_000, 700_000
BANDS = FORBIDDEN // NAT + 1

# [NATs]: how many of the first heads cost at most that, and how many of the first stems they need.
HEAD_FIELDS = {
    "heads": (np.uint32, (MAX_HEADS,)),
    "head_prices": (np.uint8, (MAX_HEADS,)),
    "stems": (np.uint32, (MAX_STEMS,)),
    "heads_within": (np.int32, (BANDS,)),
    "stems_within": (np.int32, (BANDS,)),
}


class Tree(NamedTuple):
    heads: np.ndarray
    head_prices: np.ndarray
    stems: np.ndarray
    heads_within: np.ndarray
    stems_within: np.ndarray


def grow(c: Record, guide: Record, tariff: int, frames: list[int], letters: np.ndarray, most: int) -> Tree:
    """Up to `most` sequences of these letters, begun in each of the frames."""
    reach, nodes = 0, _nodes(c, guide, tariff, frames, letters, 0)
    while reach + NAT < FORBIDDEN and len(nodes[0]) * math.e < most:
        reach += NAT
        nodes = _nodes(c, guide, tariff, frames, letters, reach)
    parents, last, prices = nodes
    bands, needed_from = (prices + NAT - 1) // NAT, np.full(len(prices), BANDS, np.uint8)
    np.minimum.at(needed_from, parents, bands)
    stems = np.argsort(needed_from, kind="stable")
    stem_numbers = np.empty(len(stems), np.uint32)
    stem_numbers[stems] = np.arange(len(stems))
    names = stem_numbers[parents] << 6 | last
    # Heads of one stem lie together, and so do letters of two moves: that is what the processor is fastest at.
    heads = np.lexsort((names, guide["letter_moves"][last, 1] != NO_MOVE, bands))[1:]
    counts = [np.bincount(each, minlength=BANDS)[:BANDS].cumsum() for each in (bands[1:], needed_from)]
    fitting = (counts[0] <= most) & (counts[1] <= MAX_STEMS)
    heads_within, stems_within = (np.minimum(count, count[fitting][-1]) for count in counts)
    heads = heads[: heads_within[-1]]
    return Tree(names[heads], prices[heads], names[stems[: stems_within[-1]]], heads_within, stems_within)


def _nodes(
    c: Record, guide: Record, tariff: int, frames: list[int], letters: np.ndarray, reach: int
) -> list[np.ndarray]:
    """Each node's parent, letter and price, the shorter first."""
    price, following, reframe = (guide[name][tariff] for name in ("price", "following", "reframe"))
    usable = np.isin(guide["letter_seen"], letters)
    frame = np.array(frames, np.uint8)
    number, state, spent = (np.zeros(len(frames), kind) for kind in (np.int32, np.uint16, np.uint8))
    levels, count = [(number[:1], spent[:1], spent[:1])], 1
    for _ in range(MAX_HEAD):
        alive = np.flatnonzero(guide["cheapest"][tariff, state] <= reach - spent)
        fits = (price[state[alive]] <= (reach - spent[alive])[:, None]) & usable[frame[alive]]
        parent, own = np.divmod(np.flatnonzero(fits), LETTERS)
        parent = alive[parent]
        state, frame = state[parent], frame[parent]
        spent = spent[parent] + price[state, own]
        levels.append((number[parent], guide["letter_seen"][frame, own], spent))
        state, frame = following[state, own], c["symmetry_product"][reframe[state, own], frame]
        number, count = np.arange(count, count + len(state), dtype=np.int32), count + len(state)
    return [np.concatenate(column) for column in zip(*levels, strict=True)]


@inline
def spell(stems: Array, node: int, seen: Array, letters: Array) -> int:
    """Write a node's letters so that they end at MAX_HEAD, and return where they begin."""
    first = MAX_HEAD
    while node:
        first -= 1
        letters[first], node = seen[node & 63], stems[node >> 6]
    return first
