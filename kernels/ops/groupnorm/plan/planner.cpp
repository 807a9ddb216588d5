#include "kernels/ops/groupnorm/plan/planner.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/npu/npu_planner.h"

namespace tiletune::groupnorm {
namespace {

using Kind = Parameter::Kind;

// Kernels count within a group, and channels, in 32 bits.
constexpr std::int64_t kMostInAGroup = std::int64_t{1} << 30;

void warn_if_foreign(const Setting& setting, std::vector<std::string>& warnings) {
  if (!setting.has_stock()) {
    warnings.emplace_back("the vendor documents GroupNorm as unsupported on this chip");
  }
  if (setting.problem.dtype() == DType::kBf16) {
    warnings.emplace_back("the vendor's call has no bf16 form; these figures follow its f16 rule");
  }
}

std::vector<Parameter> attributes() {
  return {{.name = "groups", .meaning = "number of groups, a divisor of C"},
          {.name = "eps",
           .meaning = "term added to the variance",
           .kind = Kind::kPositiveReal,
           .fallback = 1e-5},
          switch_of("reuse_source", "permission for a call to destroy x (f32 only)")};
}

std::vector<Parameter> knobs() {
  constexpr std::int64_t kLarge = 1 << 20;
  return {
      choice_of("schedule", "kernel: ours for large or for small groups, or the vendor's call",
                {"stream", "batch", "api"}),
      cores_knob(),
      tile_knob(),
      buffers_knob(),
      {"resident",
       "tiles that stay in UB between the passes (stream)",
       Kind::kInteger,
       0,
       kLarge,
       {},
       0},
      {"parts", "parts of a group, for several cores (stream)", Kind::kInteger, 1, 1024, {}, 1},
      choice_of("apply", "form of each channel's scale and shift (stream)",
                {"scalars", "broadcast", "elementwise"}),
      {"fold", "block sums of a tile before it joins the totals (stream)", Kind::kInteger, 1, 3},
      {"mask", "most lanes of the closing reduction (stream, batch)", Kind::kInteger, 8, 64},
      {"round_groups", "groups in a round (batch, api)", Kind::kInteger, 1, kLarge},
      {"small", "use of the small-shape path and its masks (api)", Kind::kSwitch},
      choice_of("layout", "positions of the temp areas (api)", {"stock", "tight"}),
      {"reuse_source", "use of x as a temp area (api)", Kind::kSwitch},
      bypass_knob(),
      fuse_knob(),
      unroll_knob(kMostUnroll)};
}

class Planner final : public NpuPlanner {
 public:
  Planner()
      : NpuPlanner({.name = "groupnorm",
                    .summary = "Normalises groups of channels of an N x C x ... tensor; also gives "
                               "their mean and variance",
                    .attributes = attributes(),
                    .knobs = knobs(),
                    .profiler_types = {{"GroupNorm", "tww", {"eps=1e-5"}}}}) {}

  void complete(Problem& problem) const override {
    const std::string field = shape_field(problem);
    if (problem.inputs.size() != 1 || problem.shape().size() < 2) {
      throw InputError(field, "groupnorm takes one tensor of rank 2 or more",
                       "Write N x C and any further axes, such as 2x320x64x64");
    }
    const std::int64_t channels = problem.shape()[1];
    const std::int64_t groups = problem.attrs.integer("groups");
    if (channels % groups == 0) return;
    std::int64_t fewer = std::min({groups, channels, std::int64_t{1} << 16});
    while (channels % fewer != 0) --fewer;
    throw InputError("attribute 'groups'",
                     fmt::format("{} channels are not divisible by {} groups", channels, groups),
                     fmt::format("Choose a divisor of {}, such as {}", channels, fewer));
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const Setting setting(problem, device);
    const StockRule rule = setting.stock_rule();
    TempSizes sizes;
    sizes.sound = sizes.stock = rule.sizes();
    sizes.live_nodes = rule.temp_areas() * 4 / size_bytes(problem.dtype());
    sizes.extra_bytes = rule.statistics_bytes();
    for (const auto& [which, bytes] :
         {std::pair{"minimum", sizes.stock.min_bytes}, {"maximum", sizes.stock.max_bytes}}) {
      const auto defect = rule.answer(bytes).defect;
      if (!defect) continue;
      sizes.warnings.push_back(fmt::format("at the vendor's {} of {} B its tiling is {}: {}", which,
                                           with_commas(bytes), defect->status, defect->cause));
      if (defect->status == "overflow" || setting.groups() == 1) break;
    }

    if (const auto sound = rule.sound_budgets(); sound && setting.has_stock()) {
      sizes.sound = *sound;
    } else if (sizes.stock.max_bytes <= UINT32_MAX) {
      const Tiling ours = batch_tiling(setting.dims, {1, 1, 1, 64}, true, device.ub_bytes);
      sizes.sound.min_bytes = std::max<std::int64_t>(sizes.stock.min_bytes, stack_bytes(ours));
      sizes.sound.max_bytes = std::max(sizes.sound.min_bytes, sizes.stock.max_bytes);
      sizes.warnings.emplace_back(
          "the vendor's call is sound at no budget; min_bytes suffices for tiletune's own kernel");
    }
    if (budget) {
      sizes.max_tile_elements = rule.answer(*budget).round_groups * setting.group_size();
      if (const auto defect = rule.answer(*budget).defect) {
        sizes.warnings.push_back(fmt::format("at the budget of {} B the vendor's tiling is {}: {}",
                                             with_commas(*budget), defect->status, defect->cause));
      }
    }
    warn_if_beyond_ub(device, call_tensor_bytes(setting.dims), sizes.sound.min_bytes,
                      sizes.warnings);
    warn_if_foreign(setting, sizes.warnings);
    return sizes;
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const Setting setting(problem, device);
    const StockRule rule = setting.stock_rule();
    const std::int64_t left = device.ub_bytes - call_tensor_bytes(setting.dims);
    const std::int64_t given = budget.value_or(left > 0 ? left : device.ub_bytes);
    const StockRule::Answer answer = rule.answer(given);
    StockPlan plan{std::nullopt, answer.defect ? answer.defect->status : "ok", {}};
    if (answer.tiling) {
      plan.tiling =
          Fields{{"min_bytes", rule.sizes().min_bytes}, {"max_bytes", rule.sizes().max_bytes}};
      const Members members = members_of(*answer.tiling);
      for (const Field& field : members.numbers) plan.tiling->set(field.name, field.value);
    }
    if (answer.defect) {
      plan.warnings.push_back(fmt::format("stock is {}: {}", plan.status, answer.defect->cause));
      const auto sound = rule.sound_budgets();
      plan.warnings.push_back(
          sound ? fmt::format("the smallest budget with a sound stock tiling is {} B",
                              with_commas(sound->min_bytes))
                : "no budget gives a sound stock tiling for this shape");
    }
    warn_if_beyond_ub(device, call_tensor_bytes(setting.dims),
                      std::min(given, rule.sizes().max_bytes), plan.warnings);
    warn_if_foreign(setting, plan.warnings);
    return plan;
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    if (candidate.tiling_key == kApi || candidate.tiling_key == kApiCall)
      return members_of(t.api).numbers;
    return {{"groups", i64(group_count(t.dims))},
            {"channels_per_group", i64(t.dims.channels_per_group)},
            {"channel_elements", i64(t.dims.channel_elements)},
            {"items_per_core", i64(t.deal.per_core)},
            {"parts", t.parts},
            {"part_elements", t.part_elements},
            {"tile_elements", t.tile_elements},
            {"round_groups", t.round_groups},
            {"input_slots", t.input_slots},
            {"output_slots", t.output_slots},
            {"resident_tiles", t.resident_tiles},
            {"fold_depth", t.fold_depth},
            {"reduce_mask", t.reduce_mask},
            {"apply", t.apply},
            {"window_channels", t.window_channels},
            {"bypass_l2", t.bypass_l2},
            {"relays", t.relays}};
  }

  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return regions_of(tiling_of(candidate), static_cast<Schedule>(candidate.tiling_key));
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return TILETUNE_MEMBERS(t, t.dims.samples, t.dims.groups_per_sample, t.dims.channels_per_group,
                            t.dims.channel_elements, t.dims.element_bytes, t.dims.eps, t.deal,
                            t.parts, t.part_elements, t.tile_elements, t.round_groups,
                            t.input_slots, t.output_slots, t.resident_tiles, t.fold_depth,
                            t.reduce_mask, t.apply, t.window_channels, t.bypass_l2, t.reuse_source,
                            t.relays, t.unroll, t.has_registers, t.areas, t.api);
  }

  [[nodiscard]] Range units_of_core(const Candidate& candidate, std::int64_t core) const override {
    const Tiling& t = tiling_of(candidate);
    const Range items = items_of(t.deal, core);
    const std::int64_t call_groups = i64(larger(t.api.meanVarSize, 1));
    return {items.begin * call_groups / t.parts, ceil_div(items.end * call_groups, t.parts)};
  }

 private:
  [[nodiscard]] Baseline stock(const Problem& problem, const Device& device,
                               Budget budget) const override {
    const Setting setting(problem, device);
    check_runnable(setting);
    if (setting.has_stock())
      return setting.in_ub() ? stock_call(setting, budget) : stock_operator(setting);
    return {"none",
            std::nullopt,
            false,
            {"there is no stock: the vendor documents GroupNorm as unsupported on this chip"}};
  }
  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem& problem,
                                               const Device& device) const override {
    check_runnable(Setting(problem, device));
    return make_space(problem, device);
  }
  [[nodiscard]] Work work(const Problem& problem, const Device& device) const override {
    return whole_work(Setting(problem, device));
  }

  static void check_runnable(const Setting& setting) {
    const std::string field = shape_field(setting.problem);
    if (setting.group_size() > kMostInAGroup || setting.problem.shape()[1] > kMostInAGroup) {
      throw InputError(field, "a group may hold 2^30 elements, and a sample 2^30 channels",
                       "Use more groups, or a smaller tensor");
    }
  }
};

}  // namespace

const OpPlanner& planner() {
  static const Planner kPlanner;
  return kPlanner;
}

StockRule rule_for(const Dims& dims, bool reuse_source, bool in_registers) {
  return StockRule({i64(dims.samples), i64(dims.groups_per_sample), i64(dims.channels_per_group),
                    i64(dims.channel_elements), i64(dims.element_bytes), reuse_source},
                   in_registers);
}

Dims dims_of(const Problem& problem) {
  const Shape& shape = problem.shape();
  const std::int64_t groups = problem.attrs.integer("groups");
  return {static_cast<std::uint64_t>(shape[0]),
          static_cast<std::uint64_t>(groups),
          static_cast<std::uint64_t>(shape[1] / groups),
          static_cast<std::uint64_t>(element_count(shape) / shape[0] / shape[1]),
          static_cast<std::uint64_t>(size_bytes(problem.dtype())),
          static_cast<float>(problem.attrs.real("eps"))};
}

}  // namespace tiletune::groupnorm
