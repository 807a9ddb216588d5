#include "kernels/ops/groupnorm/plan/stock_rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.h"

namespace tiletune::groupnorm {

SizeRange StockRule::sizes() const {
  const ascendc::host::TempNeed need = layout_.need();
  return {need.min_bytes, need.max_bytes};
}

StockRule::Answer StockRule::answer(std::int64_t budget_bytes) const {
  const auto refusal = [](const char* status, std::string cause) {
    return Answer{std::nullopt, Defect{status, std::move(cause)}};
  };
  if (sizes().max_bytes > UINT32_MAX) {
    return refusal("overflow", fmt::format("its largest temp size, {} B, exceeds 32 bits and UB, "
                                           "so the vendor's figures wrap round",
                                           with_commas(sizes().max_bytes)));
  }
  const std::int64_t floats =
      ascendc::host::groupnorm_budget_floats(std::min<std::int64_t>(budget_bytes, UINT32_MAX));
  if (floats < layout_.first_area()) {
    return refusal(
        "underflow",
        fmt::format("{} B is too small even for the {} B of means and variances; the "
                    "vendor's subtraction wraps round and it returns a tiling regardless",
                    with_commas(budget_bytes), with_commas(4 * layout_.first_area())));
  }
  const std::int64_t round_groups = call_.groups_in(floats - layout_.first_area());
  if (!call_.holds_gamma(round_groups)) {
    return refusal("empty", fmt::format("a round of {} floats cannot hold the {} of gamma, and the "
                                        "vendor returns an all-zero tiling without a word",
                                        with_commas(round_groups * call_.group_floats()),
                                        with_commas(call_.channels())));
  }
  if (round_groups == 0) {
    return refusal("refused", fmt::format("{} B is too small for one group, which needs {} B",
                                          with_commas(budget_bytes),
                                          with_commas(4 * layout_.areas() * call_.group_floats())));
  }
  const Choice choice{std::min(round_groups, call_.groups()), is_small(), false};
  GroupNormTiling fields = tiling(choice).fields;
  fields.tmpBufSize = u32(floats);
  return {fields, defect(choice, floats), choice.round_groups};
}

std::optional<SizeRange> StockRule::sound_budgets() const {
  // No more than 64 groups a round are ever sound, and lanes need at most 64 more floats.
  const std::int64_t group_bytes = 4 * layout_.areas() * call_.group_floats();
  std::optional<SizeRange> sound;
  for (std::int64_t groups = 1; groups <= std::min(call_.groups(), kMostRepeats); ++groups) {
    for (std::int64_t spare = 0; spare <= 4 * kLanes; spare += 32) {
      const std::int64_t budget =
          std::max(sizes().min_bytes, groups * group_bytes + 4 * layout_.first_area() + spare);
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

StockRule::Tiled StockRule::tiling(Choice choice) const {
  const std::int64_t round = choice.round_groups * call_.group_floats();
  const std::int64_t start = layout_.first_area();
  const std::int64_t area = std::max(round, kLanes);
  // The three areas, and the end.
  std::optional<std::array<std::int64_t, 4>> tight;
  if (choice.tight && reuses_source()) {
    tight = {0, 0, 0, area};
  } else if (choice.tight && !call_.is_narrow()) {
    tight = choice.small ? std::array{0L, area, area, 2 * area}
                         : std::array{0L, kLanes, 0L, std::max(round, 2 * kLanes)};
  } else if (choice.tight && !choice.small) {
    const std::int64_t first = round_up(std::max(call_.channels(), kLanes), 8);
    tight = {start, start + first, start + first + round,
             start + first + round + std::max(round, first)};
  }

  const std::int64_t floats = tight ? tight->back() : layout_.used_floats(choice.round_groups);
  auto t = std::bit_cast<GroupNormTiling>(
      ascendc::host::groupnorm_tiling(call_, choice.round_groups, floats));
  t.smallShape = choice.small;
  if (tight) {
    t.firstTmpStartPos = u32((*tight)[0]);
    t.secondTmpStartPos = u32((*tight)[1]);
    t.thirdTmpStartPos = u32((*tight)[2]);
  }
  return {t, 4 * floats};
}

std::optional<Defect> StockRule::defect(Choice choice, std::int64_t temp_floats) const {
  if (in_registers_) {
    if (call_.groups() * call_.group_floats() <= UINT16_MAX + 1) return std::nullopt;
    return Defect{"unsafe_length", "its offsets have 16 bits, so it takes at most 65,536 elements"};
  }
  const std::int64_t round = choice.round_groups * call_.group_floats();
  if (!choice.small && call_.groups() > kLanes) {
    return Defect{"unsafe_groups",
                  fmt::format("the general path gives each group a lane of one mask, and {} groups "
                              "exceed its 64, so results are wrong; split the call into at most 64",
                              with_commas(call_.groups()))};
  }
  if (choice.small && choice.round_groups > kLanes) {
    return Defect{"unsafe_groups",
                  fmt::format("{} groups a round share 64 lanes, so results are wrong; lower the "
                              "budget to at most 64 groups a round",
                              choice.round_groups)};
  }
  if (choice.small && call_.pieces() * choice.round_groups > kMostRepeats) {
    return Defect{"unsafe_repeats", fmt::format("{} pieces x {} groups exceed 255 repeats",
                                                call_.pieces(), choice.round_groups)};
  }
  const bool stock_layout = !choice.tight || (call_.is_narrow() && choice.small);
  if (!call_.holds_gamma(choice.round_groups) && stock_layout) {
    return Defect{"empty", fmt::format("a round of {} floats cannot hold the {} of gamma", round,
                                       call_.channels())};
  }
  const std::int64_t lanes = std::min(call_.groups(), kLanes);
  const bool overruns =
      !call_.is_narrow() ? lanes + (reuses_source() ? 0 : round) > temp_floats : round < lanes;
  if (stock_layout && overruns) {
    return Defect{"unsafe_lanes",
                  fmt::format("the {} lanes of 1/sigma overrun a temp area of {} floats; raise the "
                              "budget",
                              lanes, round)};
  }
  return tail_defect(choice);
}

std::optional<Defect> StockRule::tail_defect(Choice choice) const {
  const std::int64_t tail = call_.groups() % choice.round_groups;
  if (tail == 0) return std::nullopt;
  std::string harm;
  if (call_.is_narrow()) {
    harm = fmt::format("writes {} elements past y",
                       (choice.round_groups - tail) * call_.group_floats());
  } else if (choice.small && call_.channel_elements != call_.channel_floats()) {
    harm = "lets stale padding into the variance";
  } else if (choice.small && call_.groups() > tail * call_.group_floats()) {
    harm = "writes stray zeros past y";
  } else {
    return std::nullopt;
  }
  return Defect{"unsafe_tail",
                fmt::format("{} groups a round do not divide {}, and the last round {}; choose a "
                            "budget whose groups a round divide them",
                            choice.round_groups, call_.groups(), harm)};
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

}  // namespace tiletune::groupnorm
