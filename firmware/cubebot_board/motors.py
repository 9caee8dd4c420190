"""The motors, and their paths through one move."""

from .hardware import Hardware, ServoOutputs
from .motion import SERVO_START_MS, Leg, handover_ms, legs, servo_legs


class Move:
    def __init__(self, number: int, goals: "dict[str, int]", least_ms: int, overshoot: int) -> None:
        self.number = number
        self.goals = goals  # by letter: steps to turn, or the pulse to reach
        self.least_ms, self.overshoot = least_ms, overshoot


class Stepper:
    def __init__(self, numbers: "list[int]") -> None:
        """The numbers of a `stepper` command."""
        self.step, self.direction, self.enable = numbers[:3]
        self.reversed, self.enable_high = map(bool, numbers[3:5])
        self.speed, self.acceleration, self.overshoot = numbers[5:]
        self.leads: tuple[float, float] | None = None  # its overlap and its reverse overlap, in ms


class Servo:
    def __init__(self, numbers: "list[int]") -> None:
        """The numbers of a `servo` command."""
        self.pin, self.low, self.high, self.speed, self.overshoot, self.settle_ms = numbers
        self.pulse = 0  # none until its first move


class _Travel:
    def __init__(self, move: Move, motor: "Stepper | Servo", path: "list[Leg]", ms: int) -> None:
        self.move, self.motor, self.legs = move, motor, path
        self.leg_began, self.covered = ms, 0


class Motors:
    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self.servo_outputs: ServoOutputs = hardware
        self.steppers: dict[str, Stepper] = {}
        self.servos: dict[str, Servo] = {}
        self.powered = False
        self.running: list[Move] = []  # more than one while they overlap
        self._ends = 0
        self._travels: list[_Travel] = []

    def add_stepper(self, letter: str, stepper: Stepper) -> None:
        enable = self.powered == stepper.enable_high
        self._hardware.drive({stepper.step: False, stepper.direction: False, stepper.enable: enable})
        self.steppers[letter] = stepper

    def add_servo(self, letter: str, servo: Servo) -> None:
        self.servo_outputs.add_servo(servo.pin)
        self.servos[letter] = servo

    def forget(self) -> None:
        self.freeze()
        outputs, self.servo_outputs = self.servo_outputs, self._hardware
        self.steppers, self.servos, self.powered = {}, {}, False
        try:
            if outputs is not self._hardware:
                outputs.release()
        finally:
            self._hardware.release()

    def power(self, on: bool) -> None:
        if on != self.powered and self.steppers:
            self._hardware.drive({each.enable: on == each.enable_high for each in self.steppers.values()})
        self.powered = on

    def begin(self, move: Move, ms: int) -> None:
        self.running.append(move)
        self._ends = ms + max(1, move.least_ms)
        for letter, goal in move.goals.items():
            motor = self.steppers.get(letter) or self.servos[letter]
            overshoot = motor.overshoot * move.overshoot
            if isinstance(motor, Stepper):
                path = legs(goal, overshoot, motor.speed, motor.acceleration)
            elif motor.pulse:
                path = servo_legs(motor.pulse, goal, overshoot, (motor.low, motor.high), motor.speed, motor.settle_ms)
            else:
                path = []
                self._set_pulse(motor, goal)
                self._ends = max(self._ends, ms + SERVO_START_MS)
            if path:
                self._travels.append(_Travel(move, motor, path, ms))

    def advance(self, ms: int) -> None:
        """A leg begins only when the one before it is seen to end, so a late call never shortens a servo's pause."""
        for travel in self._travels:
            motor, leg = travel.motor, travel.legs[0]
            change = leg.travelled(ms - travel.leg_began) - travel.covered
            travel.covered += change
            if change and isinstance(motor, Servo):
                self._set_pulse(motor, motor.pulse + change)
            elif change and isinstance(motor, Stepper):
                self._hardware.step(motor.step, abs(change), motor.direction, (change > 0) != motor.reversed)
            if ms >= travel.leg_began + leg.ms:
                travel.legs, travel.leg_began, travel.covered = travel.legs[1:], ms, 0
        self._travels = [travel for travel in self._travels if travel.legs]

    def finished(self, ms: int) -> bool:
        """Whether the first of the running moves is."""
        return ms >= self._ends and not any(travel.move is self.running[0] for travel in self._travels)

    def overlap_begins(self, move: Move) -> "int | None":
        """When a move may begin while others are running, if that is known yet."""
        last = self.running[-1]
        leads = {letter: each.leads for letter, each in self.steppers.items() if each.leads}
        if last.least_ms or move.least_ms or any(letter not in leads for letter in list(last.goals) + list(move.goals)):
            return None
        moments = [0]
        for travel in self._travels:
            for letter, steps in move.goals.items():
                if len(travel.legs) > 1 or travel.motor is self.steppers[letter]:
                    return None
                assert isinstance(travel.motor, Stepper) and travel.motor.leads
                moments.append(travel.leg_began + handover_ms(travel.legs[0], travel.motor.leads, steps, leads[letter]))
        return max(moments)

    def freeze(self) -> None:
        self.running, self._travels, self._ends = [], [], 0

    @property
    def stepping(self) -> bool:
        return any(isinstance(travel.motor, Stepper) for travel in self._travels)

    @property
    def deadlines(self) -> "list[int]":
        """When the current legs end, and the least time of the move."""
        return [travel.leg_began + travel.legs[0].ms for travel in self._travels] + [self._ends]

    def _set_pulse(self, servo: Servo, pulse: int) -> None:
        self.servo_outputs.set_pulse(servo.pin, pulse)
        servo.pulse = pulse
