// Tells a change of the tiling from a change of the mathematics.
//
// Fewer iterations or a shorter scan are faster, and may well agree with the project's own results
// on one set of data. So agreeing is not enough. A candidate must also agree on data of other
// sizes, read as much of its inputs, and draw no new warning. And each knob that it changes must
// change how the work is divided, not how much is computed.
#pragma once

#include "kernels/project/knobs/knobs.h"

namespace tiletune::project::tuning {

// Safe from any thread.
class Scrutiny {
 public:
  // `subject` times the candidates. `own` is its run of the project's own tiling, with the verdict.
  Scrutiny(const Knobs& knobs, const Subject& subject, const Outcome& own)
      : knobs_(knobs), subject_(subject), own_(own) {}

  // Of a candidate that has passed with `verdict`. Empty if there is none.
  std::string objection_to(const Candidate& candidate, const Verdict& verdict);

 private:
  [[nodiscard]] std::string about_knob(const Knob& knob, const Outcome& outcome) const;
  [[nodiscard]] std::string about_traffic(const Outcome& outcome) const;
  // Null if the project's own tiling gives nothing to compare with there.
  const Subject* on_other_data();

  const Knobs& knobs_;
  const Subject& subject_;
  const Outcome& own_;

  std::mutex mutex_;
  std::optional<std::unique_ptr<Subject>> other_data_;
};

// The first fault of a kind that `known` lacks. Null if there is none.
const emu::Fault* new_fault(const std::vector<emu::Fault>& faults,
                            const std::vector<emu::Fault>& known);

}  // namespace tiletune::project::tuning
