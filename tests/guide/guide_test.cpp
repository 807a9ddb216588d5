// The build takes these files from docs/adding-an-op.md.
#include <gtest/gtest.h>

#include "kernels/ops/l1norm/l1norm.cpp"
#include "kernels/ops/mul_shift/mul_shift.cpp"
#include "kernels/ops/peak_norm/peak_norm.cpp"
#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

TEST(Guide, EveryCandidateOfItsExamplesIsRight) {
  const std::vector<std::tuple<Op, std::string, std::string>> problems{
      {peak_norm_op(), "33x77", "f16"},
      {mul_shift_op(), "3001:3001", "bf16"},
      {mul_shift_op(), "9x70:9x1", "f16"},
      {l1norm_op(), "33x77", "f16"},
      {l1norm_op(), "1x9001", "f32"}};
  for (const auto& [op, shape, dtype] : problems) {
    const auto subject = op.subject(make_problem(op.planner, {op.planner.name(), shape, dtype}),
                                    std::make_shared<Device>(builtin_device("ascend910b1")));
    const Ranking ranking =
        tune(*subject, {.search = {.verify = VerifyScope::kAll}, .explain = false})[0];
    EXPECT_GT(ranking.ranking.size(), 1) << shape;
    EXPECT_TRUE(ranking.removed.empty()) << shape;
  }
}

}  // namespace
}  // namespace tiletune::test
