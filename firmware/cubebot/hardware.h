// All that the rest of the sketch needs from the chip. hardware_timers.cpp or hardware_portable.cpp provides it.
#pragma once

#include <stdint.h>

#include "board_choice.h"

// The most steps in a millisecond. benchmarks/link.py measures how many the portable layer holds.
#if defined(CUBEBOT_TIMERS)
#define CUBEBOT_TICKS 20
#elif !defined(CUBEBOT_TICKS)
#define CUBEBOT_TICKS 4
#endif

const uint8_t STEPPERS = 6;
const uint8_t SERVOS = 8;
const uint8_t UNWIRED = 255;  // in place of a pin
const uint8_t TICKS_PER_SLICE = CUBEBOT_TICKS;
const uint8_t SLICES = 8;  // that are worked out ahead: a power of two
const uint16_t PARTS_PER_STEP = 256;
const uint16_t MAX_PARTS_PER_SLICE = TICKS_PER_SLICE * PARTS_PER_STEP;
const uint16_t MAX_STEP_RATE = TICKS_PER_SLICE * 1000;
const uint8_t REPLY_LIMIT = 60;

// One millisecond of stepping. Fractions of a step carry over, which keeps slow steps evenly spaced.
struct Slice {
  uint16_t parts[STEPPERS];
  uint8_t directions;  // a bit for each DIR pin
};

namespace hardware {

// The pins that a motor or a button may have. cubebot_board/limits.py gives the computer the same.
#if defined(__AVR_ATmega2560__)
const uint8_t PIN_COUNT = 70;
inline bool hasPin(uint8_t pin) { return 2 <= pin && pin < PIN_COUNT; }  // 0 and 1 carry the serial link
#elif defined(__AVR_ATmega32U4__)
const uint8_t PIN_COUNT = 24;
inline bool hasPin(uint8_t pin) { return 2 <= pin && pin < PIN_COUNT && pin != 17; }  // 17 is the RX lamp
#elif defined(ARDUINO_ARCH_ESP32)
const uint8_t PIN_COUNT = 34;
inline bool hasPin(uint8_t pin) { return pin < PIN_COUNT && 0x30EEFF034 >> pin & 1; }
#elif defined(ARDUINO_ARCH_RP2040)
const uint8_t PIN_COUNT = 29;
inline bool hasPin(uint8_t pin) { return pin < 23 || (26 <= pin && pin < PIN_COUNT); }
#else
const uint8_t PIN_COUNT = 20;  // a Nano's A6 and A7 are analogue inputs only
inline bool hasPin(uint8_t pin) { return 2 <= pin && pin < PIN_COUNT; }
#endif

void begin();
void rest();  // feeds the watchdog, and may doze until the next interrupt
uint32_t microseconds();

// The portable layer makes its steps and pulses in here, so no work may go on for long without calling it.
#ifdef CUBEBOT_TIMERS
inline void keepTime() {}
#else
void keepTime();
#endif

int16_t receive();  // -1 when there is nothing
bool canSend();     // whether REPLY_LIMIT bytes fit
void send(const char *text, uint8_t length);

void drive(uint8_t pin, bool high);
void letGo(uint8_t pin);
void pullUp(uint8_t pin);
bool isLow(uint8_t pin);

void attachStepper(uint8_t stepper, uint8_t stepPin, uint8_t directionPin);
void attachServo(uint8_t servo, uint8_t pin);
void detachSteppers();
void setPulse(uint8_t servo, uint16_t microseconds);  // 0 for none

bool hasRoomForSlice();
void pushSlice(const Slice &slice);
bool isStepping();
void dropSlices();

}  // namespace hardware
