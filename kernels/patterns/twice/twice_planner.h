// The planning half of the Twice pattern. The knobs are those of the first tensor.
#pragma once

#include "kernels/patterns/twice/twice_op.h"
#include "kernels/patterns/twice/twice_tiling.h"

namespace tiletune::twice {

// The problem of one tensor, 0 or 1, alone.
Problem problem_for(const Problem& problem, std::size_t which);

// What a candidate holds.
struct PlannedTiling : Tiling {
  std::array<std::shared_ptr<const fused::Plan>, 2> plans;
};
inline const PlannedTiling& planned(const Candidate& candidate) {
  return std::any_cast<const PlannedTiling&>(candidate.tiling);
}

class TwicePlanner final : public NpuPlanner {
 public:
  TwicePlanner(OpInfo info, Both both);

  [[nodiscard]] const Both& both() const { return both_; }
  [[nodiscard]] const fused::Planner& single() const { return single_; }

  [[nodiscard]] std::vector<std::string> input_names(const Fields& attrs) const override;
  void complete(Problem& problem) const override;
  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override;
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override;
  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override;

 private:
  [[nodiscard]] Baseline stock(const Problem&, const Device&, Budget) const override;
  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem&, const Device&) const override;
  [[nodiscard]] Work work(const Problem&, const Device&) const override;

  Both both_;
  fused::Planner single_;
};

}  // namespace tiletune::twice
