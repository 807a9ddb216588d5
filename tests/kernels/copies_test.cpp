// The GPU ops: the emulator, a real OpenCL device and the reference, against each other.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <numeric>

#include "kernels/gpu/check.h"
#include "kernels/gpu/opencl.h"
#include "tests/support/cases.h"
#include "tests/tuner/random_problems.h"

namespace tiletune::test {
namespace {

TEST(Copies, EveryAdmittedCandidateGivesTheReferencesBits) {
  EXPECT_TRUE(rc::check([] {
    const Case copy = any_copy();
    const std::vector<Candidate> all = copy.listed().candidates;
    RC_ASSERT(!all.empty());
    for (const Candidate& candidate : all) {
      const Verdict verdict = copy.subject()->verify(candidate);
      if (verdict.rules_out())
        RC_FAIL(to_string(candidate.knobs) + ": " + verdict.failure + verdict.hard_failure);
      RC_ASSERT(verdict.verified == Verified::kFull);
    }
  }));
}

TEST(Copies, AnOpenClDeviceGivesTheSameBits) {
  ASSERT_FALSE(gpu::opencl_devices().empty()) << "install pocl-opencl-icd";
  EXPECT_TRUE(rc::check([] {
    const Case copy = any_copy();
    const Candidate candidate = *rc::gen::elementOf(copy.listed().candidates);
    const std::unique_ptr<gpu::Copy> reference = copy.op.copy(copy.problem);
    const bool hard_data = true;
    const std::string failure =
        gpu::Bench(0, *reference, hard_data).measure(gpu::tiling_of(candidate), 1).failure;
    if (!failure.empty()) RC_FAIL(to_string(candidate.knobs) + ": " + failure);
  }));
}

TEST(Copies, TheEmulatorExposesTheDefectsOfAclsTemplate) {
  const auto verdict_with = [](const ProblemText& text, const std::string& option,
                               std::int64_t value) {
    const Case copy(text, "mali-g710");
    Candidate stock = copy.op.planner.baseline(copy.problem, copy.device, {}).candidate.value();
    std::any_cast<gpu::Tiling&>(stock.tiling).launches[0].options.at(option) = {value};
    return copy.subject()->verify(stock);
  };
  const ProblemText dense{"reshape", "6x70", "f32", {"to=3x7x20"}};
  EXPECT_FALSE(verdict_with(dense, "M0", 1).rules_out());
  EXPECT_FALSE(verdict_with(dense, "M0", 7).rules_out());
  EXPECT_THAT(verdict_with(dense, "M0", 2).faults, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(verdict_with({"reshape", "6x70", "f32", {"to=210x2"}}, "VECTOR", 4).faults,
              testing::Not(testing::IsEmpty()));
  EXPECT_TRUE(verdict_with(dense, "VECTOR", 2).rules_out());  // with the old window

  const ProblemText padded{"reshape", "6x70", "f32", {"to=3x7x20;dst_padding=0:0:1:1"}};
  EXPECT_TRUE(verdict_with(padded, "M0", 1).rules_out());
  const Tuned ranking = Case(padded, "mali-g710").tuned();
  EXPECT_FALSE(ranking.stock_is_baseline);
  EXPECT_EQ(ranking.ranking.at(0).verdict.verified, Verified::kFull);
}

TEST(FieldCases, UnalignedBlockedChannelsJoinInOrder) {
  const Case join({"concat", "1x24x1x1:1x24x1x1", "f32", {"layout=aBcd16b"}}, "arc-a770");
  constexpr std::uint64_t kNan = 0x7fc00000;
  std::map<int, gpu::Words> inputs{{0, gpu::Words(32, kNan)}, {1, gpu::Words(32, kNan)}};
  std::iota(inputs[0].begin(), inputs[0].begin() + 24, 0);
  std::iota(inputs[1].begin(), inputs[1].begin() + 24, 24);
  gpu::Words expected(48);
  std::iota(expected.begin(), expected.end(), 0);
  const Listing listing = join.listed();
  for (const Candidate& candidate : listing.candidates) {
    EXPECT_EQ(gpu::check(*join.op.copy(join.problem), gpu::tiling_of(candidate),
                         {.inputs = &inputs, .keeps_output = true})
                  .output,
              expected);
  }
}

TEST(Copies, HugeAndManyInputsGetVerifiedWinners) {
  const std::vector<std::string> many(130, "2x3x5");
  std::vector<ProblemText> problems{{"concat", "3x1000000000:3x700000001", "i8"},
                                    {"concat", fmt::format("{}", fmt::join(many, ":")), "f16"},
                                    {"reshape", "5x1000000000", "u8", {"to=1000000000x5"}}};
  for (const char* op : {"concat", "reshape"}) {
    if (has_shared_data()) std::ranges::copy(model_problems(op), std::back_inserter(problems));
  }
  for (const ProblemText& text : problems) {
    const Tuned ranking = Case(text, find_op(text.op).planner.info().default_device).tuned();
    ASSERT_EQ(ranking.why_none, "") << text.shape;
    EXPECT_THAT(ranking.ranking[0].verdict.verified,
                testing::AnyOf(Verified::kFull, Verified::kSampled));
    EXPECT_THAT(ranking.warnings,
                testing::Not(testing::Contains(testing::HasSubstr("were removed"))));
  }
}

}  // namespace
}  // namespace tiletune::test
