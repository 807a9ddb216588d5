// One problem, from the planner's candidates to a ranking for each stack budget.
#pragma once

#include "planner/search/strategy.h"
#include "tuner/search/insight.h"
#include "tuner/search/search.h"

namespace tiletune {

struct TuneOptions {
  std::vector<Budget> budgets{std::nullopt};
  SearchOptions search{};
  Fields pinned{};      // each is kept exactly, or there is no tiling
  bool explain = true;  // also find what each knob is worth, and what rests on assumed constants
};

struct RejectionCount {
  std::int64_t count = 0;
  std::string example;  // knobs and arithmetic of the first
};

struct Ranking {
  Budget stack_budget;
  // enumerated = all rejected + pruned + executed
  std::int64_t enumerated = 0;
  std::map<std::string, RejectionCount> rejected;
  std::int64_t pruned = 0;
  std::int64_t executed = 0;

  bool stopped = false;  // early, so some of the pruned might have won

  double floor_us = 0;
  std::string stock_name;
  std::optional<Outcome> stock;
  bool stock_is_baseline = false;   // it runs and is right, hard data aside
  std::vector<Outcome> ranking;     // empty: there is no sound tiling
  std::vector<Outcome> unverified;  // faster, but the search was stopped before their proof
  std::vector<Outcome> pareto;
  std::optional<Outcome> best_drop_in;
  std::optional<Outcome> best_without_sync;

  Attribution attribution;
  std::vector<Sensitivity> sensitivities;
  std::vector<std::string> warnings;
  std::string why_none;  // if the ranking is empty: the cause and the remedy
};

std::vector<Ranking> tune(const Subject& subject, const TuneOptions& options);

}  // namespace tiletune
