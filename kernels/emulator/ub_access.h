// The checks that every access to UB goes through, whichever instruction makes it.
#pragma once

#include "kernels/emulator/core_state.h"

namespace tiletune::emu {

// The tensor must be held and start on a multiple of `alignment_bytes`.
void check_tensor(CoreState& core, UbView tensor, std::int64_t alignment_bytes, Label label);

// Bounds, hazards and, in a value run, the history of the bytes.
void touch_ub(CoreState& core, Pipe pipe, Access access, UbView tensor, const Span& span,
              Label label);

// Some calls use the top of UB for themselves.
void destroy_scratch(CoreState& core, std::int64_t bytes);

// One instruction on its way to the vector pipe: name what it reads, then what it writes, then
// run it.
class VectorIssue {
 public:
  VectorIssue(CoreState& core, Label label);

  void touch(Access access, UbView tensor, const Span& span);
  // Returns the hull of the bytes.
  Range touch(Access access, const Operand& operand, int lane_bytes, const Lanes& lanes);

  struct Work {
    CostClass cost;
    int lane_bytes;
    BankPattern banks;  // run() fills in what the device decides
    Cycles extra_cycles = 0;
  };
  void run(Work&& work);

 private:
  [[gnu::noinline]] Range touch_scattered(Access access, const Operand& operand, int lane_bytes,
                                          const Lanes& lanes);

  CoreState& core_;
  Label label_;
  std::size_t earlier_writes_;
  bool depends_ = false;
};

}  // namespace tiletune::emu
