// The Map pattern, through add, mul and the tests' own op.
#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Map, MulBroadcastsBothInputsAndPromotesTheirTypes) {
  const Case test({"mul", "2x1:3", "f16:f32"});
  // No f16 holds 100,001.
  const ValueResult result = test.best_on({{"x", {1, -2}}, {"y", {0.5F, 3, 100001}}});
  EXPECT_THAT(result.tensors.at("z"), ElementsAre(0.5F, 3, 100001, -1, -6, -200002));
}

TEST(Map, SeveralInputsGiveSeveralOutputs) {
  for (const char* chip : {"ascend910b1", "ascend310p3"}) {
    const ValueResult result = Case({"blend", "2:2x1:1", "f32:f16:f32", {"gain=2"}}, chip)
                                   .best_on({{"a", {1, 2}}, {"b", {-3, 7}}, {"c", {10}}});
    EXPECT_THAT(result.tensors.at("u"), ElementsAre(7, 4, 17, 24));
    EXPECT_THAT(result.tensors.at("v"), ElementsAre(-1.375, -2.375, -0.5625, -1.5625));
  }
}

TEST(Map, ShapesThatDoNotBroadcastAreNamedWithTheAxis) {
  for (const std::string op : {"add", "mul"}) {
    const Finished done = command("tune " + op + " --shape 2x8x3:4x1 --dtype f16");
    EXPECT_EQ(done.code, 2);
    EXPECT_THAT(done.err, HasSubstr("2x8x3 and 4x1 do not broadcast: axis 1 of the result"));
  }
}

TEST(Map, AnyInputsTypeCanBeOneThatTheChipLacks) {
  EXPECT_THAT(command("tune mul --shape 8:8 --dtype f32:bf16 --device ascend310p3").err,
              HasSubstr("no bf16"));
}

TEST(Map, AnExportWithMixedTypesRunsAndIsLookedUp) {
  const ScratchFolder folder;
  write_atomically({{folder / "ask.cpp", R"(#include "op_host/tiletune_tuned.h"
int main() {
  using namespace tiletune::tuned::mul;
  const int64_t x[] = {9, 70}, y[] = {70};
  const Input tuned[] = {{x, 2, kF16}, {y, 1, kF32}}, other[] = {{x, 2, kF32}, {y, 1, kF16}};
  const Input three[] = {tuned[0], tuned[1], tuned[1]};
  return !(lookup(make_dims(tuned, 2)).found && !lookup(make_dims(tuned, 2)).fallback &&
           lookup(make_dims(other, 2)).fallback && !lookup(make_dims(three, 3)).found &&
           lookup(with_scalar(make_dims(x, 2, 2), 3)).found);
}
)"}});
  const Finished done = shell(folder.path, R"(
      tiletune tune mul --shape 9x70:70 --dtype f16:f32 --out out
      tiletune export out --as ascendc --out .
      c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror ask.cpp -o ask
      ./ask
      tiletune run --kernel specs/mul_1.yaml)");
  EXPECT_EQ(done.code, 0) << done.out << done.err;
}

}  // namespace
}  // namespace tiletune::test
