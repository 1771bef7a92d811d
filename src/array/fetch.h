// Downloads for code that is reading a vector. R cannot collect garbage then to make room.
#pragma once

#include "array/holder.h"

// Fills the host vector `to` with the elements of `vector`, from `first` on.
void fetch_into(SEXP to, SEXP vector, int64_t first);
