"""Which parts a profile calls for, and which of their pins are joined."""

from collections.abc import Mapping
from math import ceil

from ...robot import Profile
from ...robot.controllers.maestro import MaestroWiring
from ...robot.controllers.native.wiring import TITLES, Pin, Wiring
from . import markings, parts
from .parts import BLACK, BLUE, GREEN, ORANGE, PINK, POWER_WIDTH, PURPLE, RED, Board
from .sheet import Net, Sheet

_DOTS = (
    "Wires are joined only at a dot. Pins are drawn in the order of their wires: find each on your board by its name."
)
_ON_A_SHIELD = (
    "“Driver in {socket}” means that socket of a {shield}. The shield has that driver's wires and capacitor already: "
    "plug in the driver and its motor, and take the supply to the shield."
)
_DRIVERS = (
    "Set each driver's current and microsteps before its first move. Never plug or unplug a motor or a driver with "
    "the power on."
)
_BARE_DRIVER = (
    "Off a shield, both of a driver's GND pins go to ground. “logic” is VDD on an A4988 (also join its RESET to its "
    "SLEEP), RESET and SLEEP on a DRV8825, and VIO on a TMC2209. A microstep jumper is a wire from its pin to “logic”."
)
_COILS = "One coil of a motor goes to 1A and 1B, and the other to 2A and 2B. Some drivers call them A1, A2 and B1, B2."
_SERVOS = (
    "A servo's signal wire is orange, yellow or white, its + is red, and its \N{MINUS SIGN} is brown or black. "
    "Never power it from the board's 5\xa0V pin."
)
_UNTRIED = "This is drawn from the profile. No rig has been built to try it, so check it against your parts."


def wiring_svg(profile: Profile, name: str) -> str:
    """The wiring diagram of a robot, as the text of an SVG file. `name` is for its heading."""
    title, wiring = f"Wiring of {name}", profile.wiring
    subtitle = f"A {profile.rig} rig. Wire it with the power off and USB unplugged."
    if isinstance(wiring, Wiring):
        sheet = Sheet(title, subtitle)
        return sheet.svg([_DOTS, *_Circuit(sheet, wiring).draw(), _UNTRIED])
    if isinstance(wiring, MaestroWiring):
        sheet = Sheet(title, subtitle)
        channels = {name: servo.channel for name, servo in wiring.servos.items()}
        _servo_board(sheet, Board(sheet, "Maestro", "USB to computer"), channels)
        return sheet.svg([_DOTS, _SERVOS, _UNTRIED])
    sheet = Sheet(title, "There is nothing to wire for cubebot.")
    return sheet.svg(
        [f"The controller “{profile.controller}” takes no pins from the profile. Leave the robot as it is."]
    )


class _Circuit:
    """Motors on a board that runs our firmware."""

    def __init__(self, sheet: Sheet, wiring: Wiring) -> None:
        self._sheet, self._wiring = sheet, wiring
        self._ground = sheet.net(BLACK, POWER_WIDTH)
        self._signals: dict[int, Net] = {}
        self._board = Board(
            sheet, TITLES[wiring.board], "on its own supply" if wiring.board == "pi" else "USB to computer"
        )

    def draw(self) -> list[str]:
        """Returns the notes that go with the drawing."""
        wiring, notes = self._wiring, []
        if wiring.steppers:
            notes += self._steppers()
        if wiring.servos and not wiring.pca9685:
            self._servos()
        if wiring.steppers and wiring.servos:
            notes.append("The two supplies share their ground. Never join their + wires: 12\xa0V destroys a servo.")
        if wiring.stop_pin is not None:
            self._button("Stop button", parts.RED, wiring.stop_pin)
        else:
            notes.append("To add a stop button, name a free pin as stop_pin in the profile.")
        if wiring.start_pin is not None:
            self._button("Start button", GREEN, wiring.start_pin)
        if wiring.pca9685:
            self._pca9685(wiring.pca9685.address)
        else:
            self._board.finish()
        return [_SERVOS, *notes] if wiring.servos else notes

    def _signal(self, pin: Pin, colour: str) -> Net:
        number = self._wiring.pin_number(pin)
        if number not in self._signals:
            self._signals[number] = self._sheet.net(colour)
        return self._signals[number]

    def _from_pin(self, y: float, pin: Pin) -> None:
        self._board.pin(y, self._signals[self._wiring.pin_number(pin)], markings.pin_label(self._wiring, pin))

    def _supply(self, title: str, rating: str) -> Net:
        plus = self._sheet.net(RED, POWER_WIDTH)
        _, minus = parts.supply(self._sheet, title, rating, plus, self._ground)
        self._board.pin(minus, self._ground, "GND")
        return plus

    def _steppers(self) -> list[str]:
        wiring, (shield, sockets) = self._wiring, markings.shield(self._wiring)
        plus = self._supply("Stepper supply", f"12 V, {min(max(len(wiring.steppers), 2), 5)} A or more")
        logic = self._sheet.net(PINK)
        for name, stepper in wiring.steppers.items():
            signals = {"EN": (stepper.enable, PURPLE), "STEP": (stepper.step, BLUE), "DIR": (stepper.direction, GREEN)}
            pins = [("VMOT", plus), ("GND", self._ground), ("logic", logic)]
            pins += [(label, self._signal(pin, colour)) for label, (pin, colour) in signals.items()]
            rows = parts.stepper(self._sheet, name, stepper.microsteps, sockets.get(name), pins)
            self._board.pin(rows[2], logic, markings.logic_supply(wiring))
            for y, (pin, _) in zip(rows[3:], signals.values(), strict=True):
                self._from_pin(y, pin)
        notes = [_DRIVERS, _COILS]
        if sockets:
            notes.append(_ON_A_SHIELD.format(socket=next(iter(sockets.values())), shield=shield))
        if "A" in sockets.values():
            notes.append("Socket A needs the shield's two jumpers that join it to pins 12 and 13.")
        return [*notes, _BARE_DRIVER]

    def _servos(self) -> None:
        plus = self._supply("Servo supply", _servo_rating(len(self._wiring.servos)))
        for name, servo in self._wiring.servos.items():
            y, *_ = parts.servo(self._sheet, name, self._signal(servo.pin, ORANGE), plus, self._ground)
            self._from_pin(y, servo.pin)

    def _button(self, title: str, colour: str, pin: Pin) -> None:
        signal, ground = parts.button(self._sheet, title, colour, self._signal(pin, BLUE), self._ground)
        self._from_pin(signal, pin)
        self._board.pin(ground, self._ground, "GND")

    def _pca9685(self, address: int) -> None:
        sheet, wiring = self._sheet, self._wiring
        sda, scl = (markings.pin_label(wiring, pin) for pin in wiring.i2c_pins)
        links = [
            ("GND", "GND", sheet.net(BLACK)),
            (scl, "SCL", sheet.net(GREEN)),
            (sda, "SDA", sheet.net(BLUE)),
            (markings.logic_supply(wiring), "VCC", sheet.net(PINK)),
        ]
        self._board.pins([(label, net) for label, _, net in links])
        self._board.finish()
        chip = Board(sheet, "PCA9685", f"address {address:#x}")
        chip.pins([(label, net) for _, label, net in reversed(links)])  # so that the four wires do not cross
        _servo_board(sheet, chip, {name: wiring.servo_output(servo.pin) for name, servo in wiring.servos.items()})


def _servo_board(sheet: Sheet, board: Board, channels: Mapping[str, int]) -> None:
    """A board that takes the servos' supply, and has a three-pin header for each servo."""
    plus, ground = sheet.net(RED, POWER_WIDTH), sheet.net(BLACK, POWER_WIDTH)
    rows = parts.supply(sheet, "Servo supply", _servo_rating(len(channels)), plus, ground)
    board.pin(rows[0], plus, "servo power +")
    board.pin(rows[1], ground, "servo power \N{MINUS SIGN}")
    for name, channel in channels.items():
        nets = sheet.net(ORANGE), sheet.net(RED), sheet.net(BLACK)
        labels = f"channel {channel}", "+", "\N{MINUS SIGN}"
        for y, net, label in zip(parts.servo(sheet, name, *nets), nets, labels, strict=True):
            board.pin(y, net, label)
    board.finish()


def _servo_rating(servos: int) -> str:
    return f"5 to 6 V, {max(3, ceil(0.75 * servos))} A or more"
