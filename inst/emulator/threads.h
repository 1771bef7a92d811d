// Barriers and warp functions.
#pragma once

namespace cudar_emulator {

inline int lane() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
}

// A lane that takes no part gives an undefined value on a GPU, and poison here.
template <class T> inline T shuffle(unsigned mask, T value, int source) {
  auto *lanes = cudar_runtime_2.exchange(mask, bits_as<unsigned long long>(value), 0);
  return bits_as<T>(lanes->present >> source & 1 ? lanes->values[source] : 0x7ff7dead7ff7deadull);
}

template <class T, class F> inline T fold_lanes(unsigned mask, T value, F combine) {
  auto *lanes = cudar_runtime_2.exchange(mask, bits_as<unsigned long long>(value), 0);
  for (int i = 0; i < 32; i++)
    if (lanes->present >> i & 1 && i != lane())
      value = combine(value, bits_as<T>(lanes->values[i]));
  return value;
}

} // namespace cudar_emulator

// clang-format off
inline int __syncthreads_count(int vote, int line = __builtin_LINE()) {
  return cudar_runtime.barrier(vote != 0, line);
}
inline void __syncthreads(int line = __builtin_LINE()) { __syncthreads_count(0, line); }
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
  return __syncthreads_count(vote, line) > 0;
}
inline int __syncthreads_and(int vote, int line = __builtin_LINE()) {
  return __syncthreads_count(!vote, line) == 0;
}
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() {}
#define __threadfence_cluster __threadfence

inline unsigned __activemask(int line = __builtin_LINE()) {
  return cudar_runtime_2.exchange(0, 0, line)->present;
}
inline unsigned __ballot_sync(unsigned mask, int vote) {
  return cudar_runtime_2.exchange(mask, vote != 0, 0)->votes;
}
inline void __syncwarp(unsigned mask = ~0u) { __ballot_sync(mask, 0); }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
template <class = void> int __uni_sync(unsigned mask, int vote) {
  auto *lanes = cudar_runtime_2.exchange(mask, vote != 0, 0);
  return lanes->votes == 0 || lanes->votes == lanes->present;
}
template <class T> inline unsigned __match_any_sync(unsigned mask, T value) {
  auto bits = cudar_emulator::bits_as<unsigned long long>(value);
  auto *lanes = cudar_runtime_2.exchange(mask, bits, 0);
  unsigned found = 0;
  for (int i = 0; i < 32; i++) found |= (unsigned)(lanes->values[i] == bits) << i;
  return found & lanes->present;
}
template <class T> inline unsigned __match_all_sync(unsigned mask, T value, int *all) {
  *all = __all_sync(mask, __match_any_sync(mask, value) == __ballot_sync(mask, 1));
  return *all ? mask : 0;
}

template <class T> inline T __shfl_sync(unsigned mask, T value, int source, int width = 32) {
  int first = cudar_emulator::lane() & -width;
  return cudar_emulator::shuffle(mask, value, first + (source & (width - 1)));
}
template <class T> inline T __shfl_up_sync(unsigned mask, T value, unsigned by, int width = 32) {
  unsigned lane = cudar_emulator::lane();
  return cudar_emulator::shuffle(mask, value, lane % width >= by ? lane - by : lane);
}
template <class T> inline T __shfl_down_sync(unsigned mask, T value, unsigned by, int width = 32) {
  unsigned lane = cudar_emulator::lane();
  return cudar_emulator::shuffle(mask, value, lane % width + by < width ? lane + by : lane);
}
template <class T> inline T __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32) {
  int lane = cudar_emulator::lane(), source = (lane ^ flip) & 31;
  return cudar_emulator::shuffle(mask, value, source < (lane & -width) + width ? source : lane);
}

#define CUDAR_WARP_REDUCTION(name, result) \
  template <class T> inline T __reduce_##name##_sync(unsigned mask, T value) { \
    return cudar_emulator::fold_lanes(mask, value, [](T x, T y) { return result; }); \
  }
CUDAR_WARP_REDUCTION(add, x + y)
CUDAR_WARP_REDUCTION(min, x < y ? x : y)
CUDAR_WARP_REDUCTION(max, x > y ? x : y)
CUDAR_WARP_REDUCTION(and, x & y)
CUDAR_WARP_REDUCTION(or, x | y)
CUDAR_WARP_REDUCTION(xor, x ^ y)
// clang-format on
