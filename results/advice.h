// What a report on a project says beyond any other: its knobs, and what to change.
#pragma once

#include "base/document.h"
#include "tuner/advice/advice.h"

namespace tiletune {

inline constexpr const char* kPatchFile = "tuned.patch";

Json project_result_json(const project::tuning::Tunable& subject, const TunedProject& tuned);

}  // namespace tiletune
