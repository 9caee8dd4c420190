"""A guide as plain data for the page. Every cube in it is as the person holds it, and every turn is of a side."""

from ...cube import Moves
from ...cube.geometry import NORMALS
from ...solver.beginner.holds import Hold
from ..guide.guide import Guide
from . import drawing

# Where the old front goes when the whole cube is turned round to the next hold, and how far round that is.
_ROUND_TO = {"L": 90, "B": 180, "R": -90}


def guide_view(guide: Guide) -> dict[str, object]:
    stages = [{"name": stage.name, "goal": stage.goal} for stage in guide.stages if stage.name]
    steps = [_turn(guide, made) for made in range(len(guide.turns))]
    return _at_rest(guide, 0) | {"hold": guide.hold(0).words, "stages": stages, "steps": steps}


def _at_rest(guide: Guide, made: int) -> dict[str, object]:
    """The cube as it waits for the next turn. Only the `bright` stickers matter, or all if there is no such list."""
    is_about_pieces = made < len(guide.turns) and guide.turns[made].step.pieces
    colours = guide.hold(made).in_hand(guide.scheme.paint(guide.states[made]))
    return {"colours": colours, "bright": guide.stickers_that_matter(made) if is_about_pieces else None}


def _turn(guide: Guide, made: int) -> dict[str, object]:
    turn, step = guide.turns[made], guide.turns[made].step
    centre = f"{turn.centre.capitalize()} centre. " if turn.centre else ""
    shown = _at_rest(guide, made + 1) | {
        "name": str(turn.held),
        "turns": drawing.turns([turn.held]),
        "words": turn.held.in_words,
        "how": centre + guide.which_way(made),
        "centre": turn.centre,
        "hold": turn.hold.words,
        "is_new_hold": made == 0 or turn.hold.facing != guide.hold(made - 1).facing,
        "seen_from": "L" if step.pieces and _is_left_handed(step.sequence) else "R",
        "stage": turn.stage,
        "mends": turn.mends,
        "begins_step": guide.begins_step(made),
    }
    if step.words or turn.mends:
        shown["group"] = {
            "why": step.words,
            "title": step.title,
            "sequence": [str(move) for move in step.sequence],
            "times": step.times,
            "repeat": turn.repeat,
            "place": turn.place,
        }
    if rotation := _rotation(turn.hold, guide.hold(made + 1)):
        turned = turn.hold.in_hand(guide.scheme.paint(guide.states[made + 1]))
        shown["rehold"] = {"turns": [rotation], "colours": turned}
    return shown


def _is_left_handed(sequence: Moves) -> bool:
    sides = {move.face for move in sequence}
    return "L" in sides and "R" not in sides


def _rotation(hold: Hold, next_hold: Hold) -> dict[str, object] | None:
    """A lesson keeps one face on top throughout."""
    degrees = _ROUND_TO.get(next_hold.side_of(hold.face_on("F")))
    return {"normal": NORMALS["U"], "degrees": degrees, "whole": True} if degrees else None
