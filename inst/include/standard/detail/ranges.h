// Algorithms that one thread runs over a range.
#pragma once

#include "callable.h"

namespace cudar_std {
struct less {
  template <class _T, class _U>
  CUDAR_CALLABLE constexpr bool operator()(const _T &x, const _U &y) const {
    return x < y;
  }
};
} // namespace cudar_std

namespace std {

template <class It, class Less = cudar_std::less>
CUDAR_CALLABLE constexpr It min_element(It first, It last, Less less = {}) {
  It best = first;
  for (; first != last; ++first)
    if (less(*first, *best))
      best = first;
  return best;
}

template <class It, class Less = cudar_std::less>
CUDAR_CALLABLE constexpr It max_element(It first, It last, Less less = {}) {
  It best = first;
  for (; first != last; ++first)
    if (less(*best, *first))
      best = first;
  return best;
}

template <class It, class _T, class Less = cudar_std::less>
CUDAR_CALLABLE constexpr It lower_bound(It first, It last, const _T &value, Less less = {}) {
  while (first != last) {
    It middle = first + (last - first) / 2;
    if (less(*middle, value))
      first = middle + 1;
    else
      last = middle;
  }
  return first;
}

template <class It, class _T, class Less = cudar_std::less>
CUDAR_CALLABLE constexpr It upper_bound(It first, It last, const _T &value, Less less = {}) {
  while (first != last) {
    It middle = first + (last - first) / 2;
    if (less(value, *middle))
      last = middle;
    else
      first = middle + 1;
  }
  return first;
}

template <class It, class _T> CUDAR_CALLABLE constexpr It find(It first, It last, const _T &value) {
  while (first != last && !(*first == value))
    ++first;
  return first;
}

template <class It, class Other>
CUDAR_CALLABLE constexpr bool equal(It first, It last, Other other) {
  for (; first != last; ++first, ++other)
    if (!(*first == *other))
      return false;
  return true;
}

template <class It, class _T>
CUDAR_CALLABLE constexpr void fill(It first, It last, const _T &value) {
  for (; first != last; ++first)
    *first = value;
}

template <class It, class Out> CUDAR_CALLABLE constexpr Out copy(It first, It last, Out out) {
  for (; first != last; ++first, ++out)
    *out = *first;
  return out;
}

} // namespace std
