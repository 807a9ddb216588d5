#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

TEST(Mean, StockHasTheVendorsInstructionsAndBarriers) {
  for (const char* chip : {"ascend910b1", "ascend310p3"}) {
    for (const auto& [shape, dtype, instructions, barriers] :
         {std::tuple{"2x5", "f32", 3, 1}, {"2x5000", "f32", 7, 6}, {"2x100", "f16", 12, 10}}) {
      const ValueResult result = Case({"mean", shape, dtype, {}, "call"}, chip).stock_on({});
      EXPECT_TRUE(result.passed()) << shape;
      EXPECT_EQ(result.run.slowest.counts.vector, instructions) << shape;
      EXPECT_EQ(result.run.slowest.counts.vector_barriers, barriers) << shape;
    }
  }
}

TEST(Mean, StockRunsAtOurMinimumAndOverrunsTheVendors) {
  const std::string problem = "mean --shape 32x513 --dtype f32 --scope call";
  const Json sizes = json_of("tmp-size " + problem);
  EXPECT_EQ(sizes["min_bytes"], 64);
  EXPECT_EQ(sizes["stock"]["min_bytes"], 32);
  EXPECT_EQ(command("run " + problem + " --stock --stack-budget 64").code, 0);
  const Finished overrun = command("run " + problem + " --stock --stack-budget 32");
  EXPECT_EQ(overrun.code, 1);
  EXPECT_THAT(overrun.err, HasSubstr("writes UB bytes 32..36, but its tensor ends at 32"));
  EXPECT_EQ(command("tune " + problem + " --stack-budget 32").code, 1);
}

TEST(Mean, SumsAreKeptInFloatUnlessStockIsToldOtherwise) {
  std::vector<float> row{2048, 1, -2048};
  row.resize(16);
  const Case wide({"mean", "1x16", "f16"});
  EXPECT_THAT(wide.best_on({{"x", row}}).tensors.at("y"), testing::ElementsAre(0.0625));
  EXPECT_THAT(wide.stock_on({{"x", row}}).tensors.at("y"), testing::ElementsAre(0.0625));

  const NamedArrays large{{"x", {40000, 40000}}};
  const Case narrow({"mean", "1x2", "f16", {"acc_dtype=f16"}, "call"}, "ascend310p3");
  EXPECT_THAT(narrow.stock_on(large).tensors.at("y"), testing::ElementsAre(32752));
  EXPECT_THAT(narrow.best_on(large).tensors.at("y"), testing::ElementsAre(40000));
}

TEST(Mean, TakesTrailingAxesInAnySpelling) {
  const Json plain = json_of("plan mean --shape 6x49 --dtype f16")["stock"];
  for (const char* axes : {"axes=2:3", "axis=-2,-1", "axes=[3,2];keepdims=1"}) {
    EXPECT_EQ(json_of("plan mean --shape 2x3x7x7 --dtype f16 --attr " + std::string(axes))["stock"],
              plain)
        << axes;
  }
  EXPECT_THAT(command("plan mean --shape 2x3x7 --dtype f16 --attr axes=0:2").err,
              HasSubstr("neighbouring"));
}

TEST(Mean, SharesOfATensorBeyond32BitsAddUp) {
  const Case huge({"mean", "8388624x256", "bf16"});
  const Tuned ranking = huge.tuned(
      {.search = {.top = 1}, .pinned = {{"cores", 48}, {"tile", 16384}}, .explain = false});
  const Outcome& best = ranking.ranking.at(0);
  EXPECT_EQ(best.verdict.verified, Verified::kSampled);
  std::int64_t rows = 0;
  for (std::int64_t core = 0; core < best.candidate.block_dim; ++core)
    rows += huge.op.planner.units_of_core(best.candidate, core).size();
  EXPECT_EQ(rows * 256, 2'147'487'744);
}

}  // namespace
}  // namespace tiletune::test
