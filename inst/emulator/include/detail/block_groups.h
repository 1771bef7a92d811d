// The groups that are made of whole blocks. One block runs at a time, so only a group of one block
// can wait: a cooperative launch has one, and a cluster may.
#pragma once

// Where the caller is, for the messages of barriers.
#define CUDAR_CALLER int line = __builtin_LINE(), const char *file = __builtin_FILE()

// clang-format off
namespace cudar_emulator {

inline unsigned long long volume(dim3 size) { return 1ull * size.x * size.y * size.z; }
inline unsigned long long rank_in(dim3 index, dim3 size) {
  return index.x + size.x * (index.y + 1ull * size.y * index.z);
}
inline dim3 times(dim3 a, dim3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline dim3 over(dim3 a, dim3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
inline dim3 modulo(dim3 a, dim3 b) { return {a.x % b.x, a.y % b.y, a.z % b.z}; }
inline dim3 thread_among(dim3 block) {
  dim3 first = times(block, blockDim);
  return {first.x + threadIdx.x, first.y + threadIdx.y, first.z + threadIdx.z};
}
inline dim3 cluster_size() { return *(const dim3 *)cudar_runtime_2.cluster_dim; }

} // namespace cudar_emulator

namespace cooperative_groups {

// Any group, with its kind forgotten.
class thread_group {
public:
  unsigned long long thread_rank() const { return rank; }
  unsigned long long num_threads() const { return count; }
  unsigned long long size() const { return count; }
  void sync(CUDAR_CALLER) const { lanes ? __syncwarp(lanes) : barrier(line, file); }

  // The group's mask in its warp, or 0 if it is made of blocks.
  unsigned cudar_lanes() const { return lanes; }

protected:
  using waiter = void (*)(int line, const char *file);
  thread_group(unsigned long long rank, unsigned long long count, waiter barrier)
      : rank(rank), count(count), barrier(barrier) {}
  explicit thread_group(unsigned lanes)
      : rank(__popc(lanes & ((1u << cudar_emulator::lane()) - 1))), count(__popc(lanes)),
        lanes(lanes) {}

private:
  unsigned long long rank, count;
  waiter barrier = nullptr;
  unsigned lanes = 0;
};

// A barrier in two steps does all its waiting in the second.
template <class Group> struct cudar_block_group : thread_group {
  struct arrival_token {};
  cudar_block_group() : thread_group(Group::thread_rank(), Group::num_threads(), Group::sync) {}
  static auto size() { return Group::num_threads(); }
  static arrival_token barrier_arrive() { return {}; }
  static void barrier_wait(arrival_token = {}, CUDAR_CALLER) { Group::sync(line, file); }
};

struct thread_block : cudar_block_group<thread_block> {
  static void sync(CUDAR_CALLER) { __syncthreads(line); }
  static unsigned thread_rank() { return cudar_emulator::rank_in(threadIdx, blockDim); }
  static unsigned num_threads() { return cudar_emulator::volume(blockDim); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

struct cluster_group : cudar_block_group<cluster_group> {
  static void sync(CUDAR_CALLER) { need_one_block(line, file), __syncthreads(line); }
  static dim3 dim_blocks() { return cudar_emulator::cluster_size(); }
  static dim3 dim_threads() { return cudar_emulator::times(dim_blocks(), blockDim); }
  static dim3 block_index() { return cudar_emulator::modulo(blockIdx, dim_blocks()); }
  static dim3 thread_index() { return cudar_emulator::thread_among(block_index()); }
  static unsigned block_rank() { return cudar_emulator::rank_in(block_index(), dim_blocks()); }
  static unsigned num_blocks() { return cudar_emulator::volume(dim_blocks()); }
  static unsigned thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static unsigned num_threads() { return num_blocks() * thread_block::num_threads(); }
  // No pointer here can lead to another block's memory.
  static unsigned query_shared_rank(const void *) { return block_rank(); }
  template <class _T> static _T *map_shared_rank(_T *address, int rank, CUDAR_CALLER) {
    need_one_block(line, file);
    if (rank != 0) cudar_runtime.fail("rank < num_blocks()", file, line);
    return address;
  }

private:
  static void need_one_block(int line, const char *file) {
    if (num_blocks() > 1)
      cudar_runtime_2.refuse("run the blocks of a cluster side by side", file, line);
  }
};

struct grid_group : cudar_block_group<grid_group> {
  static bool is_valid() { return cudar_runtime.cooperative; }
  static void sync(CUDAR_CALLER) {
    if (!is_valid()) cudar_runtime.fail("the launch has .cooperative = TRUE", file, line);
    __syncthreads(line);
  }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_threads() { return cudar_emulator::times(gridDim, blockDim); }
  static dim3 dim_clusters() { return cudar_emulator::over(gridDim, cluster_group::dim_blocks()); }
  static dim3 block_index() { return blockIdx; }
  static dim3 thread_index() { return cudar_emulator::thread_among(blockIdx); }
  static dim3 cluster_index() {
    return cudar_emulator::over(blockIdx, cluster_group::dim_blocks());
  }
  static unsigned long long block_rank() { return cudar_emulator::rank_in(blockIdx, gridDim); }
  static unsigned long long num_blocks() { return cudar_emulator::volume(gridDim); }
  static unsigned long long cluster_rank() {
    return cudar_emulator::rank_in(cluster_index(), dim_clusters());
  }
  static unsigned long long num_clusters() { return cudar_emulator::volume(dim_clusters()); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static unsigned long long num_threads() { return num_blocks() * thread_block::num_threads(); }
};

inline thread_block this_thread_block() { return thread_block(); }
inline cluster_group this_cluster() { return cluster_group(); }
inline grid_group this_grid() { return grid_group(); }

} // namespace cooperative_groups
// clang-format on
