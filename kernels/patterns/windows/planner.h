// The planning half of the Windows pattern.
#pragma once

#include "kernels/patterns/windows/windows_host.h"
#include "planner/npu/npu_planner.h"

namespace tiletune::windows {

class Planner final : public NpuPlanner {
 public:
  Planner(OpInfo info, Method method, bool is_gradient);

  // Both throw InputError.
  [[nodiscard]] Call call_of(const Problem& problem) const;
  [[nodiscard]] Shapes shapes(const Problem& problem) const;

  [[nodiscard]] std::vector<std::string> input_names(const Fields& attrs) const override;
  void complete(Problem& problem) const override;
  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override;
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override;
  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override;

 protected:
  [[nodiscard]] Baseline stock(const Problem&, const Device&, Budget) const override;

 private:
  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem&, const Device&) const override;
  [[nodiscard]] Work work(const Problem&, const Device&) const override;

  Method method_;
  bool is_gradient_;
};

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}
inline DType marks_dtype(const Dims& d) { return d.marks == kMask ? DType::kU16 : DType::kI32; }

}  // namespace tiletune::windows
