// What kind of type one is.
#pragma once

#include "type_basics.h"

// clang-format off
namespace cudar_std {

template <class _T, class... Choices>
using is_one_of = std::disjunction<std::is_same<std::remove_cv_t<_T>, Choices>...>;

template <class _T> struct is_plain_pointer : std::false_type {};
template <class _T> struct is_plain_pointer<_T *> : std::true_type {};
template <class _T> struct is_plain_member : std::false_type {};
template <class _T, class Class> struct is_plain_member<_T Class::*> : std::true_type {};

template <class _T, bool IsNumber> struct has_sign : std::false_type {};
template <class _T> struct has_sign<_T, true> : std::bool_constant<(_T(-1) < _T(1))> {};

} // namespace cudar_std

namespace std {

CUDAR_TRAIT(is_const, !is_same_v<_T, remove_const_t<_T>>)
CUDAR_TRAIT(is_volatile, !is_same_v<_T, remove_volatile_t<_T>>)
CUDAR_TRAIT(is_void, is_same_v<remove_cv_t<_T>, void>)
CUDAR_TRAIT(is_null_pointer, is_same_v<remove_cv_t<_T>, nullptr_t>)
CUDAR_TRAIT(is_integral, cudar_std::is_one_of<_T, int, unsigned, long long, unsigned long long,
    long, unsigned long, bool, char, signed char, unsigned char, short, unsigned short,
    wchar_t, char16_t, char32_t>::value)
CUDAR_TRAIT(is_floating_point, cudar_std::is_one_of<_T, double, float, long double>::value)
CUDAR_TRAIT(is_arithmetic, is_floating_point_v<_T> || is_integral_v<_T>)
CUDAR_TRAIT(is_signed, cudar_std::has_sign<_T, is_arithmetic_v<_T>>::value)
CUDAR_TRAIT(is_unsigned, is_arithmetic_v<_T> && !is_signed_v<_T>)
CUDAR_TRAIT(is_pointer, cudar_std::is_plain_pointer<remove_cv_t<_T>>::value)
CUDAR_TRAIT(is_member_pointer, cudar_std::is_plain_member<remove_cv_t<_T>>::value)

CUDAR_TRAIT(is_array, false)
template <class _T> struct is_array<_T[]> : true_type {};
template <class _T, size_t _N> struct is_array<_T[_N]> : true_type {};
CUDAR_TRAIT(is_lvalue_reference, false)
template <class _T> struct is_lvalue_reference<_T &> : true_type {};
CUDAR_TRAIT(is_rvalue_reference, false)
template <class _T> struct is_rvalue_reference<_T &&> : true_type {};
CUDAR_TRAIT(is_reference, !is_same_v<_T, remove_reference_t<_T>>)
// Only references and functions cannot be const.
CUDAR_TRAIT(is_function, !is_const_v<const _T> && !is_reference_v<_T>)

CUDAR_TRAIT(is_enum, __is_enum(_T))
CUDAR_TRAIT(is_union, __is_union(_T))
CUDAR_TRAIT(is_class, __is_class(_T))
CUDAR_TRAIT(is_empty, __is_empty(_T))
CUDAR_TRAIT(is_final, __is_final(_T))
CUDAR_TRAIT(is_abstract, __is_abstract(_T))
CUDAR_TRAIT(is_polymorphic, __is_polymorphic(_T))
CUDAR_TRAIT(is_pod, __is_pod(_T))
CUDAR_TRAIT(is_trivial, __is_trivial(_T))
CUDAR_TRAIT(is_trivially_copyable, __is_trivially_copyable(_T))
CUDAR_TRAIT(is_standard_layout, __is_standard_layout(_T))

CUDAR_TRAIT(is_fundamental, is_arithmetic_v<_T> || is_void_v<_T> || is_null_pointer_v<_T>)
CUDAR_TRAIT(is_compound, !is_fundamental_v<_T>)
CUDAR_TRAIT(is_object, !is_function_v<_T> && !is_reference_v<_T> && !is_void_v<_T>)
CUDAR_TRAIT(is_scalar, is_object_v<_T> && !is_array_v<_T> && !is_class_v<_T> && !is_union_v<_T>)

template <class _T> struct alignment_of : integral_constant<size_t, alignof(_T)> {};
template <class _T> constexpr size_t alignment_of_v = alignof(_T);

template <class _T> struct rank : integral_constant<size_t, 0> {};
template <class _T> struct rank<_T[]> : integral_constant<size_t, rank<_T>::value + 1> {};
template <class _T, size_t _N> struct rank<_T[_N]> : rank<_T[]> {};
template <class _T> constexpr size_t rank_v = rank<_T>::value;

template <class _T, unsigned Axis = 0> struct extent : integral_constant<size_t, 0> {};
template <class _T, unsigned Axis>
struct extent<_T[], Axis> : conditional_t<Axis == 0, extent<void>, extent<_T, Axis - 1>> {};
template <class _T, size_t _N, unsigned Axis>
struct extent<_T[_N], Axis>
    : integral_constant<size_t, Axis == 0 ? _N : extent<_T[], Axis>::value> {};
template <class _T, unsigned Axis = 0> constexpr size_t extent_v = extent<_T, Axis>::value;

} // namespace std
// clang-format on
