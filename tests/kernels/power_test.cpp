#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

constexpr std::array kChips{"ascend910b1", "ascend310p3"};

std::vector<float> as_words(const std::vector<std::int32_t>& integers) {
  std::vector<float> words(integers.size());
  std::ranges::transform(integers, words.begin(),
                         [](std::int32_t n) { return std::bit_cast<float>(n); });
  return words;
}

Case power_case(std::size_t elements, const char* dtype, const std::string& attr, const char* chip,
                const char* scope = "call") {
  Case test({"power", std::to_string(elements), dtype, {attr}, scope}, chip);
  test.device.saturate = false;
  return test;
}

std::pair<std::int64_t, std::int64_t> counts_of(const ValueResult& result) {
  EXPECT_TRUE(result.passed()) << result.mismatch;
  return {result.run.slowest.counts.vector, result.run.slowest.counts.vector_barriers};
}

TEST(Power, StockHasTheVendorsInstructionsAndBarriers) {
  using Counts = std::pair<std::int64_t, std::int64_t>;
  // Two Duplicates a call, and one pass that is not full.
  EXPECT_EQ(counts_of(power_case(40, "f32", "mode=tt", kChips[0]).stock_on({})),
            Counts(2 + 40, 42));
  EXPECT_EQ(counts_of(power_case(40, "f32", "mode=tt", kChips[1]).stock_on({})),
            Counts(2 + 47, 48));
  EXPECT_EQ(counts_of(power_case(4096, "f32", "mode=tt", kChips[0]).stock_on({}, 1280)).first,
            2562);
  EXPECT_EQ(counts_of(power_case(4096, "f32", "mode=tt", kChips[0]).stock_on({}, 65792)).first, 42);

  for (const auto& [exponent, a, m] :
       {std::tuple{1, 0, 0}, {11, 3, 3}, {1023, 9, 511}, {1024, 10, 0}}) {
    const NamedArrays inputs{{"x", as_words(std::vector(64, 3))},
                             {"y", as_words(std::vector(64, exponent))}};
    // The loop around the passes adds one barrier.
    EXPECT_EQ(counts_of(power_case(64, "i32", "mode=tt", kChips[0]).stock_on(inputs)),
              Counts(31 + 10 * a + 9 * m, 34 + 9 * a + 9 * m));
    EXPECT_EQ(counts_of(power_case(64, "i32", "mode=tt", kChips[1]).stock_on(inputs)),
              Counts(36 + 15 * a + 9 * m, 39 + 14 * a + 9 * m));
  }
}

// Every pair of the values, in all three modes. The run's own reference is C's pow.
void check_table(const std::vector<float>& values, const char* dtype, const char* chip) {
  NamedArrays pairs;
  for (const float value : values) {
    pairs["x"].insert(pairs["x"].end(), values.size(), value);
    pairs["y"].insert(pairs["y"].end(), values.begin(), values.end());
    const std::string scalar = dtype[0] == 'i' ? fmt::to_string(std::bit_cast<std::int32_t>(value))
                                               : fmt::to_string(double{value});
    for (const auto& [attr, input] : {std::pair{"exponent=", "x"}, {"base=", "y"}}) {
      const ValueResult result =
          power_case(values.size(), dtype, attr + scalar, chip).best_on({{input, values}});
      EXPECT_TRUE(result.passed())
          << chip << ' ' << dtype << ' ' << attr << scalar << ": " << result.mismatch;
    }
  }
  const ValueResult result =
      power_case(pairs["x"].size(), dtype, "mode=tt", chip, "operator").best_on(pairs);
  EXPECT_TRUE(result.passed()) << chip << ' ' << dtype << ": " << result.mismatch;
}

TEST(Power, OursMatchesCOnTheSpecialValuesAndWrapsExactly) {
  const std::vector<float> reals{0,     -0.0F,   1,    -1,        0.5F,       -0.5F,
                                 2,     -2,      3,    -3,        2.5F,       -2.5F,
                                 1e-9F, 0x1p32F, 2047, HUGE_VALF, -HUGE_VALF, NAN};
  for (const char* chip : kChips) {
    check_table(reals, "f32", chip);
    check_table(reals, "f16", chip);
    check_table(
        as_words({0, 1, -1, 2, -2, 3, -3, 31, 32, 1023, (1 << 26) - 2, INT32_MAX, INT32_MIN}),
        "i32", chip);
  }
}

TEST(Power, AResultOfAllOnesLoadsNothing) {
  const Case ones({"power", "9000", "f32", {"exponent=0"}});
  const Listing listing = ones.listed({{"schedule", "ones"}, {"cores", 1}, {"tile", 1280}});
  ASSERT_FALSE(listing.candidates.empty());
  for (const Candidate& candidate : listing.candidates) {
    const Verdict verdict = ones.subject()->verify(candidate);
    EXPECT_FALSE(verdict.rules_out());
    EXPECT_TRUE(verdict.faults.empty());
  }
}

TEST(Power, TheDefectsOfStockAreShownAndNotInherited) {
  const auto compare = [](const char* dtype, const char* chip, float x, float y,
                          const char* wrong) {
    const Case test = power_case(1, dtype, "mode=tt", chip);
    const ValueResult stock = test.stock_on({{"x", {x}}, {"y", {y}}});
    EXPECT_THAT(stock.run.finished ? stock.mismatch : stock.run.faults.back().message,
                testing::HasSubstr(wrong));
    EXPECT_TRUE(test.best_on({{"x", {x}}, {"y", {y}}}).passed());
    EXPECT_THAT(test.tuned().warnings, testing::Contains(testing::HasSubstr("stock has a defect")));
    EXPECT_FALSE(test.tuned().best_drop_in);
  };
  const auto word = [](std::int32_t n) { return std::bit_cast<float>(n); };
  compare("f32", kChips[0], -2, 1e-9F, "is 1, not");
  compare("f32", kChips[1], -1, 0x1p32F, "nan, not 1");
  compare("i32", kChips[0], word(INT32_MAX), word(-2), "is 1, not 0");
  compare("i32", kChips[0], word(3), word(INT32_MIN), "cut off");
  compare("i32", kChips[1], word(3), word((1 << 26) - 2), "cut off");
}

TEST(Power, OneTileMayTakeMoreThan255Repeats) {
  for (const std::size_t length : {16320, 16321, 16384}) {
    const ValueResult result = power_case(length, "f32", "exponent=2", kChips[0], "operator")
                                   .best_on({{"x", std::vector<float>(length, 3)}},
                                            {{"cores", 1}, {"tile", round_up(i64(length), 64)}});
    EXPECT_THAT(result.tensors.at("z"), testing::Each(9));
  }
}

TEST(Power, TheExponentRangeSteersTheCostAlone) {
  const auto best_us = [](const char* range) {
    return power_case(2048, "i32", range, kChips[0]).tuned().ranking.at(0).run.time_us;
  };
  EXPECT_GT(best_us("exponent_range=0:1000000"), 2 * best_us("exponent_range=0:3"));
  EXPECT_THAT(power_case(64, "i32", "exponent_range=-2147483648:0", kChips[0]).tuned().warnings,
              testing::Contains(testing::HasSubstr("cut off")));
}

}  // namespace
}  // namespace tiletune::test
