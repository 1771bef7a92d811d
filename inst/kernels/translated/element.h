// One element of a translated function: its memory, its draws, and how it ends.
// src/translate/ is the host's side. A method that gives false has ended the element.
#pragma once

#include "team.h"

#include <cudar/detail/philox.h>

namespace cudar::translated {

// On one multiprocessor. Left to itself, the compiler takes too few registers or too many.
constexpr int resident_blocks = 6;

// Loops look for Ctrl-C after about so many steps. Short ones count them a lot at a time.
constexpr int steps_between_looks = 1 << 14, turns_in_lot = 1 << 10;

CUDAR_INLINE void raise_to(bits64 &most, bits64 x) {
  if (*(volatile bits64 *)&most < x)
    atomicMax(&most, x);
}

class element : public team {
public:
  // From 0, among all the elements.
  index_t index;
  int steps = steps_between_looks;

  CUDAR_INLINE explicit element(const batch_fields &work) : work(work) {
    lanes = work.lanes;
    lane = threadIdx.x & (lanes - 1);
    place = (int)(lanes > 1 ? thread_number() / 32 : thread_number());
    index = work.first + place;
  }

  // An element after one that has failed is not.
  CUDAR_INLINE bool is_wanted() const {
    bool is = place < work.count && !has_failure_before(0);
    return lanes > 1 ? __all_sync(~0u, is) : is;
  }

  CUDAR_INLINE void fail(int site) const { raise_to(work.report->failure, failure_at(site)); }

  CUDAR_INLINE void fail(int site, double a, double b = 0, double c = 0, double d = 0) const {
    double *details = work.report->details;
    if (!has_failure_before(site))
      details[0] = a, details[1] = b, details[2] = c, details[3] = d;
    fail(site);
  }

  // For when the steps have run out.
  CUDAR_INLINE bool goes_on() {
    steps = steps_between_looks;
    if (is_halted())
      raise_to(work.report->failure, (work.count + 1ull) * FAILURE_SITES + SITE_HALTED);
    return is_wanted();
  }

  CUDAR_INLINE void count_steps(double count) { steps = count < steps ? steps - (int)count : 0; }

  // Keeps no elements. Memory is never given back, so a vector that grows at least doubles.
  template <class T> CUDAR_INLINE bool reserve(vector<T> &x, int length) {
    count_steps(length);
    x.length = length;
    if (length <= x.capacity)
      return true;
    x.capacity = max(length, (int)min(2LL * x.capacity, 2147483647LL));
    x.stride = lanes > 1 ? 1 : 32;
    index_t own = lanes > 1 ? place * work.cells : (place & ~31) * work.cells + (place & 31);
    x.first = (T *)(work.scratch + own + used * x.stride);
    used += ((index_t)x.capacity + x.per_cell - 1) / x.per_cell;
    if (used <= work.cells)
      return true;
    raise_to(work.report->cells, used);
    fail(SITE_SHORT_OF_CELLS);
    return false;
  }

  template <class T, class F> CUDAR_INLINE bool store(vector<T> &x, int length, F value) {
    if (!reserve(x, length))
      return false;
    each(length, [&](int k) { x[k] = value(k); });
    return true;
  }

  template <class T, int Length, class F>
  static CUDAR_INLINE void fill(few<T, Length> &x, F value) {
    for (int k = 0; k < Length; k++)
      x[k] = value(k);
  }

  // For values that are reductions of `inner` elements each. The lanes share those if they are
  // long.
  template <class T, class F>
  CUDAR_INLINE bool store_reduced(vector<T> &x, int length, int inner, F value) {
    if (!reserve(x, length))
      return false;
    bool is_shared = inner < shared_length;
    bool is_long = (double)length * inner > 1e8;
    meet();
#pragma unroll 1
    for (unsigned k = is_shared ? lane : 0; k < length; k += is_shared ? lanes : 1) {
      bool stops = is_long && k % 1024 < 32 && is_halted();
      if (lanes > 1 && !is_shared ? __any_sync(~0u, stops) : stops)
        break;
      x[(int)k] = value((int)k);
    }
    meet();
    return !is_long || goes_on();
  }

  template <class T> CUDAR_INLINE bool extend(vector<T> &x, int length, T filler) {
    vector<T> old = x;
    if (length <= old.length)
      return true;
    if (!reserve(x, length))
      return false;
    int from = x.first == old.first ? old.length : 0;
    each(length - from, [&](int k) { x[from + k] = from + k < old.length ? old[k] : filler; });
    return true;
  }

  template <class T> CUDAR_INLINE void set(const vector<T> &x, int k, T value) const {
    meet();
    x[k] = value;
  }

  // Positions may repeat, and the last value counts. A missing one takes none.
  template <class T, class At, class F>
  CUDAR_INLINE void scatter(const vector<T> &x, int n, At position, F value) {
    count_steps(n);
    alone([&] { return scatter_all(x, n, position, value), 0.0; });
  }

  template <class T, int Length, class At, class F>
  CUDAR_INLINE void scatter(few<T, Length> &x, int n, At position, F value) {
    count_steps(n);
    scatter_all(x, n, position, value);
  }

  // Positions count from 0.
  template <class F> CUDAR_INLINE bool which(vector<int> &found, int n, bool keeps_na, F test) {
    if (!reserve(found, n))
      return false;
    auto position = [&](int k) {
      int is = test(k);
      return is_na(is) ? is : is ? k : -1;
    };
    found.length =
        filter(found, n, position, [&](int at) { return keeps_na ? at != -1 : at >= 0; });
    return true;
  }

  template <class R, class F> CUDAR_INLINE R reduce(int n, bool skips_missing, F value) {
    count_steps(n);
    return reduce_part<R>(n, skips_missing, value);
  }

  // For one of many, which not all lanes may make.
  template <class R, class F> CUDAR_INLINE R reduce_part(int n, bool skips_missing, F value) const {
    return fold<R>(n, [&](R &own, int k) {
      auto x = value(k);
      if (!skips_missing || !is_missing(x))
        own.add(k, x);
    });
  }

  // The compiler may unroll this one.
  template <class R, int Length, class F>
  static CUDAR_INLINE R reduce_few(bool skips_missing, F value) {
    R all = R::start();
    for (int k = 0; k < Length; k++)
      if (auto x = value(k); !skips_missing || !is_missing(x))
        all.add(k, x);
    return all;
  }

  CUDAR_INLINE bool has_width(int width, int rows) const {
    if (width == work.width && (rows == work.rows || work.rows == ANY_ROWS))
      return true;
    if (place == 0)
      work.report->width = width, work.report->rows = rows;
    fail(SITE_OTHER_WIDTH, width, rows);
    return false;
  }

  template <class T, class F> CUDAR_INLINE void give(T *out, int n, F value) const {
    out += (index - work.start) * n;
    each(n, [&](int k) { out[k] = value(k); });
  }

  // Only some threads report, since all would queue for the same words.
  CUDAR_INLINE void finish(int type, bool is_always_that) const {
    if (!is_always_that || place == 0)
      raise_to(work.report->type, type);
    if (used > 0)
      raise_to(work.report->cells, used);
    if (thread_number() % 4096 == 0)
      work.signals->reached = place;
  }

private:
  const batch_fields &work;
  index_t used = 0;
  int place;

  CUDAR_INLINE bool is_halted() const {
    return work.signals->halted >= work.ticket;
  }

  CUDAR_INLINE bits64 failure_at(int site) const {
    return (bits64)(work.count - place) * FAILURE_SITES + site;
  }

  CUDAR_INLINE bool has_failure_before(int site) const {
    return *(volatile bits64 *)&work.report->failure >= failure_at(site);
  }

  template <class X, class At, class F>
  static CUDAR_INLINE void scatter_all(X &x, int n, At position, F value) {
    for (int k = 0; k < n; k++)
      if (int at = position(k); at >= 0)
        x[at] = value(k);
  }
};

} // namespace cudar::translated
