from random import Random

import numpy as np
import pytest

from cubebot.cube import FACES, IllegalCube, State
from cubebot.cube.geometry import orientations
from cubebot.vision.classifier.assembly import FAULT_COST, assemble
from cubebot.vision.classifier.symmetry import all_schemes, layouts


def test_the_layouts_held_every_way_are_all_orders_of_six_faces():
    holds = np.array(orientations(2))[:, ::4] // 4
    assert len({tuple(layout[hold]) for layout in layouts() for hold in holds}) == 720


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_assemblies_cost_what_they_say_and_the_cube_model_agrees_on_their_faults(size):
    truth = np.array([FACES.index(face) for face in str(State.random(Random(0), size))])
    costs = np.random.default_rng(0).uniform(0, 3, (len(truth), 6)) + 2 * (truth[:, None] != np.arange(6))
    priors = np.zeros((2, len(layouts()), len(all_schemes())))
    found = assemble(costs.reshape(6, -1, 6), priors, count=1500)
    costs -= costs.min(1, keepdims=True)
    assert found[0].cost <= costs[np.arange(len(truth)), truth].sum() + 1e-3
    assert {bool(each.faults) for each in found} == {False, True}
    for each in found:
        assert each.cost == pytest.approx(costs[each.shown, each.colours].sum() + FAULT_COST * each.faults, abs=1e-3)
        letters = "".join(FACES[face] for face in np.argsort(all_schemes()[each.scheme])[each.colours])
        try:
            State(letters)
        except IllegalCube as fault:
            assert each.faults
            assert fault.cause in ("twist", "flip", "swap")
        else:
            assert not each.faults
