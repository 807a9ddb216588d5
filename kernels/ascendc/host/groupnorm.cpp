#include "kernels/ascendc/host/groupnorm.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace tiletune::vendor {

GroupNormRule::GroupNormRule(const Call& call)
    : call_(call),
      is_float_(call.element_bytes == 4),
      groups_(call.samples * call.groups_per_sample),
      groups8_(round_up(groups_, 8)),
      channels_(call.groups_per_sample * call.channels_per_group),
      channel_floats_(round_up(call.channel_elements, 32 / call.element_bytes)),
      group_floats_(call.channels_per_group * channel_floats_),
      areas_(is_float_ && call.reuse_source ? 2 : 3),
      statistics_floats_(is_float_ ? 0 : 2 * groups8_) {}

SizeRange GroupNormRule::sizes() const {
  const std::int64_t group_bytes = 4 * areas_ * group_floats_;
  return {group_bytes + statistics_bytes(), group_bytes * groups_ + statistics_bytes()};
}

std::int64_t GroupNormRule::pieces() const {
  return group_floats_ / 8 / small_mask_blocks(group_floats_);
}

bool GroupNormRule::is_small() const { return channel_floats_ <= kLanes && pieces() <= 8; }

std::int64_t GroupNormRule::most_small_groups() const {
  return round_down(kMostRepeats / pieces(), 8);
}

GroupNormRule::Answer GroupNormRule::answer(std::int64_t budget_bytes) const {
  const auto refusal = [](const char* status, std::string cause) {
    return Answer{std::nullopt, Defect{status, std::move(cause)}};
  };
  if (sizes().max_bytes > UINT32_MAX) {
    return refusal("overflow", fmt::format("its largest temp size, {} B, exceeds 32 bits and UB, "
                                           "so the vendor's figures wrap round",
                                           with_commas(sizes().max_bytes)));
  }
  const std::int64_t floats = std::min<std::int64_t>(budget_bytes, UINT32_MAX) / 32 * 8;
  if (floats < statistics_floats_) {
    return refusal(
        "underflow",
        fmt::format("{} B is too small even for the {} B of means and variances; the "
                    "vendor's subtraction wraps round and it returns a tiling regardless",
                    with_commas(budget_bytes), with_commas(4 * statistics_floats_)));
  }
  std::int64_t round_groups = (floats - statistics_floats_) / areas_ / group_floats_;
  if (is_small()) round_groups = std::min(round_groups, most_small_groups());
  if (!is_float_ && round_groups * group_floats_ < channels_) {
    return refusal("empty",
                   fmt::format("a round of {} floats cannot hold the {} of gamma, and the "
                               "vendor returns an all-zero tiling without a word",
                               with_commas(round_groups * group_floats_), with_commas(channels_)));
  }
  if (round_groups == 0) {
    return refusal("refused",
                   fmt::format("{} B is too small for one group, which needs {} B",
                               with_commas(budget_bytes), with_commas(4 * areas_ * group_floats_)));
  }
  const Choice choice{std::min(round_groups, groups_), is_small(), false};
  GroupNormTiling fields = tiling(choice).fields;
  fields.tmpBufSize = u32(floats);
  return {fields, defect(choice, floats), choice.round_groups};
}

std::optional<SizeRange> GroupNormRule::sound_budgets() const {
  // No more than 64 groups a round are ever sound, and lanes need at most 64 more floats.
  const std::int64_t group_bytes = 4 * areas_ * group_floats_;
  std::optional<SizeRange> sound;
  for (std::int64_t groups = 1; groups <= std::min(groups_, kMostRepeats); ++groups) {
    for (std::int64_t spare = 0; spare <= 4 * kLanes; spare += 32) {
      const std::int64_t budget =
          std::max(sizes().min_bytes, groups * group_bytes + 4 * statistics_floats_ + spare);
      if (answer(budget).defect) continue;
      sound = {sound ? std::min(sound->min_bytes, budget) : budget,
               sound ? std::max(sound->max_bytes, budget) : budget};
      break;
    }
  }
  if (sound && !answer(sizes().max_bytes).defect) {
    sound->max_bytes = std::max(sound->min_bytes, sizes().max_bytes);
  }
  return sound;
}

GroupNormRule::Tiled GroupNormRule::tiling(Choice choice) const {
  const std::int64_t round = choice.round_groups * group_floats_;
  const std::int64_t tail = groups_ % choice.round_groups;
  const std::int64_t start = statistics_floats_;
  const std::int64_t area = std::max(round, kLanes);
  std::array<std::int64_t, 4> at{start, start + round, start + 2 * round, start + areas_ * round};
  if (choice.tight && reuses_source()) {
    at = {0, 0, 0, area};
  } else if (choice.tight && is_float_) {
    at = choice.small ? std::array{0L, area, area, 2 * area}
                      : std::array{0L, kLanes, 0L, std::max(round, 2 * kLanes)};
  } else if (choice.tight && !choice.small) {
    const std::int64_t first = round_up(std::max(channels_, kLanes), 8);
    at = {start, start + first, start + first + round,
          start + first + round + std::max(round, first)};
  }

  GroupNormTiling t{};
  t.n = u32(call_.samples);
  t.c = u32(channels_);
  t.hw = u32(call_.channel_elements);
  t.g = u32(call_.groups_per_sample);
  t.d = u32(call_.channels_per_group);
  t.hwAlignSize = u32(channel_floats_);
  t.dhwAlignSize = u32(group_floats_);
  t.inputXSize = u32(groups_ * group_floats_);
  t.meanVarSize = u32(groups_);
  t.numberOfTmpBuf = u32(areas_);
  t.meanTmpTensorSize = t.varianceTmpTensorPos = t.varianceTmpTensorSize = u32(groups8_);
  t.tmpBufSize = u32(at[3]);
  t.oneTmpSize = t.inputRoundSize = t.bshCurLength = u32(round);
  t.firstTmpStartPos = u32(at[0]);
  t.secondTmpStartPos = u32(at[1]);
  t.thirdTmpStartPos = u32(at[2]);
  t.loopRound = u32(groups_ / choice.round_groups);
  t.inputTailSize = u32(tail * group_floats_);
  t.inputTailPos = t.inputXSize - t.inputTailSize;
  t.meanVarRoundSize = t.bsCurLength = u32(choice.round_groups);
  t.meanVarTailSize = u32(tail);
  t.meanVarTailPos = u32(groups_ - tail);
  t.factor = 1.0F / static_cast<float>(call_.channels_per_group * call_.channel_elements);
  t.smallShape = choice.small;
  return {t, 4 * at[3]};
}

std::optional<Defect> GroupNormRule::defect(Choice choice, std::int64_t temp_floats) const {
  const std::int64_t round = choice.round_groups * group_floats_;
  if (!choice.small && groups_ > kLanes) {
    return Defect{"unsafe_groups",
                  fmt::format("the general path gives each group a lane of one mask, and {} groups "
                              "exceed its 64, so results are wrong; split the call into at most 64",
                              with_commas(groups_))};
  }
  if (choice.small && choice.round_groups > kLanes) {
    return Defect{"unsafe_groups",
                  fmt::format("{} groups a round share 64 lanes, so results are wrong; lower the "
                              "budget to at most 64 groups a round",
                              choice.round_groups)};
  }
  if (choice.small && pieces() * choice.round_groups > kMostRepeats) {
    return Defect{"unsafe_repeats", fmt::format("{} pieces x {} groups exceed 255 repeats",
                                                pieces(), choice.round_groups)};
  }
  const bool stock_layout = !choice.tight || (!is_float_ && choice.small);
  if (!is_float_ && round < channels_ && stock_layout) {
    return Defect{
        "empty", fmt::format("a round of {} floats cannot hold the {} of gamma", round, channels_)};
  }
  const std::int64_t lanes = std::min(groups_, kLanes);
  const bool overruns =
      is_float_ ? lanes + (reuses_source() ? 0 : round) > temp_floats : round < lanes;
  if (stock_layout && overruns) {
    return Defect{"unsafe_lanes",
                  fmt::format("the {} lanes of 1/sigma overrun a temp area of {} floats; raise the "
                              "budget",
                              lanes, round)};
  }
  return tail_defect(choice);
}

std::optional<Defect> GroupNormRule::tail_defect(Choice choice) const {
  const std::int64_t tail = groups_ % choice.round_groups;
  if (tail == 0) return std::nullopt;
  std::string harm;
  if (!is_float_) {
    harm = fmt::format("writes {} elements past y", (choice.round_groups - tail) * group_floats_);
  } else if (choice.small && call_.channel_elements != channel_floats_) {
    harm = "lets stale padding into the variance";
  } else if (choice.small && groups_ > tail * group_floats_) {
    harm = "writes stray zeros past y";
  } else {
    return std::nullopt;
  }
  return Defect{"unsafe_tail",
                fmt::format("{} groups a round do not divide {}, and the last round {}; choose a "
                            "budget whose groups a round divide them",
                            choice.round_groups, groups_, harm)};
}

Members members_of(const GroupNormTiling& t) {
  return TILETUNE_MEMBERS(t, t.n, t.c, t.hw, t.g, t.d, t.hwAlignSize, t.dhwAlignSize, t.inputXSize,
                          t.meanVarSize, t.numberOfTmpBuf, t.meanTmpTensorPos, t.meanTmpTensorSize,
                          t.varianceTmpTensorPos, t.varianceTmpTensorSize, t.tmpBufSize,
                          t.oneTmpSize, t.firstTmpStartPos, t.secondTmpStartPos, t.thirdTmpStartPos,
                          t.loopRound, t.inputRoundSize, t.inputTailSize, t.inputTailPos,
                          t.meanVarRoundSize, t.meanVarTailSize, t.meanVarTailPos, t.bshCurLength,
                          t.bsCurLength, t.factor, t.smallShape);
}

}  // namespace tiletune::vendor
