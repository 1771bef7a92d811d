// What the other traits are made of.
#pragma once

#include "callable.h"

// clang-format off
// Defines a trait of one type, with its _v form.
#define CUDAR_TRAIT(name, ...) \
  template <class T> struct name : bool_constant<(__VA_ARGS__)> {}; \
  template <class T> constexpr bool name##_v = name<T>::value;
// Defines a change to one type, with its _t form.
#define CUDAR_CHANGE(name, ...) \
  template <class T> struct name { using type = __VA_ARGS__; }; \
  template <class T> using name##_t = typename name<T>::type;

namespace std {

using ::size_t;
using nullptr_t = decltype(nullptr);

template <class T, T Value> struct integral_constant {
  using value_type = T;
  using type = integral_constant;
  static constexpr T value = Value;
  CUDAR_CALLABLE constexpr operator T() const noexcept { return Value; }
  CUDAR_CALLABLE constexpr T operator()() const noexcept { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class...> using void_t = void;

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool Test, class T = void> using enable_if_t = typename enable_if<Test, T>::type;

template <bool, class Yes, class No> struct conditional { using type = Yes; };
template <class Yes, class No> struct conditional<false, Yes, No> { using type = No; };
template <bool Test, class Yes, class No>
using conditional_t = typename conditional<Test, Yes, No>::type;

template <class T, class U> struct is_same : false_type {};
template <class T> struct is_same<T, T> : true_type {};
template <class T, class U> constexpr bool is_same_v = is_same<T, U>::value;

template <class...> struct conjunction : true_type {};
template <class T> struct conjunction<T> : T {};
template <class T, class U, class... Rest>
struct conjunction<T, U, Rest...> : conditional_t<bool(T::value), conjunction<U, Rest...>, T> {};
template <class... T> constexpr bool conjunction_v = conjunction<T...>::value;

template <class...> struct disjunction : false_type {};
template <class T> struct disjunction<T> : T {};
template <class T, class U, class... Rest>
struct disjunction<T, U, Rest...> : conditional_t<bool(T::value), T, disjunction<U, Rest...>> {};
template <class... T> constexpr bool disjunction_v = disjunction<T...>::value;

CUDAR_TRAIT(negation, !T::value)

CUDAR_CHANGE(remove_const, T)
template <class T> struct remove_const<const T> { using type = T; };
CUDAR_CHANGE(remove_volatile, T)
template <class T> struct remove_volatile<volatile T> { using type = T; };
CUDAR_CHANGE(remove_cv, remove_const_t<remove_volatile_t<T>>)
CUDAR_CHANGE(remove_reference, T)
template <class T> struct remove_reference<T &> { using type = T; };
template <class T> struct remove_reference<T &&> { using type = T; };
CUDAR_CHANGE(remove_cvref, remove_cv_t<remove_reference_t<T>>)

} // namespace std
// clang-format on
