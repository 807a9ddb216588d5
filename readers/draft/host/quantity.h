// A value of host code that is read rather than run, and C++'s arithmetic on such values.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "planner/problem/dtype.h"

namespace tiletune::draft {

struct Quantity {
  std::optional<long double> number{};  // empty: it comes from code that cannot be followed
  bool is_real = false;
  bool is_buffer = false;           // device memory, of `number` bytes
  std::set<std::string> guesses{};  // the variables whose guessed values it rests on

  [[nodiscard]] bool is_number() const { return number && !is_buffer; }
  [[nodiscard]] bool is_certain() const { return is_number() && guesses.empty(); }
};

Quantity whole(long double number);
// 12, 0x20u, 1e-5f, 1'000 or true.
Quantity literal(std::string text);
// As a variable of that type holds it.
Quantity converted(Quantity value, std::optional<DType> type);

// From 1 for || to 10 for *; 0 for what is no binary operator.
int precedence(std::string_view operation);
// It also knows min and max.
Quantity combined(std::string_view operation, const Quantity& left, const Quantity& right);

}  // namespace tiletune::draft
