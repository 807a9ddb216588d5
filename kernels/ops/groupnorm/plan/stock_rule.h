// The vendor's answers for one GroupNorm call, the conditions under which its kernel goes wrong,
// and the tilings that a drop-in may give it instead.
#pragma once

#include <optional>

#include "kernels/ascendc/host/norm/groupnorm.h"
#include "kernels/ops/groupnorm/groupnorm_tiling.h"
#include "planner/op_planner.h"

namespace tiletune::groupnorm {

class StockRule {
 public:
  using Call = ascendc::host::GroupNormShape;

  // The numbers that a drop-in candidate is free to choose.
  struct Choice {
    std::int64_t round_groups;
    bool small;
    bool tight;  // the temp areas overlap wherever their contents do not live at the same time
  };

  struct Tiled {
    GroupNormTiling fields;
    std::int64_t temp_bytes;
  };

  StockRule(const Call& call, bool in_registers)
      : call_(call), layout_(call.layout()), in_registers_(in_registers) {}

  [[nodiscard]] SizeRange sizes() const;
  [[nodiscard]] std::int64_t temp_areas() const { return layout_.areas(); }
  [[nodiscard]] std::int64_t statistics_bytes() const { return 4 * layout_.moment_floats(); }
  [[nodiscard]] bool reuses_source() const { return temp_areas() == 2; }
  [[nodiscard]] bool is_small() const { return call_.is_small(); }

  struct Answer {
    std::optional<GroupNormTiling> tiling;
    std::optional<Defect> defect;
    std::int64_t round_groups = 0;
  };
  [[nodiscard]] Answer answer(std::int64_t budget_bytes) const;

  // The smallest and the largest budget worth giving at which the answer is sound.
  [[nodiscard]] std::optional<SizeRange> sound_budgets() const;

  [[nodiscard]] Tiled tiling(Choice choice) const;
  [[nodiscard]] std::optional<Defect> defect(Choice choice, std::int64_t temp_floats) const;

 private:
  static constexpr std::int64_t kLanes = 64;
  static constexpr std::int64_t kMostRepeats = 255;

  [[nodiscard]] std::optional<Defect> tail_defect(Choice choice) const;

  Call call_;
  ascendc::host::MomentsLayout layout_;
  bool in_registers_;  // then the kernel is another, which knows no rounds and no small path
};

Members members_of(const GroupNormTiling& t);

}  // namespace tiletune::groupnorm
