"""The rig behind a simulated port, which need not be the one that the profile describes."""

from ...calibration import load_profile
from ...robot import Profile
from ...robot.ports import is_simulated
from ...robot.simulator import Bench
from ...robot.simulator.faults import Options


def true_rig(port: str, profile: Profile) -> Bench | None:
    """`sim://?rig=NAME` is built as that profile says. None on a real port."""
    if not is_simulated(port):
        return None
    options = Options.of(port)
    return Bench(load_profile(options.rig) if options.rig else profile, seed=options.seed)


def set_by_hand(bench: Bench) -> None:
    """Do for a simulated rig what its builder is asked to: clear the grippers, and square the wrists."""
    for action in bench.profile.mechanics.start:
        for name, position in action.positions.items():
            bench.mechanism.update({name: (bench.profile.wiring.servos[name].pulse(position) - 1500) / 10}, ())
