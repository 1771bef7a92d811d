// Threads take turns, and give way only at a barrier or a warp function, so an atomic is an
// ordinary update.
#pragma once

// clang-format off
// Only the types that CUDA has, so that what builds here builds there.
#define CUDAR_ATOMIC(T, name, result) \
  inline T name(T *address, T value) { T old = *address; *address = result; return old; }
#define CUDAR_COMPARE_AND_SWAP(T) \
  inline T atomicCAS(T *address, T expected, T value) { \
    T old = *address; *address = old == expected ? value : old; return old; \
  }
#define CUDAR_WHOLE_ATOMICS(T) \
  CUDAR_ATOMIC(T, atomicAdd, old + value) CUDAR_ATOMIC(T, atomicExch, value) \
  CUDAR_ATOMIC(T, atomicMin, old < value ? old : value) \
  CUDAR_ATOMIC(T, atomicMax, old > value ? old : value) \
  CUDAR_ATOMIC(T, atomicAnd, old & value) CUDAR_ATOMIC(T, atomicOr, old | value) \
  CUDAR_ATOMIC(T, atomicXor, old ^ value) CUDAR_COMPARE_AND_SWAP(T)
CUDAR_WHOLE_ATOMICS(int)
CUDAR_WHOLE_ATOMICS(unsigned)
CUDAR_WHOLE_ATOMICS(unsigned long long)
CUDAR_ATOMIC(int, atomicSub, old - value)
CUDAR_ATOMIC(unsigned, atomicSub, old - value)
CUDAR_ATOMIC(unsigned, atomicInc, old >= value ? 0 : old + 1)
CUDAR_ATOMIC(unsigned, atomicDec, old == 0 || old > value ? value : old - 1)
CUDAR_ATOMIC(long long, atomicMin, old < value ? old : value)
CUDAR_ATOMIC(long long, atomicMax, old > value ? old : value)
CUDAR_ATOMIC(float, atomicAdd, old + value)
CUDAR_ATOMIC(float, atomicExch, value)
CUDAR_ATOMIC(double, atomicAdd, old + value)
CUDAR_COMPARE_AND_SWAP(unsigned short)
// Templates, which give way to those that sources write for GPUs before sm_90.
template <class = void>
CUDAR_ATOMIC(float2, atomicAdd, make_float2(old.x + value.x, old.y + value.y))
template <class = void>
CUDAR_ATOMIC(float4, atomicAdd,
             make_float4(old.x + value.x, old.y + value.y, old.z + value.z, old.w + value.w))

// Every scope is the same here.
#define CUDAR_SCOPES(name) \
  template <class... A> auto name##_block(A... arguments) { return name(arguments...); } \
  template <class... A> auto name##_system(A... arguments) { return name(arguments...); }
CUDAR_SCOPES(atomicAdd) CUDAR_SCOPES(atomicSub) CUDAR_SCOPES(atomicExch) CUDAR_SCOPES(atomicCAS)
CUDAR_SCOPES(atomicMin) CUDAR_SCOPES(atomicMax) CUDAR_SCOPES(atomicInc) CUDAR_SCOPES(atomicDec)
CUDAR_SCOPES(atomicAnd) CUDAR_SCOPES(atomicOr) CUDAR_SCOPES(atomicXor)
    // clang-format on
