// Tunes one call of a project, and finds what to change in it.
#pragma once

#include "kernels/project/advice/patch.h"
#include "kernels/project/knobs/tunable.h"
#include "tuner/tune.h"

namespace tiletune {

// A faster tiling that is not advised.
struct PassedOver {
  Outcome outcome;
  project::tuning::Patch attempt;  // with its obstacle
};

struct Advice {
  enum class Kind { kChange, kNothingFaster, kNoSafeChange, kNoTimeLeft };

  Kind kind = Kind::kNothingFaster;
  // Of a change: the winner, with each knob put back that is worth no more than noise.
  std::optional<Outcome> outcome{};
  project::tuning::Patch patch{};
  std::vector<PassedOver> passed_over{};
};

struct TunedProject {
  Ranking ranking;
  Advice advice;  // of no use if the ranking is empty
};

// Without choices in the options, it searches the usual knobs.
TunedProject tune_project(project::tuning::Tunable& subject, TuneOptions options);

}  // namespace tiletune
