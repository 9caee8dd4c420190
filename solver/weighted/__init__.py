"""The search for the cheapest answer rather than the shortest, under an automaton of allowed moves and costs."""

from .machine import Machine, letters_of

__all__ = ["Machine", "letters_of"]
