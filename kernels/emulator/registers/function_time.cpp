#include "kernels/emulator/registers/function_time.h"

#include <algorithm>

#include "kernels/emulator/registers/compiler.h"
#include "kernels/emulator/registers/schedule.h"

namespace tiletune::emu {
namespace {

// Causes overlap, so each is blamed only for what those before it leave unexplained.
step::Vector explained(Cycles cycles, Cycles unspilled_cycles, const FunctionBounds& bounds) {
  step::Vector work{.body_cycles = std::max<Cycles>(1, cycles), .is_function = true};
  const auto all = static_cast<double>(work.body_cycles);
  double so_far = 0;
  const auto blame = [&](FunctionCause cause, double until) {
    until = std::clamp(until, so_far, all);
    work.shares[cause] = static_cast<float>((until - so_far) / all);
    so_far = until;
  };
  const auto unspilled = static_cast<double>(unspilled_cycles);
  blame(FunctionCause::kIssue, bounds.arithmetic_cycles);
  blame(FunctionCause::kAccess,
        std::min(unspilled, std::max(so_far, bounds.access_cycles) + bounds.barrier_cycles));
  blame(FunctionCause::kLoops, std::min(unspilled, bounds.loop_cycles));
  blame(FunctionCause::kLatency, cycles == unspilled_cycles ? all : unspilled);
  blame(FunctionCause::kSpills, all);
  return work;
}

}  // namespace

step::Vector time_function(const RegisterCode& written, const Device& device) {
  const Features& features = device.features();
  const FunctionBounds bounds = bounds_of(written, device);
  const auto cycles_of = [&](const RegisterCode& code) {
    return scheduled_cycles(code, device, Periods::kSkipped);
  };
  if (!fits_registers(written, features))
    return explained(cycles_of(with_spills(written, features)), cycles_of(written), bounds);
  // A compiler does not interleave so far that it must spill.
  const std::optional<RegisterCode> interleaved = with_turns_interleaved(written);
  const Cycles cycles =
      cycles_of(interleaved && fits_registers(*interleaved, features) ? *interleaved : written);
  return explained(cycles, cycles, bounds);
}

}  // namespace tiletune::emu
