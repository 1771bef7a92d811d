// R vectors for downloads to fill.
#pragma once

#include "core/element.h"

// Raises CUDA_ERROR_OUT_OF_MEMORY if there is no room. The system would grant more than it has, and
// then kill R as the pages were filled.
SEXP host_vector(element_type host_type, int64_t length);
