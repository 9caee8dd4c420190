"""`cubebot simulate`."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from ...support import DeviceError
from ..options import Ack, Controller, Json, Order, Rig, given_settings
from ..terminal import print_json, tell
from ..terminal.pasted import given_cube


def simulate(
    state: Annotated[str, typer.Option(metavar="CUBE", help="The cube in the rig: a state, a scramble or a link.")],
    rig: Rig = "six-motor",
    controller: Controller = None,
    ack: Ack = None,
    emulator: Annotated[bool, typer.Option("--emulator", help="Run the real firmware, under simavr.")] = False,
    socket: Annotated[bool, typer.Option("--socket", help="Listen on a loopback socket, not on a pty.")] = False,
    faults: Annotated[str, typer.Option(help="As in a sim:// URL, such as 'drop=0.01&seed=1'.")] = "",
    order: Order = None,
    json: Json = False,
) -> None:
    """Offer a simulated rig to another program.

    It prints the rig's address, and then whether the cube is solved once that program has left.
    """
    from ...robot.simulator.port import SimulatorPort
    from ...robot.simulator.serial_port import SimulatedSerial
    from ...robot.simulator.server import Loopback, Pty, serve
    from ..setup import Setup

    url = f"{'emulator' if emulator else 'sim'}://?{faults.lstrip('?')}"
    simulator = Setup(rig, url, controller=controller, settings=given_settings(ack=ack)).port
    assert isinstance(simulator, SimulatorPort)
    bench, cube = simulator.bench, given_cube([state], None, order, 3).state
    bench.profile.check_holds(cube)
    bench.cube, bench.loads_itself = bench.cube or cube, True
    final_state = fault = None
    with simulator.open_serial() as port:
        assert isinstance(port, SimulatedSerial)
        try:
            with closing(Loopback() if socket or sys.platform != "linux" else Pty()) as outlet:
                if json:
                    print_json({"address": outlet.address})
                else:
                    print(outlet.address, flush=True)
                tell(f"A simulated {bench.profile.rig} rig is waiting for one client. Ctrl-C ends it.")
                serve(port, outlet)
            final_state = bench.state
        except DeviceError as error:
            fault = str(error)
            tell(fault, "red")
    solved = bool(final_state and final_state.is_solved)
    if json:
        print_json({"final_state": final_state, "solved": solved, "fault": fault})
    else:
        print("solved" if solved else f"not solved {final_state or ''}".strip())
    if not solved:
        raise typer.Exit(DeviceError.exit_status)
