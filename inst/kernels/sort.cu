// A stable radix sort, a byte to a pass. Each block owns a chunk of the elements. `from` and `to`
// carry positions along: with no `from` they start as the elements' own, and with no `to` they are
// not wanted.
#include "elements.h"

using cudar::index_t;

// The same as in R/verb-sort.R.
constexpr int digits = 256, share = 16, tile_size = digits * share, warps = digits / 32;

// Unsigned numbers in the elements' order, with 0 for a missing one.
CUDAR_INLINE unsigned long long in_order(double x) {
  long long bits = __double_as_longlong(x == 0 ? 0.0 : x);
  return x != x ? 0 : bits ^ (bits >> 63 | cudar::na_index);
}

CUDAR_INLINE unsigned in_order(float x) {
  int bits = __float_as_int(x == 0 ? 0.0f : x);
  return x != x ? 0 : bits ^ (bits >> 31 | cudar::na_integer);
}

CUDAR_INLINE unsigned in_order(int x) {
  return x ^ cudar::na_integer;
}

// Both steps wrap around: 0 stays first when negated, and becomes last when lessened.
template <class T> CUDAR_INLINE auto key_of(T x, int decreasing, int missing_last) {
  return (decreasing ? 0 - in_order(x) : in_order(x)) - missing_last;
}

// For a few elements, one launch that compares every pair is quicker.
template <class T>
__global__ void sort_few(int n, int decreasing, int missing_last, const T *x, T *sorted,
                         const index_t *from, index_t *to) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, place = 0;
  if (i >= n)
    return;
  auto own = key_of(x[i], decreasing, missing_last);
  for (int j = 0; j < n; j++) {
    auto other = key_of(x[j], decreasing, missing_last);
    place += other < own || (other == own && j < i);
  }
  sorted[place] = x[i];
  if (to)
    to[place] = from ? from[i] : i;
}

// `counts` has a column for each digit and a row for each block.
template <class T>
__global__ void count_digits(index_t n, index_t chunk, int shift, int decreasing, int missing_last,
                             const T *x, int *counts) {
  __shared__ int tally[digits];
  tally[threadIdx.x] = 0;
  __syncthreads();
  index_t end = min((blockIdx.x + 1) * chunk, n);
  for (index_t first = blockIdx.x * chunk + threadIdx.x; first < end; first += 8 * digits) {
    T own[8];
#pragma unroll
    for (int k = 0; k < 8; k++)
      own[k] = x[min(first + k * digits, end - 1)];
#pragma unroll
    for (int k = 0; k < 8; k++)
      if (first + k * digits < end)
        atomicAdd(tally + (key_of(own[k], decreasing, missing_last) >> shift & (digits - 1)), 1);
  }
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = tally[threadIdx.x];
}

// How many earlier elements of this warp had this digit. `tally` is the warp's own.
CUDAR_INLINE int rank_in_warp(int digit, int *tally) {
  unsigned peers = ~0u, lane = threadIdx.x % 32;
#pragma unroll
  for (int bit = 1; bit < digits; bit *= 2)
    peers &= __ballot_sync(~0u, digit & bit) ^ (digit & bit ? 0 : ~0u);
  int earlier = __popc(peers & ((1u << lane) - 1));
  int before = earlier == 0 ? atomicAdd(tally + digit, __popc(peers)) : 0;
  return __shfl_sync(~0u, before, __ffs(peers) - 1) + earlier;
}

// The sum of the earlier threads' counts.
CUDAR_INLINE int sum_before(int count) {
  __shared__ int warp_sums[warps];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = count;
  for (int back = 1; back < 32; back *= 2) {
    int earlier = __shfl_up_sync(~0u, sum, back);
    sum += lane >= back ? earlier : 0;
  }
  if (lane == 31)
    warp_sums[warp] = sum;
  __syncthreads();
  for (int other = 0; other < warp; other++)
    sum += warp_sums[other];
  return sum - count;
}

// Each tile is sorted in shared memory first, so that it goes out in runs. `ends` is the running
// sum of `counts`.
template <class T>
__global__ void __launch_bounds__(digits, 3)
    move_by_digit(index_t n, index_t chunk, int shift, int decreasing, int missing_last, const T *x,
                  const double *ends, T *sorted, const index_t *from, index_t *to) {
  __shared__ index_t staged[tile_size], moves[digits];
  __shared__ int tallies[warps][digits];
  __shared__ unsigned char staged_digits[tile_size];
  auto digit_of = [=](T value) {
    return (int)(key_of(value, decreasing, missing_last) >> shift) & (digits - 1);
  };
  int warp = threadIdx.x / 32, warp_first = warp * 32 * share, mine = warp_first + threadIdx.x % 32;
  unsigned cell = threadIdx.x * gridDim.x + blockIdx.x;
  index_t next = cell ? (index_t)ends[cell - 1] : 0, end = min((blockIdx.x + 1) * chunk, n);

  for (index_t tile = blockIdx.x * chunk; tile < end; tile += tile_size) {
    int size = (int)min(end - tile, (index_t)tile_size), places[share];
    T own[share];
#pragma unroll
    for (int k = 0; k < share; k++)
      own[k] = x[tile + min(mine + 32 * k, size - 1)];
    for (int other = 0; other < warps; other++)
      tallies[other][threadIdx.x] = 0;
    __syncthreads();
    // Past the end, the last digit keeps an element out of the others' way.
#pragma unroll
    for (int k = 0; k < share; k++) {
      int digit = mine + 32 * k < size ? digit_of(own[k]) : digits - 1;
      if (warp_first + 32 * k < size)
        places[k] = rank_in_warp(digit, tallies[warp]) * digits + digit;
    }
    __syncthreads();

    int count = 0;
    for (int other = 0; other < warps; other++)
      count += tallies[other][threadIdx.x];
    int start = sum_before(count);
    moves[threadIdx.x] = next - start;
    next += count;
    for (int other = 0; other < warps; other++) {
      int in_warp = tallies[other][threadIdx.x];
      tallies[other][threadIdx.x] = start;
      start += in_warp;
    }
    __syncthreads();

#pragma unroll
    for (int k = 0; k < share; k++) {
      if (mine + 32 * k < size) {
        int digit = places[k] & (digits - 1);
        places[k] = tallies[warp][digit] + (unsigned)places[k] / digits;
        ((T *)staged)[places[k]] = own[k];
        staged_digits[places[k]] = digit;
      }
    }
    __syncthreads();
#pragma unroll 4
    for (int i = threadIdx.x; i < size; i += digits)
      sorted[moves[staged_digits[i]] + i] = ((T *)staged)[i];
    if (!to)
      continue;

    __syncthreads();
#pragma unroll
    for (int k = 0; k < share; k++)
      if (mine + 32 * k < size)
        staged[places[k]] = from ? from[tile + mine + 32 * k] : tile + mine + 32 * k;
    __syncthreads();
#pragma unroll 4
    for (int i = threadIdx.x; i < size; i += digits)
      to[moves[staged_digits[i]] + i] = staged[i];
  }
}
