"""The table that steers the search for one machine: its prices both ways, its heads and tails, and its bounds."""

import hashlib
import math
from functools import partial

import numpy as np

from ..coordinates import (
    COORDINATES,
    CORNER_CLASSES,
    ORDERS,
    PERMUTATIONS,
    coordinates_of,
    samples,
)
from ..facets import FACETS, PHASE2_MOVES, move_facets
from ..store import Record, Report, Table, layout
from .bounds import FOLD, GRAIN, chart
from .heads import HEAD_FIELDS, MAX_HEADS, grow
from .letters import HALVES, INVERSE, LETTERS, NO_MOVE, letter_conjugates, moves_of, undoing
from .machine import Machine
from .sieve import SIEVE_FIELDS, fill_sieve
from .tails import TAIL_FIELDS, fill_tails
from .tariff import BACKWARDS, MAX_STATES, TARIFF, fill_tariff, ticks_of

# Phase 2 is mostly half turns, and machines differ widely in how far a price goes there.
_PHASE2_REACHES, _PHASE2_ENTRIES = (120, *range(180, 361, 30)), 1_200_000

_FIELDS = layout(
    **TAIL_FIELDS,
    **SIEVE_FIELDS,
    # The price of phase 2, in GRAINs. Few entries of the first lie within the reach, so it is folded up.
    by_edges=(np.uint8, (FOLD,)),
    by_order=(np.uint8, (CORNER_CLASSES, ORDERS)),
    phase2_reach=np.int64,
    # [0] is the machine's own tariff, and [1] that of the machine run backwards.
    **{name: (kind, (2, *shape)) for name, (kind, shape) in (TARIFF | HEAD_FIELDS).items()},
    by_price=(np.uint8, (MAX_STATES, LETTERS)),  # each backward state's letters, cheapest first
    cheapest=(np.uint8, (2, MAX_STATES)),  # the price of each state's cheapest letter
    letter_seen=(np.uint8, (48, LETTERS)),
    letter_unseen=(np.uint8, (48, LETTERS)),
    letter_facets=(np.uint8, (LETTERS, FACETS)),
    letter_moves=(np.uint8, (LETTERS, 2)),
    inverse=(np.uint8, (LETTERS,)),
    phase2_turn=(np.uint8, (18,)),
    # [axis, which of HALVES, value]: the value with those half turns put in front of the cube.
    corners_behind=(np.uint16, (3, len(HALVES), PERMUTATIONS)),
    edges_behind=(np.uint16, (3, len(HALVES), PERMUTATIONS)),
    order_behind=(np.uint16, (3, len(HALVES), ORDERS)),
)


def guide_for(machine: Machine) -> Table:
    """Machines whose costs stand in nearly the same proportions share one."""
    shape = machine.targets, machine.letters, ticks_of(machine), [*machine.starts], [*machine.ends]
    digest = hashlib.sha256(np.concatenate(shape).astype("<i8").tobytes()).hexdigest()[:10]
    return Table(f"rig-{digest}", 1, _FIELDS, partial(_fill, machine), scratch=CORNER_CLASSES * PERMUTATIONS)


def _fill(machine: Machine, guide: Record, report: Report) -> None:
    c = COORDINATES.load()
    _fill_letters(guide)
    for way, runner in enumerate((machine, machine.backwards())):
        fill_tariff({name: guide[name][way] for name in TARIFF}, runner, any_way=bool(way))
        report(0.2 * (way + 1))
    guide["by_price"], guide["cheapest"] = guide["price"][BACKWARDS].argsort(kind="stable"), guide["price"].min(axis=2)
    for way in range(2):
        for name, values in grow(c, guide, way, [0], np.arange(LETTERS), MAX_HEADS)._asdict().items():
            guide[name][way, : len(values)] = values
    fill_sieve(c, guide)
    _fill_bounds(c, guide)
    report(0.6)
    fill_tails(c, guide)  # last, as its pages are not in memory until then


def _fill_bounds(c: Record, guide: Record) -> None:
    prices, reach = chart(c, guide, c["edges_move"], c["edges_seen"], _PHASE2_REACHES, _PHASE2_ENTRIES)
    guide["phase2_reach"], guide["by_edges"] = reach, reach // GRAIN
    for layer in np.split(prices.ravel(), range(FOLD, prices.size, FOLD)):
        np.minimum(guide["by_edges"][: len(layer)], layer, out=guide["by_edges"][: len(layer)])
    guide["by_order"], _ = chart(c, guide, c["order_move"], c["order_seen"], range(15, reach + 1, 15), math.inf)


def _fill_letters(guide: Record) -> None:
    guide["letter_seen"], guide["letter_unseen"] = letter_conjugates(), letter_conjugates()[undoing()]
    guide["inverse"], guide["letter_facets"], guide["letter_moves"] = INVERSE, range(FACETS), NO_MOVE
    for letter in range(LETTERS):
        for part, move in enumerate(moves_of([letter])):
            guide["letter_moves"][letter, part] = move.index
            guide["letter_facets"][letter] = guide["letter_facets"][letter][move_facets()[move.index]]
    guide["phase2_turn"] = [PHASE2_MOVES.index(move) if move in PHASE2_MOVES else NO_MOVE for move in range(18)]
    for name, coordinate in (("corners_behind", "corners"), ("edges_behind", "edges"), ("order_behind", "slice_quad")):
        cubes = samples(coordinate)[: guide[name].shape[2]]
        for axis, half in np.ndindex(3, len(HALVES)):
            behind = guide["letter_facets"][16 * axis + HALVES[half]][cubes]
            guide[name][axis, half] = coordinates_of(behind)[coordinate]
