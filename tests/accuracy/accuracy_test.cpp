#include <gmock/gmock.h>

#include "tests/accuracy/comparison.h"
#include "tests/support/cases.h"

namespace tiletune::accuracy {
namespace {

TEST(Accuracy, WholeKernelsMatchTheSiliconAsTheDeviceFilesSay) {
  std::vector<std::string> skipped;
  const Comparisons all =
      replay_scenarios(test::kSourceDir / "tests/accuracy/scenarios.yaml", skipped);
  EXPECT_THAT(skipped, testing::IsEmpty());
  const Errors tasks = errors_of(only(all, &Comparison::figure, "task_us"));
  EXPECT_LE(tasks.mean, 5);
  EXPECT_LE(tasks.worst, 15);
  EXPECT_LE(errors_of(only(all, &Comparison::family, "bank")).worst, 1);
  EXPECT_LE(errors_of(only(all, &Comparison::figure, "vec_us")).worst, 6);
  const Order order = order_of(all);
  EXPECT_GT(order.pairs, 30);
  EXPECT_GE(order.right, 0.95 * order.pairs);

  for (const char* chip : {"ascend910b1", "ascend910b2", "ascend910b3", "ascend910b4"}) {
    const Device::Error stated = builtin_device(chip).error.value();
    EXPECT_NEAR(stated.mean_percent, tasks.mean, 0.05) << chip;
    EXPECT_NEAR(stated.worst_percent, tasks.worst, 0.05) << chip;
  }
}

TEST(Accuracy, EveryPublishedTableIsMatched) {
  if (!test::has_shared_data()) GTEST_SKIP() << "no reference data";
  const Comparisons all = replay_tables(test::kSharedData / "ascend");
  EXPECT_GT(all.size(), 1000U);
  for (const std::string& family : distinct(all, &Comparison::family)) {
    EXPECT_LE(errors_of(only(all, &Comparison::family, family)).mean, 6) << family;
  }
}

TEST(Accuracy, TheStockGroupNormOperatorIsNearTheVendorsAndNotSlower) {
  if (!test::has_shared_data()) GTEST_SKIP() << "no reference data";
  const Errors errors = errors_of(
      only(replay_library(test::kSharedData / "ascend"), &Comparison::family, "groupnorm"));
  EXPECT_LE(errors.median, 25);
  EXPECT_LE(errors.signed_median, 0);
}

}  // namespace
}  // namespace tiletune::accuracy
