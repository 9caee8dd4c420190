// The queue of moves, how far the numbered commands have got, and the lock.
#pragma once

#include <stdint.h>

#include "motors.h"

const uint8_t QUEUE = 4;

enum Lock : uint8_t { UNLOCKED, HALTED, SILENT, STOPPED, BUTTON };

struct Progress {
  uint32_t taken, begun, done;  // the number of the latest command to get so far
  uint32_t lastMs;              // how long the last finished move took, from the end of any that it overlapped
};

namespace runner {

const Progress &progress();
uint8_t queued();  // running moves count
MotorSet queuedMotors();
Lock lock();

void enqueue(const Move &move);  // takes the next number
void countCommand();             // takes the next number, for a command that is already done
bool poll();                     // true when a move has just begun or finished

void halt(Lock why);  // after the running moves
void stop(Lock why);  // at once
void clear();

}  // namespace runner
