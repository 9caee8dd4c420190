// hardware.h on a PC. Feeds stdin to the sketch, and prints its replies and each thing that it does to a pin.
#include <assert.h>
#include <stdio.h>

#include "commands.h"
#include "hardware.h"

namespace {

uint32_t now = 0xFFF00000;  // the clock wraps in the first seconds
int next = -1;
unsigned slicesAhead;

void touch(const char *what, uint8_t pin) {
  assert(hardware::hasPin(pin));
  printf("! %s %d\n", what, pin);
}

void passMicroseconds(uint32_t count) {
  if (slicesAhead && now % 1000 + count >= 1000) slicesAhead--;
  now += count;
  commands::poll();
}

}  // namespace

namespace hardware {

uint32_t microseconds() { return now; }

int16_t receive() {
  int byte = next;
  next = -1;
  return byte;
}

bool canSend() { return true; }

void send(const char *text, uint8_t length) {
  assert(length <= REPLY_LIMIT);
  fwrite(text, 1, length, stdout);
}

void drive(uint8_t pin, bool) { touch("drive", pin); }
void letGo(uint8_t pin) { touch("let go", pin); }
void pullUp(uint8_t pin) { touch("pull up", pin); }
bool isLow(uint8_t) { return false; }

void attachStepper(uint8_t stepper, uint8_t stepPin, uint8_t directionPin) {
  assert(stepper < STEPPERS);
  touch("step", stepPin);
  touch("direction", directionPin);
}

void attachServo(uint8_t servo, uint8_t pin) {
  assert(servo < SERVOS);
  touch("servo", pin);
}

void detachSteppers() {}

void setPulse(uint8_t servo, uint16_t pulse) {
  static uint16_t last[SERVOS];
  assert(servo < SERVOS && (!pulse || (400 <= pulse && pulse <= 2500)));
  if (pulse != last[servo]) printf("! pulse %d\n", last[servo] = pulse);
}

bool hasRoomForSlice() { return slicesAhead < SLICES; }

void pushSlice(const Slice &slice) {
  for (uint16_t parts : slice.parts) assert(parts <= MAX_PARTS_PER_SLICE);
  slicesAhead++;
  puts("! slice");
}

bool isStepping() { return slicesAhead; }
void dropSlices() { slicesAhead = 0; }

}  // namespace hardware

int main() {
  commands::begin();
  while ((next = getchar()) != EOF) passMicroseconds(87);  // a byte at 115200 baud
  for (int i = 0; i < 100; i++) passMicroseconds(1000);
}
