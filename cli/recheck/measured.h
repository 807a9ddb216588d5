// Real times in a report. They stand beside the estimates, under "measured", and never replace
// them.
#pragma once

#include "cli/recheck/restored.h"
#include "kernels/gpu/opencl.h"

namespace tiletune::cli {

using Stopwatch = std::function<gpu::Measurement(const Candidate&, const Json& entry)>;

// Times stock and each finalist, and ranks by that. A finalist that fails is taken out, and the new
// winner is verified on the emulator unless this build has done so. `how` ends the sentence
// "Measured ...".
void measure_result(Json& result, const Restored& restored, const Stopwatch& stopwatch,
                    const std::string& how);

}  // namespace tiletune::cli
