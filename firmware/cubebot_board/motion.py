"""How one motor moves through one action, in a board's units: steps, microseconds of pulse, ms."""

import math

SERVO_START_MS = 700  # a servo's first pulse makes it jump from wherever it is: time enough for its whole range


class Leg:
    """Motion in one direction, from rest to rest. An acceleration of 0 means full speed at once."""

    def __init__(self, distance: int, speed: int, acceleration: int, pause_ms: int) -> None:
        self.distance, self.acceleration = distance, acceleration
        self.top_speed = min(speed, math.sqrt(abs(distance) * acceleration) or speed)
        self.ramp_seconds = self.top_speed / acceleration if acceleration else 0.0
        self.moving_seconds = abs(distance) / self.top_speed + self.ramp_seconds
        self.ms = max(1, round(1000 * self.moving_seconds)) + pause_ms

    def travelled(self, ms: float) -> int:
        """The signed distance covered `ms` after the start."""
        seconds, ramp = ms / 1000, self.ramp_seconds
        left = self.moving_seconds - seconds
        if left <= 0 or ms >= self.ms:
            return self.distance
        if seconds < ramp:
            covered = self.acceleration * seconds**2 / 2
        elif left < ramp:
            covered = abs(self.distance) - self.acceleration * left**2 / 2
        else:
            covered = self.top_speed * (seconds - ramp / 2)
        return round(math.copysign(covered, self.distance))


def ms_for(steps: int, speed: int, acceleration: int) -> float:
    """How long the first so many steps of a stepper's leg take. The last take as long."""
    ramp = speed**2 / (2 * acceleration)
    return 1000 * (math.sqrt(2 * steps / acceleration) if steps < ramp else (steps + ramp) / speed)


def handover_ms(leg: Leg, leads: "tuple[float, float]", next_distance: float, next_leads: "tuple[float, float]") -> int:
    """How far into a stepper's last leg another may start. Leads are a stepper's overlap and reverse overlap, in ms.

    Neighbouring layers mesh like gears, so a turn in the same sense pushes this one back: that is a reverse cut.
    The lesser lead counts, so that a fast motor does not run into a slow one.
    """
    is_reverse = (leg.distance > 0) == (next_distance > 0)
    moving_ms = 1000 * leg.moving_seconds
    lead = min(leads[is_reverse], next_leads[is_reverse], moving_ms / 2)
    return min(math.ceil(moving_ms - lead), leg.ms)


def legs(distance: int, overshoot: int, speed: int, acceleration: int = 0, pause_ms: int = 0) -> "list[Leg]":
    """Out past the goal by `overshoot`, and back."""
    beyond = overshoot if distance > 0 else -overshoot
    distances = (distance + beyond, -beyond) if distance else ()
    return [Leg(each, speed, acceleration, pause_ms) for each in distances if each]


def servo_legs(
    start: int, goal: int, overshoot: int, limits: "tuple[int, int]", speed: int, pause_ms: int
) -> "list[Leg]":
    room = limits[1] - goal if goal > start else goal - limits[0]
    return legs(goal - start, min(overshoot, room), speed, 0, pause_ms)
