// What kind of type one is.
#pragma once

#include "type_basics.h"

// clang-format off
namespace cudar_std {

template <class T, class... Choices>
using is_one_of = std::disjunction<std::is_same<std::remove_cv_t<T>, Choices>...>;

template <class T> struct is_plain_pointer : std::false_type {};
template <class T> struct is_plain_pointer<T *> : std::true_type {};
template <class T> struct is_plain_member : std::false_type {};
template <class T, class Class> struct is_plain_member<T Class::*> : std::true_type {};

template <class T, bool IsNumber> struct has_sign : std::false_type {};
template <class T> struct has_sign<T, true> : std::bool_constant<(T(-1) < T(1))> {};

} // namespace cudar_std

namespace std {

CUDAR_TRAIT(is_const, !is_same_v<T, remove_const_t<T>>)
CUDAR_TRAIT(is_volatile, !is_same_v<T, remove_volatile_t<T>>)
CUDAR_TRAIT(is_void, is_same_v<remove_cv_t<T>, void>)
CUDAR_TRAIT(is_null_pointer, is_same_v<remove_cv_t<T>, nullptr_t>)
CUDAR_TRAIT(is_integral, cudar_std::is_one_of<T, int, unsigned, long long, unsigned long long,
    long, unsigned long, bool, char, signed char, unsigned char, short, unsigned short,
    wchar_t, char16_t, char32_t>::value)
CUDAR_TRAIT(is_floating_point, cudar_std::is_one_of<T, double, float, long double>::value)
CUDAR_TRAIT(is_arithmetic, is_floating_point_v<T> || is_integral_v<T>)
CUDAR_TRAIT(is_signed, cudar_std::has_sign<T, is_arithmetic_v<T>>::value)
CUDAR_TRAIT(is_unsigned, is_arithmetic_v<T> && !is_signed_v<T>)
CUDAR_TRAIT(is_pointer, cudar_std::is_plain_pointer<remove_cv_t<T>>::value)
CUDAR_TRAIT(is_member_pointer, cudar_std::is_plain_member<remove_cv_t<T>>::value)

CUDAR_TRAIT(is_array, false)
template <class T> struct is_array<T[]> : true_type {};
template <class T, size_t N> struct is_array<T[N]> : true_type {};
CUDAR_TRAIT(is_lvalue_reference, false)
template <class T> struct is_lvalue_reference<T &> : true_type {};
CUDAR_TRAIT(is_rvalue_reference, false)
template <class T> struct is_rvalue_reference<T &&> : true_type {};
CUDAR_TRAIT(is_reference, !is_same_v<T, remove_reference_t<T>>)
// Only references and functions cannot be const.
CUDAR_TRAIT(is_function, !is_const_v<const T> && !is_reference_v<T>)

CUDAR_TRAIT(is_enum, __is_enum(T))
CUDAR_TRAIT(is_union, __is_union(T))
CUDAR_TRAIT(is_class, __is_class(T))
CUDAR_TRAIT(is_empty, __is_empty(T))
CUDAR_TRAIT(is_final, __is_final(T))
CUDAR_TRAIT(is_abstract, __is_abstract(T))
CUDAR_TRAIT(is_polymorphic, __is_polymorphic(T))
CUDAR_TRAIT(is_pod, __is_pod(T))
CUDAR_TRAIT(is_trivial, __is_trivial(T))
CUDAR_TRAIT(is_trivially_copyable, __is_trivially_copyable(T))
CUDAR_TRAIT(is_standard_layout, __is_standard_layout(T))

CUDAR_TRAIT(is_fundamental, is_arithmetic_v<T> || is_void_v<T> || is_null_pointer_v<T>)
CUDAR_TRAIT(is_compound, !is_fundamental_v<T>)
CUDAR_TRAIT(is_object, !is_function_v<T> && !is_reference_v<T> && !is_void_v<T>)
CUDAR_TRAIT(is_scalar, is_object_v<T> && !is_array_v<T> && !is_class_v<T> && !is_union_v<T>)

template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T> constexpr size_t alignment_of_v = alignof(T);

template <class T> struct rank : integral_constant<size_t, 0> {};
template <class T> struct rank<T[]> : integral_constant<size_t, rank<T>::value + 1> {};
template <class T, size_t N> struct rank<T[N]> : rank<T[]> {};
template <class T> constexpr size_t rank_v = rank<T>::value;

template <class T, unsigned Axis = 0> struct extent : integral_constant<size_t, 0> {};
template <class T, unsigned Axis>
struct extent<T[], Axis> : conditional_t<Axis == 0, extent<void>, extent<T, Axis - 1>> {};
template <class T, size_t N, unsigned Axis>
struct extent<T[N], Axis> : integral_constant<size_t, Axis == 0 ? N : extent<T[], Axis>::value> {};
template <class T, unsigned Axis = 0> constexpr size_t extent_v = extent<T, Axis>::value;

} // namespace std
// clang-format on
