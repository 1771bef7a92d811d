// CUDA's language for an ordinary C++ compiler. It includes no system header, which would make
// every build several times slower.
#pragma once

#include "runtime.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __cluster_dims__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) ((void)0)
#define __builtin_align__ __align__
#define __inline_hint__
#define NULL __null
#define CUDAR_EXPORT __attribute__((visibility("default")))

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;

extern "C" {
// Weak, so that linked sources share one of each.
CUDAR_EXPORT __attribute__((weak)) emulator_runtime cudar_runtime;
CUDAR_EXPORT __attribute__((weak)) emulator_runtime_2 cudar_runtime_2;
CUDAR_EXPORT __attribute__((weak)) const emulator_unit *cudar_units;
// library.h defines these. The labels keep them from standing in for the C library's own.
inline int printf(const char *format, ...) __asm__("cudar_printf");
inline void *malloc(size_t bytes) __asm__("cudar_malloc");
inline void free(void *address) __asm__("cudar_free");
void *memcpy(void *to, const void *from, size_t bytes);
void *memset(void *to, int byte, size_t bytes);
clock_t clock();
}

#include "library.h"
#include "standard.h"

namespace cudar_emulator {

template <class To, class From> inline To bits_as(From from) {
  To to{};
  __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

template <int... I> struct indices {};
template <int N, int... I> struct count_to : count_to<N - 1, N - 1, I...> {};
template <int... I> struct count_to<0, I...> : indices<I...> {};

// A parameter's bytes may be less aligned than its type.
template <class T> struct parameter {
  alignas(T) char bytes[sizeof(T)];
  parameter(const void *from) { __builtin_memcpy(bytes, from, sizeof bytes); }
  T &get() { return *(T *)bytes; }
};

template <class... A, int... I> inline void call(void (*kernel)(A...), void **p, indices<I...>) {
  kernel(parameter<A>(p[I]).get()...);
}

template <auto Kernel, class... A> void run(void **parameters) {
  call(Kernel, parameters, count_to<sizeof...(A)>());
}

template <class... A> constexpr unsigned sizes[] = {sizeof(A)..., 0};

template <class T> constexpr volatile void *writable(T &variable) {
  return __builtin_addressof(variable);
}
template <class T> constexpr volatile void *writable(const T &) {
  return nullptr;
}

struct unit : emulator_unit {
  unit(const emulator_kernel *kernels, const emulator_variable *variables)
      : emulator_unit{kernels, variables, cudar_units} {
    cudar_units = this;
  }
};

} // namespace cudar_emulator

template <int Number, class Type> char cudar_signature;

// Takes the arguments of __launch_bounds__.
constexpr int cudar_bound(int max_threads = 1024, int = 0, int = 0) {
  return max_threads < 1024 ? max_threads : 1024;
}

// Takes the arguments of __cluster_dims__.
struct cudar_cluster : emulator_cluster {
  cudar_cluster(const emulator_kernel &kernel, unsigned x, unsigned y = 1, unsigned z = 1)
      : emulator_cluster{kernel.run, {x, y, z}, cudar_runtime_2.required_clusters} {
    cudar_runtime_2.required_clusters = this;
  }
};

template <int Number, auto Kernel, class... A>
constexpr emulator_kernel cudar_kernel(const char *name, void (*)(A...), int max_threads = 1024) {
  return {name,
          cudar_emulator::run<Kernel, A...>,
          cudar_emulator::sizes<A...>,
          sizeof...(A),
          max_threads,
          &cudar_signature<Number, void (*)(A...)>};
}

template <int Number, class T>
constexpr emulator_variable cudar_variable(const char *name, T &variable) {
  return {name, cudar_emulator::writable(variable), sizeof(T), &cudar_signature<Number, T>};
}

#include "vectors.h"

// Not macros, since a member or a parameter may have one of these names.
static const uint3 &threadIdx = *(const uint3 *)cudar_runtime.thread;
static const uint3 &blockIdx = *(const uint3 *)cudar_runtime.block;
static const dim3 &blockDim = *(const dim3 *)cudar_runtime.block_dim;
static const dim3 &gridDim = *(const dim3 *)cudar_runtime.grid_dim;
constexpr int warpSize = 32;

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : cudar_runtime.fail(#__VA_ARGS__, __FILE__, __LINE__))
#endif
#define __trap() cudar_runtime.fail(nullptr, __FILE__, __LINE__)
#define __brkpt __trap

inline long long clock64() {
  return clock();
}
inline void __nanosleep(unsigned) {}

#include "atomics.h"
#include "functions.h"
#include "intrinsics.h"
#include "packed.h"
#include "rounding.h"
#include "threads.h"
