// The text of a formula, as a tree.
//
//   t = a * b; y = where(t > 0, t, 0.1 * t)
//
// Statements end at a semicolon or a line's end, and # starts a comment. Operators are calls of the
// functions add, sub, mul, div, floor_div, mod, neg, pow, lt, le, gt, ge, eq, ne, and, or, not and
// where. Python's and C's ways to write a call, such as F.silu(x) or x.pow(2), give the same tree
// as the plain one, and each function has the one name that spellings.h gives it.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace tiletune::formula {

// Of brackets, calls, signs, exponents and choices.
inline constexpr std::size_t kMostNesting = 64;

struct Expression {
  enum class Kind { kNumber, kName, kCall };

  Kind kind;
  std::size_t at;  // in the text
  std::string name{};
  double number = 0;
  std::vector<Expression> operands{};
};

struct Statement {
  std::size_t at;
  std::string name;  // if the text gives none: y, or another that the expression does not use
  std::vector<std::string> parameters;  // if it defines a function
  Expression value;
};

// Throws InputError.
std::vector<Statement> parse(std::string_view text);

// Whether it names another attribute of `formula`. In a list of attributes, such a one ends the
// text.
inline bool is_attribute(std::string_view name) {
  return name == "results" || name == "to" || name == "stock";
}

// The same statements, without comments and with no blank but the space.
std::string on_one_line(std::string_view text);

// Names the column, and the line if there are several, and shows the text around it.
InputError error_at(std::string_view text, std::size_t at, std::string_view cause,
                    std::string_view remedy);
InputError miscounted(std::string_view text, std::size_t at, std::string_view function,
                      const std::set<std::size_t>& wanted, std::size_t given);

}  // namespace tiletune::formula
