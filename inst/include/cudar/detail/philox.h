// Random bits. Users publish results that depend on which bits make which draw, so that must never
// change, here or in the files beside this one.
#pragma once

namespace cudar {

typedef unsigned long long bits64;

template <class T> struct two { T first, second; };

// Philox4x32-10 (Salmon and others, 2011). This is block `position` of the subsequence `stream`, as
// curand_init() numbers them.
__device__ __forceinline__ two<bits64> philox(bits64 seed, bits64 stream, bits64 position) {
  unsigned a = (unsigned)position, b = (unsigned)(position >> 32);
  unsigned c = (unsigned)stream, d = (unsigned)(stream >> 32);
  unsigned low_key = (unsigned)seed, high_key = (unsigned)(seed >> 32);
#pragma unroll
  for (int round = 0; round < 10; round++) {
    bits64 of_a = (bits64)0xd2511f53u * a, of_c = (bits64)0xcd9e8d57u * c;
    a = (unsigned)(of_c >> 32) ^ b ^ low_key;
    b = (unsigned)of_c;
    c = (unsigned)(of_a >> 32) ^ d ^ high_key;
    d = (unsigned)of_a;
    low_key += 0x9e3779b9u;
    high_key += 0xbb67ae85u;
  }
  return {(bits64)b << 32 | a, (bits64)d << 32 | c};
}

namespace detail {

template <class T> __device__ __forceinline__ T pick(two<T> both, bool second) {
  return second ? both.second : both.first;
}

// Lemire's test (2019) of whether the top half of bits * n must be drawn again to avoid a bias.
__device__ __forceinline__ bool is_biased(bits64 bits, bits64 n) {
  return bits * n < n && bits * n < (0 - n) % n;
}

__device__ __noinline__ inline bits64 unbiased(bits64 bits, bits64 n, bits64 seed, bits64 stream,
                                               unsigned draw) {
  for (bits64 position = draw / 2; is_biased(bits, n);)
    bits = pick(philox(seed, stream, position += 1ull << 32), draw % 2);
  return bits;
}

// A whole number in [0, n). Draws 2k and 2k + 1 of a stream share a block. The rare draw that is
// rejected takes the same half of a block far along the stream.
__device__ __forceinline__ bits64 below(bits64 n, bits64 seed, bits64 stream, unsigned draw) {
  bits64 bits = pick(philox(seed, stream, draw / 2), draw % 2);
  return __umul64hi(bits * n < n ? unbiased(bits, n, seed, stream, draw) : bits, n);
}

} // namespace detail
} // namespace cudar
