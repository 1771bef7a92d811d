// Types that are made from others.
#pragma once

#include "type_kinds.h"

// clang-format off
namespace cudar_std {

// void has no references.
template <class _T, class = void> struct references { using lvalue = _T; using rvalue = _T; };
template <class _T> struct references<_T, std::void_t<_T &>> {
  using lvalue = _T &;
  using rvalue = _T &&;
};

template <class _T, class Plain> struct pointee { using type = _T; };
template <class _T, class To> struct pointee<_T, To *> { using type = To; };

template <class From, class To> using with_const_of =
    std::conditional_t<std::is_const_v<From>, const To, To>;
template <class From, class To> using with_cv_of =
    with_const_of<From, std::conditional_t<std::is_volatile_v<From>, volatile To, To>>;

// The one of five integer types, from char to long long, that matches _T.
template <class _T, class Char, class Short, class Int, class Long, class LongLong>
using matching_integer = std::enable_if_t<std::is_integral_v<_T> || std::is_enum_v<_T>,
    with_cv_of<_T, std::conditional_t<is_one_of<_T, long long, unsigned long long>::value, LongLong,
    std::conditional_t<sizeof(_T) == 1, Char,
    std::conditional_t<sizeof(_T) == 2, Short,
    std::conditional_t<sizeof(_T) == 4, Int, Long>>>>>>;

template <class _T, bool IsEnum> struct underlying {};
template <class _T> struct underlying<_T, true> { using type = __underlying_type(_T); };

} // namespace cudar_std

namespace std {

CUDAR_CHANGE(type_identity, _T)
CUDAR_CHANGE(add_const, const _T)
CUDAR_CHANGE(add_volatile, volatile _T)
CUDAR_CHANGE(add_cv, const volatile _T)
CUDAR_CHANGE(add_pointer, remove_reference_t<_T> *)
CUDAR_CHANGE(add_lvalue_reference, typename cudar_std::references<_T>::lvalue)
CUDAR_CHANGE(add_rvalue_reference, typename cudar_std::references<_T>::rvalue)
CUDAR_CHANGE(remove_pointer, typename cudar_std::pointee<_T, remove_cv_t<_T>>::type)
CUDAR_CHANGE(make_signed, cudar_std::matching_integer<_T, signed char, short, int, long, long long>)
CUDAR_CHANGE(make_unsigned, cudar_std::matching_integer<_T, unsigned char, unsigned short, unsigned,
    unsigned long, unsigned long long>)

CUDAR_CHANGE(remove_extent, _T)
template <class _T> struct remove_extent<_T[]> { using type = _T; };
template <class _T, size_t _N> struct remove_extent<_T[_N]> { using type = _T; };
CUDAR_CHANGE(remove_all_extents, _T)
template <class _T> struct remove_all_extents<_T[]> : remove_all_extents<_T> {};
template <class _T, size_t _N> struct remove_all_extents<_T[_N]> : remove_all_extents<_T> {};

CUDAR_CHANGE(decay, conditional_t<
    is_array_v<remove_reference_t<_T>> || is_function_v<remove_reference_t<_T>>,
    remove_extent_t<remove_reference_t<_T>> *, remove_cvref_t<_T>>)

template <class _T> struct underlying_type : cudar_std::underlying<_T, is_enum_v<_T>> {};
template <class _T> using underlying_type_t = typename underlying_type<_T>::type;

template <class _T> CUDAR_CALLABLE add_rvalue_reference_t<_T> declval() noexcept;

template <class...> struct common_type {};
template <class... _T> using common_type_t = typename common_type<_T...>::type;

} // namespace std

namespace cudar_std {

template <class _T, class _U>
using either = decltype(true ? std::declval<_T>() : std::declval<_U>());
template <class _T, class _U, class = void> struct common_of_two {};
template <class _T, class _U>
struct common_of_two<_T, _U, std::void_t<either<_T, _U>>> : std::decay<either<_T, _U>> {};

template <class Void, class... _T> struct common_of_many {};
template <class _T, class _U, class... Rest>
struct common_of_many<std::void_t<std::common_type_t<_T, _U>>, _T, _U, Rest...>
    : std::common_type<std::common_type_t<_T, _U>, Rest...> {};

} // namespace cudar_std

namespace std {

template <class _T> struct common_type<_T> : decay<_T> {};
template <class _T, class _U>
struct common_type<_T, _U> : cudar_std::common_of_two<decay_t<_T>, decay_t<_U>> {};
template <class _T, class _U, class _V, class... Rest>
struct common_type<_T, _U, _V, Rest...> : cudar_std::common_of_many<void, _T, _U, _V, Rest...> {};

} // namespace std
// clang-format on
