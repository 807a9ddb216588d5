// Real times in a report. They stand beside the estimates, under "measured", and never replace
// them.
#pragma once

#include "kernels/gpu/opencl.h"
#include "results/store/stored.h"

namespace tiletune {

using Stopwatch = std::function<gpu::Measurement(const Candidate&, const Json& entry)>;

// Times stock and each finalist, and ranks by that. A finalist that fails is taken out, and the new
// winner is verified on the emulator unless this build has done so. `how` ends the sentence
// "Measured ...".
void measure_result(Json& result, const Restored& restored, const Stopwatch& stopwatch,
                    const std::string& how);

}  // namespace tiletune
