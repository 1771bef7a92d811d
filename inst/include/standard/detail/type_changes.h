// Types that are made from others.
#pragma once

#include "type_kinds.h"

// clang-format off
namespace cudar_std {

// void has no references.
template <class T, class = void> struct references { using lvalue = T; using rvalue = T; };
template <class T> struct references<T, std::void_t<T &>> {
  using lvalue = T &;
  using rvalue = T &&;
};

template <class T, class Plain> struct pointee { using type = T; };
template <class T, class To> struct pointee<T, To *> { using type = To; };

template <class From, class To> using with_const_of =
    std::conditional_t<std::is_const_v<From>, const To, To>;
template <class From, class To> using with_cv_of =
    with_const_of<From, std::conditional_t<std::is_volatile_v<From>, volatile To, To>>;

// The one of five integer types, from char to long long, that matches T.
template <class T, class Char, class Short, class Int, class Long, class LongLong>
using matching_integer = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, with_cv_of<T,
    std::conditional_t<is_one_of<T, long long, unsigned long long>::value, LongLong,
    std::conditional_t<sizeof(T) == 1, Char,
    std::conditional_t<sizeof(T) == 2, Short,
    std::conditional_t<sizeof(T) == 4, Int, Long>>>>>>;

template <class T, bool IsEnum> struct underlying {};
template <class T> struct underlying<T, true> { using type = __underlying_type(T); };

} // namespace cudar_std

namespace std {

CUDAR_CHANGE(type_identity, T)
CUDAR_CHANGE(add_const, const T)
CUDAR_CHANGE(add_volatile, volatile T)
CUDAR_CHANGE(add_cv, const volatile T)
CUDAR_CHANGE(add_pointer, remove_reference_t<T> *)
CUDAR_CHANGE(add_lvalue_reference, typename cudar_std::references<T>::lvalue)
CUDAR_CHANGE(add_rvalue_reference, typename cudar_std::references<T>::rvalue)
CUDAR_CHANGE(remove_pointer, typename cudar_std::pointee<T, remove_cv_t<T>>::type)
CUDAR_CHANGE(make_signed, cudar_std::matching_integer<T, signed char, short, int, long, long long>)
CUDAR_CHANGE(make_unsigned, cudar_std::matching_integer<T, unsigned char, unsigned short, unsigned,
    unsigned long, unsigned long long>)

CUDAR_CHANGE(remove_extent, T)
template <class T> struct remove_extent<T[]> { using type = T; };
template <class T, size_t N> struct remove_extent<T[N]> { using type = T; };
CUDAR_CHANGE(remove_all_extents, T)
template <class T> struct remove_all_extents<T[]> : remove_all_extents<T> {};
template <class T, size_t N> struct remove_all_extents<T[N]> : remove_all_extents<T> {};

CUDAR_CHANGE(decay, conditional_t<
    is_array_v<remove_reference_t<T>> || is_function_v<remove_reference_t<T>>,
    remove_extent_t<remove_reference_t<T>> *, remove_cvref_t<T>>)

template <class T> struct underlying_type : cudar_std::underlying<T, is_enum_v<T>> {};
template <class T> using underlying_type_t = typename underlying_type<T>::type;

template <class T> CUDAR_CALLABLE add_rvalue_reference_t<T> declval() noexcept;

template <class...> struct common_type {};
template <class... T> using common_type_t = typename common_type<T...>::type;

} // namespace std

namespace cudar_std {

template <class T, class U> using either = decltype(true ? std::declval<T>() : std::declval<U>());
template <class T, class U, class = void> struct common_of_two {};
template <class T, class U>
struct common_of_two<T, U, std::void_t<either<T, U>>> : std::decay<either<T, U>> {};

template <class Void, class... T> struct common_of_many {};
template <class T, class U, class... Rest>
struct common_of_many<std::void_t<std::common_type_t<T, U>>, T, U, Rest...>
    : std::common_type<std::common_type_t<T, U>, Rest...> {};

} // namespace cudar_std

namespace std {

template <class T> struct common_type<T> : decay<T> {};
template <class T, class U>
struct common_type<T, U> : cudar_std::common_of_two<decay_t<T>, decay_t<U>> {};
template <class T, class U, class V, class... Rest>
struct common_type<T, U, V, Rest...> : cudar_std::common_of_many<void, T, U, V, Rest...> {};

} // namespace std
// clang-format on
