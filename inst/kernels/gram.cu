#include "elements.h"

// Adds a'b to an 8 x 8 tile, where a and b are 4 x 8. Of those a lane holds the element in row
// lane % 4 and column lane / 4. Of the tile it holds row lane / 4, from column lane % 4 * 2.
#if __CUDA_ARCH__ >= 800 && !defined(__CUDAR_EMULATOR__)
CUDAR_INLINE double2 plus_product(double2 tile, double a, double b) {
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(tile.x), "+d"(tile.y)
               : "d"(a), "d"(b));
  return tile;
}
#else
// Its hundred copies would take seconds to compile.
__device__ __noinline__ double2 plus_product(double2 tile, double a, double b) {
  int lane = threadIdx.x % 32;
  for (int k = 0; k < 4; k++) {
    double left = __shfl_sync(0xffffffff, a, lane / 4 * 4 + k);
    tile.x = fma(left, __shfl_sync(0xffffffff, b, lane % 4 * 8 + k), tile.x);
    tile.y = fma(left, __shfl_sync(0xffffffff, b, lane % 4 * 8 + 4 + k), tile.y);
  }
  return tile;
}
#endif

// The same for two tiles that share b, which are one instruction on Hopper.
CUDAR_INLINE void add_products(double2 &upper, double2 &lower, double a, double next_a, double b) {
#if __CUDA_ARCH__ >= 900 && !defined(__CUDAR_EMULATOR__)
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
               "{%0, %1, %2, %3};"
               : "+d"(upper.x), "+d"(upper.y), "+d"(lower.x), "+d"(lower.y)
               : "d"(a), "d"(next_a), "d"(b));
#else
  upper = plus_product(upper, a, b), lower = plus_product(lower, next_a, b);
#endif
}

// The cross product of cbind(x, y) * w, where `x` is n x p, `tiles` is p / 8 + 1, and `w` may be
// null. Each warp writes the upper triangle for its own rows, packed by columns.
template <class T, int tiles>
__global__ void __launch_bounds__(128)
    weighted_gram(long long n, int p, const T *__restrict__ x, const T *__restrict__ y,
                  const T *__restrict__ w, double *__restrict__ out) {
  // A warp reads this many times four rows at once: as many as its registers hold.
  constexpr int steps = tiles < 8 ? 8 : 4;
  int down = threadIdx.x % 4, across = threadIdx.x % 32 / 4, last = 8 * (tiles - 1) + across;
  long long warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  long long warps = gridDim.x * blockDim.x / 32;
  const T *last_column = last < p ? x + last * n : y;
  double2 sums[tiles][tiles] = {};
  for (long long first = warp * 4 * steps; first < n; first += warps * 4 * steps) {
    double own[steps][tiles], weight[steps];
#pragma unroll
    for (int step = 0; step < steps; step++) {
      long long wanted = first + 4 * step + down, row = min(wanted, n - 1);
      weight[step] = wanted < n ? (w ? w[row] : 1) : 0;
#pragma unroll
      for (int j = 0; j < tiles; j++)
        own[step][j] = j < tiles - 1 ? x[row + (8 * j + across) * n] : last_column[row];
    }
#pragma unroll
    for (int step = 0; step < steps; step++) {
#pragma unroll
      for (int j = 0; j < tiles; j++) {
        own[step][j] *= weight[step];
#pragma unroll
        for (int i = 0; i < j; i += 2)
          add_products(sums[i][j], sums[i + 1][j], own[step][i], own[step][i + 1], own[step][j]);
        if (j % 2 == 0)
          sums[j][j] = plus_product(sums[j][j], own[step][j], own[step][j]);
      }
    }
  }
  out += warp * ((p + 1) * (p + 2) / 2);
#pragma unroll
  for (int j = 0; j < tiles; j++) {
#pragma unroll
    for (int i = 0; i <= j; i++) {
#pragma unroll
      for (int half = 0; half < 2; half++) {
        int row = 8 * i + across, column = 8 * j + 2 * down + half;
        if (row <= column && column <= p)
          out[column * (column + 1) / 2 + row] = half ? sums[i][j].y : sums[i][j].x;
      }
    }
  }
}
