#include "base/expression.h"

#include <gmock/gmock.h>

#include "base/errors.h"

namespace tiletune {
namespace {

std::int64_t value_of(const std::string& text) {
  return Expression(text, {"a", "zero"}, "rule")(std::array<std::int64_t, 2>{7, 0});
}

TEST(Expression, FollowsPythonOnWholeNumbers) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, std::int64_t>>{
           {"1 + 2 * a - -3", 18},
           {"-a // 2", -4},
           {"a / 2", 3},
           {"-a % 4", 1},
           {"-2 ** 3 ** 2", -512},
           {"(-1) ** 1001", -1},
           {"(2**53 + 1) % 2", 1},
           {"1 < a <= 6", 0},
           {"a in [1, 7] and a not in [2]", 1},
           {"zero != 0 && a / zero", 0},
           {"not zero or a % zero", 1},
           {"1 if zero else 2 if a else 3", 2},
           {"!a ? 1 : 5", 5},
           {"max(1, a, 3) + up(a, 4) + ceil_div(a, 2) + floor_pow2(a)", 23}}) {
    EXPECT_EQ(value_of(text), value) << text;
  }
}

TEST(Expression, SaysWhatIsWrong) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"1 or zerro", "Did you mean 'zero'?"},
           {"a % zero", "rule: it divides by zero"},
           {"2 ** 63", "overflows"},
           {"1.5", "an operator is due before '.5'"},
           {"(a", "')' is due at its end"},
           {"min(a)", "min is given 1"},
           {std::string(2000, '('), "longer than 1000"}}) {
    EXPECT_THAT([&text = text] { value_of(text); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace tiletune
