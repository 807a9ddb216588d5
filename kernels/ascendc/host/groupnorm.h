// The vendor's host arithmetic for one GroupNorm call (CANN asc-devkit 9.1.0), in 64 bits, and the
// conditions under which its kernel goes wrong.
#pragma once

#include <optional>

#include "kernels/ascendc/lib/groupnorm_tiling.h"
#include "planner/op_planner.h"

namespace tiletune::vendor {

class GroupNormRule {
 public:
  struct Call {
    std::int64_t samples;
    std::int64_t groups_per_sample;
    std::int64_t channels_per_group;
    std::int64_t channel_elements;
    std::int64_t element_bytes;
    bool reuse_source;
  };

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

  explicit GroupNormRule(const Call& call);

  [[nodiscard]] SizeRange sizes() const;
  [[nodiscard]] std::int64_t temp_areas() const { return areas_; }
  [[nodiscard]] std::int64_t statistics_bytes() const { return 8 * groups8_; }
  [[nodiscard]] bool reuses_source() const { return areas_ == 2; }
  [[nodiscard]] bool is_small() const;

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

  [[nodiscard]] std::int64_t pieces() const;
  [[nodiscard]] std::int64_t most_small_groups() const;
  [[nodiscard]] std::optional<Defect> tail_defect(Choice choice) const;

  Call call_;
  bool is_float_;
  std::int64_t groups_;
  std::int64_t groups8_;
  std::int64_t channels_;
  std::int64_t channel_floats_;  // padded to whole blocks of x
  std::int64_t group_floats_;
  std::int64_t areas_;
  std::int64_t statistics_floats_;  // that 16-bit types keep in the temp buffer
};

Members members_of(const GroupNormTiling& t);

}  // namespace tiletune::vendor
