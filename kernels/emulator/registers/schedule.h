// When each instruction of a vector function runs.
//
// Instructions enter the unit in order, a few each cycle, while there is room in its window and a
// physical register for their results. Each starts once its operands are ready and what it needs is
// free, the oldest first. So turns of a loop overlap as far as the window reaches: a short body
// runs at the rate of the busiest resource, and a long chain at its latency unless it is
// interleaved.
#pragma once

#include "kernels/emulator/registers/instruction.h"
#include "kernels/emulator/timing/bank_model.h"

namespace tiletune::emu {

// It takes no notice of spills. Skipping takes a long loop's rate from its first turns.
Cycles scheduled_cycles(const RegisterCode& code, const Device& device, Periods periods);

// No schedule could be shorter than any of these.
struct FunctionBounds {
  double arithmetic_cycles = 0;
  double access_cycles = 0;
  double loop_cycles = 0;
  double barrier_cycles = 0;
};
FunctionBounds bounds_of(const RegisterCode& code, const Device& device);

}  // namespace tiletune::emu
