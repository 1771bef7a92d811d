// Sorts, selections and running totals of an element's vectors. Each works in place.
#pragma once

#include "team.h"

namespace cudar::translated::ordering {

// Missing values go last.
CUDAR_INLINE bool precedes(double x, double y) {
  return !(x >= y) && x == x;
}

// A stable merge sort. It leaves where each key was in `from`. The spares are as long as the keys.
__device__ __noinline__ inline void sort(team self, vector<double> keys, vector<int> from,
                                         vector<double> spare_keys, vector<int> spare_from) {
  index_t n = keys.length;
  int passes = n > 1 ? 32 - __clz((int)n - 1) : 0;
  // So that the last pass writes to the caller's own.
  if (passes % 2) {
    self.each((int)n, [&](int k) { spare_keys[k] = keys[k]; });
    exchange(keys, spare_keys), exchange(from, spare_from);
  }
  self.each((int)n, [&](int k) { from[k] = k; });
  for (index_t run = 1; run < n; run *= 2) {
    self.each((int)((n + 2 * run - 1) / (2 * run)), [&](int pair) {
      int left = (int)(2 * run * pair), middle = (int)min(left + run, n);
      int right = middle, end = (int)min(middle + run, n);
#pragma unroll 1
      for (int to = left; to < end; to++) {
        bool takes_right = left == middle || (right < end && precedes(keys[right], keys[left]));
        int taken = takes_right ? right++ : left++;
        spare_keys[to] = keys[taken], spare_from[to] = from[taken];
      }
    });
    exchange(keys, spare_keys), exchange(from, spare_from);
  }
}

constexpr int pivots = 8;

struct census {
  int below[pivots], missing;

  static CUDAR_INLINE census start() { return {}; }
  CUDAR_INLINE void merge(const census &other) {
#pragma unroll
    for (int p = 0; p < pivots; p++)
      below[p] += other.below[p];
    missing += other.missing;
  }
};

struct neighbours {
  double value, next;
};

// The values of the ranks `rank` and `rank + 1`, from 0, or NA if any value is missing. Each round
// counts what is below some pivots, and keeps what lies between the two around the rank. Unlike a
// partition's, those loops are the same in all threads of a warp, which so read together.
__device__ __noinline__ inline neighbours select(team self, vector<double> x, int rank) {
  double above = infinity();
  unsigned hash = 1;
  for (int n = x.length; n > 0;) {
    double pivot[pivots];
#pragma unroll
    for (int p = 0; p < pivots; p++)
      pivot[p] = x[n <= pivots ? min(p, n - 1) : (int)__umulhi(hash = hash * 747796405 + 1, n)];
    census counted = self.fold<census>(n, [&](census &own, int k) {
      double value = x[k];
#pragma unroll
      for (int p = 0; p < pivots; p++)
        own.below[p] += value < pivot[p];
      own.missing += is_missing(value);
    });
    if (counted.missing > 0)
      break;
    double low = -infinity(), high = infinity();
    int before_high = n;
#pragma unroll
    for (int p = 0; p < pivots; p++) {
      if (counted.below[p] <= rank && pivot[p] >= low)
        low = pivot[p];
      if (counted.below[p] > rank && pivot[p] <= high)
        high = pivot[p], before_high = counted.below[p];
    }
    bool has_high = before_high < n;
    above = has_high ? high : above;
    n = self.filter<4>(
        x, n, [&](int k) { return x[k]; },
        [&](double value) { return value > low && (value < high || !has_high); });
    // A rank that is now negative is among the ties of `low`.
    rank -= before_high - n;
    if (rank < -1)
      return {low, low};
    if (rank < 0) {
      extremes rest = self.fold<extremes>(n, [&](extremes &own, int k) { own.add(k, x[k]); });
      return {low, n > 0 ? rest.least : above};
    }
  }
  return {na_double(), na_double()};
}

CUDAR_INLINE double middle(double x, double y) {
  return isfinite(x + y) ? (x + y) / 2 : x / 2 + y / 2;
}

// `which` is the reducer's answer. An integer sum stays missing once it has overflowed.
template <class R>
__device__ __noinline__ void cumulate(team self, vector<double> x, int which, int type) {
  self.alone([&] {
    R so_far = R::start();
    bool has_overflowed = false;
#pragma unroll 1
    for (int k = 0; k < x.length; k++) {
      so_far.add(k, x[k]);
      x[k] = has_overflowed ? na_double() : in_type(so_far.answer(which), type);
      has_overflowed = type != double_type && is_missing(x[k]);
    }
    return 0.0;
  });
}

} // namespace cudar::translated::ordering
