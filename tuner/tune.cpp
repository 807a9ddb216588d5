#include "tuner/tune.h"

#include <algorithm>
#include <set>

#include "planner/errors.h"
#include "planner/text.h"

namespace tiletune {
namespace {

using Id = Pool::Id;

constexpr std::int64_t kMostSteps = std::int64_t{1} << 26;
constexpr double kNotableRegret = 0.03;

void count(Ranking& ranking, const Rejection& rejection) {
  RejectionCount& entry = ranking.rejected[rejection.reason];
  if (entry.count == 0) {
    entry.example = fmt::format("{}: {}", to_string(rejection.knobs), rejection.arithmetic);
  }
  entry.count += rejection.count;
  ranking.enumerated += rejection.count;
}

// That of a fault starts with its code.
std::string cause_of_failure(const Outcome& outcome) {
  const Verdict& verdict = outcome.verdict;
  if (verdict.rules_out())
    return verdict.failure.empty() ? "on hard data, " + verdict.hard_failure : verdict.failure;
  return verdict_of(ValueResult{{}, outcome.run, {}}).failure;
}

void check_effort(const Problem& problem, const Space& space) {
  const auto effort = [](const Candidate& c) { return c.steps * c.block_dim; };
  if (space.candidates.empty()) return;
  const std::int64_t least = effort(std::ranges::min(space.candidates, {}, effort));
  if (least <= kMostSteps) return;
  throw InputError(fmt::format("shape '{}'", to_string(problem.shapes)),
                   fmt::format("every tiling takes over {} instructions, and the limit for "
                               "emulation is {}",
                               with_commas(least), with_commas(kMostSteps)),
                   "Tune a part of the batch");
}

class Tuner {
 public:
  Tuner(const Subject& subject, const TuneOptions& options, Space space)
      : subject_(subject),
        options_(options),
        rejections_(std::move(space.rejections)),
        warnings_(std::move(space.warnings)),
        pool_(subject, std::move(space.candidates)) {}

  Ranking rank(Budget budget) {
    Ranking result;
    result.warnings = warnings_;
    if (budget && !subject_.op.on_gpu() && *budget > subject_.device.ub_bytes) {
      result.warnings.push_back(fmt::format("the budget of {} B is capped at the {} B of UB",
                                            with_commas(*budget),
                                            with_commas(subject_.device.ub_bytes)));
      budget = subject_.device.ub_bytes;
    }
    result.stack_budget = budget;
    result.floor_us = subject_.op.planner.floor_us(subject_.problem, subject_.device);
    const std::int64_t limit = budget.value_or(INT64_MAX);
    const Pool::Filter affordable = [=](const Candidate& c) { return c.stack_bytes <= limit; };
    count_rejections(result);

    std::vector<Id> entrants = pool_.select(affordable);
    if (options_.space.pinned.empty()) enter_stock(result, affordable, entrants);
    result.enumerated += std::ssize(entrants);
    const Standings standings = search(pool_, entrants, options_.search);
    result.executed = standings.executed;
    result.pruned = std::ssize(entrants) - standings.executed;
    copy_outcomes(standings, result);
    result.stopped = standings.stopped;
    if (result.stopped)
      result.warnings.emplace_back("the search was stopped early; this is the best so far");

    if (standings.ranking.empty()) {
      result.why_none = why_none(result, limit);
      // For a user's kernel the reason quotes the last warning, and so replaces it.
      std::erase_if(result.warnings,
                    [&](const std::string& said) { return result.why_none.ends_with(said); });
      result.warnings.push_back(result.why_none);
    } else if (options_.explain && !result.stopped && !subject_.op.on_gpu()) {
      explain(standings.ranking[0], affordable, result);
    }
    return result;
  }

 private:
  void count_rejections(Ranking& result) const {
    for (const Rejection& rejection : rejections_) count(result, rejection);
    for (const Id id : pool_.select([](const Candidate&) { return true; })) {
      if (const auto over = over_budget(pool_[id].candidate, result.stack_budget))
        count(result, *over);
    }
  }

  // A stock that is right on all data competes like any other candidate.
  void enter_stock(Ranking& result, const Pool::Filter& affordable, std::vector<Id>& entrants) {
    Baseline baseline =
        subject_.op.planner.baseline(subject_.problem, subject_.device, result.stack_budget);
    result.stock_name = baseline.name;
    result.warnings.insert(result.warnings.end(), baseline.warnings.begin(),
                           baseline.warnings.end());
    if (!baseline.candidate) return;

    const std::string key = to_string(subject_.op.planner.tiling_fields(*baseline.candidate));
    if (!stocks_.contains(key)) stocks_[key] = pool_.add(*baseline.candidate);
    const std::array id{stocks_[key]};
    if (options_.search.progress) options_.search.progress("running stock", 0);
    pool_.time(id);
    pool_.verify(id);
    Outcome& stock = result.stock.emplace(pool_[id[0]]);
    if (!baseline.sound) stock.verdict.verified = Verified::kFailed;
    result.stock_is_baseline = stock.verdict.verified != Verified::kFailed;
    if (!stock.verdict.failure.empty()) {
      result.warnings.push_back("stock is wrong, so no speed-up is given: " +
                                stock.verdict.failure);
    } else if (!stock.verdict.hard_failure.empty()) {
      result.warnings.push_back(
          "stock fails hard data, such as special values or a mean far from zero, but stays the "
          "baseline: " +
          stock.verdict.hard_failure);
    }
    if (!affordable(stock.candidate)) {
      result.warnings.push_back(fmt::format("stock uses {} B of stack, which is over this budget",
                                            with_commas(stock.candidate.stack_bytes)));
    } else if (baseline.sound && baseline.may_win && !stock.verdict.rules_out()) {
      std::erase_if(entrants,
                    [&](Id twin) { return pool_[twin].candidate.knobs == stock.candidate.knobs; });
      entrants.insert(entrants.begin(), id[0]);
    }
  }

  void copy_outcomes(const Standings& standings, Ranking& result) const {
    for (const Id id : standings.ranking) result.ranking.push_back(pool_[id]);
    for (const Id id : standings.pareto) result.pareto.push_back(pool_[id]);
    if (standings.best_drop_in) result.best_drop_in = pool_[*standings.best_drop_in];
    if (standings.best_without_sync) result.best_without_sync = pool_[*standings.best_without_sync];
    std::map<std::string, std::vector<Id>> by_kind;
    for (const Id id : standings.ruled_out) {
      const std::string cause = cause_of_failure(pool_[id]);
      by_kind[cause[0] <= 'Z' ? cause.substr(0, cause.find(':')) : ""].push_back(id);
    }
    for (const auto& [kind, ids] : by_kind) {
      const Outcome& first = pool_[ids[0]];
      result.warnings.push_back(fmt::format("{} candidates failed and were removed, such as {}: {}",
                                            ids.size(), to_string(first.candidate.knobs),
                                            cause_of_failure(first)));
    }
  }

  void explain(Id winner, const Pool::Filter& affordable, Ranking& result) {
    if (options_.search.progress) options_.search.progress("explaining", 1);
    const Outcome& best = result.ranking[0];
    if (result.stock && result.stock_is_baseline) {
      result.attribution = attribute(subject_, best.candidate, result.stock->candidate);
      if (best.run.time_us > result.stock->run.time_us) {
        result.warnings.emplace_back(
            "stock is faster than the winner, but it is over the budget or fails hard data");
      }
    }
    result.sensitivities = sensitivities(pool_, winner, affordable);
    std::set<std::string> named;
    for (const Sensitivity& one : result.sensitivities) {
      if (one.regret < kNotableRegret || !named.insert(one.constant).second) continue;
      result.warnings.push_back(
          fmt::format("the winner rests on the assumed {}: were it {}, the winner would be {:.0f}% "
                      "slower than {}",
                      one.constant, one.factor < 1 ? "halved" : "doubled", 100 * one.regret,
                      to_string(one.rival)));
    }
  }

  std::string why_none(const Ranking& result, std::int64_t limit) {
    std::set<std::int64_t> larger;
    for (const Id id : pool_.select([=](const Candidate& c) { return c.stack_bytes > limit; })) {
      larger.insert(pool_[id].candidate.stack_bytes);
    }
    for (const std::int64_t bytes : larger) {
      const auto entrants =
          pool_.select([=](const Candidate& c) { return c.stack_bytes == bytes; });
      if (search(pool_, entrants, {.top = 1}).ranking.empty()) continue;
      return fmt::format(
          "no sound tiling fits a stack budget of {} B; the smallest that works is {} B", limit,
          bytes);
    }
    std::string why = "no sound tiling exists";
    for (const auto& [reason, rejected] : result.rejected) {
      why += fmt::format("; {} ({})", reason, rejected.example);
    }
    if (subject_.user != nullptr)
      return why + (result.executed == 0 ? "" : "; " + result.warnings.back());
    if (!options_.space.pinned.empty()) {
      return why + "; change the knobs (`tiletune list ops` says which go together)";
    }
    return why + (subject_.problem.scope == Scope::kCall ? "; try --scope operator" : "");
  }

  const Subject& subject_;
  const TuneOptions& options_;
  std::vector<Rejection> rejections_;
  std::vector<std::string> warnings_;
  Pool pool_;
  std::map<std::string, Id> stocks_;
};

}  // namespace

std::vector<Ranking> tune(const Subject& subject, const TuneOptions& options) {
  Space space = subject.op.planner.enumerate(subject.problem, subject.device, options.space);
  check_effort(subject.problem, space);
  Tuner tuner(subject, options, std::move(space));
  std::vector<Ranking> rankings;
  rankings.reserve(options.budgets.size());
  for (const Budget budget : options.budgets) rankings.push_back(tuner.rank(budget));
  return rankings;
}

}  // namespace tiletune
