// Says why host code gave no answer, and where. `prints` is all that it printed.
#pragma once

#include "kernels/project/host/host.h"
#include "kernels/user/launch/worker.h"

namespace tiletune::project {

emu::Fault refusal_of(framework::Question question, const framework::Answer& answer,
                      std::string_view prints, const HostBuild& build);

emu::Fault crash_of(framework::Question question, const user::WorkerEnd& end,
                    std::string_view prints, const HostBuild& build);

}  // namespace tiletune::project
