#include "motors.h"

#include <math.h>
#include <stdlib.h>

namespace {

const uint16_t SERVO_START_MS = 700;  // a servo's first pulse makes it jump from wherever it is

uint32_t wholeMs(float ms) { return ms < 1 ? 1 : uint32_t(ms + 0.5f); }

// A move is one leg, or two when it overshoots and comes back. Each leg speeds up, cruises and slows down.
struct Stepper : StepperSettings {
  int16_t nextLeg;
  bool forward;
  float halfAcceleration, topSpeed, rampMs, movingMs;  // in parts of a step and milliseconds
  uint32_t ms, legMs, parts, sentParts;
  float leadMs, reverseLeadMs;          // its overlaps, as times

  // How long the first so many steps of a leg take. The last take as long.
  float msFor(uint16_t steps) const {
    float rampSteps = 0.5f * speed * speed / acceleration;
    hardware::keepTime();
    float seconds = steps < rampSteps ? sqrt(2.0f * steps / acceleration) : (steps + rampSteps) / speed;
    hardware::keepTime();
    return 1000 * seconds;
  }

  // Neighbouring layers mesh like gears, so a turn in the same sense pushes this one back: that is a reverse cut.
  bool isNearEnoughFor(const Stepper &next, bool nextForward) const {
    float lead = forward == nextForward ? fmin(reverseLeadMs, next.reverseLeadMs) : fmin(leadMs, next.leadMs);
    return !nextLeg && movingMs - ms <= fmin(lead, movingMs / 2);
  }

  void begin(int16_t steps, bool withOvershoot) {
    int16_t beyond = !withOvershoot || !steps ? 0 : steps > 0 ? overshoot : -overshoot;
    nextLeg = -beyond;
    if (steps) beginLeg(steps + beyond);
  }

  void beginLeg(int16_t steps) {
    forward = steps > 0;
    parts = uint32_t(abs(steps)) * PARTS_PER_STEP;
    float perMs = acceleration * (PARTS_PER_STEP / 1e6f);
    halfAcceleration = perMs / 2;
    topSpeed = fmin(speed * (PARTS_PER_STEP / 1e3f), sqrt(parts * perMs));
    hardware::keepTime();
    rampMs = topSpeed / perMs;
    movingMs = parts / topSpeed + rampMs;
    legMs = wholeMs(movingMs);
    ms = sentParts = 0;
    hardware::keepTime();
  }

  bool inLeg() const { return ms < legMs || sentParts < parts; }
  bool moving() const { return inLeg() || nextLeg; }
  void freeze() { legMs = parts = nextLeg = 0; }

  uint32_t partsBy(float now) const {
    float left = movingMs - now;
    if (now < rampMs) return halfAcceleration * now * now;
    if (left >= rampMs) return topSpeed * (now - rampMs / 2);
    return parts - uint32_t(halfAcceleration * left * left);
  }

  // Only differences of a whole-number position are sent, so rounding can never lose or add a step.
  uint16_t nextSlice() {
    hardware::keepTime();
    if (!inLeg()) {
      beginLeg(nextLeg);
      nextLeg = 0;
    }
    uint32_t goal = ++ms < legMs ? partsBy(ms) : parts;
    if (goal > parts) goal = parts;
    uint32_t more = goal > sentParts ? goal - sentParts : 0;
    if (more > MAX_PARTS_PER_SLICE) more = MAX_PARTS_PER_SLICE;
    sentParts += more;
    return more;
  }
};

struct Servo : ServoSettings {
  int16_t pulse, from, to, goal;
  uint16_t legBegan, legMs;  // legMs is 0 at rest

  void begin(int16_t newGoal, bool withOvershoot) {
    goal = newGoal;
    legBegan = 0;
    if (!pulse) {
      pulse = from = to = goal;
      legMs = SERVO_START_MS;
    } else if (goal != pulse) {
      int16_t beyond = withOvershoot ? overshoot : 0;
      int16_t far = goal > pulse ? goal + beyond : goal - beyond;
      beginLeg(far > int16_t(high) ? high : far < int16_t(low) ? low : far);
    }
  }

  void beginLeg(int16_t end) {
    from = pulse;
    to = end;
    legMs = wholeMs(abs(to - from) * 1000.0f / speed) + settleMs;
    hardware::keepTime();
  }

  void advance(uint32_t ms) {
    uint32_t covered = (ms - legBegan) * speed / 1000;
    bool over = ms - legBegan >= legMs;
    if (over || covered >= uint16_t(abs(to - from))) {
      pulse = to;
    } else {
      pulse = to > from ? from + covered : from - covered;
    }
    if (!over) return;
    legBegan += legMs;
    legMs = 0;
    if (to != goal) beginLeg(goal);
  }
};

Stepper steppers[STEPPERS];
Servo servos[SERVOS];
MotorSet added, pulsed, overlapping, underWay;
bool holding;

bool canOverlap(const Move &move) { return !(move.motors & ~overlapping) && !move.leastMs; }

}  // namespace

MotorSet motors::known() { return added; }

MotorSet motors::started() { return pulsed; }

bool motors::powered() { return holding; }

const ServoSettings &motors::servo(uint8_t motor) { return servos[motor - STEPPERS]; }

bool motors::usesPin(uint8_t pin) {
  hardware::keepTime();
  for (const Stepper &each : steppers) {
    if (pin == each.stepPin || pin == each.directionPin || pin == each.enablePin) return true;
  }
  for (const Servo &each : servos) {
    if (pin == each.pin) return true;
  }
  return false;
}

bool motors::sharesEnable(const StepperSettings &settings) {
  if (settings.enablePin == UNWIRED) return false;
  for (const Stepper &each : steppers) {
    if (each.enablePin == settings.enablePin && each.enableHigh == settings.enableHigh) return true;
  }
  return false;
}

void motors::add(uint8_t motor, const StepperSettings &settings) {
  static_cast<StepperSettings &>(steppers[motor]) = settings;
  added |= only(motor);
  hardware::drive(settings.enablePin, holding == settings.enableHigh);
  hardware::attachStepper(motor, settings.stepPin, settings.directionPin);
}

void motors::add(uint8_t motor, const ServoSettings &settings) {
  static_cast<ServoSettings &>(servos[motor - STEPPERS]) = settings;
  added |= only(motor);
  hardware::attachServo(motor - STEPPERS, settings.pin);
}

void motors::allowOverlap(uint8_t stepper, uint16_t steps, uint16_t reverseSteps) {
  steppers[stepper].leadMs = steppers[stepper].msFor(steps);
  steppers[stepper].reverseLeadMs = steppers[stepper].msFor(reverseSteps);
  overlapping |= only(stepper);
}

void motors::forget() {
  power(false);
  hardware::detachSteppers();
  for (uint8_t i = 0; i < SERVOS; i++) {
    hardware::setPulse(i, 0);
    servos[i] = Servo();  // its pin stays an output: a pulse that was cut short would throw the horn to one end
  }
  for (uint8_t pin = 0; pin < hardware::PIN_COUNT; pin++) {
    if (usesPin(pin)) hardware::letGo(pin);
  }
  for (Stepper &each : steppers) each = Stepper();
  added = pulsed = overlapping = 0;
}

void motors::power(bool on) {
  if (on == holding) return;
  holding = on;
  for (const Stepper &each : steppers) {
    if (each.enablePin != UNWIRED) hardware::drive(each.enablePin, on == each.enableHigh);
  }
}

void motors::begin(const Move &move) {
  for (uint8_t motor = 0; motor < MOTORS; motor++) {
    if (!(move.motors & only(motor))) continue;
    if (motor < STEPPERS) {
      steppers[motor].begin(move.goals[motor], move.overshoot);
      if (steppers[motor].moving()) underWay |= only(motor);
    } else {
      servos[motor - STEPPERS].begin(move.goals[motor], move.overshoot);
      pulsed |= only(motor);
    }
  }
  advance(0);
}

bool motors::mayOverlap(const Move &last, const Move &next) {
  if (!canOverlap(last) || !canOverlap(next) || underWay & next.motors) return false;
  for (const Stepper &ending : steppers) {
    if (!ending.moving()) continue;
    for (uint8_t i = 0; i < STEPPERS; i++) {
      if (!(next.motors & only(i))) continue;
      hardware::keepTime();
      if (!ending.isNearEnoughFor(steppers[i], next.goals[i] > 0)) return false;
    }
  }
  return true;
}

MotorSet motors::stepping() { return underWay; }

void motors::pushSlice() {
  Slice slice = {};
  for (uint8_t i = 0, bit = 1; i < STEPPERS; i++, bit <<= 1) {
    if (underWay & bit) {
      slice.parts[i] = steppers[i].nextSlice();
      if (!steppers[i].moving()) underWay &= ~bit;
    }
    if (steppers[i].forward != steppers[i].reversed) slice.directions |= bit;
  }
  hardware::pushSlice(slice);
}

bool motors::advance(uint32_t ms) {
  bool arrived = !underWay && !hardware::isStepping();
  for (uint8_t i = 0; i < SERVOS; i++) {
    if (!servos[i].legMs) continue;
    servos[i].advance(ms);
    hardware::setPulse(i, servos[i].pulse);
    hardware::keepTime();
    arrived &= !servos[i].legMs;
  }
  return arrived;
}

void motors::freeze() {
  hardware::dropSlices();
  underWay = 0;
  for (Stepper &each : steppers) each.freeze();
  for (Servo &each : servos) each.legMs = 0;
}
