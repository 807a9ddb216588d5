#include "tuner/tune.h"

#include <algorithm>
#include <set>

#include "base/errors.h"
#include "base/text.h"
#include "tuner/search/refine.h"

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

bool any_candidate(const Candidate& /*candidate*/) { return true; }

// Empty if at least one can be emulated.
std::string excess_effort(const std::vector<Candidate>& candidates) {
  const auto effort = [](const Candidate& c) { return c.steps * c.block_dim; };
  if (candidates.empty()) return "";
  const std::int64_t least = effort(*std::ranges::min_element(candidates, {}, effort));
  if (least <= kMostSteps) return "";
  return fmt::format("every tiling takes over {} instructions, and the limit for emulation is {}",
                     with_commas(least), with_commas(kMostSteps));
}

class Tuner {
 public:
  Tuner(const Subject& subject, const TuneOptions& options)
      : subject_(subject), options_(options), pool_(subject) {}

  Ranking rank(Budget budget) {
    Ranking result;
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
    Strategy strategy = strategy_for(budget);
    const std::vector<std::string>& warnings = strategy.space().warnings;
    result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
    enter_list(strategy, result);
    const std::optional<Id> stock =
        options_.pinned.empty() ? enter_stock(result, affordable) : std::nullopt;

    const Standings standings = contest(strategy, stock);
    const std::vector<Id> entrants = entrants_with(stock);
    result.enumerated += std::ssize(entrants);
    result.executed = standings.executed;
    result.pruned = std::ssize(entrants) - standings.executed;
    copy_outcomes(standings, result);
    result.stopped = standings.stopped;
    if (result.stopped && !standings.ranking.empty())
      result.warnings.emplace_back("the search was stopped early; this is the best so far");

    if (standings.ranking.empty()) {
      if (!result.stopped) result.why_none = why_none(result, limit);
      result.stopped |= pool_.was_cut_short();
      if (result.stopped) result.why_none = "the search was stopped before any tiling was verified";
      // For a user's kernel the reason quotes the last warning, and so replaces it.
      std::erase_if(result.warnings,
                    [&](const std::string& said) { return result.why_none.ends_with(said); });
      result.warnings.push_back(result.why_none);
    } else if (options_.explain && !result.stopped && !subject_.op.on_gpu()) {
      Ranking explained = result;
      try {
        explain(standings.ranking[0], affordable, explained);
        give_up_if_late(Purpose::kSearch);  // or some of its runs may be missing
        return explained;
      } catch (const Stopped&) {
        result.stopped = true;
      }
    }
    return result;
  }

 private:
  [[nodiscard]] Strategy strategy_for(Budget budget) const {
    // A GPU's kernels have no stack.
    return {subject_.op.planner,
            subject_.problem,
            subject_.device,
            {options_.pinned, subject_.op.on_gpu() ? Budget() : budget}};
  }

  void enter_list(Strategy& strategy, Ranking& result) {
    Listing listing = strategy.list();
    if (const std::string excess = excess_effort(listing.candidates); !excess.empty()) {
      if (const std::string always = excess_effort(strategy_for({}).list().candidates);
          !always.empty())
        throw InputError(shape_field(subject_.problem), always, "Tune a part of the batch");
      listing.add(Rejection{"too many instructions", listing.candidates[0].knobs, excess,
                            std::ssize(listing.candidates)});
      listing.candidates.clear();
    }
    for (const Rejection& rejection : listing.rejections) count(result, rejection);
    pool_.clear_entrants();
    pool_.enter(std::move(listing.candidates));
  }

  // Stock takes the place of a candidate with its knobs.
  [[nodiscard]] std::vector<Id> entrants_with(std::optional<Id> stock) const {
    std::vector<Id> ids = pool_.select(
        [&](const Candidate& c) { return !stock || c.knobs != pool_[*stock].candidate.knobs; });
    if (stock) ids.insert(ids.begin(), *stock);
    return ids;
  }

  // Verifying takes longer than timing, so it waits until the leaders have been refined.
  Standings contest(Strategy& strategy, std::optional<Id> stock) {
    if (!strategy.has_neighbours()) return search(pool_, entrants_with(stock), options_.search);
    SearchOptions timing_only = options_.search;
    timing_only.verify = VerifyScope::kNone;
    search(pool_, entrants_with(stock), timing_only);
    while (true) {
      const bool finished = refine(pool_, strategy);
      const std::optional<Id> leader = finished ? pool_.best_where(any_candidate) : std::nullopt;
      Standings standings = search(pool_, entrants_with(stock), options_.search);
      standings.stopped |= !finished;
      // If the leader was wrong, its successor has not had its turn.
      if (standings.stopped || !leader || !pool_.is_ruled_out(*leader)) return standings;
    }
  }

  // A stock that is right on all data competes like any other candidate, and is then returned.
  std::optional<Id> enter_stock(Ranking& result, const Pool::Filter& affordable) {
    Baseline baseline =
        subject_.op.planner.baseline(subject_.problem, subject_.device, result.stack_budget);
    result.stock_name = baseline.name;
    result.warnings.insert(result.warnings.end(), baseline.warnings.begin(),
                           baseline.warnings.end());
    if (!baseline.candidate) return std::nullopt;

    const std::string key = to_string(subject_.op.planner.tiling_fields(*baseline.candidate));
    if (!stocks_.contains(key)) stocks_[key] = pool_.add(*baseline.candidate);
    const std::array id{stocks_[key]};
    if (options_.search.progress) options_.search.progress("running stock", 0);
    pool_.time(id);
    pool_.verify(id);
    if (!pool_.is_timed(id[0]) || pool_[id[0]].verdict.verified == Verified::kNo)
      return std::nullopt;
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
      return id[0];
    }
    return std::nullopt;
  }

  void copy_outcomes(const Standings& standings, Ranking& result) const {
    for (const Id id : standings.ranking) result.ranking.push_back(pool_[id]);
    for (const Id id : standings.unverified) result.unverified.push_back(pool_[id]);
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

  // The candidates that are over `limit`, down to the smallest that any budget's list has.
  [[nodiscard]] std::vector<Candidate> beyond(std::int64_t limit) const {
    const auto least_bytes = [](const std::vector<Candidate>& candidates) {
      return std::ranges::min_element(candidates, {}, &Candidate::stack_bytes)->stack_bytes;
    };
    Strategy unlimited = strategy_for(subject_.device.ub_bytes);
    std::vector<Candidate> all = unlimited.list().candidates;
    for (std::int64_t too_few = limit;
         unlimited.has_neighbours() && !all.empty() && too_few + 1 < least_bytes(all);) {
      // Mostly the least is known already, which one byte less shows at once.
      const std::int64_t bytes =
          too_few == limit ? least_bytes(all) - 1 : (too_few + least_bytes(all)) / 2;
      std::vector<Candidate> fitting = strategy_for(bytes).list().candidates;
      if (fitting.empty() || !excess_effort(fitting).empty()) {
        too_few = bytes;
      } else {
        std::ranges::move(fitting, std::back_inserter(all));
      }
    }
    std::erase_if(all, [=](const Candidate& c) { return c.stack_bytes <= limit; });
    return all;
  }

  std::string why_none(const Ranking& result, std::int64_t limit) {
    std::map<std::int64_t, std::vector<Candidate>> larger;
    if (result.stack_budget) {
      for (Candidate& one : beyond(limit)) larger[one.stack_bytes].push_back(std::move(one));
    }
    for (auto& [bytes, candidates] : larger) {
      // Any that works will do, and the first are the quickest to try.
      std::ranges::stable_sort(candidates, {}, &Candidate::steps);
      for (Candidate& candidate : candidates) {
        if (search(pool_, pool_.enter({std::move(candidate)}), {.top = 1}).ranking.empty())
          continue;
        return fmt::format(
            "no sound tiling fits a stack budget of {} B; the smallest that works is {} B", limit,
            bytes);
      }
    }
    std::string why = "no sound tiling exists";
    if (!options_.pinned.empty()) why += " with " + to_string(options_.pinned);
    for (const auto& [reason, rejected] : result.rejected) {
      why += fmt::format("; {} ({})", reason, rejected.example);
    }
    if (subject_.user != nullptr)
      return why + (result.executed == 0 ? "" : "; " + result.warnings.back());
    if (!options_.pinned.empty()) {
      return why + "; change the knobs (`tiletune list ops` says which go together)";
    }
    return why + (subject_.problem.scope == Scope::kCall ? "; try --scope operator" : "");
  }

  const Subject& subject_;
  const TuneOptions& options_;
  Pool pool_;
  std::map<std::string, Id> stocks_;
};

}  // namespace

std::vector<Ranking> tune(const Subject& subject, const TuneOptions& options) {
  Tuner tuner(subject, options);
  std::vector<Ranking> rankings;
  rankings.reserve(options.budgets.size());
  for (const Budget budget : options.budgets) rankings.push_back(tuner.rank(budget));
  return rankings;
}

}  // namespace tiletune
