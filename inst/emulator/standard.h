// The parts of C++'s library that NVRTC has built in.
#pragma once

// clang-format off
inline void *operator new(size_t bytes) { return malloc(bytes); }
inline void *operator new[](size_t bytes) { return malloc(bytes); }
inline void *operator new(size_t, void *place) noexcept { return place; }
inline void *operator new[](size_t, void *place) noexcept { return place; }
inline void operator delete(void *address) noexcept { free(address); }
inline void operator delete[](void *address) noexcept { free(address); }
inline void operator delete(void *address, size_t) noexcept { free(address); }
inline void operator delete[](void *address, size_t) noexcept { free(address); }

namespace cudar_emulator {
template <class T> struct referent { using type = T; };
template <class T> struct referent<T &> { using type = T; };
template <class T> struct referent<T &&> { using type = T; };
template <class T> using unreferenced = typename referent<T>::type;
}

namespace std {

template <class T> constexpr cudar_emulator::unreferenced<T> &&move(T &&x) noexcept {
  return static_cast<cudar_emulator::unreferenced<T> &&>(x);
}
template <class T> constexpr T &&forward(cudar_emulator::unreferenced<T> &x) noexcept {
  return static_cast<T &&>(x);
}
template <class T> constexpr T &&forward(cudar_emulator::unreferenced<T> &&x) noexcept {
  return static_cast<T &&>(x);
}

// The compiler fills in the two members.
template <class T> class initializer_list {
  const T *first;
  size_t count;
  constexpr initializer_list(const T *first, size_t count) : first(first), count(count) {}

public:
  using value_type = T;
  using size_type = size_t;
  using iterator = const T *;
  using const_iterator = const T *;
  constexpr initializer_list() noexcept : first(nullptr), count(0) {}
  constexpr size_t size() const noexcept { return count; }
  constexpr const T *begin() const noexcept { return first; }
  constexpr const T *end() const noexcept { return first + count; }
};

} // namespace std
// clang-format on
