#include "results/views/warnings.h"

#include <set>

#include "base/text.h"

namespace tiletune {
namespace {

using Sentences = std::vector<std::string>;

std::string removal_text(const Removal& removal) {
  return fmt::format("{} candidates failed and were removed, such as {}: {}", removal.count,
                     to_string(removal.first.candidate.knobs),
                     failure_text(verdict_so_far(removal.first)));
}

void add_stock_warnings(const Outcome& stock, Budget budget, Sentences& all) {
  if (!stock.verdict.failure.empty()) {
    all.push_back("stock is wrong, so no speed-up is given: " + stock.verdict.failure);
  } else if (!stock.verdict.hard_failure.empty()) {
    all.push_back(
        "stock fails hard data, such as special values or a mean far from zero, but stays the "
        "baseline: " +
        stock.verdict.hard_failure);
  }
  if (stock.candidate.stack_bytes > budget.value_or(INT64_MAX)) {
    all.push_back(fmt::format("stock uses {} B of stack, which is over this budget",
                              with_commas(stock.candidate.stack_bytes)));
  }
}

bool has_left_some_out(const Ranking& ranking) {
  return ranking.sampling && static_cast<double>(ranking.executed) < ranking.sampling->space;
}

void add_winner_warnings(const Ranking& ranking, Sentences& all) {
  constexpr double kNotableRegret = 0.03;
  if (ranking.stopped) {
    all.emplace_back("the search was stopped early; this is the best so far");
  } else if (ranking.stock_is_baseline &&
             ranking.stock->run.time_us < ranking.ranking[0].run.time_us) {
    all.emplace_back(
        ranking.stock->candidate.knobs.find("launches") != nullptr
            ? "stock's separate launches are faster than the fused winner"
        : allows(ranking.choices, ranking.stock->candidate.knobs)
            ? "stock is faster than the winner, but it is over the budget or fails hard data"
            : "stock is faster than the winner, but --knob leaves it out");
  }
  if (!ranking.choices.empty())
    all.push_back("the search was limited to " + to_string(ranking.choices));
  if (has_left_some_out(ranking))
    all.emplace_back(
        "only a sample was run, so a better tiling may exist; --runs takes a larger one");
  std::set<std::string> named;
  for (const Sensitivity& one : ranking.sensitivities) {
    if (one.regret < kNotableRegret || !named.insert(one.constant).second) continue;
    all.push_back(
        fmt::format("the winner rests on the assumed {}: were it {}, the winner would be {:.0f}% "
                    "slower than {}",
                    one.constant, one.factor < 1 ? "halved" : "doubled", 100 * one.regret,
                    to_string(one.rival)));
  }
}

}  // namespace

std::vector<std::string> warnings_of(const Outcome& outcome) {
  std::vector<std::string> warnings = outcome.candidate.warnings;
  const Verdict& verdict = outcome.verdict;
  if (!verdict.failure.empty()) {
    warnings.push_back("wrong: " + verdict.failure);
  } else if (!verdict.hard_failure.empty()) {
    warnings.push_back("fails hard data: " + verdict.hard_failure);
  }
  const emu::InstructionCounts& counts = outcome.run.slowest.counts;
  if (counts.cross_core != 0) {
    warnings.emplace_back("it needs SyncAll or atomics, whose costs rest on few measurements");
  }
  return warnings;
}

Sentences warnings_of(const Subject& subject, const Ranking& ranking) {
  Sentences all = ranking.doubts;
  if (ranking.data_dependence != DataDependence::kNoneSeen) {
    all.push_back(
        fmt::format("the timing depends on the data, {}",
                    ranking.data_dependence == DataDependence::kTimedWithValues
                        ? "so every candidate was run with values; the ranking holds for this data"
                        : "and there was no time to run every candidate with values"));
  }
  if (ranking.asked_budget != ranking.stack_budget) {
    all.push_back(fmt::format("the budget of {} B is capped at the {} B of UB",
                              with_commas(*ranking.asked_budget),
                              with_commas(*ranking.stack_budget)));
  }
  all.insert(all.end(), ranking.remarks.begin(), ranking.remarks.end());
  if (ranking.stock) add_stock_warnings(*ranking.stock, ranking.stack_budget, all);
  const bool has_winner = !ranking.ranking.empty();
  // Otherwise they are why there is none.
  if (has_winner || ranking.stopped || ranking.least_working_budget) {
    for (const auto& [code, removal] : ranking.removed) all.push_back(removal_text(removal));
  }
  has_winner ? add_winner_warnings(ranking, all) : all.push_back(why_none(subject, ranking));
  return all;
}

std::string why_none(const Subject& subject, const Ranking& ranking) {
  if (!ranking.ranking.empty()) return "";
  if (ranking.stopped) return "the search was stopped before any tiling was verified";
  if (ranking.least_working_budget) {
    return fmt::format(
        "no sound tiling fits a stack budget of {} B; the smallest that works is {} B",
        *ranking.stack_budget, *ranking.least_working_budget);
  }
  std::string why =
      has_left_some_out(ranking) ? "the sample has no sound tiling" : "no sound tiling exists";
  if (!ranking.pinned.empty()) why += " with " + to_string(ranking.pinned);
  if (!ranking.choices.empty()) why += " with " + to_string(ranking.choices);
  for (const auto& [reason, rejections] : ranking.rejected)
    why += fmt::format("; {} ({})", reason, example_of(rejections));
  for (const auto& [code, removal] : ranking.removed) why += "; " + removal_text(removal);
  if (has_left_some_out(ranking)) return why + "; give a baseline that works, or more --runs";
  if (ranking.pinned.empty() && ranking.choices.empty())
    return why + (subject.problem.scope == Scope::kCall ? "; try --scope operator" : "");
  return why + "; change the knobs" +
         (ranking.has_several_kernels ? " (`tiletune list ops` says which go together)" : "");
}

std::string failure_text(const Verdict& verdict) {
  if (!verdict.failure.empty() || verdict.hard_failure.empty()) return verdict.failure;
  return "on hard data, " + verdict.hard_failure;
}

std::string example_of(const RejectionCount& rejections) {
  return fmt::format("{}: {}", to_string(rejections.first.knobs), rejections.first.arithmetic);
}

}  // namespace tiletune
