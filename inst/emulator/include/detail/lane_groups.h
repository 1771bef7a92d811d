// The groups that lie within a warp. Each is a mask of lanes, whose ranks are in the lanes' order.
#pragma once

#include "block_groups.h"

// clang-format off
namespace cooperative_groups {

class coalesced_group : public thread_group {
public:
  explicit coalesced_group(unsigned lanes, unsigned place = 0, unsigned places = 1)
      : thread_group(lanes), place(place), places(places) {}

  unsigned thread_rank() const { return thread_group::thread_rank(); }
  unsigned num_threads() const { return thread_group::num_threads(); }
  unsigned size() const { return num_threads(); }
  unsigned meta_group_rank() const { return place; }
  unsigned meta_group_size() const { return places; }

  int any(int vote) const { return __any_sync(cudar_lanes(), vote); }
  int all(int vote) const { return __all_sync(cudar_lanes(), vote); }
  unsigned ballot(int vote) const { return ranks_of(__ballot_sync(cudar_lanes(), vote)); }
  template <class _T> unsigned match_any(_T x) const {
    return ranks_of(__match_any_sync(cudar_lanes(), x));
  }
  template <class _T> unsigned match_all(_T x, int &same) const {
    return ranks_of(__match_all_sync(cudar_lanes(), x, &same));
  }

  // A value may be larger than the 8 bytes that a warp exchanges at once.
  template <class _T> _T shfl(_T x, unsigned from) const {
    int source = __fns(cudar_lanes(), 0, from % size() + 1);
    unsigned long long words[(sizeof(_T) + 7) / 8] = {};
    __builtin_memcpy(words, &x, sizeof x);
    for (auto &word : words) word = cudar_emulator::shuffle(cudar_lanes(), word, source);
    __builtin_memcpy(&x, words, sizeof x);
    return x;
  }
  template <class _T> _T shfl_up(_T x, unsigned by) const {
    return shfl(x, thread_rank() - (by <= thread_rank() ? by : 0));
  }
  template <class _T> _T shfl_down(_T x, unsigned by) const {
    return shfl(x, thread_rank() + (by < size() - thread_rank() ? by : 0));
  }

private:
  // This group's rank among those that its parent was cut into, and their number.
  unsigned place, places;

  unsigned ranks_of(unsigned some_lanes) const {
    unsigned ranks = 0, rank = 0;
    for (unsigned rest = cudar_lanes(); rest; rest &= rest - 1, rank++)
      if (some_lanes & rest & -rest) ranks |= 1u << rank;
    return ranks;
  }
};

inline coalesced_group coalesced_threads(int line = __builtin_LINE()) {
  return coalesced_group(__activemask(line));
}

// On a GPU this gives a thread_group, unless the parent is a coalesced_group.
inline coalesced_group tiled_partition(const thread_group &parent, unsigned size, CUDAR_CALLER) {
  if (size == 0 || size > 32 || (size & (size - 1)))
    cudar_runtime.fail("a tile's size is a power of 2, up to 32", file, line);
  unsigned among = parent.cudar_lanes() ? parent.cudar_lanes() : ~0u, lanes = 0;
  unsigned first = __popc(among & ((1u << cudar_emulator::lane()) - 1)) / size * size;
  for (unsigned rank = 0; among; among &= among - 1, rank++)
    if (rank - first < size) lanes |= among & -among;
  return coalesced_group(lanes, parent.thread_rank() / size, (parent.size() + size - 1) / size);
}

template <unsigned Size, class Parent = void> struct thread_block_tile : coalesced_group {
  static_assert(Size <= 32, "The emulator cannot make a tile that is larger than a warp.");
  static_assert(Size > 0 && (Size & (Size - 1)) == 0, "A tile's size must be a power of 2.");

  explicit thread_block_tile(const coalesced_group &lanes) : coalesced_group(lanes) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other> &tile) : coalesced_group(tile) {}

  static unsigned thread_rank() { return cudar_emulator::lane() % Size; }
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  template <class _T> _T shfl_xor(_T x, unsigned flip) const {
    return shfl(x, thread_rank() ^ flip);
  }
};

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(tiled_partition(parent, Size));
}

inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

template <class Label>
coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
  unsigned lanes = __match_any_sync(parent.cudar_lanes(), label), first = lanes & -lanes;
  unsigned firsts = __ballot_sync(parent.cudar_lanes(), first == 1u << cudar_emulator::lane());
  return coalesced_group(lanes, __popc(firsts & (first - 1)), __popc(firsts));
}

inline coalesced_group binary_partition(const coalesced_group &parent, bool side) {
  return coalesced_group(__match_any_sync(parent.cudar_lanes(), side), side, 2);
}

} // namespace cooperative_groups
// clang-format on
