"""The search for the cheapest answer rather than the shortest, under an automaton of allowed moves and costs."""

from .machine import Edge, Machine
from .search import Search

__all__ = ["Edge", "Machine", "Search"]
