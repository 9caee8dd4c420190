"""A rig's tables: all that the weighted search works out once for a machine, in one file of the cache."""

import hashlib
from functools import partial

import numpy as np

from ..cache import RIG_TABLE_PREFIX
from ..coordinates import COORDINATES, CORNER_CLASSES, PERMS_OF_4, PERMS_OF_8, coordinates_of, samples
from ..facelets import FACELETS, MOVE_COUNT, PHASE2_MOVES, SYMMETRIES, move_facelets, symmetry_inverses
from ..store import Progress, Record, Table, layout
from .automaton import AUTOMATON_FIELDS, BACKWARDS, FORWARDS, MAX_STATES, fill_automaton
from .axial_moves import AXIAL_MOVES, HALF_TURNS, INVERSES, NO_MOVE, TURNS_PER_AXIS, axial_conjugates, moves_of
from .hops import arc_ticks
from .machine import Machine
from .prefixes import MAX_PREFIXES, PREFIX_FIELDS, prefix_tree
from .pruning import PRUNING_FIELDS, fill_pruning
from .suffixes import SUFFIX_FIELDS, fill_suffixes
from .zobrist_filter import FILTER_FIELDS, fill_filter

_VERSION = 1  # raise it whenever a change in this package changes what the tables hold

_FIELDS = layout(
    **SUFFIX_FIELDS,
    **FILTER_FIELDS,
    **PRUNING_FIELDS,
    # Each of these has one more index in front: FORWARDS or BACKWARDS.
    **{name: (kind, (2, *shape)) for name, (kind, shape) in (AUTOMATON_FIELDS | PREFIX_FIELDS).items()},
    least_move_cost=(np.uint8, (2, MAX_STATES)),
    cheapest_first=(np.uint8, (MAX_STATES, AXIAL_MOVES)),  # each backward state's moves, in order of cost
    # The rest is the same for every machine. It is here so that the kernels can reach it.
    axial_conj=(np.uint8, (SYMMETRIES, AXIAL_MOVES)),
    axial_inverse_conj=(np.uint8, (SYMMETRIES, AXIAL_MOVES)),  # it undoes axial_conj
    axial_inverse=(np.uint8, (AXIAL_MOVES,)),
    axial_facelets=(np.uint8, (AXIAL_MOVES, FACELETS)),
    face_turns=(np.uint8, (AXIAL_MOVES, 2)),  # its one or two moves
    phase2_column=(np.uint8, (MOVE_COUNT,)),  # a move's place in PHASE2_MOVES
    # [axis, variant, coordinate]: the coordinate once that variant's half turns are put in front of the cube.
    corners_variant=(np.uint16, (3, len(HALF_TURNS), PERMS_OF_8)),
    ud_edges_variant=(np.uint16, (3, len(HALF_TURNS), PERMS_OF_8)),
    slice_perm_variant=(np.uint16, (3, len(HALF_TURNS), PERMS_OF_4)),
)


def tables_for(machine: Machine) -> Table:
    """They are named after the machine's rounded costs, so machines with nearly the same proportions share them."""
    description = machine.arc_targets, machine.arc_moves, arc_ticks(machine), [*machine.starts], [*machine.ends]
    as_bytes = np.concatenate(description).astype("<i8").tobytes() + b"whole moves" * machine.whole_moves
    digest = hashlib.sha256(as_bytes).hexdigest()[:10]
    name = RIG_TABLE_PREFIX + digest
    return Table(name, _VERSION, _FIELDS, partial(_fill, machine), scratch=CORNER_CLASSES * PERMS_OF_8)


def _fill(machine: Machine, rig: Record, progress: Progress) -> None:
    coords = COORDINATES.load()
    _fill_axial_moves(rig)
    # A plan starts with the cube as it was loaded, and may leave it held in any way.
    fill_automaton({name: rig[name][FORWARDS] for name in AUTOMATON_FIELDS}, machine, any_orientation=False)
    progress(0.2)
    fill_automaton({name: rig[name][BACKWARDS] for name in AUTOMATON_FIELDS}, machine.backwards(), any_orientation=True)
    progress(0.4)
    rig["least_move_cost"] = rig["move_cost"].min(axis=2)
    rig["cheapest_first"] = rig["move_cost"][BACKWARDS].argsort(kind="stable")
    for automaton in (FORWARDS, BACKWARDS):
        _fill_prefixes(coords, rig, automaton)
    fill_filter(coords, rig)
    fill_pruning(coords, rig)
    progress(0.6)
    fill_suffixes(coords, rig)  # last, as its pages take no memory until then


def _fill_prefixes(coords: Record, rig: Record, automaton: int) -> None:
    tree = prefix_tree(coords, rig, automaton, [0], np.arange(AXIAL_MOVES), MAX_PREFIXES)
    for name, values in tree._asdict().items():
        rig[name][automaton, : len(values)] = values


def _fill_axial_moves(rig: Record) -> None:
    rig["axial_conj"], rig["axial_inverse_conj"] = axial_conjugates(), axial_conjugates()[symmetry_inverses()]
    rig["axial_inverse"], rig["axial_facelets"], rig["face_turns"] = INVERSES, range(FACELETS), NO_MOVE
    for axial in range(AXIAL_MOVES):
        for part, move in enumerate(moves_of([axial])):
            rig["face_turns"][axial, part] = move.index
            rig["axial_facelets"][axial] = rig["axial_facelets"][axial][move_facelets()[move.index]]
    rig["phase2_column"] = [PHASE2_MOVES.index(move) if move in PHASE2_MOVES else NO_MOVE for move in range(MOVE_COUNT)]

    variant_tables = {
        "corners": "corners_variant",
        "ud_edges": "ud_edges_variant",
        "slice_sorted": "slice_perm_variant",
    }
    for coordinate, name in variant_tables.items():
        cubes = samples(coordinate)[: rig[name].shape[2]]
        for axis, variant in np.ndindex(3, len(HALF_TURNS)):
            half_turns = rig["axial_facelets"][TURNS_PER_AXIS * axis + HALF_TURNS[variant]]
            rig[name][axis, variant] = coordinates_of(half_turns[cubes])[coordinate]
