// cubebot's firmware, for the Arduino Uno and Mega 2560. Upload it as it is: there is nothing to edit.
// The computer sends the pins, directions and speeds each time that it connects.
//
//   line      cuts the serial stream into checked lines, and writes the replies
//   commands  what each line means
//   runner    the queue of moves, and the lock that stops it
//   motors    where each motor should be at each millisecond
//   hardware  pins, timers and the watchdog: the only file that knows the chip

#include "commands.h"
#include "hardware.h"

void setup() {
  hardware::begin();
  commands::begin();
}

void loop() {
  commands::poll();
  hardware::rest();
}
