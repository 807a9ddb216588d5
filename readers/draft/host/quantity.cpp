#include "readers/draft/host/quantity.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "planner/problem/problem.h"

namespace tiletune::draft {
namespace {

constexpr long double kMostWhole = 0x1p63L;

std::optional<long double> on_bits(std::string_view operation, long double left,
                                   long double right) {
  if (std::max(std::abs(left), std::abs(right)) >= kMostWhole) return std::nullopt;
  const auto a = static_cast<std::int64_t>(left);
  const auto b = static_cast<std::int64_t>(right);
  if (operation == "&") return a & b;
  if (operation == "|") return a | b;
  if (operation == "^") return a ^ b;
  if (b < 0 || b > 62) return std::nullopt;
  return std::floor(std::ldexp(left, static_cast<int>(operation == "<<" ? b : -b)));
}

std::optional<long double> on_numbers(std::string_view operation, long double a, long double b,
                                      bool is_real) {
  if ((operation == "/" || operation == "%") && b == 0) return std::nullopt;
  if (operation == "/") return is_real ? a / b : (a - std::fmod(a, b)) / b;
  if (operation == "%") return std::fmod(a, b);
  const std::map<std::string_view, long double> results{{"+", a + b},
                                                        {"-", a - b},
                                                        {"*", a * b},
                                                        {"min", std::min(a, b)},
                                                        {"max", std::max(a, b)},
                                                        {"<", a < b},
                                                        {">", a > b},
                                                        {"<=", a <= b},
                                                        {">=", a >= b},
                                                        {"==", a == b},
                                                        {"!=", a != b},
                                                        {"&&", a != 0 && b != 0},
                                                        {"||", a != 0 || b != 0}};
  return results.contains(operation) ? results.at(operation) : on_bits(operation, a, b);
}

}  // namespace

Quantity whole(long double number) { return {number}; }

Quantity literal(std::string text) {
  if (text == "true" || text == "false") return whole(text == "true" ? 1 : 0);
  std::erase(text, '\'');
  char* end = nullptr;
  const bool is_real = !text.starts_with("0x") && text.find_first_of(".eE") != std::string::npos;
  const long double number = is_real
                                 ? std::strtold(text.c_str(), &end)
                                 : static_cast<long double>(std::strtoull(text.c_str(), &end, 0));
  if (end == text.c_str() || std::string_view(end).find_first_not_of("uUlLfF") != std::string::npos)
    return {};
  return {number, is_real};
}

Quantity converted(Quantity value, std::optional<DType> type) {
  if (!type || !value.is_number()) return value;
  value.is_real = is_float(*type);
  if (value.is_real) return value;
  const long double range = std::ldexp(1.0L, 8 * size_bytes(*type));
  const bool is_signed = name(*type)[0] == 'i';
  long double number = std::fmod(std::trunc(*value.number), range);
  if (number < (is_signed ? -range / 2 : 0)) number += range;
  if (is_signed && number >= range / 2) number -= range;
  value.number = number;
  return value;
}

int precedence(std::string_view operation) {
  static const std::map<std::string_view, int> kLevels{
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  return kLevels.contains(operation) ? kLevels.at(operation) : 0;
}

Quantity combined(std::string_view operation, const Quantity& left, const Quantity& right) {
  for (const Quantity* side : {&left, &right}) {
    if (side->is_number() && operation == (*side->number == 0 ? "&&" : "||"))
      return {*side->number != 0 ? 1 : 0, false, false, side->guesses};
  }
  if (!left.is_number() || !right.is_number()) return {};
  const int level = precedence(operation);
  const bool is_real = left.is_real || right.is_real;
  Quantity result{on_numbers(operation, *left.number, *right.number, is_real),
                  is_real && (level == 0 || level >= precedence("+")), false, left.guesses};
  result.guesses.insert(right.guesses.begin(), right.guesses.end());
  if (result.number && !std::isfinite(*result.number)) return {};
  return result;
}

}  // namespace tiletune::draft
