// Concat: joins tensors along an axis, with the layouts, scales and conversions of oneDNN.
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/ops/concat/onednn.h"
#include "kernels/patterns/move/definition.h"
#include "planner/problem/axes.h"

namespace tiletune::concat {
namespace {

constexpr std::size_t kMostSources = 4096;

std::size_t axis_of(const Problem& problem) {
  const Range axes = axes_of(problem, "axis");
  if (axes.size() != 1) throw InputError("attribute 'axis'", "it lists several", "Give one");
  return axes.begin;
}

void check_shapes(const Problem& problem, std::size_t axis) {
  if (problem.inputs.size() > kMostSources) {
    throw InputError("shape", fmt::format("it lists more than {} inputs", kMostSources),
                     "Join them in several steps");
  }
  for (const TensorType& input : problem.inputs) {
    Shape alike = problem.shape();
    if (input.shape.size() == alike.size()) alike[axis] = input.shape[axis];
    if (input.shape == alike) continue;
    throw InputError(fmt::format("shape '{}'", to_string(input.shape)),
                     fmt::format("it differs from {} elsewhere than on axis {}",
                                 to_string(problem.shape()), axis),
                     "Check the shapes, or give the axis with --attr axis=N");
  }
}

// Keeps the blocks of an input, and orders the letters by its strides.
Format taken_from(const Layout& source, const Shape& extents) {
  std::vector<MemoryAxis> axes = source.axes;
  std::sort(axes.begin(), axes.begin() + std::ssize(extents),
            [&](const MemoryAxis& a, const MemoryAxis& b) {
              const auto key = [&](const MemoryAxis& axis) {
                return std::tuple(-axis.stride, -ceil_div(extents[axis.dimension], axis.weight),
                                  axis.dimension);
              };
              return key(a) < key(b);
            });
  return {Layout(std::move(axes), extents).tag()};
}

// What oneDNN makes of the layout `any`.
Format format_after(const Problem& problem, std::size_t axis, const Shape& extents) {
  const std::vector<TensorType>& inputs = problem.inputs;
  const auto blocked = std::ranges::find_if(inputs, move::has_blocks, &TensorType::format);
  if (blocked != inputs.end()) {
    const Layout first(*blocked);
    const auto ends_on_a_block = [&](const TensorType& input) {
      return input.shape[axis] % first.block_of(axis) == 0;
    };
    if (std::all_of(inputs.begin(), inputs.end() - 1, ends_on_a_block))
      return taken_from(first, extents);
  }
  for (const TensorType& input : inputs) {
    if (!move::has_blocks(input.format) && element_count(input.shape) != 0 &&
        input.shape[axis] != 1)
      return taken_from(Layout(input), extents);
  }
  return {};
}

TensorType result_of(const Problem& problem, std::size_t axis) {
  TensorType result{problem.shape(), problem.dtype(), {problem.attrs.text("dst_layout")}};
  result.shape[axis] = 0;
  for (const TensorType& input : problem.inputs) result.shape[axis] += input.shape[axis];
  if (problem.attrs.find("dst_dtype") != nullptr)
    result.dtype = parse_dtype(problem.attrs.text("dst_dtype"));
  if (canonical(result.format.name) == "any")
    result.format = format_after(problem, axis, result.shape);
  return result;
}

struct Scales {
  std::vector<float> factors;
  std::int64_t mask = 0;  // of the inputs that were given one
};

Scales scales_of(const Problem& problem) {
  const std::size_t count = problem.inputs.size();
  Scales scales{std::vector<float>(count, 1)};
  const bool has_mask = problem.attrs.find("scales_mask") != nullptr;
  const std::int64_t mask = has_mask ? problem.attrs.integer("scales_mask") : 0;
  const auto given = problem.attrs.find("scales") != nullptr
                         ? split(problem.attrs.text("scales"), ":,")
                         : std::vector<std::string_view>{};
  if (given.size() > count || (count < 63 && mask >> count != 0)) {
    throw InputError("attribute 'scales'",
                     fmt::format("there are more scales than the {} inputs", count),
                     "Give at most one for each");
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view text = i < given.size() ? given[i] : "";
    if (has_mask ? i >= 63 || (mask >> i & 1) == 0 : text.empty()) continue;
    scales.factors[i] = static_cast<float>(text.empty() ? 1.5 : to_real(text).value_or(NAN));
    if (!std::isfinite(scales.factors[i])) {
      throw InputError("attribute 'scales'", fmt::format("'{}' is no finite number", text),
                       "Write them as in 1.5:2");
    }
    if (i < 63) scales.mask |= std::int64_t{1} << i;
  }
  return scales;
}

const std::vector<DType> kDTypes{DType::kF16, DType::kBf16,   DType::kF32,
                                 DType::kF64, DType::kI32,    DType::kI8,
                                 DType::kU8,  DType::kF8E4M3, DType::kF8E5M2};

std::vector<Parameter> attributes() {
  using Kind = Parameter::Kind;
  std::vector<std::string> types;
  for (const DType type : kDTypes) types.emplace_back(name(type));
  return {{.name = "axis", .meaning = "axis to join along", .kind = Kind::kText, .fallback = "1"},
          {.name = "dst_dtype",
           .meaning = "type of the result, if it differs",
           .kind = Kind::kChoice,
           .choices = types,
           .optional = true},
          move::layout_attribute(),
          {.name = "dst_layout",
           .meaning = "tag of the result; any follows the inputs",
           .kind = Kind::kText,
           .fallback = "any"},
          {.name = "scales",
           .meaning = "factor of each input, such as 1.5::2",
           .kind = Kind::kText,
           .optional = true},
          {.name = "scales_mask",
           .meaning = "bits of the inputs that have a factor (1.5 if not given)",
           .least = 0,
           .most = INT64_MAX,
           .optional = true}};
}

std::vector<Parameter> knobs() {
  std::vector<Parameter> all = move::knobs_after(
      choice_of("schedule", "kernel: ours for like or for unlike layouts, or oneDNN's",
                {"runs", "gather", "transpose", "coordinates", "xe"}));
  all.push_back({.name = "sub_group", .meaning = "required size of a sub-group (xe)", .most = 32});
  return all;
}

class Planner final : public move::Planner {
 public:
  Planner()
      : move::Planner({.name = "concat",
                       .summary = "Joins tensors along an axis on a GPU, with oneDNN's layouts, "
                                  "scales and conversions",
                       .dtypes = kDTypes,
                       .attributes = attributes(),
                       .knobs = knobs(),
                       .default_device = "arc-a770"}) {}

  void complete(Problem& problem) const override {
    const std::size_t axis = axis_of(problem);
    check_shapes(problem, axis);
    move::set_formats(problem);
    static_cast<void>(Layout(result_of(problem, axis), "attribute 'dst_layout'"));
    scales_of(problem);
  }

  [[nodiscard]] Move describe(const Problem& problem) const override {
    const std::size_t axis = axis_of(problem);
    Move concat(problem, result_of(problem, axis));
    concat.axis = axis;
    concat.conversion.scales = scales_of(problem).factors;
    return concat;
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget /*budget*/) const override {
    const Move concat = describe(problem);
    const auto [status, cause, walk] = stock_answer(concat, device);
    StockPlan plan{std::nullopt, status, {}};
    if (walk) {
      plan.tiling = Fields{{"sub_group_size", walk->sub_group},
                           {"iter_dim", i64(walk->dimension)},
                           {"iter_chunk", walk->chunk}};
    }
    if (!plan.sound()) {
      plan.warnings.push_back("the stock xe kernel refuses this problem: " + cause);
      return plan;
    }
    const std::string options = vendor_options(concat, scales_of(problem).mask, *walk);
    const auto crc = crc32_z(0, reinterpret_cast<const Bytef*>(options.data()), options.size());
    plan.tiling->set("gws", gpu::to_string(walk->global(concat.destination.padded)));
    plan.tiling->set("lws", gpu::to_string(walk->local));
    plan.tiling->set("large_index", walk->wide_index ? 1 : 0);
    plan.tiling->set("options_crc32", fmt::format("{:08x}", crc));
    plan.tiling->set("build_options", options);
    if (!walk->wide_index && element_count(concat.destination.padded) > INT32_MAX) {
      plan.warnings.emplace_back(
          "stock takes 32-bit offsets, although with its padding the destination needs more");
    }
    return plan;
  }

  [[nodiscard]] Baseline baseline(const Problem& problem, const Device& device,
                                  Budget /*budget*/) const override {
    const Move concat = describe(problem);
    concat.check_runnable();
    const auto [status, cause, walk] = stock_answer(concat, device);
    Baseline baseline{status == "ok" ? "the stock xe kernel" : "the stock xe kernel, forced",
                      std::nullopt,
                      true,
                      {},
                      !copies_integers(concat)};
    baseline.is_forced = status != "ok";
    if (walk) baseline.candidate = vendor_candidate(concat, *walk);
    if (status != "ok") {
      baseline.warnings.push_back(fmt::format("the stock xe kernel refuses this problem ({}): {}{}",
                                              status, cause,
                                              walk ? "; the baseline is that kernel, forced" : ""));
    }
    return baseline;
  }

  [[nodiscard]] std::unique_ptr<Space> space(const Problem& problem,
                                             const Device& device) const override {
    return make_space(describe(problem), device);
  }

  [[nodiscard]] gpu::VendorFile vendor_file(const Problem& problem, const Device& device,
                                            const Candidate& candidate) const override {
    const Move concat = describe(problem);
    Walk walk = walk_of(concat, device, candidate.knobs);
    walk.local = gpu::group_of(candidate.knobs);
    walk.wide_index = tiling_fields(candidate).integer("large_index") != 0;
    return {"onednn_options.txt",
            "# For oneDNN's xe_concat, whose host code must be patched to use them: shapes; gws; "
            "lws; build options\n",
            fmt::format("{}; {}; {}; {}\n", shape_text(problem),
                        gpu::to_string(walk.global(concat.destination.padded)),
                        gpu::to_string(walk.local),
                        vendor_options(concat, scales_of(problem).mask, walk))};
  }
};

// In plain order, each input gives a stretch of every slab of the result.
class Definition final : public move::Definition {
 public:
  Definition(const Problem& problem, const Move& concat) : move::Definition(problem, concat) {
    const Range from_axis{axes_of(problem, "axis").begin, std::ssize(problem.shape())};
    for (gpu::Buffer& source : sources) {
      source.name += std::to_string(starts_.size() - 1);
      starts_.push_back(starts_.back() + extent_of(source.shape, from_axis));
    }
  }

 private:
  [[nodiscard]] gpu::Origin source_of(std::int64_t element) const override {
    const std::int64_t in_slab = element % starts_.back();
    const auto next = std::ranges::upper_bound(starts_, in_slab);
    return {static_cast<int>(next - starts_.begin() - 1),
            element / starts_.back() * (next[0] - next[-1]) + in_slab - next[-1]};
  }
  [[nodiscard]] std::optional<std::int64_t> target_of(gpu::Origin element) const override {
    const std::int64_t start = starts_[element.source];
    const std::int64_t stretch = starts_[element.source + 1] - start;
    return element.at / stretch * starts_.back() + start + element.at % stretch;
  }

  gpu::Numbers starts_{0};
};

}  // namespace
}  // namespace tiletune::concat

namespace tiletune {

Op concat_op() { return move::make_op<concat::Planner, concat::Definition>(); }

}  // namespace tiletune
