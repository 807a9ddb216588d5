// The planning half of the Fused pattern.
#pragma once

#include <functional>

#include "planner/npu/npu_planner.h"
#include "planner/npu/stock_loops.h"
#include "planner/patterns/fused/plan.h"

namespace tiletune::fused {

// The knobs `fuse` and `unroll`, and their axes, of which there are none if nothing can be fused.
std::vector<Parameter> fusion_knobs();
std::vector<Axis> fusion_axes(const Dims& d, const Form& form);
// A way in each of the usual loops. Where the chip has registers, the vendor's operators keep their
// arithmetic in those, so stock does too, unless calls on memory are faster.
Baseline in_each_fusion(const Dims& d, const Form& form, const Device& device, const Work& whole,
                        const std::function<Baseline(const StockLoop&, Fuse)>& way);

class Planner : public NpuPlanner {
 public:
  // It is given the attributes before there are any inputs. Throws InputError.
  using RecipeFor = std::function<Recipe(const Fields& attrs)>;

  // It adds the knobs, and the attribute `axes` if the op has groups.
  Planner(OpInfo info, bool has_groups, RecipeFor recipe_for);

  [[nodiscard]] std::shared_ptr<const Plan> plan(const Problem& problem) const;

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
  [[nodiscard]] Recipe recipe(const Fields& attrs) const;

  RecipeFor recipe_for_;
};

}  // namespace tiletune::fused
