// The tilings of one problem on the Windows pattern.
#pragma once

#include "kernels/patterns/windows/windows_lookup.h"
#include "planner/npu/stock_loops.h"
#include "planner/search/axes.h"

namespace tiletune::windows {

Work whole_work(const Dims& d, L2State l2);
std::vector<UbRegion> regions_of(const Tiling& t);

class Tilings final : public Space {
 public:
  // Throws InputError if the chip cannot do it.
  Tilings(const Dims& dims, const Problem& problem, const Device& device);

  [[nodiscard]] Outline outline(const Fields& knobs) const override;
  [[nodiscard]] Baseline even_split(const StockLoop& loop) const;

 private:
  [[nodiscard]] Realized build(const Fields& knobs) const override;
  [[nodiscard]] Tiling tiling(const Fields& knobs) const;
  [[nodiscard]] bool fits(const Tiling& t) const;
  [[nodiscard]] Candidate candidate_of(const Tiling& t) const;
  [[nodiscard]] Values depths(const Fields& knobs) const;
  [[nodiscard]] Values widths(const Fields& knobs) const;
  [[nodiscard]] Values heights(const Fields& knobs) const;

  Dims dims_;
  const Problem& problem_;
  const Device& device_;
  Target target_;
  std::int64_t height_;  // of what is written
  std::int64_t width_;
};

}  // namespace tiletune::windows
