"""Running the weighted search: rounds that allow ever dearer first phases, until the work or the time is spent."""

import math
from contextlib import nullcontext
from time import perf_counter

import numpy as np

from ...cube import Moves, State
from ..coordinates import COORDINATES
from ..facets import UPRIGHT, conjugate, facets_of
from ..kernels import is_compiled
from ..problem import DIRECTIONS
from ..store import blank, progress
from .endgame import MAX_LETTERS, NODE, SEARCH
from .guide import guide_for
from .letters import LETTERS, letters_of, moves_of
from .machine import NEVER, Machine
from .opening import BATCH, SCRATCH, explore
from .tariff import FORBIDDEN, NAT

_SLICE = 2_000  # nodes between two looks at the clock
_FIRST_LIMIT = 16 * NAT
_GROWTH = 6  # of the work from one round to the next
_POOR, _PATIENCE = 64 * NAT, 10  # any cube can do better than this price, so it earns up to so many times the work
_OVERDRAFT = 4 * NAT  # past the best price, a limit lets in nothing better


class Search:
    """For one machine. Making one loads its table and the kernel, and builds them if need be."""

    def __init__(self, machine: Machine) -> None:
        self._c, self._guide = COORDINATES.load(), guide_for(machine).load()
        with nullcontext() if is_compiled(explore) else progress("Compiling the planner, once"):
            self.cheaper(Moves(), work=1)

    def cheaper(self, moves: Moves, *, work: float = math.inf, seconds: float = math.inf) -> Moves | None:
        """The cheapest moves with the same effect that `work` nodes or `seconds` find, if any are cheaper than these.

        Prices are rounded, so between two that are close, the machine itself may find the other cheaper.
        """
        began, most_work = perf_counter(), _PATIENCE * work
        search, scratch = blank(SEARCH), blank(SCRATCH)
        stack, pre_stack, end_stack = (np.zeros(nodes * MAX_LETTERS * LETTERS, NODE) for nodes in (BATCH, 1, 1))
        undone = facets_of(State.solved().apply(moves).pieces)
        cubes = [conjugate(cube, UPRIGHT * axis)[::4] for axis in range(3) for cube in (np.argsort(undone), undone)]
        search["best"] = self._price(moves)

        def work_left() -> float:
            nonlocal work
            done, spent = int(search["work"]), perf_counter() - began
            if work <= done < most_work and search["best"] > _POOR:
                work = 1.5 * done
            return min(work - done, (done + 1) * (seconds / (spent + 1e-9) - 1))

        limit, last = _FIRST_LIMIT, False
        while not last and work_left() > 0:
            before, last = int(search["work"]), limit >= search["best"] + _OVERDRAFT
            for direction in range(DIRECTIONS):
                search["direction"], search["limit"], search["pre_height"] = direction, limit, 1
                pre_stack["frame"][0], scratch["pre_slots"][0] = UPRIGHT * (direction >> 1), cubes[direction]
                pre_stack["state"][0] = pre_stack["spent"][0] = pre_stack["length"][0] = 0
                while work_left() > 0:
                    until = int(search["work"] + min(work_left(), _SLICE)) + 1
                    if explore(self._c, self._guide, search, scratch, stack, pre_stack, end_stack, until):
                        break
            # A round repeats all before it, so the last should take as much of the work as it can.
            share = work_left() / (search["work"] - before + 1)
            growth = max(share, 2) if share < _GROWTH**2 else _GROWTH
            limit = min(limit + round(NAT * math.log(growth)), search["best"] + _OVERDRAFT)
        return moves_of(search["answer"][: search["answer"].argmin()]) if search["answer"][0] else None

    def _price(self, moves: Moves) -> int:
        guide, state, frame, total = self._guide, 0, 0, 0
        for letter in letters_of(moves):
            own = guide["letter_unseen"][frame, letter]
            price = int(guide["price"][0, state, own])
            total += NEVER if price == FORBIDDEN else price
            frame = self._c["symmetry_product"][guide["reframe"][0, state, own], frame]
            state = guide["following"][0, state, own]
        return total + int(guide["closing"][0, state])
