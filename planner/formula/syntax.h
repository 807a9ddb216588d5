// The text of a formula, as a tree.
//
//   t = a * b; y = where(t > 0, t, 0.1 * t)
//
// Statements end at a semicolon or a line's end, and # starts a comment. Operators are calls of the
// functions add, sub, mul, div, neg, pow, lt, le, gt, ge, eq, ne, and, or and not.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace tiletune::formula {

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
  std::string name;                     // "y", if the text is only an expression
  std::vector<std::string> parameters;  // if it defines a function
  Expression value;
};

// Throws InputError.
std::vector<Statement> parse(std::string_view text);

// Names the column, and the line if there are several.
InputError error_at(std::string_view text, std::size_t at, std::string_view cause,
                    std::string_view remedy);

}  // namespace tiletune::formula
