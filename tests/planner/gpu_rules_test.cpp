#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

void expect_plan(const std::string& line, const CsvRow& row, const std::vector<std::string>& keys) {
  SCOPED_TRACE(line);
  const Finished done = command(fmt::format("plan {} --dtype {} --device {} --format json", line,
                                            row.at("dtype"), row.at("device")));
  ASSERT_EQ(done.code, 0) << done.err;
  Json stock = Json::parse(done.out)["stock"];
  EXPECT_EQ(stock["status"], row.at("stock_status"));
  for (const std::string& key : keys) {
    const Json value = stock["tiling"][key];
    EXPECT_EQ(value.is_null() ? "" : text_of(value), row.at(key)) << key;
  }
}

TEST(Conformance, ConcatGivesEveryRowOfOneDnnsPlans) {
  if (!has_shared_data()) GTEST_SKIP() << "no reference data";
  for (const CsvRow& row : read_csv(kSharedData / "stock/concat.csv")) {
    std::string line = "concat --shape " + row.at("shapes");
    for (const char* attr : {"axis", "dst_dtype", "layout", "dst_layout", "scales_mask"})
      line += fmt::format(" --attr {}={}", attr, row.at(attr));
    expect_plan(
        line, row,
        {"sub_group_size", "iter_dim", "iter_chunk", "gws", "lws", "large_index", "options_crc32"});
  }
}

TEST(Conformance, ReshapeGivesEveryRowOfAclsPlans) {
  if (!has_shared_data()) GTEST_SKIP() << "no reference data";
  for (const CsvRow& row : read_csv(kSharedData / "stock/reshape.csv")) {
    expect_plan(
        fmt::format("reshape --shape {} --attr to={}", row.at("src_shape"), row.at("dst_shape")),
        row, {"n0", "m0", "partial_n0", "window", "gws", "lws", "build_options", "config_id"});
  }
}

TEST(GpuRules, OnlyAnUnpaddedReshapeIsAFreeView) {
  const std::string line = "plan reshape --shape 6x10 --dtype f32 --attr to=4x15";
  EXPECT_THAT(json_of(line)["warnings"].dump(), testing::HasSubstr("free view"));
  EXPECT_THAT(json_of(line + " --attr src_padding=0:2:0:0")["warnings"].dump(),
              testing::Not(testing::HasSubstr("free view")));
}

}  // namespace
}  // namespace tiletune::test
