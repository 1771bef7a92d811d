// What can be done with types: converting, constructing, assigning and calling.
#pragma once

#include "type_changes.h"

// clang-format off
namespace cudar_std {

template <class T> CUDAR_CALLABLE void accept(T);
template <class From, class To, class = void>
struct converts : std::bool_constant<std::is_void_v<From> && std::is_void_v<To>> {};
template <class From, class To>
struct converts<From, To, decltype(cudar_std::accept<To>(std::declval<From>()))>
    : std::bool_constant<!std::is_array_v<To> && !std::is_function_v<To>> {};

// Functions, lambdas and other objects. Pointers to members are left out.
template <class F, class... A> using result = decltype(std::declval<F>()(std::declval<A>()...));
template <class Void, class F, class... A> struct call { using is_valid = std::false_type; };
template <class F, class... A> struct call<std::void_t<result<F, A...>>, F, A...> {
  using is_valid = std::true_type;
  using type = result<F, A...>;
};

template <class T> using copied = std::add_lvalue_reference_t<const T>;
template <class T> using moved = std::add_rvalue_reference_t<T>;

} // namespace cudar_std

#define CUDAR_RELATION(name, ...) \
  template <class T, class U> struct name : bool_constant<(__VA_ARGS__)> {}; \
  template <class T, class U> constexpr bool name##_v = name<T, U>::value;
// `how` is is_ or is_trivially_.
#define CUDAR_ABILITIES(how) \
  template <class T, class... A> \
  struct how##constructible : bool_constant<__##how##constructible(T, A...)> {}; \
  template <class T, class... A> \
  constexpr bool how##constructible_v = how##constructible<T, A...>::value; \
  CUDAR_RELATION(how##assignable, __##how##assignable(T, U)) \
  CUDAR_TRAIT(how##default_constructible, how##constructible_v<T>) \
  CUDAR_TRAIT(how##copy_constructible, how##constructible_v<T, cudar_std::copied<T>>) \
  CUDAR_TRAIT(how##move_constructible, how##constructible_v<T, cudar_std::moved<T>>) \
  CUDAR_TRAIT(how##copy_assignable, \
              how##assignable_v<add_lvalue_reference_t<T>, cudar_std::copied<T>>) \
  CUDAR_TRAIT(how##move_assignable, \
              how##assignable_v<add_lvalue_reference_t<T>, cudar_std::moved<T>>)

namespace std {

CUDAR_RELATION(is_base_of, __is_base_of(T, U))
CUDAR_RELATION(is_convertible, cudar_std::converts<T, U>::value)
CUDAR_ABILITIES(is_)
CUDAR_ABILITIES(is_trivially_)
CUDAR_TRAIT(is_trivially_destructible, __has_trivial_destructor(T))

template <class F, class... A> struct invoke_result : cudar_std::call<void, F, A...> {};
template <class F, class... A> using invoke_result_t = typename invoke_result<F, A...>::type;
template <class F, class... A> struct is_invocable : invoke_result<F, A...>::is_valid {};
template <class F, class... A> constexpr bool is_invocable_v = is_invocable<F, A...>::value;

} // namespace std
// clang-format on

#undef CUDAR_RELATION
#undef CUDAR_ABILITIES
