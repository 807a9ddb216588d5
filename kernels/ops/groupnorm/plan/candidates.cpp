#include "kernels/ops/groupnorm/plan/planner.h"

#include <fmt/format.h>

#include <algorithm>

#include "planner/npu/fusion.h"

namespace tiletune::groupnorm {
namespace {

class Tilings final : public Space {
 public:
  Tilings(const Problem& problem, const Device& device) : setting_(problem, device) {
    for (const auto some : {stream_families, batch_families, drop_in_families})
      std::ranges::move(some(setting_), std::back_inserter(families));
    if (setting_.in_ub() || !setting_.has_stock()) return;
    ruled_out.push_back(
        {"fails hard data",
         {{"schedule", "stock_operator"}},
         "its variance E[x^2] - mean^2 loses (mean/sigma)^2 x 2^-24, which is 6% at 1000 "
         "sigma, so other numbers for the vendor's operator are not tried"});
  }

  [[nodiscard]] Outline outline(const Fields& wish) const override {
    if (wish.text("schedule") == "api") return Space::outline(wish);
    Draft draft = draft_of(wish);
    return outline_with(draft.tiling, std::move(draft.knobs), setting_.device,
                        reserved_bytes(setting_.target));
  }

 private:
  [[nodiscard]] Draft draft_of(const Fields& wish) const {
    Draft draft = (wish.text("schedule") == "stream" ? draft_stream : draft_batch)(setting_, wish);
    draft.tiling.has_registers = setting_.has_registers();
    return draft;
  }

  [[nodiscard]] Realized build(const Fields& wish) const override {
    const bool streams = wish.text("schedule") == "stream";
    const std::int64_t groups = round_groups_of(setting_, wish);
    if (!streams && wish.integer("tile") != groups * setting_.group_size()) {
      return Rejection{"tile splits a group", wish,
                       fmt::format("{} is not {} groups of {}", wish.integer("tile"), groups,
                                   setting_.group_size())};
    }
    if (wish.text("schedule") == "api") return build_drop_in(setting_, wish);
    Draft draft = draft_of(wish);
    if (auto objection = (streams ? stream_objection : batch_objection)(setting_, draft))
      return *objection;
    if (auto overflow = beyond_ub(draft.knobs, regions_of(draft.tiling, draft.schedule),
                                  setting_.device, i64(reserved_bytes(setting_.target))))
      return *overflow;
    Candidate candidate = candidate_of(draft.tiling, draft.schedule, std::move(draft.knobs));
    (streams ? describe_stream : describe_batch)(setting_, draft.tiling, candidate);
    return candidate;
  }

  Setting setting_;
};

}  // namespace

std::unique_ptr<Space> make_space(const Problem& problem, const Device& device) {
  return std::make_unique<Tilings>(problem, device);
}

std::int64_t round_groups_of(const Setting& setting, const Fields& knobs) {
  const std::int64_t in_tile = knob_or(knobs, "tile", 1) / setting.group_size();
  return knob_or(knobs, "round_groups", u32(std::max<std::int64_t>(in_tile, 1)));
}

std::vector<UbRegion> regions_of(const Tiling& tiling, Schedule schedule) {
  std::array<std::string, kAreaCount> names{"work 0",      "work 1",      "folds", "totals",
                                            "scale table", "shift table", "spare", "gamma f32",
                                            "beta f32",    "gamma",       "beta",  "statistics",
                                            "partials",    "flags",       "x",     "y"};
  if (schedule == kApi || schedule == kApiCall) {
    names[kWork0] = "temp";
    names[kWork1] = "x f32";
    names[kFolds] = "y f32";
  }
  if (tiling.unroll != 0) names[kFolds] = "list";
  if (schedule == kStockOperator) names[kFolds] = "work 2";
  names[kInput] = buffered("x", tiling.input_slots);
  names[kOutput] = buffered("y", tiling.output_slots);
  return named_regions(tiling.areas, names);
}

Candidate candidate_of(const Tiling& tiling, Schedule schedule, Fields knobs) {
  Candidate candidate = candidate_with(tiling, schedule, tiling.deal.cores, std::move(knobs));
  candidate.drop_in = schedule == kApi || schedule == kApiCall || schedule == kStockOperator;
  candidate.crosses_cores = candidate.workspace_bytes != 0;
  flag_side_effects(candidate, tiling.bypass_l2 != 0, tiling.relays != 0);
  return candidate;
}

PassCycles least_pass_cycles(const Setting& setting) {
  const auto cost = [&](CostClass which) {
    return static_cast<double>(setting.device.cost(which).repeat_cycles);
  };
  const double cast = setting.is_float() ? 0 : cost(CostClass::kCast);
  const double sum =
      std::min({cost(CostClass::kAdd), cost(CostClass::kBlockSum), cost(CostClass::kRepeatSum)});
  return {cast + 2 * sum + cost(CostClass::kMul),
          cost(CostClass::kMul) + cost(CostClass::kAdd) + cast};
}

PassCycles fused_pass_cycles(const Setting& setting) {
  using enum RegisterCost;
  const int casts = setting.is_float() ? 0 : 2;
  return {fused_cycles(setting.device, {{kAdd, kAdd, kMul}, casts, 2}),
          fused_cycles(setting.device, {{kAdd, kMul}, casts, 2})};
}

Work whole_work(const Setting& setting) {
  PassCycles passes = least_pass_cycles(setting);
  if (setting.has_registers()) {
    const PassCycles fused = fused_pass_cycles(setting);
    passes = {std::min(passes.first, fused.first), std::min(passes.second, fused.second)};
  }
  const auto elements = static_cast<double>(setting.groups() * setting.group_size());
  const double bytes = elements * static_cast<double>(setting.dims.element_bytes);
  return {.loaded_bytes = bytes,
          .stored_bytes = bytes,
          .vector_cycles = elements / 64 * (passes.first + passes.second),
          .l2 = setting.problem.l2};
}

std::int64_t window_key(const Tiling& tiling, Range channels, std::int64_t at_once) {
  // Up to here an instruction has ended before its own writes can get in its way.
  constexpr std::int64_t kShortVector = 56;
  const auto all = i64(channel_count(tiling.dims));
  const std::int64_t first = channels.begin % all;
  const auto start = i64(window_start(tiling, first));
  const std::int64_t held = std::min<std::int64_t>(tiling.window_channels, all - start);
  if (held == all && at_once == 0) return 0;
  const bool stays_inside = first + channels.size() <= start + held;
  if (!stays_inside || at_once > kShortVector * 8) return -1 - first;
  return held * 8 + (at_once == 0 ? 0 : first % 8);
}

}  // namespace tiletune::groupnorm
