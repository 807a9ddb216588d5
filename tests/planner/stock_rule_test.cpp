#include "kernels/ops/groupnorm/plan/planner.h"

#include <gmock/gmock.h>

#include "base/errors.h"
#include "base/text.h"
#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

using groupnorm::StockRule;

StockRule rule_of(const char* shape, const char* dtype, std::int64_t groups) {
  return groupnorm::rule_for(groupnorm::dims_of(groupnorm_case(shape, dtype, groups).problem),
                             false, false);
}

std::string status_at(const StockRule& rule, std::int64_t budget) {
  return rule.answer(budget).defect.value_or(Defect{"ok", ""}).status;
}

TEST(StockRule, GivesTheVendorsTiling) {
  const StockRule rule = rule_of("2x16x8x8", "f16", 4);
  EXPECT_EQ(rule.sizes().min_bytes, 3136);
  EXPECT_EQ(rule.sizes().max_bytes, 24640);
  const groupnorm::GroupNormTiling t = rule.answer(24640).tiling.value();
  EXPECT_THAT(
      (std::array{t.firstTmpStartPos, t.secondTmpStartPos, t.thirdTmpStartPos, t.tmpBufSize}),
      testing::ElementsAre(16, 2064, 4112, 6160));
  EXPECT_TRUE(t.smallShape);
}

TEST(StockRule, NamesWhatTheVendorPassesOverInSilence) {
  const StockRule huge = rule_of("8x128x1024x1024", "f16", 32);
  EXPECT_EQ(huge.sizes().max_bytes, 12'884'903'936);
  EXPECT_EQ(status_at(huge, 65536), "overflow");
  EXPECT_EQ(status_at(rule_of("1x1x1x1", "f16", 1), 32), "underflow");
  EXPECT_EQ(status_at(rule_of("1x17x1x1", "f16", 17), 384), "empty");
  EXPECT_EQ(status_at(rule_of("1x17x1x1", "f16", 17), 576), "unsafe_tail");
  EXPECT_EQ(status_at(rule_of("1x1x1x1", "f32", 1), 64), "refused");
  EXPECT_EQ(status_at(rule_of("1x1x1x1", "f32", 1), 96), "ok");
}

TEST(StockRule, FindsTheSmallestSoundBudgetIfThereIsOne) {
  EXPECT_EQ(rule_of("1x17x1x1", "f16", 17).sound_budgets().value().min_bytes, 17 * 192 + 192);
  EXPECT_FALSE(rule_of("1x4096x1x1", "f16", 4096).sound_budgets());
  EXPECT_FALSE(rule_of("4x64x16x16", "f32", 32).sound_budgets());
}

// Where the call fits UB, the emulator must agree with the arithmetic about stock.
void check_against_the_emulator(const Case& call, std::int64_t budget) {
  const Tuned ranking = call.tuned({.budgets = {budget}, .explain = false});
  if (!ranking.stock) return;
  const bool sound = call.op.planner.baseline(call.problem, call.device, budget).sound;
  EXPECT_EQ(ranking.stock->verdict.failure.empty(), sound) << ranking.stock->verdict.failure;
  for (const Outcome& ranked : ranking.ranking) {
    EXPECT_TRUE(sound || ranked.candidate.knobs != ranking.stock->candidate.knobs);
  }
}

void check_row(const CsvRow& row) {
  const std::string& status = row.at("stock_status");
  const ProblemText text{"groupnorm",
                         row.at("shape"),
                         row.at("dtype"),
                         {"groups=" + row.at("groups"), "reuse_source=" + row.at("reuse_source")},
                         "call"};
  std::optional<Case> call;
  try {
    call.emplace(text, row.at("arch") == "v220" ? "ascend910b1" : "ascend310p3");
  } catch (const InputError&) {
    EXPECT_THAT(status, testing::AnyOf("refused", "indivisible"));
    return;
  }
  const std::int64_t budget = std::stoll(row.at("stack_budget"));
  const StockPlan plan = call->op.planner.stock_plan(call->problem, call->device, budget);
  EXPECT_EQ(plan.status, status);
  EXPECT_TRUE(plan.sound() || !plan.warnings.empty());
  ASSERT_EQ(plan.tiling.has_value(), status == "ok" || status.starts_with("unsafe"));
  for (const Field& field : plan.tiling.value_or(Fields())) {
    EXPECT_EQ(to_real(to_string(field.value)), to_real(row.at(field.name))) << field.name;
  }
  if (plan.tiling && row.at("arch") == "v220") check_against_the_emulator(*call, budget);
}

TEST(Conformance, StockRuleGivesEveryRowOfTheVendorsAnswers) {
  if (!has_shared_data()) GTEST_SKIP() << "no reference data";
  const std::vector<CsvRow> rows = read_csv(kSharedData / "stock/groupnorm.csv");
  EXPECT_FALSE(rows.empty());
  for (const CsvRow& row : rows) {
    SCOPED_TRACE(fmt::format("{} {} groups={} budget={}", row.at("shape"), row.at("dtype"),
                             row.at("groups"), row.at("stack_budget")));
    check_row(row);
  }
}

}  // namespace
}  // namespace tiletune::test
