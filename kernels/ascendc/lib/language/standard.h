// AscendC::Std, the vendor's small copy of the C++ library for device code.
#pragma once

#include <type_traits>
#include <utility>

#include "kernels/ascendc/kernel_operator.h"

namespace tiletune::ascendc::lib {

template <std::size_t kIndex, class T>
struct TupleSlot {
  T value;
};

template <class Indices, class... Types>
struct TupleSlots;

template <std::size_t... kIndices, class... Types>
struct TupleSlots<std::index_sequence<kIndices...>, Types...> : TupleSlot<kIndices, Types>... {
  template <class... Others>
  constexpr void assign(const TupleSlots<std::index_sequence<kIndices...>, Others...>& other) {
    ((TupleSlot<kIndices, Types>::value =
          static_cast<const TupleSlot<kIndices, Others>&>(other).value),
     ...);
  }
};

template <std::size_t kIndex, class T>
std::enable_if<true, T> type_in_slot(const TupleSlot<kIndex, T>& slot);

}  // namespace tiletune::ascendc::lib

namespace AscendC {
namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t, std::bool_constant,
    std::conditional, std::conditional_t, std::decay, std::decay_t, std::declval, std::enable_if,
    std::enable_if_t, std::false_type, std::forward, std::index_sequence, std::integral_constant,
    std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const,
    std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_function,
    std::is_function_v, std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v,
    std::is_reference, std::is_reference_v, std::is_same, std::is_same_v, std::is_union,
    std::is_union_v, std::is_void, std::is_void_v, std::make_index_sequence, std::move,
    std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_extent,
    std::remove_extent_t, std::remove_pointer, std::remove_pointer_t, std::remove_reference,
    std::remove_reference_t, std::remove_volatile, std::remove_volatile_t, std::true_type;

template <std::size_t kValue>
using Int = integral_constant<std::size_t, kValue>;

template <class T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <class T, class... Candidates>
struct is_one_of : bool_constant<(is_same_v<T, Candidates> || ...)> {};
template <class T, class... Candidates>
constexpr bool is_one_of_v = is_one_of<T, Candidates...>::value;

// On the chip, half is no class.
template <class T>
struct is_floating_point : is_one_of<remove_cv_t<T>, half, float, double, long double> {};
template <class T>
constexpr bool is_floating_point_v = is_floating_point<T>::value;
template <class T>
struct is_class
    : bool_constant<std::is_class_v<T> && !is_one_of_v<remove_cv_t<T>, half, bfloat16_t>> {};
template <class T>
constexpr bool is_class_v = is_class<T>::value;

template <class T, class U>
constexpr auto min(const T& a, const U& b) {
  return a < b ? a : b;
}
template <class T, class U>
constexpr auto max(const T& a, const U& b) {
  return a > b ? a : b;
}
template <class T>
T abs(const T value) {
  return value < 0 ? static_cast<T>(-value) : value;
}
template <class T>
T sqrt(const T value) {
  static_assert(is_one_of_v<T, float, int64_t>, "Std::sqrt takes a float or an int64_t");
  tiletune::ascendc::core().count_scalar_sqrt();
  return static_cast<T>(__builtin_sqrtl(value));
}
template <class T, class U>
constexpr auto divide(const T& a, const U& b) {
  return a / b;
}
template <class T, class U>
constexpr auto ceil_division(const T& a, const U& b) {
  return (a + b - 1) / b;
}
template <class T, class U>
constexpr auto ceil_align(const T& a, const U& b) {
  return ceil_division(a, b) * b;
}

template <class... Types>
struct tuple : tiletune::ascendc::lib::TupleSlots<std::index_sequence_for<Types...>, Types...> {
  using Slots = tiletune::ascendc::lib::TupleSlots<std::index_sequence_for<Types...>, Types...>;

  constexpr tuple() : Slots{} {}
  template <std::size_t kCount = sizeof...(Types), class = enable_if_t<kCount != 0>>
  constexpr tuple(const Types&... values) : Slots{{values}...} {}
  constexpr tuple(const tuple&) = default;

  // Through references too, for tie.
  constexpr tuple& operator=(const tuple& other) { return Slots::assign(other), *this; }
  template <class... Others>
  constexpr tuple& operator=(const tuple<Others...>& other) {
    return Slots::assign(other), *this;
  }
};

template <class Tuple>
struct tuple_size;
template <class... Types>
struct tuple_size<tuple<Types...>> : Int<sizeof...(Types)> {};
template <class Tuple>
struct tuple_size<const Tuple> : tuple_size<Tuple> {};
template <class Tuple>
constexpr std::size_t tuple_size_v = tuple_size<Tuple>::value;

template <std::size_t kIndex, class Tuple>
struct tuple_element : decltype(tiletune::ascendc::lib::type_in_slot<kIndex>(declval<Tuple>())) {};

template <std::size_t kIndex, class T>
constexpr T& get(tiletune::ascendc::lib::TupleSlot<kIndex, T>& slot) {
  return slot.value;
}
template <std::size_t kIndex, class T>
constexpr const T& get(const tiletune::ascendc::lib::TupleSlot<kIndex, T>& slot) {
  return slot.value;
}

template <class... Types>
constexpr tuple<Types...> make_tuple(Types... values) {
  return {values...};
}
template <class... Types>
constexpr tuple<Types&...> tie(Types&... variables) {
  return {variables...};
}

}  // namespace Std
}  // namespace AscendC
