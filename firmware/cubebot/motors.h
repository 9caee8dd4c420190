// The motors, and their paths through one move. ../cubebot_board/motion.py predicts the same times.
#pragma once

#include <stdint.h>

#include "hardware.h"

const uint8_t MOTORS = STEPPERS + SERVOS;  // steppers first: the letters A to F, then G to N

typedef uint16_t MotorSet;
const MotorSet ALL_STEPPERS = (1 << STEPPERS) - 1;
inline MotorSet only(uint8_t motor) { return MotorSet(1) << motor; }

struct Move {
  MotorSet motors;
  int16_t goals[MOTORS];  // steps to turn, or the pulse to reach
  uint16_t leastMs;
  bool overshoot;
};

struct StepperSettings {
  uint8_t stepPin = UNWIRED, directionPin = UNWIRED, enablePin = UNWIRED;
  bool reversed, enableHigh;
  uint16_t speed;
  uint32_t acceleration;
  uint16_t overshoot;
};

struct ServoSettings {
  uint8_t pin = UNWIRED;
  uint16_t low, high, speed, overshoot, settleMs;
};

namespace motors {

MotorSet known();
MotorSet started();  // the servos that get pulses
bool usesPin(uint8_t pin);
bool sharesEnable(const StepperSettings &settings);
const ServoSettings &servo(uint8_t motor);

void add(uint8_t motor, const StepperSettings &settings);
void add(uint8_t motor, const ServoSettings &settings);
void allowOverlap(uint8_t stepper, uint16_t steps, uint16_t reverseSteps);
void forget();

bool powered();
void power(bool on);

void begin(const Move &move);
bool mayOverlap(const Move &last, const Move &next);  // whether `next` may begin with the next slice

MotorSet stepping();        // the steppers that have slices to come
void pushSlice();           // their next millisecond
bool advance(uint32_t ms);  // keeps the servos going, `ms` into the move; true once all motors have arrived
void freeze();

}  // namespace motors
