#include <gmock/gmock.h>

#include "base/text.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

struct Refusal {
  std::string line;
  std::string cause;
  std::string remedy;
};

TEST(BadInput, ExitsWithTwoAndNamesTheCauseAndTheRemedy) {
  const std::string shaped = "tune groupnorm --dtype f16 --groups 2 --shape ";
  const std::string good = shaped + "2x4x8 ";
  const std::string run = "run groupnorm --dtype f16 --groups 2 --shape 2x4x8 ";
  for (const auto& [line, cause, remedy] : std::vector<Refusal>{
           {shaped + "2x0x8", "dimension 2 is 0", "must be positive"},
           {shaped + "2x-4x8", "dimension 2 is -4", "must be positive"},
           {shaped + "4294967296x4294967296", "overflows", "Check the dimensions"},
           {shaped + "99999999999999999999x4", "overflows", "Check the dimensions"},
           {shaped + "2xfourx8", "'four'", "such as 2x320x64x64"},
           {shaped + "8", "rank 2 or more", "Write N x C"},
           {shaped + "2x5x8", "5 channels are not divisible by 2", "a divisor of 5"},
           {shaped + "65536x2x1048576", "2^33", "part of the batch"},
           {"tune grupnorm --shape 2x4 --dtype f16", "'grupnorm' is unknown", "'groupnorm'?"},
           {"tune groupnorm --shape 2x4 --groups 2 --dtype f17", "'f17' is unknown", "Choose from"},
           {"tune groupnorm --shape 2x4 --groups 2 --dtype i32", "does not take i32",
            "f16, bf16, f32"},
           {"tune groupnorm --shape 2x4 --dtype f16", "'groups': it is missing", "--attr groups="},
           {"tune groupnorm --dtype f16", "--shape: it is required", "as in --shape"},
           {good + "--attr epz=1", "no such attribute", "'eps'?"},
           {good + "--attr groups=4", "both 4 and 2", "Give it once"},
           {good + "--eps 0", "not a positive number", "such as 1e-5"},
           {good + "--device ascend911", "neither a built-in device nor a file", "ascend910b1"},
           {good + "--stack-budget lots", "not a size", "16KiB"},
           {good + "--stack-budget 16,384", "one size or several", "without commas"},
           {good + "--jobs 0", "out of range", "from 1 to"},
           {good + "--format xml", "'xml' is unknown", "table, json, yaml"},
           {good + "--out /dev/null/out", "cannot be written", "may write to"},
           {run + "--knob tiles=64", "no such knob", "'tile'?"},
           {run + "--knob buffers=9", "from 1 to 4", "input buffers"},
           {run + "--stock --knob cores=1", "stock has no knobs", "Leave out"},
           {run + "--input x=missing.npy", "cannot be read", "path of a file"},
           {"tnue", "'tnue' is unknown", "'tune'?"}}) {
    const Finished refused = command(std::string(trim(line)));
    EXPECT_EQ(refused.code, 2) << line;
    EXPECT_EQ(refused.out, "") << line;
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr(cause), HasSubstr(remedy))) << line;
  }
}

TEST(BadInput, ATooSmallBudgetExitsWithOneAndNamesTheSmallestThatWorks) {
  const ScratchFolder folder;
  const std::string line = "tune groupnorm --shape 2x16x8x8 --dtype f16 --groups 4 --stack-budget ";
  const Finished refused = command(line + "64 --out " + folder / "out");
  EXPECT_EQ(refused.code, 1);
  EXPECT_TRUE(Json::parse(contents(folder / "out/report.json"))["results"][0]["best"].is_null());

  const std::string lead = "the smallest that works is ";
  ASSERT_THAT(refused.err, HasSubstr(lead));
  const int smallest = std::stoi(refused.err.substr(refused.err.find(lead) + lead.size()));
  EXPECT_EQ(command(line + std::to_string(smallest)).code, 0);
  EXPECT_EQ(command(line + std::to_string(smallest - 1)).code, 1);
}

}  // namespace
}  // namespace tiletune::test
