// Every op that has examples: each tiling of them is right, on every generation.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/errors.h"
#include "tests/support/complaints.h"

namespace tiletune::test {
namespace {

// Of each list, so many are run, evenly spread.
constexpr std::int64_t kTried = 5;

std::vector<std::string> ops_with_examples() {
  std::vector<std::string> names;
  for (const Op& op : all_ops()) {
    if (!op.planner.info().examples.empty()) names.push_back(op.planner.name());
  }
  return names;
}

// Returns false if the chip lacks what the problem needs.
bool expect_right(const Case& test, Budget budget) {
  std::vector<Candidate> all;
  try {
    all = test.listed({}, budget).candidates;
  } catch (const InputError&) {
    return false;
  }
  if (const Baseline stock = test.subject()->baseline(); !budget && stock.may_win) {
    EXPECT_TRUE(stock.candidate) << describe(test, {});
    if (stock.candidate) all.push_back(*stock.candidate);
  }
  EXPECT_FALSE(all.empty()) << describe(test, {}) << " within " << budget.value_or(0);
  for (std::int64_t i = std::ssize(all) - 1; i >= 0; i -= ceil_div(std::ssize(all), kTried)) {
    const std::string wrong = complaint(test, all[i]);
    if (wrong.empty()) continue;
    ADD_FAILURE() << describe(test, all[i]) << ": " << wrong;
    break;
  }
  return true;
}

class Examples : public testing::TestWithParam<std::string> {};

TEST_P(Examples, AreRightOnEveryGenerationAndUnderASmallBudget) {
  for (const Example& example : find_op(GetParam()).planner.info().examples) {
    const ProblemText text{GetParam(), example.shape, example.dtype, {example.attrs}};
    EXPECT_TRUE(expect_right(Case(text), {})) << example.shape;
    expect_right(Case(text), 8192);
    expect_right(Case(text, "ascend310p3"), {});
    expect_right(Case(text, "ascend310b4"), {});
    expect_right(Case(text, "ascend950pr"), {});
  }
}

INSTANTIATE_TEST_SUITE_P(Ops, Examples, testing::ValuesIn(ops_with_examples()),
                         [](const auto& op) { return op.param; });

}  // namespace
}  // namespace tiletune::test
