#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <random>

#include "tests/support/console.h"
#include "tests/tuner/random_problems.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

// Knobs as a user might type them: from the ranges that `list ops` gives, and knowing nothing of
// what the search would list. Half of them differ from `near` in a knob or two.
class KnobSampler {
 public:
  KnobSampler(const Case& test, std::uint64_t seed)
      : parameters_(test.op.planner.info().knobs_on(test.device)),
        cores_(test.device.cores),
        random_(seed) {}

  Fields next(const Fields& near) {
    const bool mutates = !near.empty() && below(2) == 0;
    Fields knobs;
    for (const Parameter& knob : parameters_) {
      if (knob.name == "round_groups") continue;  // the tile says the same
      const Value* kept =
          mutates && below(parameters_.size()) >= 2 ? near.find(knob.name) : nullptr;
      knobs.set(knob.name, kept != nullptr ? *kept : any_value(knob));
    }
    return knobs;
  }

 private:
  std::int64_t below(std::uint64_t bound) { return i64(random_() % bound); }

  Value any_value(const Parameter& knob) {
    if (knob.kind == Parameter::Kind::kChoice) return knob.choices[below(knob.choices.size())];
    if (knob.kind == Parameter::Kind::kSwitch) return below(2);
    if (knob.name == "cores") return below(3) == 0 ? cores_ : 1 + below(cores_);
    if (knob.fallback && below(2) == 0) return *knob.fallback;
    if (knob.most <= 64) return knob.least + below(knob.most - knob.least + 1);
    const std::int64_t octave = std::int64_t{1} << below(knob.fallback ? 6 : 16);
    const std::int64_t grain = std::min<std::int64_t>(octave, std::int64_t{1} << below(10));
    return std::min(round_down(octave + below(octave), grain), knob.most);
  }

  std::vector<Parameter> parameters_;
  std::int64_t cores_;
  std::mt19937_64 random_;
};

std::string flags_of(const Case& test, std::int64_t budget) {
  const Problem& p = test.problem;
  std::string attrs = to_string(p.attrs);
  std::ranges::replace(attrs, ' ', ';');
  return fmt::format(
      "{} --shape {} --dtype {} --attr '{}' --scope {} --l2 {} --device {} --stack-budget {}", p.op,
      shape_text(p), dtype_text(p), attrs, name(p.scope), name(p.l2), test.device.name, budget);
}

struct Challenge {
  std::int64_t accepted = 0;  // different tilings within the budget
  double ratio = 1;           // of the winner's time to the best of them; infinite without a winner
  std::string story;
};

Challenge challenge(const Case& test, std::int64_t budget, std::uint64_t seed, int samples) {
  const Tuned ranking = test.tuned({.budgets = {budget}, .search = {.top = 1}, .explain = false});
  const Outcome* winner = ranking.ranking.empty() ? nullptr : ranking.ranking.data();
  const double winner_us = winner != nullptr ? winner->run.time_us : HUGE_VAL;
  const Fields winning = winner != nullptr ? winner->candidate.knobs : Fields();
  const std::unique_ptr<Space> space = test.op.planner.space(test.problem, test.device);
  KnobSampler sampler(test, seed);
  std::set<std::string> seen;
  Challenge result{.story = flags_of(test, budget)};
  Fields best = winning;
  std::int64_t steps_left = 20'000'000;
  for (double best_us = winner_us; samples-- > 0 && steps_left > 0;) {
    const Fields wish = sampler.next(best);
    if (space->family_of(wish) == nullptr) continue;
    const Realized realized = space->realize(space->outline(wish).knobs);
    const auto* rival = std::get_if<Candidate>(&realized);
    if (rival == nullptr || rival->stack_bytes > budget ||
        !seen.insert(to_string(rival->knobs)).second)
      continue;
    // Far more instructions than the winner's take long to emulate, and cannot win.
    if (winner != nullptr && rival->steps > 20'000 + 16 * winner->candidate.steps) continue;
    ++result.accepted;
    if (rival->lower_bound_us >= best_us) continue;
    steps_left -= rival->steps * std::ssize(rival->classes);
    if (test.subject()->time(*rival).run.time_us >= best_us) continue;
    // As `run` does it, which also verifies.
    const Tuned ran = test.tuned({.budgets = {budget}, .pinned = rival->knobs, .explain = false});
    if (ran.ranking.empty()) continue;
    best = rival->knobs;
    best_us = ran.ranking[0].run.time_us;
    result.ratio = winner_us / best_us;
    result.story =
        fmt::format("{}: {:.3f} us with '{}', but {:.3f} us with '{}'", flags_of(test, budget),
                    winner_us, to_string(winning), best_us, to_string(best));
  }
  return result;
}

std::int64_t any_small_budget() {
  const std::int64_t octave = *rc::gen::element(512, 1024, 2048, 4096, 8192, 16384, 32768);
  return octave + octave * *rc::gen::element(0, 0, 1, 2, 3) / 4;
}

std::uint64_t any_seed() {
  return *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
}

class Budgets : public testing::TestWithParam<std::string> {};

TEST_P(Budgets, TheWinnerIsWithinThreePercentOfAnyTilingThatRunAccepts) {
  EXPECT_TRUE(rc::check([&] {
    const Case test = any_case(GetParam(), 60'000);
    const Challenge result = challenge(test, any_small_budget(), any_seed(), 600);
    if (result.ratio > 1.03) RC_FAIL(result.story);
  }));
}

// The same at length, with a line for each case. docs/search.md has the command.
TEST_P(Budgets, DISABLED_SoItIsOfLargerProblemsAndMoreTilings) {
  rc::check([&] {
    const Case test = any_case(GetParam(), 3'000'000);
    const Challenge result = challenge(test, any_small_budget(), any_seed(), 6000);
    fmt::print("{:.4f} of {} tilings {}\n", result.ratio, result.accepted, result.story);
    std::fflush(stdout);
    EXPECT_LE(result.ratio, 1.03);
  });
}

TEST_P(Budgets, EveryCandidateKeepsThePinsAndIsWhatItsKnobsGive) {
  EXPECT_TRUE(rc::check([&] {
    const Case test = any_case(GetParam(), 300'000);
    const Fields pinned = any_knobs(test.op, test.device);
    const std::int64_t budget = any_small_budget();
    const Listing listing = test.listed(pinned, budget);
    RC_ASSERT(!listing.candidates.empty() || !listing.rejections.empty());
    const std::unique_ptr<Space> space = test.op.planner.space(test.problem, test.device);
    for (const Candidate& candidate : listing.candidates) {
      RC_ASSERT(candidate.stack_bytes <= budget);
      for (const Field& pin : pinned) {
        const Value* used = candidate.knobs.find(pin.name);
        const Value without_it = pin.name == "parts" ? 1 : 0;
        RC_ASSERT(to_string(used != nullptr ? *used : without_it) == to_string(pin.value));
      }
      const Candidate again = std::get<Candidate>(space->realize(candidate.knobs));
      RC_ASSERT(test.op.planner.members(again)->bytes == test.op.planner.members(candidate)->bytes);
    }
  }));
}

INSTANTIATE_TEST_SUITE_P(Ops, Budgets, testing::ValuesIn(npu_ops()),
                         [](const auto& op) { return op.param; });

TEST(SmallBudgets, ALongRowIsStreamedInTheLargestEvenTileThatFits) {
  for (const auto& [shape, tile] : {std::pair{"96x4096", 1024}, {"96x5120", 1280}}) {
    const Case test({"rmsnorm", shape, "bf16"});
    const Tuned known =
        test.tuned({.budgets = {16384}, .pinned = {{"schedule", "stream"}, {"tile", tile}}});
    EXPECT_LE(test.tuned({.budgets = {16384}}).ranking.at(0).run.time_us,
              known.ranking.at(0).run.time_us);
  }
}

// On v200 a tensor's ragged end goes through the scalar unit, which makes lone tilings fast.
TEST(SmallBudgets, TheLengthOfARowDoesNotRaiseTheLeastThatWorks) {
  for (const char* op : {"l2norm", "rmsnorm", "softmax"}) {
    for (const char* dtype : {"f16", "f32"}) {
      const Tuned ranking =
          Case({op, "9x70001", dtype}).tuned({.budgets = {3072}, .explain = false});
      ASSERT_EQ(ranking.why_none, "") << op << dtype;
      EXPECT_TRUE(ranking.removed.empty()) << op << dtype;
    }
  }
}

TEST(SmallBudgets, ALastPieceOfWholeBlocksIsFound) {
  for (const auto& [text, pinned] : std::vector<std::pair<ProblemText, Fields>>{
           {{"mean", "1x196", "f16"}, {{"schedule", "stream"}, {"tile", 132}}},
           {{"mean", "100x81", "f32", {}, "operator", "warm"}, {{"cores", 3}, {"tile", 972}}}}) {
    const Case test(text, "ascend310p3");
    EXPECT_LE(test.tuned({.budgets = {3584}}).ranking.at(0).run.time_us,
              1.03 * test.tuned({.budgets = {3584}, .pinned = pinned}).ranking.at(0).run.time_us);
  }
}

TEST(SmallBudgets, TheSmallestThatWorksIsNamedToTheByte) {
  for (const ProblemText& text :
       std::vector<ProblemText>{{"rmsnorm", "8x4096", "bf16"},
                                {"add", "8x640:1x640", "bf16"},
                                {"groupnorm", "2x32x256", "f16", {"groups=4"}}}) {
    const Case test(text);
    const std::string why = test.tuned({.budgets = {32}}).why_none;
    ASSERT_THAT(why, HasSubstr("the smallest that works is "));
    const std::int64_t least = std::stoll(why.substr(why.rfind("is ") + 3));
    EXPECT_EQ(test.tuned({.budgets = {least}, .explain = false}).why_none, "");
    EXPECT_EQ(test.tuned({.budgets = {least - 1}}).ranking.size(), 0U) << text.op;
  }
}

TEST(SmallBudgets, AnotherBudgetInTheSameRunChangesNoWinner) {
  const Case test({"layernorm", "100x1000", "f16"});
  const std::vector<Ranking> together =
      tune(*test.subject(), {.budgets = {8192, 20000, {}}, .explain = false});
  for (const Ranking& ranking : together) {
    EXPECT_EQ(ranking.ranking.at(0).candidate.knobs,
              test.tuned({.budgets = {ranking.stack_budget}, .explain = false})
                  .ranking.at(0)
                  .candidate.knobs);
  }
}

TEST(Pins, OtherKnobsGiveWaySoThatAPinHolds) {
  const Json ran =
      json_of("run softmax --shape 4x25x2049 --dtype f16 --attr axis=1 --knob cores=48");
  EXPECT_EQ(ran["block_dim"], 48);
  EXPECT_EQ(
      json_of("run concat --shape 2x8:2x8 --dtype f32 --attr axis=1 --knob lws=64")["knobs"]["lws"],
      "64x1x1");
}

TEST(Pins, OneThatCannotHoldIsRefusedWithWhatItWouldComeTo) {
  for (const auto& [line, reason] : std::vector<std::pair<std::string, std::string>>{
           {"rmsnorm --shape 100x64 --dtype f16 --knob cores=48", "cores=48 comes to 34"},
           {"add --shape 65536:65536 --dtype f16 --knob cores=64", "cores=64 comes to 48"},
           {"layernorm --shape 96x768 --dtype f16 --knob tile=1000", "tile=1000 comes to 768"},
           {"power --shape 4096 --dtype f32 --knob pass=100", "pass=100 comes to"},
           {"mean --shape 8x64 --dtype f16 --scope call --knob buffers=2", "buffers=2 comes to 1"},
           {"mean --shape 8x64 --dtype f16 --knob schedule=columns",
            "this problem takes schedule=batch"},
           {"groupnorm --shape 2x8x64 --dtype f16 --groups 4 --knob schedule=batch,fold=2",
            "no fold"},
           {"concat --shape 2x8:2x8 --dtype f32 --attr axis=1 --knob chunk=99",
            "chunk=99 comes to"}}) {
    const Finished done = command("run " + line);
    EXPECT_EQ(done.code, 1) << line;
    EXPECT_THAT(done.err, HasSubstr(reason)) << line;
  }
}

TEST(GroupNormOutputs, TheVendorsOperatorGivesTheVarianceToo) {
  const Case test = groupnorm_case("1x768", "f32", 12);
  const Candidate stock = test.op.planner.baseline(test.problem, test.device, {}).candidate.value();
  ASSERT_EQ(stock.knobs.text("schedule"), "stock_operator");
  EXPECT_EQ(test.op.kernels->tensors(test.problem, stock)[5].name, "variance");
  EXPECT_EQ(test.subject()->verify(stock).failure, "");
}

}  // namespace
}  // namespace tiletune::test
