// On a PC, flash is ordinary memory.
#pragma once

#include <string.h>

#define PROGMEM
#define PGM_P const char *
#define PSTR(text) text
#define pgm_read_byte(address) (*(address))
#define strcmp_P strcmp
#define strlen_P strlen
#define strncmp_P strncmp
