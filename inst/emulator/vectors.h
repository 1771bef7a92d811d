// CUDA's vector types, with its sizes and alignments.
#pragma once

// clang-format off
#define CUDAR_VECTORS(name, T) \
  struct name##1 { T x; }; \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
  struct name##3 { T x, y, z; }; \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##1 make_##name##1(T x) { return {x}; } \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; } \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#define CUDAR_ALIGNED_VECTOR(name, T, bytes) \
  struct alignas(bytes) name##4_##bytes##a { T x, y, z, w; }; \
  template <class = void> name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) { \
    return {x, y, z, w}; \
  }
#define CUDAR_WIDE_VECTORS(name, T) \
  CUDAR_VECTORS(name, T) CUDAR_ALIGNED_VECTOR(name, T, 16) CUDAR_ALIGNED_VECTOR(name, T, 32)
// clang-format on

CUDAR_VECTORS(char, signed char)
CUDAR_VECTORS(uchar, unsigned char)
CUDAR_VECTORS(short, short)
CUDAR_VECTORS(ushort, unsigned short)
CUDAR_VECTORS(int, int)
CUDAR_VECTORS(uint, unsigned)
CUDAR_WIDE_VECTORS(long, long)
CUDAR_WIDE_VECTORS(ulong, unsigned long)
CUDAR_WIDE_VECTORS(longlong, long long)
CUDAR_WIDE_VECTORS(ulonglong, unsigned long long)
CUDAR_VECTORS(float, float)
CUDAR_WIDE_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
