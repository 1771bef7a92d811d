// What can be done with types: converting, constructing, assigning and calling.
#pragma once

#include "type_changes.h"

// clang-format off
namespace cudar_std {

template <class _T> CUDAR_CALLABLE void accept(_T);
template <class From, class To, class = void>
struct converts : std::bool_constant<std::is_void_v<From> && std::is_void_v<To>> {};
template <class From, class To>
struct converts<From, To, decltype(cudar_std::accept<To>(std::declval<From>()))>
    : std::bool_constant<!std::is_array_v<To> && !std::is_function_v<To>> {};

// Functions, lambdas and other objects. Pointers to members are left out.
template <class _F, class... _A> using result = decltype(std::declval<_F>()(std::declval<_A>()...));
template <class Void, class _F, class... _A> struct call { using is_valid = std::false_type; };
template <class _F, class... _A> struct call<std::void_t<result<_F, _A...>>, _F, _A...> {
  using is_valid = std::true_type;
  using type = result<_F, _A...>;
};

template <class _T> using copied = std::add_lvalue_reference_t<const _T>;
template <class _T> using moved = std::add_rvalue_reference_t<_T>;

} // namespace cudar_std

#define CUDAR_RELATION(name, ...) \
  template <class _T, class _U> struct name : bool_constant<(__VA_ARGS__)> {}; \
  template <class _T, class _U> constexpr bool name##_v = name<_T, _U>::value;
// `how` is is_ or is_trivially_.
#define CUDAR_ABILITIES(how) \
  template <class _T, class... _A> \
  struct how##constructible : bool_constant<__##how##constructible(_T, _A...)> {}; \
  template <class _T, class... _A> \
  constexpr bool how##constructible_v = how##constructible<_T, _A...>::value; \
  CUDAR_RELATION(how##assignable, __##how##assignable(_T, _U)) \
  CUDAR_TRAIT(how##default_constructible, how##constructible_v<_T>) \
  CUDAR_TRAIT(how##copy_constructible, how##constructible_v<_T, cudar_std::copied<_T>>) \
  CUDAR_TRAIT(how##move_constructible, how##constructible_v<_T, cudar_std::moved<_T>>) \
  CUDAR_TRAIT(how##copy_assignable, \
              how##assignable_v<add_lvalue_reference_t<_T>, cudar_std::copied<_T>>) \
  CUDAR_TRAIT(how##move_assignable, \
              how##assignable_v<add_lvalue_reference_t<_T>, cudar_std::moved<_T>>)

namespace std {

CUDAR_RELATION(is_base_of, __is_base_of(_T, _U))
CUDAR_RELATION(is_convertible, cudar_std::converts<_T, _U>::value)
CUDAR_ABILITIES(is_)
CUDAR_ABILITIES(is_trivially_)
CUDAR_TRAIT(is_trivially_destructible, __has_trivial_destructor(_T))

template <class _F, class... _A> struct invoke_result : cudar_std::call<void, _F, _A...> {};
template <class _F, class... _A> using invoke_result_t = typename invoke_result<_F, _A...>::type;
template <class _F, class... _A> struct is_invocable : invoke_result<_F, _A...>::is_valid {};
template <class _F, class... _A> constexpr bool is_invocable_v = is_invocable<_F, _A...>::value;

} // namespace std
// clang-format on

#undef CUDAR_RELATION
#undef CUDAR_ABILITIES
