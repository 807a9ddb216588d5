// From the answer of a TilingFunc to a launch of the kernel.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project {

// Its tiling is a user::Instance.
Candidate candidate_of(const Project& project, const Call& call, const framework::Answer& answer);

const framework::Answer& answer_of(const Candidate& candidate);
const user::Layout& layout_of(const Candidate& candidate);  // of its tiling data
// Where that answer does not suit the kernel or the device's memory.
const std::vector<emu::Fault>& misfits_of(const Candidate& candidate);

// What is wrong with the answer itself.
std::vector<emu::Fault> faults_in(const framework::Answer& answer, const Project& project);

}  // namespace tiletune::project
