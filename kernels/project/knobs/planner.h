// The tilings of one call of a project.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project {

class Planner final : public OpPlanner {
 public:
  // Runs the TilingFunc. Throws HostFailed.
  Planner(const Project& project, Call call);

  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] const framework::Answer& own_answer() const { return own_answer_; }

  void complete(Problem& /*problem*/) const override {}
  [[nodiscard]] Baseline baseline(const Problem&, const Device&, Budget) const override;
  [[nodiscard]] std::unique_ptr<Space> space(const Problem&, const Device&) const override;
  [[nodiscard]] double floor_us(const Problem&, const Device&) const override;
  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override;
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override;

 private:
  Call call_;
  framework::Answer own_answer_;
  Candidate own_;
};

}  // namespace tiletune::project
