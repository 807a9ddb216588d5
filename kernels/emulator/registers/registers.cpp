#include "kernels/emulator/registers/registers.h"

#include <exception>

#include "kernels/emulator/registers/arithmetic_unit.h"

namespace tiletune::emu {

Registers::Registers() : arithmetic_unit_(make_arithmetic_unit(function_)) {
  set_parts(accesses_, *arithmetic_unit_);
}

bool Registers::begin(const FunctionKey& key, Site site) {
  CoreState& core = function_.core();
  label_ = {"vector function", site};
  known_ = key.function != nullptr ? memo_.find(core, key) : nullptr;
  if (known_ != nullptr && !core.computes()) {
    issue_function(core, *known_, label_);
    return false;
  }
  key_ = key;
  faults_before_ = core.faults->times_raised();
  function_.begin(known_ != nullptr, site);
  accesses_.begin();
  running_core.vector_function = this;
  return true;
}

void Registers::end() {
  running_core.vector_function = nullptr;
  if (std::uncaught_exceptions() != 0) return;  // the kernel has been aborted
  accesses_.report_unfinished_stores();
  if (known_ == nullptr) work_out_effect();
  issue_function(function_.core(), known_ != nullptr ? *known_ : effect_, label_);
}

void Registers::work_out_effect() {
  const CoreState& core = function_.core();
  AccessLog& log = accesses_.log();
  function_.liveness().solve();
  function_.report_unwritten();
  confine_accesses(function_, log);
  order_.check(log);
  builder_.build(log, key_, effect_);
  effect_.work = trace_.finish(*core.device);

  // One that raises a fault is run every time.
  if (key_.function != nullptr && function_.is_recallable() &&
      core.faults->times_raised() == faults_before_)
    memo_.keep(core, effect_);
}

void Registers::refuse_outside_function(Site site) {
  function_.core().faults->abort(FaultCode::kRegister, site,
                                 "registers exist only inside a vector function; move this call "
                                 "into a __simd_vf__ function, and start that with asc_vf_call");
}

}  // namespace tiletune::emu
