// A stored result's problem, alive again. All calls throw InputError.
#pragma once

#include "kernels/subject.h"
#include "results/store/stored.h"

namespace tiletune::cli {

struct Restored {
  Restored(const Json& report, const Json& result);

  [[nodiscard]] Candidate candidate(const Json& entry) const;
  [[nodiscard]] Candidate stock() const;

  std::shared_ptr<const Subject> subject;
  Budget budget;
};

}  // namespace tiletune::cli
