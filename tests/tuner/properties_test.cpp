#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <tbb/parallel_for.h>

#include "results/report.h"
#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

// Odd sizes, one group, one channel a group, more than 64 groups, rank 2.
ProblemText any_problem(std::int64_t most_elements) {
  const auto one_of = [](std::vector<std::int64_t> values) {
    return *rc::gen::elementOf(std::move(values));
  };
  while (true) {
    const std::int64_t groups = one_of({1, 1, 2, 3, 8, 32, 67});
    const Shape shape{one_of({1, 1, 2, 3, 7, 70}), groups * one_of({1, 1, 2, 5, 16, 300}),
                      one_of({1, 1, 2, 7, 8, 16, 24, 49, 64, 81, 256, 1000, 2049, 9000})};
    if (element_count(shape) > most_elements) continue;
    return {"groupnorm",
            to_string(shape[2] == 1 ? Shape{shape[0], shape[1]} : shape),
            *rc::gen::element<std::string>("f16", "bf16", "f32"),
            {fmt::format("groups={}", groups), fmt::format("reuse_source={}", one_of({0, 1}))},
            *rc::gen::element<std::string>("operator", "operator", "call"),
            *rc::gen::element<std::string>("cold", "warm")};
  }
}

std::string describe(const Problem& p, const Candidate& candidate) {
  return fmt::format("{} {} {} {} {}: {}", to_string(p.shapes), name(p.dtype), to_string(p.attrs),
                     name(p.scope), name(p.l2), to_string(candidate.knobs));
}

// Empty if all is well.
std::string complaint(const Case& test, const Candidate& candidate) {
  const emu::RunResult timing = time_candidate(test.subject(), candidate);
  for (const DataKind kind : {DataKind::kPlain, DataKind::kHard}) {
    const ValueResult values = run_values(test.subject(), candidate, {kind});
    if (!values.run.faults.empty()) return values.run.faults[0].message;
    if (!values.mismatch.empty()) return values.mismatch;
    if (values.run.slowest.cycles != timing.slowest.cycles) {
      return fmt::format("all cores with values take {} cycles, their classes {}",
                         values.run.slowest.cycles, timing.slowest.cycles);
    }
  }
  const double floor_us = test.op.planner.floor_us(test.problem, test.device);
  if (timing.time_us < std::max(candidate.lower_bound_us, floor_us)) {
    return fmt::format("{} us is below the bound {} or the floor {}", timing.time_us,
                       candidate.lower_bound_us, floor_us);
  }
  return "";
}

void check_candidates(const Case& test, const Space& space, std::size_t stride) {
  std::vector<std::string> wrong(space.candidates.size());
  tbb::parallel_for(std::size_t{0}, wrong.size(), stride,
                    [&](std::size_t i) { wrong[i] = complaint(test, space.candidates[i]); });
  for (std::size_t i = 0; i < wrong.size(); ++i) {
    if (!wrong[i].empty()) RC_FAIL(describe(test.problem, space.candidates[i]) + ": " + wrong[i]);
  }
}

// Thousands of tiny groups make thousands of instructions for every candidate.
bool is_quick(const Space& space) {
  std::int64_t steps = 0;
  for (const Candidate& one : space.candidates) steps += one.steps * one.block_dim;
  return steps < 600'000;
}

RC_GTEST_PROP(Properties, EveryAdmittedCandidateIsRightAndTimedAlike, ()) {
  const Case test(any_problem(20'000));
  const Space space = test.space();
  RC_PRE(is_quick(space));
  check_candidates(test, space, 1);
}

// Large enough to split groups and to overflow UB, so only some candidates are tried.
RC_GTEST_PROP(Properties, SoAreThoseOfLargerProblems, ()) {
  const Case test(any_problem(300'000),
                  *rc::gen::element<std::string>("ascend910b1", "ascend910b4"));
  const Space space = test.space();
  check_candidates(test, space, space.candidates.size() / 12 + 1);
}

RC_GTEST_PROP(Properties, SoAreThoseWithKnobsThatAUserFixes, ()) {
  const Case test(any_problem(10'000));
  const auto pick = [](std::int64_t least, std::int64_t most) {
    return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
  };
  Fields pinned{{"cores", pick(1, 60)}, {"buffers", pick(1, 4)}, {"mask", pick(8, 64)}};
  if (pick(0, 2) != 0) {
    pinned.set("tile", pick(1, 3000));
    pinned.set("parts", pick(1, 5));
    pinned.set("resident", pick(0, 6));
    pinned.set("bypass_l2", pick(0, 16));
    pinned.set("fold", pick(1, 3));
  }
  check_candidates(test, test.space(pinned), 1);
}

RC_GTEST_PROP(Properties, PruningAndThreadsChangeNoReport, ()) {
  const Case test(any_problem(6'000));
  RC_PRE(is_quick(test.space()));
  const auto report = [&](int jobs, bool exhaustive) {
    Json json;
    with_threads(jobs, [&] {
      const TuneOptions options{.budgets = {8192, std::nullopt},
                                .search = {.top = 3, .exhaustive = exhaustive}};
      json = report_json(test.subject(), tune(test.subject(), options));
    });
    return json;
  };
  Json pruned = report(1, false);
  RC_ASSERT(pruned.dump() == report(3, false).dump());
  Json exhaustive = report(2, true);
  for (Json* json : {&pruned, &exhaustive}) {
    for (Json& result : (*json)["results"]) result.erase("candidates");
  }
  RC_ASSERT(Json::diff(pruned, exhaustive).dump() == "[]");
}

RC_GTEST_PROP(Properties, MinBytesGivesAVerifiedTilingWhereTheCallFits, ()) {
  Case call(any_problem(8'000));
  call.problem.scope = Scope::kCall;
  const TempSizes sizes = call.op.planner.temp_sizes(call.problem, call.device, {});
  RC_PRE(fmt::to_string(fmt::join(sizes.warnings, "")).find("does not fit UB") ==
         std::string::npos);
  const Ranking ranking = call.tuned({.budgets = {sizes.sound.min_bytes}, .explain = false});
  RC_ASSERT(ranking.why_none == "");
  RC_ASSERT(ranking.ranking[0].verdict.verified == Verified::kFull);
}

}  // namespace
}  // namespace tiletune::test
