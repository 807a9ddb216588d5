#include "tests/support/complaints.h"

#include <fmt/format.h>

namespace tiletune::test {

std::string describe(const Case& test, const Candidate& candidate) {
  const Problem& p = test.problem;
  return fmt::format(
      "{} --shape {} --dtype {} --attr '{}' --scope {} --l2 {} --device {} --knob '{}'", p.op,
      shape_text(p), dtype_text(p), to_string(p.attrs), name(p.scope), name(p.l2), test.device.name,
      to_string(candidate.knobs));
}

std::string complaint(const Case& test, const Candidate& candidate) {
  const emu::RunResult timing = test.subject()->time(candidate).run;
  const bool has_indices = std::ranges::count(test.op.kernels->tensors(test.problem, candidate),
                                              TensorSpec::Use::kIndices, &TensorSpec::use) != 0;
  for (const DataKind kind : {DataKind::kPlain, DataKind::kHard}) {
    const ValueResult values = run_values(test.on_npu(), candidate, {kind});
    if (!values.run.faults.empty()) return values.run.faults[0].message;
    if (!values.mismatch.empty()) return values.mismatch;
    const bool costed =
        kind == DataKind::kPlain || (candidate.probe.answers.empty() && !has_indices);
    if (costed && values.run.slowest.cycles != timing.slowest.cycles) {
      return fmt::format("all cores with values take {} cycles, their classes {}",
                         values.run.slowest.cycles, timing.slowest.cycles);
    }
  }
  const double floor_us = test.op.planner.floor_us(test.problem, test.device);
  if (timing.time_us < std::max(candidate.lower_bound_us, floor_us)) {
    return fmt::format("{} us is below the bound {} or the floor {}", timing.time_us,
                       candidate.lower_bound_us, floor_us);
  }
  return "";
}

}  // namespace tiletune::test
