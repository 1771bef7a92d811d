#include "elements.h"

// In the order of `distance_methods` in R/stats-dist.R.
enum { euclidean, maximum, manhattan, canberra, binary, minkowski };

// The same as in R/stats-dist.R.
constexpr int columns_per_thread = 8;

// One distance, built up a coordinate at a time. Coordinates that tell nothing are left out.
template <class T, int method> struct distance {
  T total = 0;
  int used = 0, present = 0;

  CUDAR_INLINE void add(T x, T y, T power) {
    if (method == binary) {
      bool counts = isfinite(x) && isfinite(y);
      used += counts;
      present += counts && (x != 0 || y != 0);
      total += counts && (x != 0) != (y != 0);
      return;
    }
    T term = fabs(x - y);
    if (method == canberra)
      term = isinf(term) ? 1 : term / (fabs(x) + fabs(y));
    if (term != term)
      return;
    used++;
    total = method == euclidean   ? fma(term, term, total)
            : method == maximum   ? fmax(term, total)
            : method == minkowski ? total + pow(term, power)
                                  : total + term;
  }

  CUDAR_INLINE T result(int width, T power, T na) const {
    if (used == 0)
      return na;
    if (method == binary)
      return present == 0 ? 0 : total / present;
    T whole = method == maximum || used == width ? total : total / ((T)used / width);
    return method == euclidean ? sqrt(whole) : method == minkowski ? pow(whole, 1 / power) : whole;
  }
};

// Between the n rows of `x` and the m rows of `y`. It takes the differences themselves: expanding
// the square into a matrix product would lose the digits of near neighbours.
template <class T, int method>
__global__ void distances(int n, int m, int width, const T *__restrict__ x, const T *__restrict__ y,
                          bool is_one_set, T power, T na, T *__restrict__ out) {
  unsigned blocks_down = (n + blockDim.x - 1) / blockDim.x;
  long long row = (long long)(blockIdx.x % blocks_down) * blockDim.x + threadIdx.x;
  long long first = (long long)(blockIdx.x / blocks_down) * columns_per_thread;
  if (row >= n)
    return;
  distance<T, method> found[columns_per_thread];
  for (long long k = 0; k < width; k++) {
    T own = x[row + k * n];
#pragma unroll
    for (int j = 0; j < columns_per_thread; j++)
      if (first + j < m)
        found[j].add(own, y[first + j + k * m], power);
  }
#pragma unroll
  for (int j = 0; j < columns_per_thread; j++)
    if (first + j < m)
      out[row + (first + j) * n] =
          is_one_set && row == first + j ? 0 : found[j].result(width, power, na);
}
