#include "kernels/project/advice/patch.h"

#include "base/errors.h"
#include "kernels/project/advice/edits.h"
#include "kernels/project/advice/other_calls.h"
#include "kernels/project/launch/subject.h"

namespace tiletune::project::tuning {
namespace {

bool reproduces(const Copy& copy, const Call& call, const Outcome& outcome, L2State l2) {
  const std::unique_ptr<const Subject> subject =
      make_subject(copy.project(), call, Aim::kCheck, l2);
  const Candidate launch = *subject->baseline().candidate;
  if (!is_same_launch(launch, outcome.candidate) || subject->verify(launch).rules_out())
    return false;
  subject->starts_timing_with_values();
  const emu::RunResult run = subject->time(launch).run;
  return run.slowest.cycles == outcome.run.slowest.cycles && run.time_us == outcome.run.time_us;
}

// Null unless it compiles, and runs as the candidate did.
std::unique_ptr<Copy> faithful_copy(const std::vector<Edit>& edits, const Knobs& knobs,
                                    const Outcome& outcome, L2State l2) {
  try {
    auto copy = std::make_unique<Copy>(knobs.project(), edited(edits));
    if (reproduces(*copy, knobs.call(), outcome, l2)) return copy;
  } catch (const InputError&) {
    return nullptr;
  } catch (const HostFailed&) {
    return nullptr;
  }
  return nullptr;
}

}  // namespace

Patch proved_patch(const Knobs& knobs, const Outcome& outcome, L2State l2) {
  const std::vector<const Knob*> changed = knobs.changed_in(outcome.candidate.knobs);
  const auto in_kernel = std::ranges::count(changed, Knob::Kind::kKernel, &Knob::kind);
  for (const std::vector<Edit>& edits : ways_to_reach(outcome.candidate, knobs)) {
    const std::unique_ptr<Copy> copy = faithful_copy(edits, knobs, outcome, l2);
    if (!copy) continue;
    Patch patch{changes_of(edits), in_kernel != std::ssize(changed)};
    if (in_kernel == 0) return patch;
    const Trial trial = try_other_calls(knobs.adjustable(), copy->project(), knobs.call());
    if (!trial.breakage.empty()) return {.obstacle = trial.breakage, .breaks_others = true};
    patch.other_calls = trial.calls;
    return patch;
  }
  return {.obstacle =
              "no edit was found that gives this call that launch, and leaves others alone"};
}

}  // namespace tiletune::project::tuning
