// The host side of GroupNorm. docs/groupnorm.md says where its answers make the kernel go wrong.
#pragma once

#include "kernels/ascendc/host/norm/rows.h"
#include "kernels/ascendc/lib/norm/groupnorm_pieces.h"

namespace tiletune::ascendc::host {

struct GroupNormShape {
  int64_t samples;
  int64_t groups_per_sample;
  int64_t channels_per_group;
  int64_t channel_elements;
  int64_t element_bytes;
  bool reuse_source;

  // From [N, C, H, W]. Nothing if there is no group to normalise.
  static std::optional<GroupNormShape> of(const ge::Shape& shape, uint32_t type_bytes, bool reuse,
                                          uint32_t groups) {
    const int64_t elements = shape.GetDim(2) * shape.GetDim(3);
    if (type_bytes == 0 || groups == 0 || shape.GetDim(0) <= 0 || shape.GetDim(1) < groups ||
        elements <= 0)
      return std::nullopt;
    return GroupNormShape{shape.GetDim(0), groups,     shape.GetDim(1) / groups,
                          elements,        type_bytes, reuse};
  }

  [[nodiscard]] bool is_narrow() const { return element_bytes != 4; }
  [[nodiscard]] int64_t groups() const { return samples * groups_per_sample; }
  [[nodiscard]] int64_t channels() const { return groups_per_sample * channels_per_group; }
  // Padded to whole blocks of x.
  [[nodiscard]] int64_t channel_floats() const { return up(channel_elements, 32 / element_bytes); }
  [[nodiscard]] int64_t group_floats() const { return channels_per_group * channel_floats(); }
  [[nodiscard]] MomentsLayout layout() const {
    return {groups(), group_floats(), is_narrow(), reuse_source};
  }

  // The small-shape path takes a repeat for each piece of a group.
  [[nodiscard]] int64_t pieces() const {
    return group_floats() / 8 / lib::norm::small_mask_blocks(group_floats());
  }
  [[nodiscard]] bool is_small() const { return channel_floats() <= 64 && pieces() <= 8; }

  // That the areas can hold, which may be more than there are.
  [[nodiscard]] int64_t groups_in(int64_t area_floats) const {
    const int64_t fitting = area_floats / layout().areas() / group_floats();
    return is_small() ? std::min(fitting, 255 / pieces() / 8 * 8) : fitting;
  }
  // f16 casts gamma into an area.
  [[nodiscard]] bool holds_gamma(int64_t round_groups) const {
    return !is_narrow() || round_groups * group_floats() >= channels();
  }
};

constexpr int64_t groupnorm_budget_floats(int64_t budget_bytes) { return budget_bytes / 32 * 8; }

inline AscendC::tiling::GroupNormTiling groupnorm_tiling(const GroupNormShape& shape,
                                                         int64_t round_groups,
                                                         int64_t budget_floats) {
  AscendC::tiling::GroupNormTiling t;
  shape.layout().set(t, round_groups, budget_floats);
  t.n = field(shape.samples);
  t.c = field(shape.channels());
  t.hw = field(shape.channel_elements);
  t.g = field(shape.groups_per_sample);
  t.d = field(shape.channels_per_group);
  t.hwAlignSize = field(shape.channel_floats());
  t.dhwAlignSize = field(shape.group_floats());
  t.factor = 1.0F / static_cast<float>(shape.channels_per_group * shape.channel_elements);
  t.smallShape = shape.is_small();
  return t;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                      const bool isReuseSource, const uint32_t groupNum,
                                      uint32_t& maxValue, uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  const auto shape = GroupNormShape::of(srcShape, typeSize, isReuseSource, groupNum);
  (shape ? shape->layout().need() : TempNeed{}).give(maxValue, minValue);
}

// All zeros if the budget is too small.
inline void GetGroupNormNDTilingInfo(const TensorShape& srcShape, const uint32_t stackBufferSize,
                                     const uint32_t typeSize, const bool isReuseSource,
                                     const uint32_t groupNum, tiling::GroupNormTiling& tiling) {
  using namespace tiletune::ascendc::host;
  tiling = {};
  const auto shape = GroupNormShape::of(srcShape, typeSize, isReuseSource, groupNum);
  if (!shape) return;
  const int64_t floats = groupnorm_budget_floats(stackBufferSize);
  const int64_t fitting = shape->groups_in(floats_beside(shape->layout().first_area(), 4 * floats));
  if (fitting > 0 && shape->holds_gamma(fitting))
    tiling = groupnorm_tiling(*shape, std::min(fitting, shape->groups()), floats);
}

}  // namespace AscendC
