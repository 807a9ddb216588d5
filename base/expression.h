// Arithmetic over named whole numbers, exact in 64 bits, as Python or C would write it:
//
//   + - * ** and / or //, which both round down;  % with the sign of the divisor
//   < <= > >= == != (they may be chained);  x in [1, 2];  and or not  && || !
//   c ? a : b;  a if c else b
//   min(..) max(..) abs(x) ceil_div(a, b) up(a, m) floor_pow2(x) halve_to(x, limit)
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace tiletune {

class Expression {
 public:
  using Values = std::span<const std::int64_t>;

  // `field` names the text in messages. Throws InputError, also for a name that is not listed.
  Expression(std::string_view text, const std::vector<std::string>& names, std::string field);

  // One value for each name. Throws InputError for a zero divisor or an overflow.
  std::int64_t operator()(Values values) const;

  // How many of the names, from the first, it needs values for.
  [[nodiscard]] std::size_t names_needed() const { return names_needed_; }

 private:
  class Parser;

  std::string field_;
  std::size_t names_needed_ = 0;
  std::function<std::int64_t(Values)> root_;
};

}  // namespace tiletune
