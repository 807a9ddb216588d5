// The planning half of the Lists pattern.
#pragma once

#include "kernels/patterns/lists/lists_op.h"
#include "planner/npu/npu_planner.h"

namespace tiletune::lists {

// What a candidate holds.
struct PlannedTiling : Tiling {
  std::shared_ptr<const fused::Plan> plan;
};
inline const PlannedTiling& planned(const Candidate& candidate) {
  return std::any_cast<const PlannedTiling&>(candidate.tiling);
}

class ListPlanner final : public NpuPlanner {
 public:
  ListPlanner(OpInfo info, Foreach op);

  [[nodiscard]] const Foreach& op() const { return op_; }
  [[nodiscard]] bool reduces() const { return !op_.definition.statistics.empty(); }
  // Of the fused op that does the same to tensors of so many elements.
  [[nodiscard]] std::shared_ptr<const fused::Plan> plan(DType type, std::int64_t elements) const;
  // The same for all members end to end.
  [[nodiscard]] std::shared_ptr<const fused::Plan> plan(const Problem& problem) const;

  void complete(Problem& problem) const override;
  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override;
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override;
  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override;

 private:
  [[nodiscard]] Baseline stock(const Problem&, const Device&, Budget) const override;
  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem&, const Device&) const override;
  [[nodiscard]] Work work(const Problem&, const Device&) const override;
  void read(const Task& task, Reading& reading) const;

  Foreach op_;
};

Members members_of(const Dims& t);

}  // namespace tiletune::lists
