// The schedules of the row ops, the element-wise ops and GroupNorm that compute in registers.
#include <gmock/gmock.h>

#include "kernels/patterns/map/map_op.h"
#include "tests/support/complaints.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

constexpr const char* kChip = "ascend950pr";

// Runs the candidate with these knobs, in registers, on plain and on hard data.
void expect_right(const Case& test, Fields knobs, Budget budget = {}) {
  knobs.set("fuse", 1);
  const Listing listing = test.listed(knobs, budget);
  ASSERT_FALSE(listing.candidates.empty()) << test.problem.op << ' ' << to_string(knobs);
  const Candidate& one = listing.candidates[0];
  EXPECT_EQ(complaint(test, one), "") << describe(test, one);
}

class RegisterRows : public testing::TestWithParam<std::string> {
 protected:
  static void expect_right_in_each_type(const std::string& shape, const Fields& knobs,
                                        const std::string& attributes = "",
                                        const std::string& scope = "operator") {
    for (const char* dtype : {"f16", "bf16", "f32"})
      expect_right(Case({GetParam(), shape, dtype, {attributes}, scope}, kChip), knobs);
  }
};
INSTANTIATE_TEST_SUITE_P(Ops, RegisterRows,
                         testing::Values("layernorm", "rmsnorm", "softmax", "l2norm", "mean"),
                         [](const auto& op) { return op.param; });

// Eleven rows leave some over after every whole group.
TEST_P(RegisterRows, GoSideBySideAndTheRestInSegments) {
  for (const std::int64_t unroll : {1, 2, 4, 8}) {
    expect_right_in_each_type(
        "11x301",
        {{"schedule", "batch"}, {"cores", 1}, {"tile", 11 * 301}, {"pack", 0}, {"unroll", unroll}});
  }
  expect_right_in_each_type("9x128", {{"schedule", "batch"}}, "", "call");
}

TEST_P(RegisterRows, StayPackedIfTheyAreRagged) {
  expect_right_in_each_type("19x77", {{"cores", 1}, {"tile", 10 * 77}, {"pack", 1}, {"unroll", 4}});
}

TEST_P(RegisterRows, TakeALaneEachIfTheyAreShort) {
  expect_right_in_each_type("200x5",
                            {{"cores", 1}, {"tile", 150 * 5}, {"gather", 1}, {"unroll", 2}});
  expect_right_in_each_type("9x1", {{"gather", 1}});
}

// 34 chunks overflow the list.
TEST_P(RegisterRows, ComeInChunksIfTheyAreLong) {
  expect_right_in_each_type("8x2115",
                            {{"schedule", "stream"}, {"cores", 1}, {"tile", 64}, {"unroll", 1}});
  expect_right_in_each_type(
      "8x1500", {{"schedule", GetParam() == "mean" ? "split" : "stream"}, {"parts", 3}});
}

TEST(RegisterColumns, AreReadOnceOrInChunks) {
  for (const char* op : {"softmax", "l2norm", "mean"}) {
    for (const char* dtype : {"f16", "f32"}) {
      const Case test({op, "8x7x150", dtype, {"axis=1"}}, kChip);
      for (const std::int64_t lines : {3, 7})
        expect_right(test, {{"width", 80}, {"tile", 80 * lines}, {"unroll", 2}});
    }
  }
}

TEST(RegisterSchedules, NeedNextToNoStack) {
  expect_right(Case({"softmax", "16x1000", "f16"}, kChip), {{"schedule", "batch"}}, 0);
  expect_right(Case({"layernorm", "1x140000", "bf16"}, kChip), {}, 256);
  expect_right(Case({"mul", "9x70:70", "bf16"}, kChip), {}, 0);
}

// The chip's exponential gives 0 for these.
TEST(RegisterSchedules, SoftmaxKeepsSubnormalResults) {
  const ValueResult result =
      Case({"softmax", "1x3", "f32"}, kChip).best_on({{"x", {0, -90, -100}}}, {{"fuse", 1}});
  EXPECT_TRUE(result.passed()) << result.mismatch;
  EXPECT_GT(result.tensors.at("y").at(2), 0);
}

struct ScaledDifference : map::Elementwise<3> {
  static constexpr uint32_t kAttributes = 1;

  template <class T>
  static void compute(map::Out<T> z, map::In<T> a, map::In<T> b, map::In<T> c, T shift) {
    z = a - b;
    z = z * c;
    z = z + shift;
  }
  struct InRegisters {
    template <class V>
    static void compute(V& z, V& a, V& b, V& c, float shift) {
      z = a;
      z -= b;
      z *= c;
      z += shift;
    }
  };
};

TEST(RegisterMap, TakesSeveralInputsAndAttributes) {
  const Op op = map::make_op<ScaledDifference>(
      {.info = {.name = "scaled_difference",
                .summary = "",
                .attributes = {{.name = "shift",
                                .meaning = "",
                                .kind = Parameter::Kind::kReal,
                                .fallback = 0.5}}},
       .inputs = {"a", "b", "c"},
       .outputs = {{"z"}},
       .instructions = {CostClass::kAdd},
       .tolerance_ulps = 3,
       .hard_magnitude = 200},
      [](double a, double b, double c, double shift) {
        return map::Expected((a - b) * c + shift, std::abs((a - b) * c));
      });
  expect_right(Case(op, {"scaled_difference", "9x70:70:9x1", "f32"}, kChip), {});
}

TEST(RegisterMap, TakesEachKindOfLastInput) {
  for (const std::int64_t unroll : {1, 2, 4}) {
    for (const char* shape : {"3001:3001", "9x300:300", "300:9x300", "3x9x70:3x9x1"})
      expect_right(Case({"mul", shape, "bf16"}, kChip), {{"unroll", unroll}});
    expect_right(Case({"add", "777", "f16", {"scalar=0.1"}}, kChip), {{"unroll", unroll}});
  }
  for (const char* dtype : {"f16:f32", "f32:bf16", "bf16:f16"})
    expect_right(Case({"add", "9x70:9x1", dtype}, kChip), {});
}

// Tiles that start and end inside channels, and more of them than the list holds.
TEST(RegisterGroupNorm, TakesAnyChannels) {
  for (const char* dtype : {"f16", "f32"}) {
    for (const auto& [shape, tile] :
         {std::pair{"2x28x49", 256}, {"2x8x1100", 64}, {"2x40x64", 640}, {"2x600", 64}})
      expect_right(Case({"groupnorm", shape, dtype, {"groups=4"}}, kChip), {{"tile", tile}});
  }
}

TEST(RegisterKnobs, ExistOnlyOnAChipWithRegisters) {
  const std::string run = "run rmsnorm --shape 8x64 --dtype f16 --knob fuse=1,unroll=2";
  const Finished there = command(run + " --device " + kChip);
  EXPECT_EQ(there.code, 0) << there.err;
  EXPECT_THAT(there.out, HasSubstr("unroll=2"));
  EXPECT_THAT(command(run).err, HasSubstr("no such knob"));
}

}  // namespace
}  // namespace tiletune::test
