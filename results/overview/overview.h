// A whole model on one device, in sums: where its time goes, and what tuning would save.
//
// There are two kinds of time, and they never meet in one figure. What a profiler measured says
// where the time goes and how much of it is tuned. What tuning saves is stock's estimate less the
// winner's, on the same emulator, and only where the model can tell the two apart.
#pragma once

#include "readers/workloads/launches.h"

namespace tiletune {

// Of some problems, times their counts. All are estimates.
struct Saving {
  Saving& operator+=(const Saving& more);

  int gains = 0;  // problems whose winner is clearly faster than stock
  int ties = 0;   // the others that have both
  double stock_us = 0;
  double tuned_us = 0;
  double saved_us = 0;        // by the gains alone
  double least_saved_us = 0;  // by the ranges of their speed-ups, if the device has any
  double most_saved_us = 0;
};

Saving saving_of(const Json& result);

struct OpShare {
  OpShare& operator+=(const OpShare& more);

  std::string name;  // the op, or the profiler's type for rows that became no problem
  std::int64_t calls = 0;
  double time_us = 0;     // measured, or without a profile the estimate for stock
  double covered_us = 0;  // the part of it that has a verified winner
  Saving saving{};
};

// What was guessed for an op, because the profile or model does not record it.
struct Assumption {
  std::string op;
  std::string what;          // "axis=-1", or a phrase
  bool changes_work = true;  // unlike eps, or the value of a scalar
  bool is_attribute = true;  // which the user can correct, unlike the indices of a gather
  int problems = 0;
  double time_us = 0;  // as in OpShare
};

// Rows of vector time that were skipped for one reason.
struct Gap {
  const Json* costliest;  // of those rows
  Launches launches{};
};

struct Overview {
  const Json* device;
  bool is_measured = false;
  std::array<double, kWorkKindNames.size()> kinds_us{};  // all of a profile, by WorkKind
  OpShare all{};
  // Each has the most time-consuming first.
  std::vector<OpShare> ops{};
  std::vector<Assumption> assumptions{};  // but those that change the work before the rest
  std::vector<Gap> gaps{};
};

// One for each device that has a profile or several problems. They point into the report.
std::vector<Overview> overviews_of(const Json& report);

// A result's calls, with their time as OpShare has it.
Launches launches_in(const Overview& overview, const Json& result);

// Each of a problem's `assumed`, with its value if it is an attribute.
std::vector<Assumption> assumptions_of(const Json& problem);

}  // namespace tiletune
