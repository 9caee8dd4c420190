"""The search for the cheapest answer rather than the shortest, under an automaton of allowed moves and costs."""

from .machine import Edge, Machine

__all__ = ["Edge", "Machine"]
