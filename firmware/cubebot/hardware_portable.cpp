// The hardware layer for the Leonardo, Uno R4, ESP32 and Pico, on the plain Arduino API.
//
// That API has no timers, so the rest of the sketch calls keepTime() between any two pieces of work, and that makes
// the edges which are due. A step may come a little late without harm. The end of a servo's pulse may not, because the
// width is the position, so when one is near, keepTime() stays and waits for it.
#include "hardware.h"

#ifndef CUBEBOT_TIMERS

#include <Arduino.h>

#include "watchdog.h"

#if defined(ARDUINO_ARCH_ESP32) && !defined(CONFIG_IDF_TARGET_ESP32)
#error "This sketch knows the pins of the original ESP32 only, not those of an S2, S3, C3 or C6."
#endif

#ifndef CUBEBOT_LINK  // the emulator has no USB, and names a UART here
#define CUBEBOT_LINK Serial
#endif

namespace {

// In microseconds.
const uint16_t TICK = 1000 / TICKS_PER_SLICE;
const uint16_t STEP_WIDTH = 3;
const uint16_t SERVO_FRAME = 20000;
const uint16_t LONGEST_ABSENCE = 300;  // between two calls of keepTime(), on the slowest chip
const uint16_t LONGEST_TICK = 130;     // that six steps take there

// The R4 WiFi has no buffer for sending: write() returns when the bytes have gone, and availableForWrite() is always 0.
#ifdef ARDUINO_UNOR4_WIFI
const bool WRITING_WAITS = true;
#else
const bool WRITING_WAITS = false;
#endif
const uint8_t BYTES_PER_WRITE = WRITING_WAITS ? 1 : 16;

struct Axis {
  uint8_t stepPin = UNWIRED, directionPin = UNWIRED;
  bool directionHigh = false;
  uint16_t carried = 0;
};

Axis axes[STEPPERS];
Slice slices[SLICES];
uint8_t pushed, played;  // the slice in play is not yet counted as played
uint8_t ticksPlayed;
uint16_t tickedAt;

uint8_t servoPins[SERVOS];
uint16_t pulses[SERVOS];
uint8_t pulsing = SERVOS;  // the servo whose pin is high, or SERVOS in the gap
uint8_t raisedPin;         // a copy, because that servo may be given another pin meanwhile
uint16_t frameBegan, raisedAt, width;

bool isOutput[hardware::PIN_COUNT];

uint16_t since(uint16_t then) { return uint16_t(micros()) - then; }

void setLevel(uint8_t pin, bool high) { digitalWrite(pin, high ? HIGH : LOW); }

void setDirections(uint8_t directions) {
  for (Axis &axis : axes) {
    bool high = directions & 1;
    directions >>= 1;
    if (high == axis.directionHigh || axis.directionPin == UNWIRED) continue;
    setLevel(axis.directionPin, axis.directionHigh = high);
    delayMicroseconds(STEP_WIDTH);
  }
}

void tick() {
  const Slice &slice = slices[played % SLICES];
  if (!ticksPlayed) setDirections(slice.directions);
  uint8_t raised[STEPPERS], count = 0;
  for (uint8_t i = 0; i < STEPPERS; i++) {
    Axis &axis = axes[i];
    axis.carried += slice.parts[i];
    if (axis.carried < MAX_PARTS_PER_SLICE) continue;
    axis.carried -= MAX_PARTS_PER_SLICE;
    setLevel(raised[count++] = axis.stepPin, true);
  }
  if (count) delayMicroseconds(STEP_WIDTH);
  while (count) setLevel(raised[--count], false);
  if (++ticksPlayed == TICKS_PER_SLICE) {
    ticksPlayed = 0;
    played++;
  }
}

// A tick that is a little late is made up for. Time beyond that is given up: a burst of steps would stall a motor.
void tickIfDue() {
  if (played == pushed) return;
  uint16_t waited = since(tickedAt);
  if (waited < TICK) return;
  tickedAt += waited > TICK + TICK / 2 ? waited - TICK / 2 : TICK;
  tick();
}

// The servos get their pulses one after another, and a gap fills the frame.
void beginPulse(uint8_t servo) {
  for (pulsing = servo; pulsing < SERVOS && !pulses[pulsing];) pulsing++;
  if (pulsing == SERVOS) return;
  width = pulses[pulsing];
  raisedPin = servoPins[pulsing];
  raisedAt = micros();
  setLevel(raisedPin, true);
}

void finishPulse() {
  while (since(raisedAt) + LONGEST_TICK < width) tickIfDue();
  while (since(raisedAt) + 2 < width) continue;  // 2 is half a turn of this loop on an AVR
  setLevel(raisedPin, false);
  beginPulse(pulsing + 1);
}

}  // namespace

void hardware::keepTime() {
  if (pulsing < SERVOS) {
    if (since(raisedAt) + LONGEST_ABSENCE >= width) finishPulse();
  } else if (since(frameBegan) >= SERVO_FRAME) {
    frameBegan = micros();
    beginPulse(0);
  }
  tickIfDue();
}

void hardware::begin() {
  CUBEBOT_LINK.begin(115200);
  dropSlices();
  watchdog::begin();
}

void hardware::rest() {
  watchdog::feed();
  keepTime();
}

uint32_t hardware::microseconds() { return micros(); }

int16_t hardware::receive() { return CUBEBOT_LINK.read(); }

bool hardware::canSend() { return WRITING_WAITS || CUBEBOT_LINK.availableForWrite() >= REPLY_LIMIT; }

void hardware::send(const char *text, uint8_t length) {
  for (uint8_t sent = 0; sent < length; sent += BYTES_PER_WRITE) {
    size_t count = length - sent < BYTES_PER_WRITE ? length - sent : BYTES_PER_WRITE;
    CUBEBOT_LINK.write(reinterpret_cast<const uint8_t *>(text + sent), count);
    keepTime();
  }
}

// An AVR or a Pico keeps a level that is set before pinMode(), and so never shows the other one. An ESP32 ignores it,
// and on an R4 every pinMode() sets the pin low.
void hardware::drive(uint8_t pin, bool high) {
  setLevel(pin, high);
  if (isOutput[pin]) return;
  isOutput[pin] = true;
  pinMode(pin, OUTPUT);
  setLevel(pin, high);
}

void hardware::letGo(uint8_t pin) {
  isOutput[pin] = false;
  pinMode(pin, INPUT);
}

void hardware::pullUp(uint8_t pin) {
  isOutput[pin] = false;
  pinMode(pin, INPUT_PULLUP);
}

bool hardware::isLow(uint8_t pin) { return digitalRead(pin) == LOW; }

void hardware::attachStepper(uint8_t stepper, uint8_t stepPin, uint8_t directionPin) {
  Axis &axis = axes[stepper];
  drive(axis.stepPin = stepPin, false);
  drive(axis.directionPin = directionPin, axis.directionHigh = false);
}

void hardware::attachServo(uint8_t servo, uint8_t pin) { drive(servoPins[servo] = pin, false); }

void hardware::detachSteppers() {
  for (Axis &axis : axes) axis.stepPin = axis.directionPin = UNWIRED;
}

void hardware::setPulse(uint8_t servo, uint16_t microseconds) { pulses[servo] = microseconds; }

bool hardware::hasRoomForSlice() { return uint8_t(pushed - played) < SLICES; }

void hardware::pushSlice(const Slice &slice) {
  if (played == pushed && since(tickedAt) > TICK) tickedAt = uint16_t(micros()) - TICK;
  slices[pushed++ % SLICES] = slice;
}

bool hardware::isStepping() { return played != pushed; }

void hardware::dropSlices() {
  played = pushed;
  ticksPlayed = 0;
  for (Axis &axis : axes) axis.carried = MAX_PARTS_PER_SLICE / 2;  // a step comes when half of it is asked for
}

#endif
