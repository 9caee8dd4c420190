"""What a search did: its phases, and the nodes that each visited at each depth."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..cube import Move
from ..cube.notebook import table


@dataclass(frozen=True)
class Phase:
    """One part of a search. A node is a state that it visited.

    `depths` has the nodes at each depth. In a search that deepens round by round, a node's depth is its round's bound.
    """

    name: str
    depths: dict[int, int]
    moves: Sequence[Move] | Sequence[str] = ()  # its part of the answer

    @property
    def nodes(self) -> int:
        return sum(self.depths.values())


@dataclass(frozen=True)
class SearchReport:
    """The phases are in the order that their moves have in the answer."""

    phases: tuple[Phase, ...] = ()

    @property
    def nodes(self) -> int:
        return sum(phase.nodes for phase in self.phases)

    @property
    def depths(self) -> dict[int, int]:
        """The nodes at each depth, of all phases together."""
        return dict(sorted(sum((Counter(phase.depths) for phase in self.phases), Counter()).items()))

    def _rows(self) -> list[list[str]]:
        rows = [["Phase", "Nodes", "Depths", "Moves"]]
        for phase in self.phases:
            ends = sorted({min(phase.depths), max(phase.depths)}) if phase.depths else []
            rows.append([phase.name, f"{phase.nodes:,}", " to ".join(map(str, ends)), " ".join(map(str, phase.moves))])
        return rows

    def __str__(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _repr_html_(self) -> str:
        return table(self._rows())


def by_depth(counts: Iterable[int]) -> dict[int, int]:
    """From the nodes at depth 0, 1, 2 and so on. Depths without any are left out."""
    return {depth: int(nodes) for depth, nodes in enumerate(counts) if nodes}
