// Floats of 16 bits: IEEE's half, or with `is_brain` bfloat16. These call no R.
#pragma once

#include <stdbool.h>
#include <stdint.h>

double half_widen(uint16_t bits, bool is_brain);
// Rounds once, to nearest. False if a finite number has become infinite.
bool half_narrow(uint16_t *to, double wide, bool is_brain);
