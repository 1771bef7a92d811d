// Writes one triangle of each square slice of `x`, transposed, into the other triangle of `out`,
// which may be `x`. With `clear`, it zeros the first triangle of `out`. With `minors`, it lowers
// each slice's entry (0 is none) to the first diagonal element that is not a positive number.
//
// A block of 256 threads takes a tile of 32 x 32. A warp takes 4 x 8 at a time, so that its reads
// and its writes both fill whole sectors, with no shared memory.
template <class T>
__global__ void flip_triangle(int n, bool from_upper, bool clear, const T *x, T *out, int *minors) {
  unsigned tiles = (n + 31u) / 32, slice = blockIdx.x / tiles / tiles;
  long long top = blockIdx.x % tiles * 32, left = blockIdx.x / tiles % tiles * 32;
  if (from_upper ? top > left : top < left)
    return;
  long long start = (long long)slice * n * n;
  long long row = top + threadIdx.x / 32 * 4 + threadIdx.x % 4, first = left + threadIdx.x % 32 / 4;
  auto is_source = [&](long long column) {
    return row < n && column < n && (from_upper ? row <= column : row >= column);
  };

  T held[4];
#pragma unroll
  for (int k = 0; k < 4; k++)
    held[k] = is_source(first + 8 * k) ? x[start + row + (first + 8 * k) * n] : 0;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    long long column = first + 8 * k;
    if (!is_source(column))
      continue;
    out[start + column + row * n] = held[k];
    if (clear && row != column)
      out[start + row + column * n] = 0;
    if (minors && row == column && !(held[k] > 0 && isfinite(held[k]))) {
      atomicCAS(minors + slice, 0, (int)row + 1);
      atomicMin(minors + slice, (int)row + 1);
    }
  }
}
