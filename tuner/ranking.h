// All that tuning one problem under one budget has found, as figures. results/ puts it into words.
#pragma once

#include "planner/search/choices.h"
#include "tuner/insight/causes.h"
#include "tuner/insight/ties.h"
#include "tuner/insight/timeline.h"

namespace tiletune {

struct RejectionCount {
  std::int64_t count = 0;
  Rejection first;
};

// Candidates that were run and failed in the same way.
struct Removal {
  std::int64_t count = 0;
  Outcome first;
};

struct Sampling {
  std::uint64_t seed = 0;
  double space = 0;         // how many there were to choose from
  bool is_counted = false;  // those are candidates, and not just combinations of the knobs
};

enum class DataDependence {
  kNoneSeen,
  kTimedWithValues,
  kNoTimeForValues,  // so the ranking is that of timing runs, and may be off
};

struct Ranking {
  Budget stack_budget;
  Budget asked_budget;  // larger, if it was capped at the size of UB
  Fields pinned;
  Choices choices;
  std::optional<Sampling> sampling;  // if so, what was never looked at is not enumerated
  bool has_several_kernels = false;

  // enumerated = all rejected + pruned + executed
  std::int64_t enumerated = 0;
  std::map<std::string, RejectionCount> rejected;  // by reason
  std::int64_t pruned = 0;
  std::int64_t executed = 0;
  std::map<std::optional<emu::FaultCode>, Removal> removed;  // no code: wrong values

  bool stopped = false;        // early, so some of the pruned might have won
  bool lacks_insight = false;  // the search ended, but there was no time to explain it
  DataDependence data_dependence = DataDependence::kNoneSeen;

  double floor_us = 0;
  std::string stock_name;
  bool stock_is_forced = false;
  std::optional<Outcome> stock;
  bool stock_is_baseline = false;   // it runs and is right, hard data aside
  std::vector<Outcome> ranking;     // empty: there is no sound tiling
  std::vector<Outcome> unverified;  // faster, but the search was stopped before their proof
  std::vector<Outcome> pareto;
  std::optional<Outcome> best_drop_in;
  std::optional<Outcome> best_without_sync;
  Budget least_working_budget;  // if this one has no sound tiling, and another does

  Attribution attribution;
  std::vector<Sensitivity> sensitivities;
  std::vector<Flip> flips;
  std::optional<Timeline> best_timeline;
  std::optional<Timeline> stock_timeline;
  std::vector<std::string> remarks;  // the planner's, on its space and its baseline
  std::vector<std::string> doubts;   // the subject's, on its verdicts
};

// Also of an outcome that only its timing run has ruled out.
inline Verdict verdict_so_far(const Outcome& outcome) {
  return outcome.verdict.rules_out() ? outcome.verdict : Verdict({}, outcome.run.faults);
}

}  // namespace tiletune
