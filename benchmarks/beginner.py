"""The beginner's method, and "I'm lost": python benchmarks/beginner.py [CUBES] (timed, 1 minute).

Each stage's goal is checked on the stickers alone, by rules that share nothing with the method.
"""

import sys
from collections import Counter
from random import Random
from statistics import mean
from time import process_time

from cubebot.app.guide.guide import Guide
from cubebot.app.guide.lost import Lost
from cubebot.cube import MOVES, STANDARD_SCHEME, State
from cubebot.cube.geometry import sticker_points
from cubebot.solver.beginner import teach

# For each stage, which stickers it finishes: by their height above the white face, the number of the piece's stickers,
# and whether they lie on top. Each must then be like the rest of its face.
FINISHES = {
    "White cross": lambda height, kind, on_top: height == "bottom" and kind == 2,
    "White corners": lambda height, kind, on_top: height == "bottom",
    "Middle layer": lambda height, kind, on_top: height == "middle",
    "Yellow cross": lambda height, kind, on_top: on_top and kind == 2,
    "Yellow face": lambda height, kind, on_top: on_top,
    "Yellow corners": lambda height, kind, on_top: kind == 3,
    "Yellow edges": lambda height, kind, on_top: True,
}


def goals_hold(state, names):
    """Whether the goals of these stages all hold, with a face of the first stage's colour as the bottom."""
    first = names[0].split()[0]  # white, unless a stage was finished on another colour already
    roles = {first: "White", "Middle": "Middle"}
    names = [f"{roles.get(colour, 'Yellow')} {part}" for colour, part in map(str.split, names)]
    size, colours = state.size, STANDARD_SCHEME.paint(state)
    for axis, sign in ((axis, sign) for axis in range(3) for sign in (1, -1)):
        faces = [set() for _ in range(6)]
        for at, point in enumerate(sticker_points(size)):
            up, kind = sign * point[axis], sum(length != 0 for length in point)
            height = "middle" if up == 0 else "top" if up > 0 else "bottom"
            if kind == 1 or any(FINISHES[name](height, kind, up == size) for name in names):
                faces[at // size**2].add(colours[at])
            if up == -size:
                bottom = at // size**2
        if all(len(face) <= 1 for face in faces) and faces[bottom] == {first.lower()}:
            return True
    return False


def faults(lesson):
    """The stages after which their own goal, or an earlier one, does not hold."""
    state, names = lesson.state, []
    for stage in lesson.stages:
        state = state.apply(stage.moves)
        names.append(stage.name)
        if not goals_hold(state, names):
            yield stage.name
    if not state.is_solved:
        yield "the end"


def questions_to_find(lost, true):
    """None if the first cube that is offered is not the true one."""
    colours = lost.hold.taken_on(true).colours(true)
    while lost.candidates and not lost.found:
        lost = lost.answered(colours[lost.sticker])
    return lost.asked if lost.found and lost.found.colours == colours else None


def slipped_cubes(guide, made):
    """After each wrong, missed or doubled turn in the last five. A 2x2 is taken up anew at each change of hold."""
    for at in range(max(0, made - 5), made):
        right = guide.turns[at].held
        for instead in ([], [right, right], *([move] for move in MOVES if move != right)):
            hold = guide.hold(at)
            cube = guide.states[at].apply(hold.on_faces(instead))
            for later in range(at + 1, made):
                hold = guide.hold(later).taken_on(cube) if guide.changes_hold(later) else hold
                cube = cube.apply(hold.on_faces([guide.turns[later].held]))
            yield cube


def measure(size, count):
    rng, seconds, lengths, faulty, white = Random(size), [], [], 0, 0
    states = [State.random(rng, size) for _ in range(count)]
    for state in states:
        start, lesson = process_time(), teach(state)
        seconds.append(process_time() - start)
        lengths.append(len(lesson))
        faulty, white = faulty + any(faults(lesson)), white + lesson.stages[0].name.startswith("White")
    print(f"{count:,} random {size}x{size} cubes: {faulty} with a fault, and {white:,} begun on white")
    print(f"  turns: mean {mean(lengths):.1f}, most {max(lengths)} (target for a 3x3: a mean of at most 120)")
    print(f"  processor time: mean {1000 * mean(seconds):.0f} ms, most {1000 * max(seconds):.0f} ms (target: 50)")

    asked = Counter()
    for state in states[: count // 10]:
        guide = Guide.of(teach(state))
        made = rng.randint(1, len(guide.turns))
        lost = Lost.at(guide, made)
        asked.update(questions_to_find(lost, cube) for cube in slipped_cubes(guide, made))
    missed = asked.pop(None, 0)
    print(f"  lost at a random turn of {count // 10} lessons: {asked.total():,} slips found, and {missed} not")
    print(f"  questions: mean {mean(asked.elements()):.1f}, most {max(asked)} (target: 4)")


if __name__ == "__main__":
    for size in (3, 2):
        measure(size, int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
    print(f"numba was {'' if 'numba' in sys.modules else 'not '}loaded.")
