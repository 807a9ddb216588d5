#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

TEST(RowOps, PaddingStaysOutOfAReduction) {
  std::vector<float> x(std::size_t{2} * 513);
  x[512] = x[1025] = 1;
  for (const char* chip : {"ascend910b1", "ascend310p3"}) {
    const std::vector<float> y =
        Case({"rmsnorm", "2x513", "f32"}, chip).best_on({{"x", x}}).tensors.at("y");
    for (std::size_t i = 0; i < y.size(); ++i) EXPECT_NEAR(y[i], 22.5916 * x[i], 1e-4);
  }
}

TEST(RowOps, StockLayerNormCountsThePaddingAndOursDoesNot) {
  const Case odd({"layernorm", "1x2", "f32", {}, "call"});
  EXPECT_THAT(odd.best_on({{"x", {9, 11}}}).tensors.at("variance"), testing::ElementsAre(1));
  EXPECT_THAT(odd.stock_on({{"x", {9, 11}}}).tensors.at("variance"), testing::ElementsAre(301));
}

TEST(RowOps, AMaskedSoftmaxRowSurvivesEverySchedule) {
  std::vector<float> x(9000, -HUGE_VALF);
  x[8998] = 65504;
  x[8999] = 65504;
  for (const Fields& knobs : {Fields{{"schedule", "batch"}}, Fields{{"schedule", "api"}},
                              Fields{{"schedule", "stream"}, {"parts", 4}}}) {
    const std::vector<float> y =
        Case({"softmax", "1x9000", "f16"}).best_on({{"x", x}}, knobs).tensors.at("y");
    EXPECT_EQ(y[8999], 0.5);
    EXPECT_EQ(std::accumulate(y.begin(), y.end(), 0.0), 1);
  }
}

// 3 and 4 at the two ends of a row, times a size whose square f32 cannot hold.
TEST(L2Norm, TinyAndHugeRowsSurviveEverySchedule) {
  for (const float size : {1e-25F, 1e25F, 0x1p-149F, 0x1p125F}) {
    std::vector<float> x(5000);
    x.front() = 3 * size;
    x.back() = -4 * size;
    for (const auto& [text, knobs] : std::vector<std::pair<ProblemText, Fields>>{
             {{"l2norm", "1x5000", "f32"}, {{"schedule", "batch"}}},
             {{"l2norm", "1x5000", "f32"}, {{"schedule", "stream"}, {"parts", 4}}},
             {{"l2norm", "1x5000", "f32", {}, "call"}, {}}}) {
      const std::vector<float> y = Case(text).best_on({{"x", x}}, knobs).tensors.at("y");
      EXPECT_FLOAT_EQ(y.front(), 0.6F) << size;
      EXPECT_FLOAT_EQ(y.back(), -0.8F) << size;
      EXPECT_EQ(std::ranges::count(y, 0), 4998) << size;
    }
  }
}

TEST(L2Norm, ZerosGiveNanUnlessEpsClampsTheNorm) {
  const NamedArrays x{{"x", {0, 0, 3, 4, 30, 40, HUGE_VALF, 1}}};
  const auto nan = testing::IsNan();
  const auto near = [](float value) { return testing::FloatNear(value, 4e-3F); };
  for (const char* dtype : {"f16", "bf16", "f32"}) {
    EXPECT_THAT(
        Case({"l2norm", "4x2", dtype}).best_on(x).tensors.at("y"),
        testing::ElementsAre(nan, nan, near(0.6F), near(0.8F), near(0.6F), near(0.8F), nan, 0));
    EXPECT_THAT(Case({"l2norm", "4x2", dtype, {"eps=10"}}).best_on(x).tensors.at("y"),
                testing::ElementsAre(0, 0, near(0.3F), near(0.4F), near(0.6F), near(0.8F), nan, 0));
  }
}

TEST(RowOps, TheLongestAndTheMostRowsTune) {
  for (const char* op : {"layernorm", "rmsnorm", "softmax", "l2norm"}) {
    for (const char* chip : {"ascend910b1", "ascend310p3"}) {
      for (const char* shape : {"2x151936", "50001x1"})
        EXPECT_EQ(
            Case({op, shape, "f16"}, chip).tuned({.search = {.top = 1}, .explain = false}).why_none,
            "")
            << op << chip << shape;
    }
  }
  EXPECT_THAT(command("tune rmsnorm --shape 8x64 --dtype bf16 --device ascend310p3").err,
              HasSubstr("has no bf16"));
}

TEST(Add, DoubleBuffersCountTowardsUb) {
  const Finished done =
      command("run add --shape 48000:48000 --dtype f32 --knob cores=1,tile=24000,buffers=2");
  EXPECT_EQ(done.code, 1);
  EXPECT_THAT(done.err, testing::AllOf(HasSubstr("576,000 B"), HasSubstr("UB holds 196,352 B")));
}

// A byte after the output would be a BOUNDS fault, and a shared one a race.
TEST(Add, CoresThatShareABlockGiveExactSums) {
  std::vector<float> x(378);
  std::iota(x.begin(), x.end(), 0);
  const std::vector<float> y(x.begin(), x.begin() + 126);
  for (const char* chip : {"ascend910b1", "ascend310p3"}) {
    const ValueResult result = Case({"add", "3x126:126", "f32"}, chip)
                                   .best_on({{"x", x}, {"y", y}}, {{"cores", 3}, {"tile", 128}});
    EXPECT_TRUE(result.run.faults.empty());
    for (std::size_t i = 0; i < x.size(); ++i) EXPECT_EQ(result.tensors.at("z")[i], i + i % 126);
  }
}

TEST(Add, ShapesThatDoNotBroadcastAreRefused) {
  EXPECT_THAT(command("tune add --shape 3x4:3 --dtype f32").err, HasSubstr("do not broadcast"));
}

}  // namespace
}  // namespace tiletune::test
