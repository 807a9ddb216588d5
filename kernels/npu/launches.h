// A baseline of several kernels that are launched one after the other.
//
// It is a candidate that NpuSubject times and verifies launch by launch. Each starts with L2 as the
// whole problem does, as the rows of a workload do.
#pragma once

#include "kernels/op.h"

namespace tiletune {

// Each problem gets its own stock tiling. The candidate has the knobs and the sizes of the launch
// that moves the most bytes, and the knob `launches`.
Baseline one_by_one(std::string name, const Op& op, const std::vector<Problem>& problems,
                    const Device& device);

bool has_launches(const Candidate& candidate);
// That launch. Any other candidate is its own.
const Candidate& main_launch_of(const Candidate& candidate);

emu::RunResult time_launches(const Candidate& candidate, const Device& costs, Subject::Cores cores);
Verdict verify_launches(const Candidate& candidate);

}  // namespace tiletune
