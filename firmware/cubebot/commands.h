// The protocol: each line is checked whole, and then either obeyed or refused.
#pragma once

namespace commands {

void begin();
void poll();  // a little of everything; call it at least every few milliseconds

}  // namespace commands
