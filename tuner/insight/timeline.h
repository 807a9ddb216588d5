// How busy each pipe of the slowest core is, over a few hundred equal columns of time.
#pragma once

#include "kernels/subject.h"

namespace tiletune {

struct Timeline {
  Cycles column_cycles = 0;
  emu::PerPipe<std::vector<Cycles>> busy_cycles;  // of each column
  bool truncated = false;
};

// Empty if the subject has no pipes to watch.
std::optional<Timeline> timeline_of(const Subject& subject, const Outcome& outcome);

}  // namespace tiletune
