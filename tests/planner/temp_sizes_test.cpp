#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

TEST(TempSizes, TheQueryAnswersBothWays) {
  const Json sine = json_of("tmp-size Sin --shape 4096 --dtype f16 --stack-budget 16KiB");
  EXPECT_EQ(sine["min_bytes"], 2048);
  EXPECT_EQ(sine["max_bytes"], 65536);
  EXPECT_EQ(sine["live_nodes"], 8);
  EXPECT_EQ(sine["max_tile_elements"], 1024);
  EXPECT_EQ(
      json_of("tmp-size sin --shape 4096 --dtype f16 --stack-budget 2047")["max_tile_elements"], 0);
  const Json rows = json_of("tmp-size log_softmax --shape 64x100 --dtype f16 --stack-budget 4000");
  EXPECT_EQ(rows["max_tile_elements"], 500);
  EXPECT_TRUE(rows["live_nodes"].is_null());
}

TEST(TempSizes, WhatTheVendorGetsWrongIsSaid) {
  const Json grad = json_of("tmp-size layernorm_grad --shape 1x64 --dtype f16");
  EXPECT_EQ(grad["stock"]["min_bytes"], 18 * 64);
  EXPECT_EQ(grad["min_bytes"], 36 * 64);
  const Json mean = json_of("tmp-size mean --shape 1x513 --dtype f16");
  EXPECT_EQ(mean["stock"]["min_bytes"], 2144);
  EXPECT_EQ(mean["min_bytes"], 2176);
  EXPECT_THAT(mean["warnings"].dump(), HasSubstr("undersized"));
  EXPECT_EQ(json_of("tmp-size power --shape 65 --dtype f32")["max_bytes"], 1792);
}

// The command that asks a row's question. `attrs` are the columns that are attributes.
std::string question(const std::string& op, const CsvRow& row,
                     const std::vector<std::string>& attrs) {
  std::string line =
      fmt::format("{} --shape {} --dtype {} --device {}", op, row.at("shape"), row.at("dtype"),
                  row.at("arch") == "v200" ? "ascend310p3" : "ascend910b1");
  for (const std::string& attr : attrs) line += fmt::format(" --attr {}={}", attr, row.at(attr));
  if (row.contains("attrs") && !row.at("attrs").empty()) line += " --attr " + row.at("attrs");
  if (row.contains("stack_budget")) line += " --stack-budget " + row.at("stack_budget");
  return line + " --format json";
}

TEST(Conformance, TheHostRulesGiveEveryRowOfTheVendorsSizes) {
  if (!has_shared_data()) GTEST_SKIP() << "no reference data";
  for (const CsvRow& row : read_csv(kSharedData / "stock/temp-sizes.csv")) {
    const std::string line = "tmp-size " + question(row.at("op"), row, {"reuse_source"});
    SCOPED_TRACE(line);
    const Finished done = command(line);
    const std::string& status = row.at("stock_status");
    EXPECT_EQ(done.code, status == "refused" ? 2 : 0) << done.err;
    if (done.code != 0) continue;
    const Json sizes = Json::parse(done.out);
    for (const char* key : {"min_bytes", "max_bytes"}) {
      EXPECT_EQ(std::to_string(sizes["stock"][key].get<std::uint32_t>()), row.at(key));
    }
    EXPECT_THAT(sizes["warnings"].dump(), HasSubstr(status == "overflow" ? "overflow"
                                                    : status == "ok"     ? ""
                                                                         : "below"));
  }
}

void check_plans(const std::string& op, const std::vector<std::string>& attrs) {
  for (const CsvRow& row : read_csv(kSharedData / "stock" / (op + ".csv"))) {
    const std::string line = "plan " + question(op, row, attrs);
    SCOPED_TRACE(line);
    const Finished done = command(line);
    const std::string& status = row.at("stock_status");
    if (status == "refused" && done.code == 2) continue;
    ASSERT_EQ(done.code, 0) << done.err;
    const Json plan = Json::parse(done.out);
    EXPECT_EQ(plan["stock"]["status"], status);
    EXPECT_TRUE(status == "ok" || !plan["warnings"].empty());
    if (status != "ok" && plan["stock"]["tiling"].is_null()) continue;
    for (const auto& [key, value] : plan["stock"]["tiling"].items()) {
      if (status == "overflow" && key.ends_with("_bytes")) continue;
      const std::string& wanted = row.at(key);
      EXPECT_TRUE(value.is_number_float() ? value.get<float>() == std::stof(wanted)
                                          : value.dump() == wanted)
          << key << ' ' << value;
    }
  }
}

TEST(Conformance, TheOtherOpsGiveEveryRowOfTheVendorsPlans) {
  if (!has_shared_data()) GTEST_SKIP() << "no reference data";
  check_plans("mean", {"acc_dtype", "reuse_source"});
  check_plans("layernorm", {"reuse_source"});
  check_plans("rmsnorm", {"basic_block"});
  check_plans("softmax", {});
  check_plans("power", {"mode", "reuse_source"});
}

}  // namespace
}  // namespace tiletune::test
