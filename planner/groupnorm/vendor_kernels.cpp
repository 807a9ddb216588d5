// Candidates and baselines that run the vendor's kernels.
#include <fmt/format.h>

#include <algorithm>

#include "planner/groupnorm/candidates.h"
#include "planner/groupnorm/stock_rule.h"
#include "planner/text.h"

namespace tiletune::groupnorm {
namespace {

using Values = std::vector<std::int64_t>;

constexpr std::int64_t kMostCallGroups = 64;
constexpr std::uint32_t kStockTile = 8192;

// The tensors of one call end to end, after its temp buffer.
Tiling around_call(const Dims& whole, const Dims& call, const ApiTiling& api, bool reuse_source) {
  Tiling t{};
  t.dims = whole;
  t.api = api.fields;
  t.reuse_source = reuse_source ? 1 : 0;
  t.items_per_core = t.cores = t.parts = t.input_slots = t.output_slots = 1;
  t.window_channels = static_cast<std::uint32_t>(channel_count(call));
  const std::uint64_t x_bytes = group_count(call) * group_pitch(call) * call.element_bytes;
  Layout layout(t.areas);
  layout.place(kWork0, api.temp_bytes);
  layout.place(kRawGamma, channel_count(call) * call.element_bytes);
  layout.place(kRawBeta, channel_count(call) * call.element_bytes);
  layout.place(kStatistics, 2 * statistics_bytes(call, group_count(call)));
  layout.place(kInput, x_bytes);
  layout.place(kOutput, x_bytes);
  return t;
}

Fields api_knobs(const Setting& setting, const Tiling& t, ApiChoice choice) {
  return {{"schedule", "api"},
          {"cores", t.cores},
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
  const std::int64_t calls = setting.groups() / call_groups;
  const auto per_core = static_cast<std::int64_t>(t.items_per_core);
  candidate.classes = classify_cores(t.cores, [&](std::int64_t core) {
    const std::uint64_t group = core * per_core * call_groups;
    return CoreKey{std::min(per_core, calls - core * per_core),
                   static_cast<std::int64_t>(group % t.dims.groups_per_sample),
                   static_cast<std::int64_t>(group * group_elements(t.dims) * t.dims.element_bytes %
                                             kLineBytes)};
  });

  // Each channel costs two scalar reads, each followed by a call.
  const Device::Scalar& scalar = setting.device.scalar;
  const std::int64_t groups = per_core * call_groups;
  const std::int64_t elements = groups * setting.group_size();
  const std::int64_t channels = groups * t.api.d;
  const PassCycles passes = least_pass_cycles(setting);
  const Cycles scalar_cycles =
      (2 * channels + groups) * (scalar.first_read_cycles + scalar.call_cycles);
  const auto bytes = static_cast<double>(elements * setting.dims.element_bytes);
  candidate.lower_bound_us =
      bound_of(setting.problem, setting.device, t.cores,
               {bytes, bytes, static_cast<double>(elements) / 64 * (passes.first + passes.second),
                static_cast<double>(scalar_cycles)});
  candidate.steps = 9 * channels + 30 * groups;
  return candidate;
}

class DropInFamily {
 public:
  DropInFamily(const Setting& setting, Space& space) : setting_(setting), space_(space) {}

  void add_all() {
    // Around a call of our own making, x is a copy and may always be destroyed.
    const bool may_reuse =
        setting_.is_float() && (!setting_.in_ub() || setting_.may_reuse_source());
    const auto per_sample = static_cast<std::int64_t>(setting_.dims.groups_per_sample);
    for (const std::int64_t reuse :
         space_.values("reuse_source", may_reuse ? Values{0, 1} : Values{0})) {
      if (reuse != 0 && !may_reuse) {
        space_.reject("source may not be reused", {{"schedule", "api"}, {"reuse_source", 1}},
                      "it takes f32 and, in call scope, the attribute reuse_source=1");
        continue;
      }
      for (const std::int64_t groups :
           round_sizes(setting_.in_ub() ? setting_.groups() : per_sample)) {
        Dims call = setting_.dims;
        if (!setting_.in_ub()) {
          if (per_sample % groups != 0) continue;
          call.samples = 1;
          call.groups_per_sample = groups;
        }
        add_paths(call, StockRule(call, reuse != 0), groups);
      }
    }
  }

 private:
  [[nodiscard]] Values round_sizes(std::int64_t groups) const {
    Values sizes;
    for (std::int64_t size = 1; size <= std::min(groups, kMostCallGroups); ++size) {
      if (space_.values("tile", {size * setting_.group_size()})[0] ==
              size * setting_.group_size() &&
          space_.values("round_groups", {size})[0] == size) {
        sizes.push_back(size);
      }
    }
    return sizes;
  }

  void add_paths(const Dims& call, const StockRule& rule, std::int64_t round_groups) {
    const std::int64_t calls = setting_.groups() / static_cast<std::int64_t>(group_count(call));
    for (const std::int64_t small : space_.values("small", {0, 1})) {
      for (const bool tight : {false, true}) {
        const bool exists =
            (small == 0 || rule.is_small()) && !(tight && small != 0 && !setting_.is_float());
        if (!exists || !space_.allows("layout", tight ? "tight" : "stock")) continue;
        const ApiChoice choice{round_groups, small != 0, tight};
        for (const std::int64_t cores :
             setting_.in_ub() ? Values{1}
                              : core_counts(setting_.device, space_, whole_work(setting_), calls)) {
          const ApiTiling api = rule.tiling(choice);
          Tiling t = around_call(setting_.dims, call, api, rule.reuses_source());
          deal(t, calls, cores);
          add(t, api_knobs(setting_, t, choice), rule.defect(choice, api.temp_bytes / 4));
        }
      }
    }
  }

  void add(const Tiling& t, const Fields& knobs, const std::optional<Defect>& defect) {
    constexpr float kLeastHalf = 0x1p-24F;
    if (!space_.is_new(knobs) || !space_.fits(knobs, regions_of(t, kApi))) return;
    if (defect) {
      space_.reject("vendor defect " + defect->status, knobs, defect->cause);
    } else if (setting_.problem.dtype == DType::kF16 && t.dims.eps < kLeastHalf) {
      space_.reject(
          "eps is lost in f16", knobs,
          fmt::format("the vendor's call takes eps as a half, where {} is 0", t.dims.eps));
    } else {
      space_.add(api_candidate(setting_, t, knobs));
    }
  }

  const Setting& setting_;
  Space& space_;
};

}  // namespace

std::int64_t call_tensor_bytes(const Dims& dims) {
  return static_cast<std::int64_t>(ub_bytes(around_call(dims, dims, {}, false)));
}

void add_drop_ins(const Setting& setting, Space& space) {
  if (space.allows("schedule", "api") && space.values("buffers", {1})[0] == 1 &&
      space.pins_only({"schedule", "cores", "tile", "buffers", "round_groups", "small", "layout",
                       "reuse_source"})) {
    DropInFamily(setting, space).add_all();
  }
  if (!setting.in_ub() && space.pins_only({})) {
    space.reject("fails hard data", {{"schedule", "stock_operator"}},
                 "its variance E[x^2] - mean^2 loses (mean/sigma)^2 x 2^-24, which is 6% at 1000 "
                 "sigma, so other numbers for the vendor's operator are not tried");
  }
}

Baseline stock_call(const Setting& setting, Budget budget) {
  Baseline baseline{"the vendor's GroupNorm call", std::nullopt, false, {}};
  const StockRule rule(setting.dims, setting.may_reuse_source());
  const std::int64_t left = setting.device.ub_bytes - call_tensor_bytes(setting.dims);
  if (left < 0) {
    baseline.warnings.push_back(fmt::format(
        "stock cannot run: the call's tensors need {} B and UB holds {} B",
        with_commas(call_tensor_bytes(setting.dims)), with_commas(setting.device.ub_bytes)));
    return baseline;
  }
  std::int64_t given = std::min(budget.value_or(left), left);
  if (const auto defect = rule.answer(given).defect; defect && !budget) {
    const std::int64_t step =
        4 * rule.temp_areas() * static_cast<std::int64_t>(group_pitch(setting.dims));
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
  const ApiChoice choice{answer.round_groups, rule.is_small(), false};
  std::int64_t used = rule.tiling(choice).temp_bytes;
  while (used + 32 <= given && baseline.sound && rule.defect(choice, used / 4)) used += 32;
  const Tiling t =
      around_call(setting.dims, setting.dims, {*answer.tiling, used}, rule.reuses_source());
  baseline.candidate = api_candidate(setting, t, api_knobs(setting, t, choice));
  return baseline;
}

Baseline stock_operator(const Setting& setting) {
  Baseline baseline{"the vendor's GroupNormSilu operator", std::nullopt, true, {}};
  const Dims& dims = setting.dims;
  const bool one_core =
      dims.channel_elements > 1 && dims.channel_elements * dims.element_bytes < kBlockBytes;
  Tiling t{};
  t.dims = dims;
  deal(t, group_count(dims), one_core ? 1 : setting.device.cores);
  t.parts = 1;
  t.tile_elements = kStockTile;
  t.input_slots = t.output_slots = 2;
  const std::uint64_t most_channels = setting.is_float() ? 3840 : 2560;
  t.window_channels = static_cast<std::uint32_t>(smaller(channel_count(dims), most_channels));
  if (channel_count(dims) > most_channels) {
    baseline.warnings.emplace_back(
        "for this many channels the vendor has another variant, which is not modelled; stock here "
        "reloads gamma and beta as needed");
  }

  Layout layout(t.areas);
  for (const AreaId work : {kWork0, kWork1, kFolds}) {
    layout.place(work, setting.is_float() && work != kWork0 ? 0 : 4 * kStockTile);
  }
  layout.place(kTotals, 2 * kBlockBytes);
  place_window(layout, t);
  layout.place(kStatistics, 2 * kStatisticsBatch * (4 + dims.element_bytes));
  layout.stagger(0);
  layout.place(kInput, 2 * dims.element_bytes * kStockTile);
  layout.place(kOutput, 2 * dims.element_bytes * kStockTile);

  Candidate candidate = candidate_of(
      t, kStockOperator,
      {{"schedule", "stock_operator"}, {"cores", t.cores}, {"tile", kStockTile}, {"buffers", 2}});
  const std::uint64_t channels = dims.channel_elements == 1 ? 1 : dims.channels_per_group;
  candidate.steps = static_cast<std::int64_t>(
      t.items_per_core * (40 + 15 * channels + 30 * group_elements(dims) / kStockTile));
  adopt(baseline, std::move(candidate), regions_of(t, kStockOperator), setting.device);
  return baseline;
}

}  // namespace tiletune::groupnorm
