"""From the counts that the 3x3's kernels keep to a `SearchReport`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..cube import MOVES, Moves
from .kernels import Array
from .nodes import MOVE_BITS
from .optimal import PROVER
from .problem import is_inverse
from .reports import Phase, SearchReport, by_depth
from .two_phase import SEARCHER

# A searcher is mostly its queue, which an answer need not keep alive.
_REPORTED = [name for name in SEARCHER.names or () if name.endswith("_nodes") or name.startswith("answer")]


def reporter(answer: Moves, provers: Sequence[Array], searchers: Sequence[Array]) -> Callable[[], SearchReport]:
    """Copy the counts as they are now, and leave the rest of the work until a report is wanted."""
    kept = [{name: searcher[name].tolist()[0] for name in _REPORTED} for searcher in searchers]
    return partial(_report, answer, [prover.tobytes() for prover in provers], kept)


def _report(answer: Moves, provers: Sequence[bytes], searching: Sequence[Mapping[str, Any]]) -> SearchReport:
    """From each thread's prover and searcher, as they were when `answer` was the best."""
    proving = np.frombuffer(b"".join(provers), PROVER)
    depths = {
        "phase 1": by_depth(np.sum([each["phase1_nodes"] for each in searching], axis=0)),
        "phase 2": by_depth(np.sum([each["phase2_nodes"] for each in searching], axis=0)),
        "optimal": by_depth(proving["nodes"].sum(axis=0)),
    }
    # The parts of each answer that a thread has. An answer that none of them has was known beforehand.
    answers = [*({"optimal": _answer_of(prover)} for prover in proving), *map(_parts_of, searching)]
    parts = next((each for each in answers if sum(each.values(), Moves()).simplified() == answer), {"known": answer})
    phases = (Phase(name, depths.get(name, {}), parts.get(name, Moves())) for name in parts | depths)
    return SearchReport(tuple(phase for phase in phases if phase.depths or phase.moves))


def _answer_of(finder: Mapping[str, Any]) -> Moves:
    return Moves(MOVES[move] for move in finder["answer"][: finder["answer_length"]])


def _parts_of(searcher: Mapping[str, Any]) -> dict[str, Moves]:
    """An answer that was found on the cube's inverse has been undone, so its parts are in the opposite order."""
    answer, phase2 = _answer_of(searcher), int(searcher["answer_phase2_length"])
    pre_moves = int(searcher["answer_pre_moves"]).bit_length() // MOVE_BITS
    lengths = [("phase 1", len(answer) - phase2 - pre_moves), ("phase 2", phase2), ("pre-moves", pre_moves)]
    parts = {}
    for name, length in reversed(lengths) if is_inverse(searcher["answer_direction"]) else lengths:
        parts[name], answer = answer[:length], answer[length:]
    return parts
