// The hardware layer for the Uno, Nano and Mega.
// Timer2 makes the steps and Timer1 the servo pulses. Timer0 stays with Arduino's clock.
#include "hardware.h"

#ifdef CUBEBOT_TIMERS

#include <Arduino.h>
#include <avr/sleep.h>
#include <util/atomic.h>
#include <util/delay.h>

#include "watchdog.h"

namespace {

const uint8_t COUNTS_PER_MICROSECOND = F_CPU / 8 / 1000000;
const uint16_t SERVO_FRAME = 20000;
const uint16_t SHORTEST_GAP = 100;

// A pin for the interrupts, where digitalWrite is too slow. Unattached, it changes nothing.
struct FastPin {
  volatile uint8_t *port = &GPIOR0;
  uint8_t mask = 0;

  void attach(uint8_t pin) {
    hardware::drive(pin, false);
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
      port = portOutputRegister(digitalPinToPort(pin));
      mask = digitalPinToBitMask(pin);
    }
  }
  inline __attribute__((always_inline)) void raise() const { *port |= mask; }
  inline __attribute__((always_inline)) void lower() const { *port &= ~mask; }
};

struct Axis {
  FastPin step, direction;
  uint16_t parts, carried;

  // Whether a step is due.
  inline __attribute__((always_inline)) bool tick() {
    uint16_t sum = carried + parts;
    if (sum < MAX_PARTS_PER_SLICE) {
      carried = sum;
      return false;
    }
    carried = sum - MAX_PARTS_PER_SLICE;
    return true;
  }
};

// A loop, written out: a tick has 800 cycles, and a real loop over six steppers would leave too few for the rest.
#define FOR_STEPPER(number, work) { const uint8_t i = number; work; }
#define EACH_STEPPER(work) \
  FOR_STEPPER(0, work) FOR_STEPPER(1, work) FOR_STEPPER(2, work) FOR_STEPPER(3, work) FOR_STEPPER(4, work) \
  FOR_STEPPER(5, work)

Axis axes[STEPPERS];
Slice slices[SLICES];
volatile uint8_t pushed, played;
uint8_t ticksLeft;
uint8_t due, directions;  // a bit for each stepper

FastPin servoPins[SERVOS];
volatile uint16_t pulses[SERVOS];
uint8_t pulsing = SERVOS;  // the servo whose pin is high, or SERVOS in the gap
FastPin raised;            // a copy, because that servo may be given another pin meanwhile
uint16_t frameUsed;

}  // namespace

// Steps go out one tick after they are worked out. So the work between the two edges of STEP gives the pulse its
// width, and DIR changes most of a tick before the step that needs it.
ISR(TIMER2_COMPA_vect) {
  uint8_t stepping = due, next = 0;
  EACH_STEPPER(if (stepping & 1 << i) axes[i].step.raise());
  const Slice *fresh = nullptr;
  if (!ticksLeft && played == pushed) {
    TIMSK2 = 0;
    _delay_us(3);  // there is no work to give the last pulse its width
  } else {
    if (!ticksLeft) {
      fresh = &slices[played++ % SLICES];
      ticksLeft = TICKS_PER_SLICE;
      EACH_STEPPER(axes[i].parts = fresh->parts[i]);
    }
    ticksLeft--;
    EACH_STEPPER(if (axes[i].tick()) next |= 1 << i);
  }
  due = next;
  EACH_STEPPER(if (stepping & 1 << i) axes[i].step.lower());
  if (fresh && fresh->directions != directions) {
    directions = fresh->directions;
    for (uint8_t i = 0; i < STEPPERS; i++) directions >> i & 1 ? axes[i].direction.raise() : axes[i].direction.lower();
  }
}

// The servos get their pulses one after another, and a gap fills the frame.
ISR(TIMER1_COMPA_vect) {
  if (pulsing < SERVOS) {
    raised.lower();
    pulsing++;
  } else {
    pulsing = frameUsed = 0;
  }
  while (pulsing < SERVOS && !pulses[pulsing]) pulsing++;
  uint16_t wait = frameUsed < SERVO_FRAME - SHORTEST_GAP ? SERVO_FRAME - frameUsed : SHORTEST_GAP;
  if (pulsing < SERVOS) {
    wait = pulses[pulsing];
    raised = servoPins[pulsing];
    raised.raise();
  }
  OCR1A = TCNT1 + wait * COUNTS_PER_MICROSECOND;
  frameUsed += wait;
}

void hardware::begin() {
  Serial.begin(115200);
  TCCR1A = 0;
  TCCR1B = _BV(CS11);  // runs free, at an eighth of the clock
  TCCR2A = _BV(WGM21);
  TCCR2B = _BV(CS21);  // starts again at OCR2A, at an eighth of the clock
  OCR2A = F_CPU / 8 / MAX_STEP_RATE - 1;
  dropSlices();
  set_sleep_mode(SLEEP_MODE_IDLE);
  watchdog::begin();
}

void hardware::rest() {
  watchdog::feed();
  if (!Serial.available()) sleep_mode();
}

uint32_t hardware::microseconds() { return micros(); }

int16_t hardware::receive() { return Serial.read(); }

bool hardware::canSend() { return Serial.availableForWrite() >= REPLY_LIMIT; }

void hardware::send(const char *text, uint8_t length) { Serial.write(text, length); }

void hardware::drive(uint8_t pin, bool high) {
  digitalWrite(pin, high);  // the level first, so that the pin never shows the other one
  pinMode(pin, OUTPUT);
}

void hardware::letGo(uint8_t pin) { pinMode(pin, INPUT); }

void hardware::pullUp(uint8_t pin) { pinMode(pin, INPUT_PULLUP); }

bool hardware::isLow(uint8_t pin) { return !digitalRead(pin); }

void hardware::attachStepper(uint8_t stepper, uint8_t stepPin, uint8_t directionPin) {
  axes[stepper].step.attach(stepPin);
  axes[stepper].direction.attach(directionPin);
  directions &= ~(1 << stepper);
}

void hardware::attachServo(uint8_t servo, uint8_t pin) {
  servoPins[servo].attach(pin);
  TIMSK1 = _BV(OCIE1A);
}

void hardware::detachSteppers() {
  for (Axis &axis : axes) axis.step.mask = axis.direction.mask = 0;
}

void hardware::setPulse(uint8_t servo, uint16_t microseconds) {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { pulses[servo] = microseconds; }
}

bool hardware::hasRoomForSlice() { return uint8_t(pushed - played) < SLICES; }

void hardware::pushSlice(const Slice &slice) {
  slices[pushed % SLICES] = slice;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    pushed++;
    if (!TIMSK2) {
      TCNT2 = 0;  // or the first two ticks could come back to back
      TIMSK2 = _BV(OCIE2A);
    }
  }
}

bool hardware::isStepping() { return TIMSK2; }

void hardware::dropSlices() {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    TIMSK2 = 0;
    played = pushed;
    ticksLeft = due = 0;
    for (Axis &axis : axes) axis.carried = MAX_PARTS_PER_SLICE / 2;  // a step comes when half of it is asked for
  }
}

#endif
