// What the other traits are made of.
#pragma once

#include "callable.h"

// clang-format off
// Defines a trait of one type, with its _v form.
#define CUDAR_TRAIT(name, ...) \
  template <class _T> struct name : bool_constant<(__VA_ARGS__)> {}; \
  template <class _T> constexpr bool name##_v = name<_T>::value;
// Defines a change to one type, with its _t form.
#define CUDAR_CHANGE(name, ...) \
  template <class _T> struct name { using type = __VA_ARGS__; }; \
  template <class _T> using name##_t = typename name<_T>::type;

namespace std {

using ::size_t;
using nullptr_t = decltype(nullptr);

template <class _T, _T Value> struct integral_constant {
  using value_type = _T;
  using type = integral_constant;
  static constexpr _T value = Value;
  CUDAR_CALLABLE constexpr operator _T() const noexcept { return Value; }
  CUDAR_CALLABLE constexpr _T operator()() const noexcept { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class...> using void_t = void;

template <bool, class _T = void> struct enable_if {};
template <class _T> struct enable_if<true, _T> { using type = _T; };
template <bool Test, class _T = void> using enable_if_t = typename enable_if<Test, _T>::type;

template <bool, class Yes, class No> struct conditional { using type = Yes; };
template <class Yes, class No> struct conditional<false, Yes, No> { using type = No; };
template <bool Test, class Yes, class No>
using conditional_t = typename conditional<Test, Yes, No>::type;

template <class _T, class _U> struct is_same : false_type {};
template <class _T> struct is_same<_T, _T> : true_type {};
template <class _T, class _U> constexpr bool is_same_v = is_same<_T, _U>::value;

template <class...> struct conjunction : true_type {};
template <class _T> struct conjunction<_T> : _T {};
template <class _T, class _U, class... Rest>
struct conjunction<_T, _U, Rest...>
    : conditional_t<bool(_T::value), conjunction<_U, Rest...>, _T> {};
template <class... _T> constexpr bool conjunction_v = conjunction<_T...>::value;

template <class...> struct disjunction : false_type {};
template <class _T> struct disjunction<_T> : _T {};
template <class _T, class _U, class... Rest>
struct disjunction<_T, _U, Rest...>
    : conditional_t<bool(_T::value), _T, disjunction<_U, Rest...>> {};
template <class... _T> constexpr bool disjunction_v = disjunction<_T...>::value;

CUDAR_TRAIT(negation, !_T::value)

CUDAR_CHANGE(remove_const, _T)
template <class _T> struct remove_const<const _T> { using type = _T; };
CUDAR_CHANGE(remove_volatile, _T)
template <class _T> struct remove_volatile<volatile _T> { using type = _T; };
CUDAR_CHANGE(remove_cv, remove_const_t<remove_volatile_t<_T>>)
CUDAR_CHANGE(remove_reference, _T)
template <class _T> struct remove_reference<_T &> { using type = _T; };
template <class _T> struct remove_reference<_T &&> { using type = _T; };
CUDAR_CHANGE(remove_cvref, remove_cv_t<remove_reference_t<_T>>)

} // namespace std
// clang-format on
