// Candidates and baselines that run the vendor's kernels.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "kernels/ops/groupnorm/plan/planner.h"
#include "planner/npu/stock_loops.h"

namespace tiletune::groupnorm {
namespace {

constexpr std::int64_t kMostCallGroups = 64;
constexpr std::uint32_t kStockTile = 8192;

// The vendor's call takes no bf16, so it gets f32 copies.
bool widens(const Setting& setting) { return setting.problem.dtype() == DType::kBf16; }

Dims as_called(Dims dims, bool widened) {
  if (widened) dims.element_bytes = 4;
  return dims;
}

// The tensors of one call end to end, after its temp buffer and any copies.
Tiling around_call(const Dims& whole, const Dims& call, const StockRule::Tiled& api,
                   bool reuse_source, bool widened) {
  Tiling t{};
  t.dims = whole;
  t.api = api.fields;
  t.reuse_source = reuse_source ? 1 : 0;
  t.deal = {1, 1, 1};
  t.parts = t.input_slots = t.output_slots = 1;
  t.window_channels = static_cast<std::uint32_t>(channel_count(call));
  const std::uint64_t x_bytes = group_count(call) * group_pitch(call) * call.element_bytes;
  Layout layout(t.areas);
  layout.place(kWork0, api.temp_bytes);
  if (widened) {
    const Dims wide = as_called(call, true);
    for (const AreaId id : {kWork1, kFolds})
      layout.place(id, 4 * group_count(wide) * group_pitch(wide));
    for (const AreaId id : {kGamma, kBeta}) layout.place(id, 4 * channel_count(wide));
    layout.place(kTotals, 2 * statistics_bytes(wide, group_count(wide)));
  }
  layout.place(kRawGamma, channel_count(call) * call.element_bytes);
  layout.place(kRawBeta, channel_count(call) * call.element_bytes);
  layout.place(kStatistics, 2 * statistics_bytes(call, group_count(call)));
  layout.place(kInput, x_bytes);
  layout.place(kOutput, x_bytes);
  return t;
}

Fields api_knobs(const Setting& setting, const Tiling& t, StockRule::Choice choice) {
  return {{"schedule", "api"},
          {"cores", i64(t.deal.cores)},
          {"tile", choice.round_groups * setting.group_size()},
          {"buffers", 1},
          {"round_groups", choice.round_groups},
          {"small", choice.small ? 1 : 0},
          {"layout", choice.tight ? "tight" : "stock"},
          {"reuse_source", t.reuse_source}};
}

Candidate api_candidate(const Setting& setting, const Tiling& t, Fields knobs) {
  Candidate candidate = candidate_of(t, setting.in_ub() ? kApiCall : kApi, std::move(knobs));

  const std::int64_t call_groups = t.api.meanVarSize;
  candidate.classes = classify_cores(i64(t.deal.cores), [&](std::int64_t core) {
    const std::uint64_t group = first_item(t.deal, core) * call_groups;
    return CoreKey{items_of(t.deal, core).size(), i64(group % t.dims.groups_per_sample),
                   i64(group * group_elements(t.dims) * t.dims.element_bytes % kLineBytes)};
  });

  // Without registers, each channel costs two scalar reads, each followed by a call.
  const Device::Scalar& scalar = setting.device.scalar;
  const std::int64_t groups = i64(t.deal.per_core) * call_groups;
  const std::int64_t elements = groups * setting.group_size();
  const std::int64_t channels = groups * t.api.d;
  const PassCycles passes = least_pass_cycles(setting);
  const Cycles scalar_cycles =
      setting.has_registers()
          ? 0
          : (2 * channels + groups) * (scalar.first_read_cycles + scalar.call_cycles);
  // In registers, each vector is at least stored.
  const double repeat_cycles = setting.has_registers() ? 1 : passes.first + passes.second;
  const auto bytes = static_cast<double>(elements * setting.dims.element_bytes);
  candidate.lower_bound_us =
      bound_of(setting.problem, setting.device, i64(t.deal.cores),
               {bytes, bytes, static_cast<double>(elements) / 64 * repeat_cycles,
                static_cast<double>(scalar_cycles)});
  candidate.steps = 9 * channels + 30 * groups;
  return candidate;
}

// Around a call of our own making, x is a copy and may always be destroyed.
bool may_reuse(const Setting& setting) {
  return widens(setting) ||
         (setting.is_float() && (!setting.in_ub() || setting.may_reuse_source()));
}

// In our loop, a call takes one round.
Dims call_dims(const Setting& setting, std::int64_t round_groups) {
  Dims call = setting.dims;
  if (!setting.in_ub()) {
    call.samples = 1;
    call.groups_per_sample = round_groups;
  }
  return call;
}

bool is_round(const Setting& setting, std::int64_t groups) {
  return groups <= std::min(kMostCallGroups, setting.groups()) &&
         (setting.in_ub() || setting.dims.groups_per_sample % groups == 0);
}

bool has_small_path(const Setting& setting, const Fields& knobs) {
  const StockRule rule =
      rule_for(as_called(call_dims(setting, round_groups_of(setting, knobs)), widens(setting)),
               knobs.integer("reuse_source") != 0, setting.has_registers());
  return rule.is_small() &&
         (knobs.text("layout") != "tight" || setting.is_float() || widens(setting));
}

std::string call_name(const Setting& setting) {
  return fmt::format("the vendor's GroupNorm call{}", widens(setting) ? " (through f32)" : "");
}

// With the largest sound round that leaves no core idle.
Baseline call_in_a_loop(const Setting& setting, const StockLoop& loop) {
  Baseline way{call_name(setting) + " in a loop" + loop.name, std::nullopt, true, {}};
  const std::int64_t share = ceil_div(setting.groups(), loop.cores);
  for (std::int64_t groups = std::min(share, kMostCallGroups); groups != 0; --groups) {
    Fields knobs{{"cores", loop.cores},
                 {"round_groups", groups},
                 {"layout", "stock"},
                 {"reuse_source", may_reuse(setting) ? 1 : 0}};
    knobs.set("small", has_small_path(setting, knobs) ? 1 : 0);
    Realized realized = build_drop_in(setting, knobs);
    if (auto* candidate = std::get_if<Candidate>(&realized)) {
      adopt(way, std::move(*candidate), {}, setting.device);
      break;
    }
  }
  return way;
}

// The vendor keeps to one core wherever a store would be shorter than a block.
Deal operator_deal(const Setting& setting) {
  const Dims& dims = setting.dims;
  const std::uint64_t block = kBlockBytes / dims.element_bytes;
  const std::uint64_t cores = setting.device.cores;
  if (group_elements(dims) == 1) {
    const std::uint64_t channels = channel_count(dims);
    const Deal samples = deal_runs(dims.samples, channels % block == 0 ? cores : 1, 1, 1);
    return {group_count(dims), samples.per_core * channels, samples.cores};
  }
  const std::uint64_t run =
      dims.channel_elements == 1 ? dims.channels_per_group : dims.channel_elements;
  return deal_runs(group_count(dims), run < block ? 1 : cores, 1, 1);
}

}  // namespace

std::int64_t call_tensor_bytes(const Dims& dims) {
  return i64(end_of(around_call(dims, dims, {}, false, false).areas));
}

std::vector<Family> drop_in_families(const Setting& setting) {
  if (!setting.has_stock()) return {};
  Values tiles;
  for (const std::int64_t groups : every_count(1, kMostCallGroups)) {
    if (is_round(setting, groups)) tiles.push_back(groups * setting.group_size());
  }
  const auto paths = [&](const Fields& knobs) {
    return has_small_path(setting, knobs) ? Values{0, 1} : Values{0};
  };
  const auto cores = [&](const Fields& knobs) {
    return core_counts(setting.device, whole_work(setting),
                       ceil_div(setting.groups(), round_groups_of(setting, knobs)));
  };
  std::vector<Axis> axes{count_axis("reuse_source", may_reuse(setting) ? Values{0, 1} : Values{0}),
                         count_axis("tile", tiles), count_axis("small", paths)};
  if (!setting.in_ub()) axes.push_back(cores_axis(setting.device, cores));
  return {{{{"schedule", "api"}, {"layout", "stock"}}, axes},
          {{{"schedule", "api"}, {"layout", "tight"}}, axes}};
}

Realized build_drop_in(const Setting& setting, const Fields& wish) {
  constexpr float kLeastHalf = 0x1p-24F;
  const StockRule::Choice choice{round_groups_of(setting, wish), wish.integer("small") != 0,
                                 wish.text("layout") == "tight"};
  const bool reuses = wish.integer("reuse_source") != 0;
  if (reuses && !may_reuse(setting)) {
    return Rejection{"source may not be reused", wish,
                     "it takes f32 and, in call scope, the attribute reuse_source=1"};
  }
  if (!is_round(setting, choice.round_groups)) {
    return Rejection{"no such round", wish,
                     fmt::format("a round has at most {} groups and, in our loop, divides a sample",
                                 std::min(kMostCallGroups, setting.groups()))};
  }
  if (choice.tight && setting.has_registers())
    return Rejection{"no such layout", wish,
                     "in registers the call lays out its temp buffer itself"};
  if (choice.small && !has_small_path(setting, wish))
    return Rejection{"no such path", wish,
                     "the small-shape path does not take this shape or layout"};

  const Dims call = call_dims(setting, choice.round_groups);
  const StockRule rule =
      rule_for(as_called(call, widens(setting)), reuses, setting.has_registers());
  const StockRule::Tiled api = rule.tiling(choice);
  Tiling t = around_call(setting.dims, call, api, rule.reuses_source(), widens(setting));
  t.deal = deal_runs(group_count(setting.dims) / group_count(call),
                     std::min(knob_or(wish, "cores", 1), setting.target.cores), 1, 1);
  const Fields knobs = api_knobs(setting, t, choice);
  if (auto overflow = beyond_ub(knobs, regions_of(t, kApi), setting.device)) return *overflow;
  if (const auto defect = rule.defect(choice, api.temp_bytes / 4))
    return Rejection{"vendor defect " + defect->status, knobs, defect->cause};
  if (setting.problem.dtype() == DType::kF16 && t.dims.eps < kLeastHalf) {
    return Rejection{
        "eps is lost in f16", knobs,
        fmt::format("the vendor's call takes eps as a half, where {} is 0", t.dims.eps)};
  }
  return api_candidate(setting, t, knobs);
}

Baseline stock_call(const Setting& setting, Budget budget) {
  const bool widened = widens(setting);
  Baseline baseline{call_name(setting), std::nullopt, false, {}};
  const Dims called = as_called(setting.dims, widened);
  const StockRule rule = rule_for(called, may_reuse(setting), setting.has_registers());
  const Tiling bare = around_call(setting.dims, setting.dims, {}, false, widened);
  const std::int64_t left = setting.device.usable_ub_bytes() - i64(end_of(bare.areas));
  if (left < 0) {
    baseline.warnings.push_back(fmt::format(
        "stock cannot run: the call's tensors need {} B and UB holds {} B",
        with_commas(i64(end_of(bare.areas))), with_commas(setting.device.usable_ub_bytes())));
    return baseline;
  }
  std::int64_t given =
      budget ? std::clamp<std::int64_t>(*budget - i64(stack_bytes(bare)), 0, left) : left;
  if (const auto defect = rule.answer(given).defect; defect && !budget) {
    const std::int64_t step = 4 * rule.temp_areas() * i64(group_pitch(called));
    while (given > 0 && rule.answer(given).defect) given -= step;
    if (given <= 0) {
      given = left;
    } else {
      baseline.warnings.push_back(
          fmt::format("with all the UB that is left, stock is {}, so it is given {} B",
                      defect->status, with_commas(given)));
    }
  }
  const StockRule::Answer answer = rule.answer(given);
  baseline.sound = !answer.defect;
  if (answer.defect) {
    baseline.warnings.push_back(fmt::format("stock is {} at {} B: {}", answer.defect->status,
                                            with_commas(given), answer.defect->cause));
  }
  if (!answer.tiling) return baseline;

  // It is charged only for the part of the budget that it touches.
  const StockRule::Choice choice{answer.round_groups, rule.is_small(), false};
  std::int64_t used = rule.tiling(choice).temp_bytes;
  while (used + 32 <= given && baseline.sound && rule.defect(choice, used / 4)) used += 32;
  const Tiling t = around_call(setting.dims, setting.dims, {*answer.tiling, used},
                               rule.reuses_source(), widened);
  baseline.candidate = api_candidate(setting, t, api_knobs(setting, t, choice));
  return baseline;
}

Baseline stock_operator(const Setting& setting) {
  Baseline baseline{"the vendor's GroupNormSilu operator", std::nullopt, true, {}};
  if (setting.has_registers()) baseline.name += " as it is written for chips without registers";
  const Dims& dims = setting.dims;
  const bool by_elements = dims.channel_elements == 1;
  Tiling t{};
  t.dims = dims;
  t.deal = operator_deal(setting);
  t.parts = 1;
  t.tile_elements = kStockTile;
  t.input_slots = t.output_slots = by_elements ? 1 : 2;
  const std::uint64_t most_channels = setting.is_float() ? 4000 : 2700;
  const bool is_general = channel_count(dims) + t.deal.per_core > most_channels ||
                          dims.channel_elements * dims.element_bytes < kBlockBytes;
  const std::uint64_t window = setting.is_float() ? 3840 : 2560;
  t.window_channels = static_cast<std::uint32_t>(
      by_elements ? kStockTile : smaller(channel_count(dims), is_general ? window : most_channels));
  if (is_general && !by_elements) {
    baseline.warnings.emplace_back(
        "for so many or such short channels the vendor has another variant, which is not modelled; "
        "stock here reloads gamma and beta as needed");
  }

  Layout layout(t.areas);
  for (const AreaId work : {kWork0, kWork1, kFolds}) {
    layout.place(work, setting.is_float() && work != kWork0 ? 0 : 4 * kStockTile);
  }
  layout.place(kTotals, 2 * kBlockBytes);
  if (by_elements) {
    for (const AreaId raw : {kRawGamma, kRawBeta})
      layout.place(raw, dims.element_bytes * kStockTile);
  } else {
    place_window(layout, t);
  }
  layout.place(kStatistics, 2 * kStatisticsBatch * (4 + dims.element_bytes));
  layout.stagger(0);
  layout.place(kInput, t.input_slots * dims.element_bytes * kStockTile);
  layout.place(kOutput, t.output_slots * dims.element_bytes * kStockTile);

  Candidate candidate = candidate_of(t, kStockOperator,
                                     {{"schedule", "stock_operator"},
                                      {"cores", i64(t.deal.cores)},
                                      {"tile", kStockTile},
                                      {"buffers", t.input_slots}});
  const std::uint64_t channels = by_elements ? 1 : dims.channels_per_group;
  candidate.steps =
      i64(t.deal.per_core * (40 + 15 * channels + 30 * group_elements(dims) / kStockTile));
  adopt(baseline, std::move(candidate), regions_of(t, kStockOperator), setting.device);
  for (const StockLoop& loop : stock_loops(setting.device, whole_work(setting))) {
    baseline.add_rival(call_in_a_loop(setting, loop));
    if (setting.has_registers()) baseline.add_rival(plain_stream_in_registers(setting, loop));
  }
  return baseline;
}

}  // namespace tiletune::groupnorm
