// What the host functions of cann/asc-devkit, at commit 0da921b, answer on an Ascend 950 for 16
// rows of 1024 elements.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/console.h"

namespace tiletune::test {
namespace {

struct VendorsAnswer {
  const char* question;
  std::int64_t min_bytes, max_bytes;
};

constexpr VendorsAnswer kAnswersWithRegisters[]{
    {"sin --dtype f16", 2048, 262144},
    {"gelu --dtype f32", 768, 196608},
    {"round --dtype f16", 0, 0},
    {"power --dtype f16", 196608, 196608},
    {"softmax --dtype f16", 67136, 70656},
    {"log_softmax --dtype f32", 67136, 70144},
    {"softmax_flash --dtype f32 --attr update=1", 66048, 70144},
    {"softmax_flash_v2 --dtype f16", 67136, 70144},
    {"softmax_flash_v2 --dtype f16 --attr update=1", 67584, 70656},
    {"softmax_flash_v2 --dtype f32 --attr update=1", 1280, 4608},
    {"softmax_flash_v3 --dtype f16 --attr update=1", 70144, 70144},
    {"softmax_grad --dtype f16", 512, 202752},
    {"softmax_grad --dtype f32 --attr front=1", 256, 70144},
    {"rmsnorm --dtype f16", 8224, 131136},
    {"layernorm --dtype f32", 12416, 196736},
    {"layernorm_rstd --dtype f16", 576, 576},
    {"layernorm_grad --dtype f16", 8192, 8192},
    {"normalize --dtype f32", 0, 0},
    {"welford_update --dtype f16", 0, 0},
    {"sum --dtype f32", 64, 64},
    {"mean --dtype f16", 4128, 4128},
    {"reduce_sum --dtype f32", 32768, 32768},
    {"reduce_max --dtype f32", 4096, 4096},
    {"reduce_max --dtype f16 --attr pattern=ra", 16384, 16384},
    {"broadcast --dtype f16", 0, 0},
    {"ascend_quant --dtype f16", 512, 32768},
    {"top_k --dtype f32", 20480, 20480}};

Json sizes_with_registers(std::string_view question) {
  return json_of(fmt::format("tmp-size {} --shape 16x1024 --device ascend950dt", question));
}

TEST(VendorsSizes, AreGivenForAChipWithRegisters) {
  for (const auto& [question, min_bytes, max_bytes] : kAnswersWithRegisters) {
    const Json stock = sizes_with_registers(question)["stock"];
    EXPECT_EQ(stock["min_bytes"], min_bytes) << question;
    EXPECT_EQ(stock["max_bytes"], max_bytes) << question;
  }
}

TEST(VendorsSizes, ThatHoldThePartialSumsOfOnlyOneRowGetAWarning) {
  const Json sizes = sizes_with_registers("sum --dtype f32");
  EXPECT_EQ(sizes["min_bytes"], 4 * (15 * 32 + 16));
  EXPECT_THAT(sizes["warnings"], testing::Not(testing::IsEmpty()));
}

}  // namespace
}  // namespace tiletune::test
