"""The parts of a wiring diagram. Each is drawn below the last, and returns the height of its pins."""

from collections.abc import Sequence

from .sheet import BOARD_EDGE, GAP, MARGIN, PART_EDGE, RIGHT_EDGE, ROW, Net, Part, Sheet
from .svg import FAINT, INK, PAPER, shortened

RED, BLACK, ORANGE, BLUE, GREEN, PURPLE, PINK = "#d1242f", INK, "#d97706", "#0969da", "#1a7f37", "#8250df", "#d6409f"
POWER_WIDTH = 3.5

_BOARD_FILL, _SUPPLY_FILL, _DRIVER_FILL, _MOTOR_FILL = "#dff1f4", "#fff4cf", "#efe8fb", "#eef0f3"
_DRIVER_RIGHT, _MOTOR_LEFT = 486, 510
_MIDDLE = {"text_anchor": "middle"}


class Board:
    """A box on the left, which grows to reach its last pin."""

    def __init__(self, sheet: Sheet, title: str, subtitle: str) -> None:
        self._sheet, self._top, self._part = sheet, sheet.y, sheet.part(title)
        self._nets: set[Net] = set()
        middle = (MARGIN + BOARD_EDGE) / 2
        self._part.shapes.text((middle, sheet.y + 18), title, 16, font_weight="bold", **_MIDDLE)
        self._part.shapes.text((middle, sheet.y + 37), subtitle, 13, fill=FAINT, **_MIDDLE)
        sheet.y += 48

    def pin(self, y: float, net: Net, label: str) -> None:
        """A net gets one pin on the board, which faces the first part that uses it."""
        if net not in self._nets:
            self._nets.add(net)
            self._part.pin((BOARD_EDGE, y), net, label, on_right_edge=True)

    def pins(self, pins: Sequence[tuple[str, Net]]) -> None:
        """Pins that face no part."""
        for y, (label, net) in zip(_rows(self._sheet, len(pins)), pins, strict=True):
            self.pin(y, net, label)

    def finish(self) -> None:
        self._sheet.box(MARGIN, self._top, BOARD_EDGE, self._sheet.y - GAP, _BOARD_FILL)


def supply(sheet: Sheet, title: str, rating: str, plus: Net, ground: Net) -> list[float]:
    """A power supply, with a switch in its positive wire."""
    top, lead = sheet.y, sheet.net(RED, POWER_WIDTH)
    rows = [top + 18, top + 46]
    sheet.y = top + 64 + GAP
    sheet.box(PART_EDGE, top, RIGHT_EDGE, top + 64, _SUPPLY_FILL)
    part = sheet.part(title)
    part.pin((PART_EDGE, rows[0]), lead, "+")
    part.pin((PART_EDGE, rows[1]), ground, "\N{MINUS SIGN}")
    _caption(part, top + 32, title, rating)

    switch = sheet.part(f"{title} switch")
    switch.shapes.line((310, rows[0]), (285, rows[0] - 12), width=2.5)
    switch.pin((284, rows[0]), plus)
    switch.pin((310, rows[0]), lead)
    switch.shapes.text((297, rows[0] - 22), "switch", 13, fill=FAINT, **_MIDDLE)
    return rows


def stepper(
    sheet: Sheet, name: str, microsteps: int, socket: str | None, pins: Sequence[tuple[str, Net]]
) -> list[float]:
    """A driver and its motor. The first two pins are the motor's supply, and get a capacitor."""
    top = sheet.y
    sheet.y += 42
    rows = _rows(sheet, len(pins) + 1)
    del rows[1]  # room for the capacitor
    sheet.box(PART_EDGE, top, _DRIVER_RIGHT, sheet.y - GAP, _DRIVER_FILL)
    driver = sheet.part(f"Driver {name}")
    middle = (PART_EDGE + _DRIVER_RIGHT) / 2
    title, steps = f"Driver in {socket}" if socket else "Driver", f"{microsteps} microsteps"
    driver.shapes.text((middle, top + 16), title, 16, font_weight="bold", **_MIDDLE)
    driver.shapes.text((middle, top + 34), steps if microsteps > 1 else "full steps", 13, fill=FAINT, **_MIDDLE)
    for y, (label, net) in zip(rows, pins, strict=True):
        driver.pin((PART_EDGE, y), net, label)
    _capacitor(sheet, name, rows[0], rows[1], pins[0][1], pins[1][1])
    _stepper_motor(sheet, name, driver, rows[1:5])
    return rows


def _capacitor(sheet: Sheet, name: str, top: float, bottom: float, plus: Net, ground: Net) -> None:
    part, x, middle = sheet.part(f"Capacitor {name}"), 298, (top + bottom) / 2
    part.shapes.line((x, top), (x, middle - 3))
    part.shapes.line((x, middle + 3), (x, bottom))
    for y in (middle - 3, middle + 3):
        part.shapes.line((x - 10, y), (x + 10, y), width=2.5)
    part.pin((x, top), plus)
    part.pin((x, bottom), ground)
    part.shapes.text((x - 17, top + 10), "+", 13)
    part.shapes.text((x, top - 13), "100 µF", 13, fill=FAINT, **_MIDDLE)


def _stepper_motor(sheet: Sheet, name: str, driver: Part, rows: Sequence[float]) -> None:
    motor, middle = sheet.part(f"Motor {name}"), ((_MOTOR_LEFT + RIGHT_EDGE) / 2 + 6, (rows[0] + rows[-1]) / 2)
    sheet.box(_MOTOR_LEFT, rows[0] - 14, RIGHT_EDGE, rows[-1] + 14, _MOTOR_FILL)
    for y, label in zip(rows, ("1A", "1B", "2A", "2B"), strict=True):
        coil = sheet.net(FAINT)
        driver.pin((_DRIVER_RIGHT, y), coil, label, on_right_edge=True)
        motor.pin((_MOTOR_LEFT, y), coil)
    for y in rows[::2]:
        winding = f"M{_MOTOR_LEFT + 3},{y:g} h3" + f" a4,3 0 0 1 0,{ROW / 4:g}" * 4 + " h-3"
        motor.shapes.add("path", d=winding, fill="none", stroke=INK, stroke_width=1.5)
    motor.shapes.add("circle", cx=middle[0], cy=middle[1], r=22, fill=PAPER, stroke=INK, stroke_width=1.5)
    motor.shapes.text(middle, name if len(name) == 1 else "M", 20, font_weight="bold", **_MIDDLE)
    caption = shortened(name, 11) if len(name) > 1 else "motor"
    motor.shapes.text((middle[0] - 9, rows[0] - 26), caption, font_weight="bold", **_MIDDLE)


def servo(sheet: Sheet, name: str, signal: Net, plus: Net, ground: Net) -> list[float]:
    top, rows = sheet.y, _rows(sheet, 3)
    sheet.box(PART_EDGE, top, RIGHT_EDGE, sheet.y - GAP, _MOTOR_FILL)
    part = sheet.part(f"Servo {name}")
    for y, label, net in zip(rows, ("signal", "+", "\N{MINUS SIGN}"), (signal, plus, ground), strict=True):
        part.pin((PART_EDGE, y), net, label)
    _caption(part, rows[1], shortened(name, 16), "servo")
    return rows


def button(sheet: Sheet, title: str, colour: str, signal: Net, ground: Net) -> list[float]:
    top, rows = sheet.y, _rows(sheet, 3)[::2]
    sheet.box(PART_EDGE, top, RIGHT_EDGE, sheet.y - GAP, _MOTOR_FILL)
    part, x, middle = sheet.part(title), PART_EDGE + 22, (rows[0] + rows[1]) / 2
    for y, contact, net in zip(rows, (middle - 8, middle + 8), (signal, ground), strict=True):
        part.shapes.line((PART_EDGE, y), (x, y), (x, contact))
        part.pin((PART_EDGE, y), net)
    part.shapes.line((x + 8, middle - 13), (x + 8, middle + 13), width=2.5)
    part.shapes.line((x + 8, middle), (x + 20, middle))
    part.shapes.add("path", d=f"M{x + 20},{middle - 12:g} a10,12 0 0 1 0,24 z", fill=colour)
    _caption(part, middle, title, "open until pressed")
    return rows


def _rows(sheet: Sheet, count: int) -> list[float]:
    rows = [sheet.y + 14 + ROW * row for row in range(count)]
    sheet.y = rows[-1] + 14 + GAP
    return rows


def _caption(part: Part, y: float, title: str, subtitle: str) -> None:
    x = (PART_EDGE + RIGHT_EDGE) / 2 + 28
    part.shapes.text((x, y - 9), title, 16, font_weight="bold", **_MIDDLE)
    part.shapes.text((x, y + 11), subtitle, 13, fill=FAINT, **_MIDDLE)
