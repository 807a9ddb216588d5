#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "kernels/ops/power/plan/planner.h"
#include "planner/npu/areas.h"
#include "planner/npu/stock_loops.h"
#include "planner/search/axes.h"

namespace tiletune::power {
namespace {

std::int64_t bit_length(std::int64_t number) {
  return i64(std::bit_width(static_cast<std::uint64_t>(std::abs(number))));
}

// At least what one pass takes.
struct PassCost {
  std::int64_t instructions;  // each on all its elements
  std::int64_t barriers;
  std::vector<Probe::Answer> answers{};
};

PassCost cost_of(const Problem& problem, const Tiling& t) {
  const Exponents exponents = exponents_of(problem);
  if (t.method == kApi && t.dims.is_integer != 0) {
    const std::int64_t rest = std::abs(exponents.furthest_from_a_power_of_two());
    const std::int64_t squarings = std::max<std::int64_t>(bit_length(exponents.longest()) - 1, 0);
    const std::int64_t products = rest - i64(std::bit_floor(static_cast<std::uint64_t>(rest)));
    return {26 + 8 * squarings + 7 * products,
            23 + 7 * (squarings + products),
            {{1, squarings}, {0, 1}, {1, products}, {0, 1}}};
  }
  switch (t.method) {
    case kApi:
      return {33, 36};
    case kGeneral:
      return {23, 12};
    case kBits: {
      const std::int64_t largest =
          std::max<std::int64_t>(exponents.most, exponents.longest() < 0 ? 1 : 0);
      return {14 + 5 * bit_length(largest),
              10 + 4 * bit_length(largest),
              {{static_cast<float>(largest), 1}}};
    }
    case kChain: {
      const std::int64_t squarings =
          bit_length(std::llround(t.dims.real)) - (t.dims.is_integer != 0 ? 2 : 1);
      return {std::max<std::int64_t>(squarings, 1), 0};
    }
    case kRoot:
    case kLog:
    case kUnits:
      return {5, 4};
    default:
      return {1, 0};
  }
}

ApiTemp api_temp(const StockRule& rule) {
  if (rule.is_in_registers()) return {0, 0};
  return {u32(rule.bytes_for(1) - rule.extra_bytes()), u32(rule.extra_bytes())};
}

Fields knobs_of(const Tiling& t) {
  Fields knobs{{"schedule", kMethodNames[t.method]},
               {"cores", i64(t.deal.cores)},
               {"tile", t.tile_elements},
               {"buffers", t.input_slots},
               {"pass", t.pass_elements}};
  if (t.in_ub == 0) knobs.set("bypass_l2", t.bypass_l2);
  return knobs;
}

Candidate candidate_of(const Problem& problem, const Device& device, const Tiling& t) {
  Candidate candidate = candidate_with(t, t.method, t.deal.cores, knobs_of(t));
  candidate.drop_in = t.method >= kApi;
  candidate.classes = classes_of(t.deal, t.dims.element_bytes);
  flag_side_effects(candidate, t.bypass_l2 != 0, false);

  const bool is_one_function = t.method == kApi && rule_of(problem, device).is_in_registers();
  const PassCost cost = is_one_function ? PassCost{1, 0} : cost_of(problem, t);
  const std::int64_t elements = i64(end_item(t.deal, 0));
  const std::int64_t passes =
      ceil_div(elements, t.method == kOnes || t.in_half != 0 ? t.tile_elements : t.pass_elements);
  const std::int64_t most_passes = ceil_div(i64(largest_share(t.deal)), t.tile_elements) *
                                   ceil_div(t.tile_elements, t.pass_elements);
  const auto bytes = static_cast<double>(elements * t.dims.element_bytes);
  const double repeats = t.in_half != 0 ? bytes / 256 : static_cast<double>(elements) / 64;
  candidate.lower_bound_us =
      bound_of(problem, device, candidate.block_dim,
               {bytes * static_cast<double>(inputs_read(t.dims, t.method)), bytes,
                repeats * static_cast<double>(cost.instructions) +
                    static_cast<double>(passes * cost.barriers) * least_drain_cycles(device),
                static_cast<double>(passes * cost.instructions) *
                    static_cast<double>(device.scalar.call_cycles)});
  candidate.steps =
      passes * (cost.instructions + cost.barriers + 4) + 10 * ceil_div(elements, t.tile_elements);
  if (!cost.answers.empty()) {
    constexpr std::int64_t kSpareReads = 64;
    candidate.probe = {i64(probe_address(t)), cost.answers, kSpareReads};
    for (const Probe::Answer& answer : cost.answers)
      candidate.probe.most_reads += most_passes * answer.times;
  }
  return candidate;
}

class Tilings final : public Space {
 public:
  Tilings(const Problem& problem, const Device& device)
      : problem_(problem),
        device_(device),
        dims_(dims_of(problem)),
        target_(target_of(device)),
        api_(api_temp(rule_of(problem, device))),
        in_ub_(problem.scope == Scope::kCall) {
    const Method general = dims_.is_integer != 0 ? kBits : kGeneral;
    add_family(best_method(dims_), true);
    if (best_method(dims_) != general) add_family(general, false);
    if (!has_library_call(problem.op, device)) return;
    if (const std::vector<std::string> defects = rule_of(problem, device).defects();
        !defects.empty()) {
      ruled_out.push_back({"fails hard data", {{"schedule", "api"}}, defects[0]});
    } else if (dims_.is_integer == 0 || std::abs(dims_.real) < 256) {
      add_family(kApi, true);
    } else {
      ruled_out.push_back({"too many instructions",
                           {{"schedule", "api"}},
                           fmt::format("its time grows with the exponent, {}", dims_.integer)});
    }
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    return outline_with(t, knobs_of(t), device_, reserved_bytes(t));
  }

 private:
  [[nodiscard]] Tiling tiling(const Fields& knobs) const {
    const auto named = std::ranges::find(kMethodNames, knobs.text("schedule"));
    return make_tiling(
        dims_,
        {static_cast<Method>(named - kMethodNames.begin()), in_ub_ ? 0 : knob_or(knobs, "cores", 1),
         knob_or(knobs, "tile", 64), knob_or(knobs, "buffers", 1), knob_or(knobs, "pass", 64),
         in_ub_ ? 0 : knob_or(knobs, "bypass_l2", 0)},
        target_, api_);
  }

  [[nodiscard]] Realized build(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    if (auto overflow = beyond_ub(knobs_of(t), regions_of(t), device_, i64(reserved_bytes(t))))
      return *overflow;
    return candidate_of(problem_, device_, t);
  }

  void add_family(Method method, bool is_usual) {
    const Fields fixed{{"schedule", kMethodNames[method]}};
    Work work = whole_work(problem_);
    work.vector_cycles *= static_cast<double>(cost_of(problem_, tiling(fixed)).instructions);
    const Values cores = core_counts(device_, work, ceil_div(i64(dims_.elements), 64));
    const Axis pass = size_axis(
        "pass", std::bind_front(&Tilings::passes, this, cores.back()),
        [=, this](const Fields& knobs) {
          return std::vector<Cut>{{tiling(knobs).tile_elements, {method == kApi ? 32 : 64, 128}}};
        });
    if (in_ub_) return families.push_back({fixed, {pass}, is_usual});
    const Axis tile =
        size_axis("tile", std::bind_front(&Tilings::tiles, this), [this](const Fields& knobs) {
          const Tiling t = tiling(knobs);
          return std::vector<Cut>{
              {i64(largest_share(t.deal)), {64, 256, round_up(t.pass_elements, 64)}}};
        });
    families.push_back({fixed,
                        {cores_axis(device_, work, ceil_div(i64(dims_.elements), 64)),
                         buffers_axis({1, 2, 3}), bypass_axis(device_, work), tile, pass},
                        is_usual});
  }

  [[nodiscard]] Values tiles(const Fields& knobs) const {
    const std::int64_t share = i64(tiling(knobs).deal.per_core);
    const std::uint64_t buffers = knob_or(knobs, "buffers", 1);
    const std::int64_t buffer_bytes =
        dims_.element_bytes * i64(input_count(dims_) * buffers + smaller(buffers, 2));
    const std::int64_t most = std::min(share, device_.ub_bytes / buffer_bytes);
    Values sizes = ladder(std::max<std::int64_t>(most / 8, 64), most);
    for (std::int64_t& size : sizes) size = even_size(share, size, size >= 1024 ? 256 : 64);
    return sizes;
  }

  // A pass shorter than the tile saves temp bytes. Short ones are listed for one tile only, to
  // show what a smaller budget would cost.
  [[nodiscard]] Values passes(std::int64_t most_cores, const Fields& knobs) const {
    const Tiling least = tiling(knobs);
    const std::int64_t tile = in_ub_ ? least.tile_elements : knobs.integer("tile");
    Values sizes{tile};
    if (stack_bytes(least) > 2 * kBlockBytes) {
      const Values usual = in_ub_ ? Values{} : tiles(knobs);
      const bool shows_short_ones =
          in_ub_ || (knobs.integer("cores") == most_cores && knobs.integer("buffers") <= 2 &&
                     tile == usual[usual.size() * 3 / 4]);
      sizes = shows_short_ones
                  ? ladder(least.method == kApi ? 32 : 64, std::min(tile, device_.ub_bytes / 4))
                  : Values{ceil_div(tile, 2), tile};
    }
    for (std::int64_t& size : sizes) size = size <= 64 ? size : even_size(tile, size, 64);
    return sizes;
  }

  const Problem& problem_;
  const Device& device_;
  Dims dims_;
  Target target_;
  ApiTemp api_;
  bool in_ub_;
};

bool has_shortcut(const Dims& dims) {
  if (dims.mode != kTensorScalar) return false;
  if (dims.is_integer != 0) return dims.integer == 1 || dims.integer == 2;
  return std::ranges::count(std::array{1.0F, 2.0F, 3.0F, 0.5F, -0.5F, -1.0F, -2.0F}, dims.real) !=
         0;
}

void adopt_tiling(Baseline& baseline, const Problem& problem, const Device& device,
                  const Tiling& t) {
  // Values are computed for up to 2^22 elements, and each instruction of a pass sweeps them all.
  constexpr std::int64_t kMostRepeats = std::int64_t{1} << 24;
  if (t.method == kApi) {
    for (const std::string& defect : rule_of(problem, device).defects())
      baseline.warnings.push_back("stock has a defect: " + defect);
  }
  const bool takes_root = t.method == kShortcut && std::abs(t.dims.real) == 0.5F;
  if (takes_root)
    baseline.warnings.emplace_back("stock has a defect: its square root is wrong for -0 and -inf");
  baseline.may_win = baseline.warnings.empty();
  const std::int64_t instructions = cost_of(problem, t).instructions;
  if (instructions * ceil_div(i64(smaller(t.dims.elements, 1 << 22)), 64) > kMostRepeats ||
      (t.dims.is_integer != 0 && t.method == kApi && exponents_of(problem).least == INT32_MIN)) {
    baseline.warnings.push_back(
        fmt::format("stock was cut off: its time grows with the exponent itself, and for {} it is "
                    "very long or never ends",
                    exponents_of(problem).least == INT32_MIN
                        ? INT32_MIN
                        : exponents_of(problem).furthest_from_a_power_of_two()));
    return;
  }
  adopt(baseline, candidate_of(problem, device, t), regions_of(t), device);
}

}  // namespace

Work whole_work(const Problem& problem) {
  const Dims dims = dims_of(problem);
  const auto bytes = static_cast<double>(dims.elements * dims.element_bytes);
  return {.loaded_bytes = bytes * static_cast<double>(inputs_read(dims, best_method(dims))),
          .stored_bytes = bytes,
          .vector_cycles = bytes / 256,
          .l2 = problem.l2};
}

std::vector<UbRegion> regions_of(const Tiling& tiling) {
  const std::array<std::string, kAreaCount> names{tiling.method == kApi ? "temp" : "work 0",
                                                  "work 1",
                                                  "work 2",
                                                  "base",
                                                  "exponent",
                                                  "result f32",
                                                  "masks",
                                                  "constant",
                                                  buffered("z", tiling.output_slots),
                                                  buffered("inputs", tiling.input_slots)};
  return named_regions(tiling.areas, names);
}

std::unique_ptr<Space> make_space(const Problem& problem, const Device& device) {
  return std::make_unique<Tilings>(problem, device);
}

Baseline stock_call(const Problem& problem, const Device& device, Budget budget) {
  Baseline baseline{"the vendor's Power call", std::nullopt, true, {}};
  const Dims dims = dims_of(problem);
  const std::int64_t tensors =
      (round_up(i64(dims.elements), 64) + 32) * i64(dims.element_bytes * (input_count(dims) + 1));
  const std::int64_t left = device.ub_bytes - i64(kScratchBytes) - tensors;
  const StockRule rule = rule_of(problem, device);
  const std::int64_t pass = rule.pass_within(std::min(budget.value_or(left), left));
  if (pass == 0) {
    baseline.warnings.push_back(fmt::format(
        "stock cannot run: its tensors need {} B of UB, and no pass fits the temp buffer",
        with_commas(tensors)));
  } else {
    adopt_tiling(
        baseline, problem, device,
        make_tiling(dims, {kApi, 0, 0, 1, u32(pass), 0}, target_of(device), api_temp(rule)));
  }
  return baseline;
}

namespace {

// The Pows operator if `shortcut`, or else the call.
Baseline stock_in_loops(const Problem& problem, const Device& device, bool shortcut) {
  const Dims dims = dims_of(problem);
  const Target target = target_of(device);
  const ApiTemp api = api_temp(rule_of(problem, device));
  const std::uint64_t lane_bytes =
      2 * (input_count(dims) + 1) * dims.element_bytes + api.bytes_per_element;
  const std::int64_t largest =
      shortcut
          ? round_down(device.usable_ub_bytes() / (dims.element_bytes == 4 ? 12 : 14), 256)
          : round_down(i64((target.ub_bytes - kScratchBytes - api.extra_bytes) / lane_bytes), 64);
  const auto way = [&](const StockLoop& loop) {
    const char* kernel = shortcut ? "the vendor's Pows operator"
                                  : "the vendor's Power call in a double-buffered loop";
    Baseline baseline{kernel + loop.name, std::nullopt, true, {}};
    const std::uint32_t cores = dims.elements < 4096 && loop.name.empty() ? 1 : loop.cores;
    const std::int64_t piece = round_up(ceil_div(i64(dims.elements), cores * loop.least_tiles), 64);
    const std::uint32_t tile = u32(loop.least_tiles == 1 ? largest : std::min(largest, piece));
    const Knobs knobs{shortcut ? kShortcut : kApi, cores, tile, 2, tile, loop.bypass_l2};
    adopt_tiling(baseline, problem, device, make_tiling(dims, knobs, target, api));
    return baseline;
  };
  // A shipped operator has its own tiling.
  const Work whole = whole_work(problem);
  return shortcut ? way(stock_loops(device, whole)[0]) : in_each_loop(device, whole, way);
}

}  // namespace

Baseline stock_operator(const Problem& problem, const Device& device) {
  const bool shortcut = has_shortcut(dims_of(problem));
  Baseline usual = stock_in_loops(problem, device, shortcut);
  if (!shortcut || !rule_of(problem, device).is_in_registers()) return usual;
  // The operator is modelled with calls on tensors, so there the call in registers may be faster.
  Baseline call = stock_in_loops(problem, device, false);
  for (Baseline& rival : std::exchange(call.rivals, {})) usual.add_rival(std::move(rival));
  usual.add_rival(std::move(call));
  return usual;
}

}  // namespace tiletune::power
