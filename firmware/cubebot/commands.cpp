#include "commands.h"

#include "line.h"
#include "runner.h"

namespace {

const uint32_t VERSION = 1;
const uint32_t GREETING_MICROSECONDS = 1000000;
const uint32_t SILENCE_MICROSECONDS = 2000000;
const uint32_t DEBOUNCE_MICROSECONDS = 2000;  // motor wires put spikes on a button's
const uint32_t PRESS_MICROSECONDS = 30000;    // longer than the start button bounces
const uint8_t BYTES_PER_POLL = 16;
const int32_t MAX_NUMBER = 999999999, MAX_STEPS = 25600, MAX_MOVE_MS = 30000;
const int32_t LOWEST_PULSE = 400, HIGHEST_PULSE = 2500;

Line line;
bool opened, manual, everHeard, silent;
uint32_t heardAt, greetedAt, buttonUpAt;
uint8_t buttonPin = UNWIRED;
uint8_t startPin = UNWIRED;
bool startIsHeld;
uint32_t startSteadyAt, presses;
MotorSet conflicts[MOTORS];

// Replies wait here for room, so that sending never holds up the motors. A later one replaces an earlier one.
bool greetingDue, statusDue;
Refusal refusalDue;
uint32_t refusedNumber;

bool buttonIsDown() { return buttonPin != UNWIRED && hardware::isLow(buttonPin); }

uint8_t motorCalled(char letter, uint8_t first, uint8_t end) {
  uint8_t motor = letter - 'A';
  line.require(first <= motor && motor < end, reason::SYNTAX);
  return line.refusal ? first : motor;
}

uint8_t takeNewMotor(uint8_t first, uint8_t end) {
  uint8_t motor = motorCalled(line.takeLoneLetter(), first, end);
  line.require(!(motors::known() & only(motor)), reason::MOTOR);
  return motor;
}

uint8_t takePin() { return line.takeNumber(0, 255); }

void requireEnd() { line.require(line.atEnd(), reason::SYNTAX); }

void requireFree(uint8_t pin) {
  line.require(hardware::hasPin(pin) && pin != buttonPin && pin != startPin && !motors::usesPin(pin), reason::PIN);
}

void open() {
  motors::forget();
  if (buttonPin != UNWIRED) hardware::letGo(buttonPin);
  if (startPin != UNWIRED) hardware::letGo(startPin);
  buttonPin = startPin = UNWIRED;
  startIsHeld = true;  // so that a button which is stuck never counts as pressed
  for (MotorSet &each : conflicts) each = 0;
  opened = true;
}

void addStepper() {
  uint8_t motor = takeNewMotor(0, STEPPERS);
  StepperSettings settings;
  uint8_t step = settings.stepPin = takePin();
  uint8_t direction = settings.directionPin = takePin();
  uint8_t enable = settings.enablePin = takePin();
  settings.reversed = line.takeNumber(0, 1);
  settings.enableHigh = line.takeNumber(0, 1);
  settings.speed = line.takeNumber(1, MAX_STEP_RATE);
  settings.acceleration = line.takeNumber(1, 9999999);
  settings.overshoot = line.takeNumber(0, 2000);
  requireEnd();
  requireFree(step);
  requireFree(direction);
  if (!motors::sharesEnable(settings)) requireFree(enable);
  line.require(step != direction && step != enable && direction != enable, reason::PIN);
  if (!line.refusal) motors::add(motor, settings);
}

void addServo() {
  uint8_t motor = takeNewMotor(STEPPERS, MOTORS);
  ServoSettings settings;
  settings.pin = takePin();
  settings.low = line.takeNumber(LOWEST_PULSE, HIGHEST_PULSE);
  settings.high = line.takeNumber(LOWEST_PULSE, HIGHEST_PULSE);
  settings.speed = line.takeNumber(100, 20000);
  settings.overshoot = line.takeNumber(0, 300);
  settings.settleMs = line.takeNumber(25, 2000);
  requireEnd();
  line.require(settings.low < settings.high, reason::RANGE);
  requireFree(settings.pin);
  if (!line.refusal) motors::add(motor, settings);
}

void addConflict() {
  uint8_t motor = motorCalled(line.takeLoneLetter(), 0, MOTORS);
  MotorSet others = 0;
  do {
    others |= only(motorCalled(line.takeLoneLetter(), 0, MOTORS));
  } while (!line.atEnd());
  if (!line.refusal) conflicts[motor] |= others & ~only(motor);
}

void allowOverlap() {
  uint8_t motor = motorCalled(line.takeLoneLetter(), 0, STEPPERS);
  line.require(motors::known() & only(motor), reason::MOTOR);
  uint16_t steps = line.takeNumber(0, MAX_STEPS / 2);
  uint16_t reverseSteps = line.takeNumber(0, MAX_STEPS / 2);
  requireEnd();
  line.require(reverseSteps <= steps, reason::RANGE);
  if (!line.refusal) motors::allowOverlap(motor, steps, reverseSteps);
}

void addButton(uint8_t &role) {
  uint8_t pin = takePin();
  requireEnd();
  line.require(role == UNWIRED, reason::PIN);
  requireFree(pin);
  if (line.refusal) return;
  hardware::pullUp(pin);
  role = pin;
}

void setPower() {
  bool on = line.takeNumber(0, 1);
  requireEnd();
  line.require(!(on && runner::lock()), reason::LOCKED);
  if (!line.refusal) motors::power(on);
}

void clear() {
  line.require(!buttonIsDown(), reason::BUTTON);
  if (!line.refusal) runner::clear();
}

Move takeMove() {
  Move move = {};
  move.overshoot = true;
  bool hasTime = false, hasOvershoot = false;
  while (!line.refusal && !line.atEnd()) {
    char letter = line.takeLetter();
    if (letter == 'T' && !hasTime) {
      hasTime = true;
      move.leastMs = line.takeJoinedNumber(0, MAX_MOVE_MS);
    } else if (letter == 'O' && !hasOvershoot) {
      hasOvershoot = true;
      move.overshoot = line.takeJoinedNumber(0, 1);
    } else {
      uint8_t motor = motorCalled(letter, 0, MOTORS);
      line.require(!(move.motors & only(motor)), reason::SYNTAX);
      line.require(motors::known() & only(motor), reason::MOTOR);
      move.motors |= only(motor);
      move.goals[motor] = motor < STEPPERS ? line.takeJoinedNumber(-MAX_STEPS, MAX_STEPS)
                                           : line.takeJoinedNumber(motors::servo(motor).low, motors::servo(motor).high);
    }
  }
  return move;
}

void queueMove() {
  Move move = takeMove();
  line.require(!runner::lock(), reason::LOCKED);
  for (uint8_t motor = 0; motor < MOTORS; motor++) {
    hardware::keepTime();
    line.require(!(move.motors & only(motor) && move.motors & conflicts[motor]), reason::CONFLICT);
  }
  MotorSet starting = move.motors & ~(ALL_STEPPERS | motors::started() | runner::queuedMotors());
  bool alone = !(move.motors & (move.motors - 1));
  line.require(alone || !starting, reason::START);
  line.require(motors::powered() || !(move.motors & ALL_STEPPERS), reason::POWER);
  line.require(runner::queued() < QUEUE, reason::FULL);
  if (!line.refusal) runner::enqueue(move);
}

void obey() {
  bool opening = line.takeWord(PSTR("open"));
  line.require(opened || opening, reason::CLOSED);
  if (line.refusal) return;
  if (!opening && line.takeWord(PSTR("move"))) return queueMove();
  line.require(!runner::queued(), reason::BUSY);
  if (opening) requireEnd();
  if (line.refusal) return;

  if (opening) open();
  else if (line.takeWord(PSTR("stepper"))) addStepper();
  else if (line.takeWord(PSTR("servo"))) addServo();
  else if (line.takeWord(PSTR("conflict"))) addConflict();
  else if (line.takeWord(PSTR("overlap"))) allowOverlap();
  else if (line.takeWord(PSTR("button"))) addButton(buttonPin);
  else if (line.takeWord(PSTR("start"))) addButton(startPin);
  else if (line.takeWord(PSTR("power"))) setPower();
  else if (line.takeOnlyWord(PSTR("clear"))) clear();
  else line.require(false, reason::SYNTAX);
  if (!line.refusal) runner::countCommand();
}

void take(Line::Kind kind) {
  bool typed = kind == Line::WITHOUT_CRC;
  if (kind == Line::DAMAGED || (typed && !manual && !line.is(PSTR("manual")))) {
    refusalDue = reason::DAMAGED;
    refusedNumber = 0;
    return;
  }
  manual = typed;
  everHeard = true;
  silent = false;
  heardAt = hardware::microseconds();
  if (line.takeOnlyWord(PSTR("hello"))) {
    greetingDue = true;
    return;
  }
  statusDue = true;
  if (line.takeOnlyWord(PSTR("halt"))) return runner::halt(HALTED);
  if (line.takeOnlyWord(PSTR("stop"))) return runner::stop(STOPPED);
  if (line.takeOnlyWord(PSTR("status")) || (typed && line.is(PSTR("manual")))) return;

  // Only the next number is obeyed: that is what makes a command safe to send twice.
  uint32_t next = runner::progress().taken + 1;
  uint32_t number = typed ? next : line.takeNumber(0, MAX_NUMBER);
  if (!line.refusal && number == next) obey();
  if (line.refusal) {
    refusalDue = line.refusal;
    refusedNumber = number;
  }
}

void listen() {
  for (uint8_t i = 0; i < BYTES_PER_POLL; i++) {
    int16_t byte = hardware::receive();
    if (byte < 0) return;
    if (Line::Kind kind = line.add(byte)) return take(kind);
  }
}

void watchStartButton(uint32_t now) {
  if (startPin == UNWIRED || hardware::isLow(startPin) == startIsHeld) {
    startSteadyAt = now;
  } else if (now - startSteadyAt >= PRESS_MICROSECONDS) {
    startSteadyAt = now;
    startIsHeld = !startIsHeld;
    presses += startIsHeld;
    statusDue |= startIsHeld;
  }
}

void keepWatch() {
  uint32_t now = hardware::microseconds();
  watchStartButton(now);
  if (!buttonIsDown()) {
    buttonUpAt = now;
  } else if (now - buttonUpAt >= DEBOUNCE_MICROSECONDS && runner::lock() != BUTTON) {
    runner::stop(BUTTON);
    statusDue = true;
  }
  silent |= !manual && now - heardAt > SILENCE_MICROSECONDS;
  if (silent && !runner::queued()) {
    motors::power(false);
  } else if (silent && !runner::lock()) {
    runner::halt(SILENT);
    statusDue = true;
  }
  if (!everHeard && now - greetedAt >= GREETING_MICROSECONDS) {  // a client may have missed it, and dare not ask
    greetedAt = now;
    greetingDue = true;
  }
}

PGM_P state() {
  static const char AT_REST[][8] PROGMEM = {"idle", "halted", "silent", "stopped", "button"};
  if (!opened) return PSTR("new");
  if (runner::queued()) return runner::lock() ? PSTR("halting") : PSTR("busy");
  return AT_REST[runner::lock()];
}

void reply() {
  if (!(greetingDue || refusalDue || statusDue) || !hardware::canSend()) return;
  if (greetingDue) {
    (Reply(PSTR("cubebot")) << VERSION << PSTR(CUBEBOT_BOARD) << STEPPERS << SERVOS << QUEUE << MAX_STEP_RATE).send();
    greetingDue = false;
  } else if (refusalDue) {
    (Reply(PSTR("refused")) << refusedNumber << refusalDue).send();
    refusalDue = nullptr;
  } else {
    const Progress &progress = runner::progress();
    Reply status(state());
    status << progress.taken << progress.begun << progress.done << progress.lastMs;
    if (startPin != UNWIRED) status << presses;
    status.send();
    statusDue = false;
  }
}

}  // namespace

void commands::begin() { greetingDue = true; }

void commands::poll() {
  keepWatch();
  statusDue |= runner::poll();
  hardware::keepTime();
  listen();
  reply();
}
