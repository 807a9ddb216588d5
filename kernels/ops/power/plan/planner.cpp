#include "kernels/ops/power/plan/planner.h"

#include <bit>
#include <cmath>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/judge/element_codec.h"
#include "planner/npu/areas.h"
#include "planner/npu/npu_planner.h"
#include "planner/temp_sizes/answers.h"

namespace tiletune::power {
namespace {

const std::vector<std::string> kModeNames{"tt", "ts", "st"};

const char* scalar_name(std::string_view mode) { return mode == "ts" ? "exponent" : "base"; }

void check_scalar_given(const Problem& problem) {
  const std::string& mode = problem.attrs.text("mode");
  if (mode == "tt" || problem.attrs.find(scalar_name(mode)) != nullptr) return;
  throw InputError(fmt::format("attribute '{}'", scalar_name(mode)),
                   fmt::format("mode {} needs it to choose a kernel", mode),
                   fmt::format("Add --attr {}=VALUE", scalar_name(mode)));
}

// Of one call's sources and result.
std::int64_t tensor_bytes(const Problem& problem) {
  return round_up(problem.inputs[0].bytes(), 32) * i64(input_count(dims_of(problem)) + 1);
}

std::vector<std::string> stock_warnings(const Problem& problem, const Device& device,
                                        std::int64_t temp_bytes) {
  const StockRule rule = rule_of(problem, device);
  const std::int64_t elements = element_count(problem.shape());
  std::vector<std::string> warnings;
  warn_if_wrapped(rule.sizes(), warnings);
  if (rule.is_ambiguous())
    warnings.emplace_back("the vendor takes a tensor of shape [1] for a scalar, and sizes it so");
  if (elements > 64 && elements % 32 != 0 && !rule.is_in_registers()) {
    warnings.push_back(fmt::format("at the vendor's max_bytes it takes two passes; one needs {} B",
                                   with_commas(rule.bytes_for(round_up(elements, 32)))));
  }
  if (problem.attrs.integer("reuse_source") != 0)
    warnings.emplace_back("reuse_source saves nothing for power");
  for (const std::string& defect : rule.defects())
    warnings.push_back("stock has a defect: " + defect);
  warn_if_beyond_ub(device, tensor_bytes(problem), temp_bytes, warnings);
  return warnings;
}

std::vector<Parameter> attributes() {
  using Kind = Parameter::Kind;
  return {{.name = "exponent",
           .meaning = "scalar exponent, which makes the mode ts",
           .kind = Kind::kReal,
           .optional = true},
          {.name = "base",
           .meaning = "scalar base, which makes the mode st",
           .kind = Kind::kReal,
           .optional = true},
          {.name = "exponent_range",
           .meaning = "LO:HI, the exponents that i32 is costed for (0:15)",
           .kind = Kind::kText,
           .optional = true},
          {.name = "mode",
           .meaning = "which operands are tensors",
           .kind = Kind::kChoice,
           .choices = kModeNames,
           .optional = true},
          switch_of("reuse_source", "permission for a call to destroy x")};
}

std::vector<Parameter> knobs() {
  return {
      choice_of("schedule", "kernel: the one of ours that suits the operands, or the vendor's call",
                {kMethodNames.begin(), kMethodNames.begin() + kShortcut}),
      cores_knob(),
      tile_knob(),
      buffers_knob(),
      {.name = "pass",
       .meaning = "elements that go through the temp buffer at a time",
       .most = 1 << 20},
      bypass_knob()};
}

class Planner final : public NpuPlanner {
 public:
  Planner()
      : NpuPlanner(
            {.name = "power",
             .summary = "Raises x to the power y, element by element; either may be a scalar",
             .dtypes = {DType::kF16, DType::kF32, DType::kI32},
             .attributes = attributes(),
             .knobs = knobs(),
             .profiler_types = {{"Pow", "tt"}, {"Pows", "tt"}, {"Square"}}}) {}

  void complete(Problem& problem) const override {
    if (problem.inputs.size() == 2 && problem.inputs[0] == problem.inputs[1])
      problem.inputs.pop_back();
    if (problem.inputs.size() != 1) {
      throw InputError(shape_field(problem), "power takes one shape, which its tensors share",
                       "Give a scalar operand as --attr exponent=VALUE or base=VALUE");
    }
    for (const std::string mode : {"ts", "st"}) {
      const char* scalar = scalar_name(mode);
      if (problem.attrs.find(scalar) == nullptr) continue;
      const std::string field = fmt::format("attribute '{}'", scalar);
      if (const Value* other = problem.attrs.find("mode");
          other != nullptr && *other != Value(mode)) {
        throw InputError(field,
                         fmt::format("it makes the mode {}, not {}", mode, to_string(*other)),
                         "Give either exponent or base, and no mode");
      }
      problem.attrs.set("mode", mode);
      const double value = problem.attrs.real(scalar);
      if (problem.dtype() == DType::kI32 &&
          !(value >= INT32_MIN && value <= INT32_MAX && value == std::floor(value))) {
        throw InputError(field, fmt::format("{} is no i32", value),
                         "Give a whole number, or use a float type");
      }
    }
    if (problem.attrs.find("mode") == nullptr) problem.attrs.set("mode", "tt");
    if (problem.dtype() == DType::kI32 && problem.attrs.text("mode") != "ts" &&
        problem.attrs.find("exponent_range") == nullptr) {
      problem.attrs.set("exponent_range", "0:15");
    }
    exponents_of(problem);
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const StockRule rule = rule_of(problem, device);
    const SizeRange stock = rule.sizes();
    const std::int64_t one_pass =
        rule.is_in_registers() ? 0 : rule.bytes_for(round_up(element_count(problem.shape()), 32));
    TempSizes sizes{{stock.min_bytes, std::max(stock.max_bytes, one_pass)},
                    stock,
                    rule.live_nodes(),
                    rule.extra_bytes(),
                    {},
                    stock_warnings(problem, device, stock.min_bytes)};
    if (budget) sizes.max_tile_elements = std::min(rule.pass_within(*budget), rule.longest_pass());
    return sizes;
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const StockRule rule = rule_of(problem, device);
    const SizeRange stock = rule.sizes();
    const std::int64_t elements = element_count(problem.shape());
    const std::int64_t left = device.ub_bytes - i64(kScratchBytes) - tensor_bytes(problem);
    const std::int64_t given = budget.value_or(left > 0 ? left : device.ub_bytes);
    const std::int64_t pass = rule.pass_within(given);
    StockPlan plan{Fields{{"min_bytes", stock.min_bytes},
                          {"max_bytes", stock.max_bytes},
                          {"maxLiveNodeCount", rule.live_nodes()},
                          {"extraBuffer", rule.extra_bytes()},
                          {"splitSize", pass},
                          {"loopCount", pass == 0 ? 0 : elements / pass},
                          {"calcTail", pass == 0 ? 0 : elements % pass}},
                   "ok", stock_warnings(problem, device, std::min(given, stock.max_bytes))};
    const auto note = [&](const char* status, const std::string& warning) {
      if (plan.sound()) plan.status = status;
      if (!warning.empty()) plan.warnings.push_back(warning);
    };
    if (stock.max_bytes > UINT32_MAX) note("overflow", "");
    if (rule.is_ambiguous()) note("ambiguous", "");
    if (pass == 0) {
      plan.tiling.reset();
      note("refused",
           fmt::format("the budget is too small for one pass; the vendor's minimum is {} B",
                       with_commas(stock.min_bytes)));
    } else if (given < stock.min_bytes && !rule.is_in_registers()) {
      note("under_min",
           "the budget is under the vendor's minimum, although a pass of 32 elements works");
    }
    if (std::min(pass, elements) > rule.longest_pass())
      note("unsafe_repeat", "a pass of over 16,320 elements wraps Compare's repeat count");
    return plan;
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    Fields fields{{"elements", i64(t.dims.elements)},
                  {"elements_per_core", i64(t.deal.per_core)},
                  {"tile_elements", t.tile_elements},
                  {t.method == kApi ? "splitSize" : "pass_elements", t.pass_elements},
                  {"input_slots", t.input_slots},
                  {"output_slots", t.output_slots},
                  {"bypass_l2", t.bypass_l2}};
    if (t.method == kApi) fields.set("temp_bytes", candidate.stack_bytes);
    return fields;
  }

  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return regions_of(tiling_of(candidate));
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return TILETUNE_MEMBERS(t, t.dims.elements, t.dims.element_bytes, t.dims.is_integer,
                            t.dims.mode, t.dims.integer, t.dims.real, t.dims.log_base, t.deal,
                            t.method, t.in_ub, t.in_half, t.tile_elements, t.pass_elements,
                            t.input_slots, t.output_slots, t.bypass_l2, t.areas);
  }

  [[nodiscard]] Range units_of_core(const Candidate& candidate, std::int64_t core) const override {
    const Deal& deal = tiling_of(candidate).deal;
    return {i64(first_item(deal, core)), i64(end_item(deal, core))};
  }

 private:
  [[nodiscard]] Baseline stock(const Problem& problem, const Device& device,
                               Budget budget) const override {
    check_scalar_given(problem);
    if (!has_library_call(name(), device))
      return {"none", {}, false, {"there is no stock: the vendor has no Power call for this chip"}};
    return problem.scope == Scope::kCall ? stock_call(problem, device, budget)
                                         : stock_operator(problem, device);
  }
  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem& problem,
                                               const Device& device) const override {
    check_scalar_given(problem);
    return make_space(problem, device);
  }
  [[nodiscard]] Work work(const Problem& problem, const Device& /*device*/) const override {
    return whole_work(problem);
  }
};

}  // namespace

const OpPlanner& planner() {
  static const Planner kPlanner;
  return kPlanner;
}

Dims dims_of(const Problem& problem) {
  const std::string& mode = problem.attrs.text("mode");
  const bool integer = problem.dtype() == DType::kI32;
  const double scalar =
      problem.attrs.find(scalar_name(mode)) == nullptr ? 0 : problem.attrs.real(scalar_name(mode));
  // The scalar has the tensor's type, as in the vendor's call.
  const float real = rounded_to(problem.dtype(), static_cast<float>(scalar));
  return {static_cast<std::uint64_t>(element_count(problem.shape())),
          u32(size_bytes(problem.dtype())),
          integer,
          u32(std::ranges::find(kModeNames, mode) - kModeNames.begin()),
          integer ? static_cast<std::int32_t>(scalar) : 0,
          real,
          real > 0 ? static_cast<float>(std::log(double{real})) : 0};
}

StockRule rule_of(const Problem& problem, const Device& device) {
  const Dims dims = dims_of(problem);
  const auto scalar_in = [&](Mode mode) -> std::optional<double> {
    if (dims.mode != mode) return std::nullopt;
    return dims.is_integer != 0 ? dims.integer : double{dims.real};
  };
  return {problem.inputs[0], scalar_in(kScalarTensor), scalar_in(kTensorScalar), device.features()};
}

std::int64_t Exponents::furthest_from_a_power_of_two() const {
  const auto rest = [](std::int64_t y) {
    return std::abs(y) - i64(std::bit_floor(static_cast<std::uint64_t>(std::abs(y))));
  };
  const std::int64_t before_power =
      (longest() < 0 ? -1 : 1) *
      std::max<std::int64_t>(std::abs(longest()) - rest(longest()) - 1, 0);
  return std::ranges::max(std::array{least, most, std::clamp(before_power, least, most)}, {}, rest);
}

Exponents exponents_of(const Problem& problem) {
  if (problem.attrs.find("exponent_range") == nullptr || problem.attrs.text("mode") == "ts") {
    const std::int64_t scalar = dims_of(problem).integer;
    return {scalar, scalar};
  }
  const std::string& text = problem.attrs.text("exponent_range");
  const std::vector<std::string_view> ends = split(text, ":,");
  const auto least = to_integer(ends.front());
  const auto most = to_integer(ends.back());
  if (ends.size() != 2 || !least || !most || *least > *most || *least < INT32_MIN ||
      *most > INT32_MAX) {
    throw InputError("attribute 'exponent_range'", fmt::format("'{}' is no range of i32", text),
                     "Write the least and the most, as in -3:20");
  }
  return {*least, *most};
}

}  // namespace tiletune::power
