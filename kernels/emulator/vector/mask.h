// The mask state of a core: a mode and a 128-bit register, both of which outlive a call.
// In normal mode bit l enables lane l of every repeat. In counter mode the low word is a total
// lane count, and the repeat count of a call is ignored.
#pragma once

#include "kernels/emulator/fault.h"
#include "kernels/emulator/vector/lanes.h"
#include "planner/device/device.h"

namespace tiletune::emu {

class MaskState {
 public:
  struct Contents {
    LaneBits bits = ~LaneBits{0};
    bool counter_mode = false;
    bool specified = true;
  };

  MaskState() = default;
  MaskState(FaultLog& faults, const Features& features) : faults_(&faults), features_(&features) {}

  [[nodiscard]] const Contents& contents() const { return now_; }
  void restore(const Contents& contents) { now_ = contents; }

  void set_counter_mode(bool on) { now_.counter_mode = on; }
  [[nodiscard]] bool counter_mode() const { return now_.counter_mode; }

  // SetVectorMask; Form::kCount writes the count as it is.
  void write(MaskArgument mask, int lanes_per_repeat, Site site);

  // A call that is made of registers keeps its lanes in one of those, unless it is given bits.
  [[nodiscard]] bool is_changed_by(const MaskArgument& mask) const {
    return !features_->calls_use_registers() ||
           (mask.form == MaskArgument::Form::kBits && !now_.counter_mode);
  }

  // Applies a call's mask argument to the state and says which lanes the call works on.
  Lanes select(MaskArgument mask, std::int64_t repeats, int lanes_per_repeat, Site site) {
    if (mask.form != MaskArgument::Form::kCount)
      return select_by_register(mask, repeats, lanes_per_repeat, site);
    if (!features_->calls_use_registers()) reset();
    return Lanes::counted(checked_count(mask.low, site), lanes_per_repeat);
  }

  void reset() { now_ = {}; }
  // After a call that takes all lanes.
  void reset_register() {
    if (!features_->calls_use_registers()) now_ = {.counter_mode = now_.counter_mode};
  }
  // After a call that uses the register for itself.
  void clobber() {
    now_ = {.counter_mode = now_.counter_mode && features_->calls_use_registers(),
            .specified = false};
  }

 private:
  Lanes select_by_register(MaskArgument mask, std::int64_t repeats, int lanes_per_repeat,
                           Site site);
  [[nodiscard]] Lanes lanes_of(MaskArgument mask, std::int64_t repeats, int lanes_per_repeat,
                               Site site) const;
  [[nodiscard]] std::int64_t checked_count(std::uint64_t count, Site site) const;

  FaultLog* faults_ = nullptr;
  const Features* features_ = nullptr;
  Contents now_;
};

}  // namespace tiletune::emu
