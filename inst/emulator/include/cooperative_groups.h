// The grid, the block and the tiles of a warp, as groups. A cooperative launch on the emulator has
// one block, so the grid's barrier is the block's.
#pragma once

namespace cooperative_groups {

// clang-format off
struct thread_block {
  static void sync(int line = __builtin_LINE()) { __syncthreads(line); }
  static unsigned thread_rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

struct grid_group {
  static bool is_valid() { return cudar_runtime.cooperative; }
  static void sync(int line = __builtin_LINE(), const char *file = __builtin_FILE()) {
    if (!is_valid())
      cudar_runtime.fail("the launch has .cooperative = TRUE", file, line);
    __syncthreads(line);
  }
  static unsigned long long block_rank() {
    return blockIdx.x + gridDim.x * (blockIdx.y + 1ull * gridDim.y * blockIdx.z);
  }
  static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned long long size() { return num_threads(); }
  static dim3 block_index() { return thread_block::group_index(); }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
};

template <unsigned Size, class Parent = void> struct thread_block_tile {
  static_assert(Size <= 32 && (Size & (Size - 1)) == 0, "the emulator's tiles fit in a warp");
  static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  static unsigned num_threads() { return Size; }
  static unsigned size() { return Size; }
  static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
  static unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }
  static void sync() { __syncwarp(mask()); }
  static int any(int vote) { return __any_sync(mask(), vote); }
  static int all(int vote) { return __all_sync(mask(), vote); }
  static unsigned ballot(int vote) { return __ballot_sync(mask(), vote) >> first_lane(); }
  template <class T> static T shfl(T x, int from) { return __shfl_sync(mask(), x, from, Size); }
  template <class T> static T shfl_up(T x, int by) { return __shfl_up_sync(mask(), x, by, Size); }
  template <class T> static T shfl_down(T x, int by) {
    return __shfl_down_sync(mask(), x, by, Size);
  }
  template <class T> static T shfl_xor(T x, int flip) {
    return __shfl_xor_sync(mask(), x, flip, Size);
  }

private:
  static unsigned first_lane() { return cudar_emulator::lane() & -Size; }
  static unsigned mask() { return ~0u >> (32 - Size) << first_lane(); }
};

inline grid_group this_grid() { return {}; }
inline thread_block this_thread_block() { return {}; }
template <unsigned Size> thread_block_tile<Size> tiled_partition(const thread_block &) {
  return {};
}
template <class Group> void sync(const Group &group) { group.sync(); }
// clang-format on

} // namespace cooperative_groups
