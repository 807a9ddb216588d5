// The checks that every access to UB goes through, whichever instruction makes it.
#pragma once

#include "kernels/emulator/core/core_state.h"

namespace tiletune::emu {

// The tensor must be held and start on a multiple of `alignment_bytes`.
void check_tensor(CoreState& core, UbView tensor, std::int64_t alignment_bytes, const Label& label);

// Bounds, hazards and, in a value run, the history of the bytes.
void touch_ub(CoreState& core, Pipe pipe, Access access, UbView tensor, const Span& span,
              const Label& label);

// For the instructions that cannot work in place.
void forbid_overlap(CoreState& core, const Label& label, const Span& written, const Span& read);

// For a call that reads whole groups of elements, however few the kernel wants. A user's kernel may
// let it read beyond its buffer; that part is left out, and counts as garbage.
Span without_surplus(CoreState& core, UbView tensor, const Span& span, const Label& label);

// Some calls use the top of UB for themselves.
void destroy_scratch(CoreState& core, std::int64_t bytes);

// The two halves of issue_step, for a vector function.
void touch_for_hazards(CoreState& core, const Touch& touch);
void occupy_vector_pipe(CoreState& core, const Footprint& footprint, step::Vector work,
                        const Label& label);

// Hands a decoded instruction to the vector pipe.
[[gnu::noinline]] void issue_step(CoreState& core, const VectorStep& step, const Label& label);

// Decodes one instruction into the core's step: name what it reads, then what it writes, then its
// work.
class VectorIssue {
 public:
  VectorIssue(CoreState& core, const Label& label);

  void touch(Access access, UbView tensor, const Span& span);
  // The same, for a tensor that is yet to be checked and must start on a block.
  void touch_aligned(Access access, UbView tensor, const Span& span) {
    check_tensor(core_, tensor, kBlockBytes, label_);
    touch(access, tensor, span);
  }
  // One element, from which a call takes its scalar.
  void read_element(UbView element, int bytes) {
    check_tensor(core_, element, bytes, label_);
    touch(Access::kRead, element, Span::dense(element.address, bytes));
  }
  // Returns the hull of the bytes.
  Range touch(Access access, const Operand& operand, int lane_bytes, const Lanes& lanes);

  struct Work {
    CostClass cost;
    int lane_bytes;
    BankPattern banks;  // set() fills in what the device decides
    Cycles extra_cycles = 0;

    // For an instruction that has no row of costs, but a documented rate.
    static Work moving(std::int64_t repeats) {
      return {CostClass::kMove, 4, {.write = {}, .reads = {}, .repeats = u32(repeats)}};
    }
  };
  void set(Work work);
  void run(const Work& work) {
    set(work);
    issue_step(core_, core_.step, label_);
  }

 private:
  [[gnu::noinline]] Range touch_scattered(Access access, const Operand& operand, int lane_bytes,
                                          const Lanes& lanes);

  CoreState& core_;
  const Label& label_;
};

// The step of a call, with the mask as the call leaves it. If the call is new, decode() must fill
// in the core's step and return the lanes. One that raises a fault is decoded every time.
template <class Decode>
const VectorStep& recall(CoreState& core, const StepKey& key, const MaskArgument& mask,
                         Decode decode) {
  if (const VectorStep* known = core.steps->find(key)) [[likely]] {
    if (core.mask.is_changed_by(mask)) core.mask.restore(known->mask_after);
    return *known;
  }
  const std::int64_t faults_before = core.faults->times_raised();
  core.step.lanes = decode();
  core.step.mask_after = core.mask.contents();
  return core.faults->times_raised() == faults_before ? core.steps->keep(key, core.step)
                                                      : core.step;
}

}  // namespace tiletune::emu
