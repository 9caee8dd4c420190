#include "runner.h"

namespace {

const uint8_t SLICES_PER_POLL = 3;  // so that a stop is heard however busy the steppers are

// The hardware holds only so many slices. Once more have followed a move's last, its steps have all been made.
const uint8_t SURELY_PLAYED = SLICES + 2;

struct Entry : Move {
  uint8_t slicesSince;  // from its last one on, up to SURELY_PLAYED
};

Entry entries[QUEUE];
uint8_t first, count;
uint8_t running;  // the first so many have begun: more than one while they overlap
Progress reached;
Lock locked;
uint32_t ms, msBegan;  // into the first move, and when that millisecond began

Entry &entry(uint8_t place) { return entries[(first + place) % QUEUE]; }

// Queued moves have consecutive numbers, because any other command is refused while there are some.
void beginNext() {
  reached.begun++;
  entry(running).slicesSince = 0;
  motors::begin(entry(running++));
}

// Slices are worked out ahead of the clock. So an overlap begins with a slice, and not at a time.
void feedSteppers() {
  for (uint8_t i = 0; i < SLICES_PER_POLL && hardware::hasRoomForSlice(); i++) {
    if (running < count && motors::mayOverlap(entry(running - 1), entry(running))) beginNext();
    if (!motors::stepping()) return;
    motors::pushSlice();
    MotorSet stepping = motors::stepping();
    for (uint8_t place = 0; place < running; place++) {
      Entry &move = entry(place);
      bool allPushed = move.slicesSince || !(move.motors & stepping);
      if (allPushed && move.slicesSince < SURELY_PLAYED) move.slicesSince++;
    }
  }
}

void beginFromRest() {
  ms = 0;
  msBegan = hardware::microseconds();
  beginNext();
  feedSteppers();
}

void finishFirst() {
  reached.done++;
  reached.lastMs = ms;
  ms = 0;
  first = (first + 1) % QUEUE;
  count--;
  running--;
  if (count && !running) beginFromRest();
  if (!count && locked) motors::power(false);
}

}  // namespace

const Progress &runner::progress() { return reached; }

uint8_t runner::queued() { return count; }

Lock runner::lock() { return locked; }

MotorSet runner::queuedMotors() {
  MotorSet all = 0;
  for (uint8_t i = 0; i < count; i++) all |= entry(i).motors;
  return all;
}

void runner::enqueue(const Move &move) {
  static_cast<Move &>(entry(count++)) = move;
  reached.taken++;
  if (!running) beginFromRest();
}

void runner::countCommand() { reached.begun = reached.done = ++reached.taken; }

bool runner::poll() {
  if (!count) return false;
  for (uint32_t now = hardware::microseconds(); now - msBegan >= 1000; msBegan += 1000) ms++;
  uint8_t runningBefore = running;
  feedSteppers();
  bool arrived = motors::advance(ms) || entry(0).slicesSince == SURELY_PLAYED;
  if (!arrived || ms < entry(0).leastMs) return running > runningBefore;
  finishFirst();
  return true;
}

void runner::halt(Lock why) {
  if (!locked) locked = why;
  count = running;
  if (!count) motors::power(false);
}

void runner::stop(Lock why) {
  motors::freeze();
  motors::power(false);
  count = running = 0;
  if (locked != BUTTON) locked = why;
}

void runner::clear() { locked = UNLOCKED; }
