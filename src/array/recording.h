// What cuda_jit() notes of arrays. See core/recording.h.
#pragma once

#include "array/consume.h"
#include "core/recording.h"

void record_consumption(device *dev, const consumption *job);
// A value for one number that is followed, or else NULL.
SEXP record_operand(SEXP x, element_type type, device *dev);
// Comes before a write to the array, or its release. `holder` is its own.
void record_write(SEXP x, SEXP holder, bool frees);
// A value in which a kernel answers the host, and the last such value.
SEXP record_answer(device *dev);
SEXP recorded_answer(void);
