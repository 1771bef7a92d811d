// What cuda_jit() notes of a launch from R. See core/recording.h.
#pragma once

#include "code/argument.h"
#include "code/geometry.h"
#include "core/recording.h"

// The arguments have been bound to these parameters.
void record_launch(SEXP kernel_handle, const launch_plan *plan, const argument *arguments,
                   void **parameters);
