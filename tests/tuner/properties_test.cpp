#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "base/parallel.h"
#include "results/report.h"
#include "tests/support/complaints.h"
#include "tests/tuner/random_problems.h"

namespace tiletune::test {
namespace {

void check_candidates(const Case& test, const Listing& listing, std::size_t stride) {
  std::vector<std::string> wrong(listing.candidates.size());
  for_each_in_parallel(ceil_div(i64(wrong.size()), i64(stride)), [&](std::size_t i) {
    wrong[i * stride] = complaint(test, listing.candidates[i * stride]);
  });
  for (std::size_t i = 0; i < wrong.size(); ++i) {
    if (!wrong[i].empty()) RC_FAIL(describe(test, listing.candidates[i]) + ": " + wrong[i]);
  }
}

class Properties : public testing::TestWithParam<std::string> {};

// Thousands of tiny groups make thousands of instructions for every candidate.
bool is_quick(const Listing& listing) {
  std::int64_t steps = 0;
  for (const Candidate& one : listing.candidates) steps += one.steps * one.block_dim;
  return steps < 300'000;
}

TEST_P(Properties, EveryAdmittedCandidateIsRightAndTimedAlike) {
  EXPECT_TRUE(rc::check([&] {
    const Case test = any_case(GetParam(), 20'000);
    const Listing listing = test.listed();
    RC_PRE(is_quick(listing));
    check_candidates(test, listing, 1);
  }));
}

// Large enough to split groups and to overflow UB, so only some candidates are tried.
TEST_P(Properties, SoAreThoseOfLargerProblems) {
  EXPECT_TRUE(rc::check([&] {
    const Case test = any_case(GetParam(), 300'000);
    const Listing listing = test.listed();
    check_candidates(test, listing, listing.candidates.size() / 12 + 1);
  }));
}

TEST_P(Properties, SoAreThoseWithKnobsThatAUserFixes) {
  EXPECT_TRUE(rc::check([&] {
    const Case test = any_case(GetParam(), 10'000);
    const Fields pinned = any_knobs(test.op, test.device);
    const Listing listing = test.listed(pinned);
    RC_PRE(is_quick(listing));
    check_candidates(test, listing, 1);
  }));
}

TEST_P(Properties, PruningAndThreadsChangeNoReport) {
  EXPECT_TRUE(rc::check([&] {
    const Case test = any_case(GetParam(), 6'000);
    RC_PRE(is_quick(test.listed()));
    const auto report = [&](int jobs, bool exhaustive) {
      Json json;
      with_threads(jobs, [&] {
        const TuneOptions options{.budgets = {8192, std::nullopt},
                                  .search = {.top = 3, .exhaustive = exhaustive}};
        for (const Ranking& ranking : tune(*test.subject(), options))
          json.push_back(result_json(*test.subject(), ranking));
      });
      return json;
    };
    Json pruned = report(1, false);
    RC_ASSERT(pruned.dump() == report(3, false).dump());
    Json exhaustive = report(2, true);
    for (Json* json : {&pruned, &exhaustive}) {
      for (Json& result : *json) result.erase("candidates");
    }
    RC_ASSERT(Json::diff(pruned, exhaustive).dump() == "[]");
  }));
}

TEST_P(Properties, MinBytesGivesAVerifiedTilingWhereTheCallFits) {
  const Parameter& schedule = op_named(GetParam()).planner.info().knobs[0];
  if (std::ranges::count(schedule.choices, "api") == 0) GTEST_SKIP() << "it has no call";
  EXPECT_TRUE(rc::check([&] {
    Case call = any_case(GetParam(), 8'000);
    const bool has_our_library = call.device.features().other_library == nullptr;
    RC_PRE(has_our_library);
    const std::string status = call.op.planner.stock_plan(call.problem, call.device, {}).status;
    // No size makes the vendor's row kernels right for these, and they take no middle axis.
    RC_PRE(GetParam() == "groupnorm" ||
           (status != "unsafe_padding" && status != "unsafe_length" && status != "refused"));
    RC_PRE(call.problem.dtype() != DType::kBf16);  // which the vendor's sizes are not for
    call.problem.scope = Scope::kCall;
    const TempSizes sizes = call.op.planner.temp_sizes(call.problem, call.device, {});
    RC_PRE(fmt::to_string(fmt::join(sizes.warnings, "")).find("does not fit UB") ==
           std::string::npos);
    const Tuned ranking = call.tuned({.budgets = {sizes.sound.min_bytes}, .explain = false});
    RC_ASSERT(ranking.why_none == "");
    RC_ASSERT(ranking.ranking[0].verdict.verified == Verified::kFull);
  }));
}

INSTANTIATE_TEST_SUITE_P(Ops, Properties, testing::ValuesIn(npu_ops()),
                         [](const auto& op) { return op.param; });

}  // namespace
}  // namespace tiletune::test
