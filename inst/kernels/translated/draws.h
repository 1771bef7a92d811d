// A call that draws a vector takes a seed from its element's stream, and then draws as arrays do.
#pragma once

#include "../ops/random.h"

namespace cudar::translated::draws {

// random::normal(), which keeps the second of a pair for the next position.
struct normals {
  bits64 seed;
  int pair;
  two<double> both;

  CUDAR_INLINE void start(bits64 from) { seed = from, pair = -1; }
  CUDAR_INLINE double operator()(int k, double mean, double sd) {
    if (k >> 1 != pair)
      both = detail::normals<double>(random::shared_block(k, seed));
    pair = k >> 1;
    return detail::located(detail::pick(both, k & 1), mean, sd);
  }
};

} // namespace cudar::translated::draws
