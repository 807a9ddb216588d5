// The steps that the planners of the NPU ops have in common.
#pragma once

#include "planner/npu/areas.h"
#include "planner/op_planner.h"
#include "planner/search/bounds.h"

namespace tiletune {

class NpuPlanner : public OpPlanner {
 public:
  using OpPlanner::OpPlanner;

  [[nodiscard]] Baseline baseline(const Problem& problem, const Device& device,
                                  Budget budget) const final {
    check_emulable(problem, device);
    return stock(problem, device, budget);
  }

  [[nodiscard]] std::unique_ptr<Space> space(const Problem& problem,
                                             const Device& device) const final {
    check_emulable(problem, device);
    std::unique_ptr<Space> all = tilings(problem, device);
    if (!device.features().fixed_addresses) {
      all->warnings.emplace_back(
          "these kernels put tensors at fixed addresses, which the vendor's headers allow on this "
          "chip but its manual does not");
    }
    return all;
  }

  [[nodiscard]] double floor_us(const Problem& problem, const Device& device) const final {
    return floor_of(problem, device, work(problem, device));
  }

 protected:
  [[nodiscard]] virtual Baseline stock(const Problem&, const Device&, Budget) const = 0;

 private:
  [[nodiscard]] virtual std::unique_ptr<Space> tilings(const Problem&, const Device&) const = 0;
  // What no kernel can avoid.
  [[nodiscard]] virtual Work work(const Problem&, const Device&) const = 0;
};

}  // namespace tiletune
