// All that the rest of the sketch needs from the chip. Nothing here waits.
#pragma once

#include <stdint.h>

const uint8_t STEPPERS = 6;
const uint8_t SERVOS = 8;
const uint8_t FIRST_PIN = 2;  // 0 and 1 carry the serial link
const uint8_t TICKS_PER_SLICE = 20;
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

extern const char NAME[];  // in flash
extern const uint8_t PIN_COUNT;

void begin();
void rest();  // feeds the watchdog, and dozes until the next interrupt
uint32_t microseconds();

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
