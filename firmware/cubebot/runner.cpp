#include "runner.h"

namespace {

Move moves[QUEUE];
uint8_t first, count;
Progress reached;
Lock locked;
uint32_t ms, msBegan;  // into the running move, and when that millisecond began

// Queued moves have consecutive numbers, because any other command is refused while there are some.
void beginNext() {
  if (count) {
    reached.begun++;
    ms = 0;
    msBegan = hardware::microseconds();
    motors::begin(moves[first]);
  } else if (locked) {
    motors::power(false);
  }
}

}  // namespace

const Progress &runner::progress() { return reached; }

uint8_t runner::queued() { return count; }

Lock runner::lock() { return locked; }

MotorSet runner::queuedMotors() {
  MotorSet all = 0;
  for (uint8_t i = 0; i < count; i++) all |= moves[(first + i) % QUEUE].motors;
  return all;
}

void runner::enqueue(const Move &move) {
  moves[(first + count++) % QUEUE] = move;
  reached.taken++;
  if (count == 1) beginNext();
}

void runner::countCommand() { reached.begun = reached.done = ++reached.taken; }

bool runner::poll() {
  if (!count) return false;
  for (uint32_t now = hardware::microseconds(); now - msBegan >= 1000; msBegan += 1000) ms++;
  if (!motors::advance(ms) || ms < moves[first].leastMs) return false;
  reached.done = reached.begun;
  reached.lastMs = ms;
  first = (first + 1) % QUEUE;
  count--;
  beginNext();
  return true;
}

void runner::halt(Lock why) {
  if (!locked) locked = why;
  if (count) {
    count = 1;
  } else {
    motors::power(false);
  }
}

void runner::stop(Lock why) {
  motors::freeze();
  motors::power(false);
  count = 0;
  if (locked != BUTTON) locked = why;
}

void runner::clear() { locked = UNLOCKED; }
