#include "planner/concat/concat.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "base/text.h"
#include "planner/concat/candidates.h"
#include "planner/problem/axes.h"

namespace tiletune::concat {
namespace {

constexpr std::size_t kMostSources = 4096;

std::size_t axis_of(const Problem& problem) {
  const Range axes = axes_of(problem, "axis");
  if (axes.size() != 1) throw InputError("attribute 'axis'", "it lists several", "Give one");
  return axes.begin;
}

std::vector<TensorLayout> sources_of(const Problem& problem, std::size_t axis) {
  const std::vector<std::string_view> tags = split(problem.attrs.text("layout"), ":");
  if (problem.inputs.size() > kMostSources) {
    throw InputError("shape", fmt::format("it lists more than {} inputs", kMostSources),
                     "Join them in several steps");
  }
  if (tags.size() != 1 && tags.size() != problem.inputs.size()) {
    throw InputError(
        "attribute 'layout'",
        fmt::format("it has {} tags for {} inputs", tags.size(), problem.inputs.size()),
        "Give one for all, or one for each");
  }
  std::vector<TensorLayout> sources;
  for (const TensorType& input : problem.inputs) {
    const Shape& shape = input.shape;
    Shape alike = problem.shape();
    if (shape.size() == alike.size()) alike[axis] = shape[axis];
    if (shape != alike) {
      throw InputError(fmt::format("shape '{}'", to_string(shape)),
                       fmt::format("it differs from {} elsewhere than on axis {}",
                                   to_string(problem.shape()), axis),
                       "Check the shapes, or give the axis with --attr axis=N");
    }
    sources.emplace_back(tags[tags.size() == 1 ? 0 : sources.size()], shape, "attribute 'layout'");
  }
  return sources;
}

// Keeps the blocks of an input, and orders the letters by its strides.
TensorLayout taken_from(const TensorLayout& source, const Shape& extents) {
  std::vector<MemoryAxis> axes = source.axes;
  std::sort(axes.begin(), axes.begin() + std::ssize(extents),
            [&](const MemoryAxis& a, const MemoryAxis& b) {
              const auto key = [&](const MemoryAxis& axis) {
                return std::tuple(-axis.stride, -ceil_div(extents[axis.dimension], axis.weight),
                                  axis.dimension);
              };
              return key(a) < key(b);
            });
  return {std::move(axes), extents};
}

TensorLayout destination_of(const Problem& problem, const std::vector<TensorLayout>& sources,
                            std::size_t axis) {
  Shape extents = sources[0].extents;
  extents[axis] = 0;
  const auto blocked = std::ranges::find_if(sources, &TensorLayout::is_blocked);
  bool starts_on_blocks = blocked != sources.end();
  for (const TensorLayout& source : sources) {
    starts_on_blocks = starts_on_blocks && extents[axis] % blocked->block_of(axis) == 0;
    extents[axis] += source.extents[axis];
  }
  const std::string& tag = problem.attrs.text("dst_layout");
  if (canonical(tag) != "any") return {tag, extents, "attribute 'dst_layout'"};
  if (starts_on_blocks) return taken_from(*blocked, extents);
  for (const TensorLayout& source : sources) {
    if (!source.is_blocked() && element_count(source.extents) != 0 && source.extents[axis] != 1)
      return taken_from(source, extents);
  }
  return {"abx", extents, "layout"};
}

void check_runnable(const Concat& concat) {
  if (element_count(concat.destination.extents) != 0) return;
  throw InputError("shape", "the destination is empty, so there is nothing to copy",
                   "Give an input that has elements");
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
          {.name = "layout",
           .meaning = "tag of all inputs, or of each with : between",
           .kind = Kind::kText,
           .fallback = "abx"},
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
  return {choice_of("schedule", "kernel: ours for like or for unlike layouts, or oneDNN's",
                    {"runs", "coordinates", "xe"}),
          gpu::group_knob(),
          {.name = "vector", .meaning = "elements that a lane moves at once (runs)", .most = 16},
          {.name = "unroll", .meaning = "vectors of a work item (runs)", .most = 16},
          {.name = "inputs_per_launch",
           .meaning = "most inputs of one launch (runs)",
           .most = gpu::kMostInputs},
          {.name = "slots",
           .meaning = "dimensions of each launch axis, such as dc/b/a",
           .kind = Parameter::Kind::kText},
          {.name = "iter_dim",
           .meaning = "dimension that a work item walks",
           .least = 0,
           .most = kMaxRank - 1},
          {.name = "chunk", .meaning = "steps of that walk"},
          {.name = "sub_group", .meaning = "required size of a sub-group (xe)", .most = 32}};
}

class Planner final : public gpu::Planner {
 public:
  Planner()
      : gpu::Planner({.name = "concat",
                      .summary = "Joins tensors along an axis on a GPU, with oneDNN's layouts, "
                                 "scales and conversions",
                      .dtypes = kDTypes,
                      .attributes = attributes(),
                      .knobs = knobs(),
                      .default_device = "arc-a770"}) {}

  void complete(Problem& problem) const override { static_cast<void>(Concat(problem)); }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget /*budget*/) const override {
    const Concat concat(problem);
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
    const std::string options = vendor_options(concat, *walk);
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
    const Concat concat(problem);
    check_runnable(concat);
    const auto [status, cause, walk] = stock_answer(concat, device);
    Baseline baseline{status == "ok" ? "the stock xe kernel" : "the stock xe kernel, forced",
                      std::nullopt,
                      true,
                      {},
                      !concat.copies_integers()};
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
    const Concat concat(problem);
    check_runnable(concat);
    return make_space(concat, device);
  }

  [[nodiscard]] double moved_bytes(const Problem& problem) const override {
    return Concat(problem).moved_bytes();
  }

  [[nodiscard]] gpu::VendorFile vendor_file(const Problem& problem, const Device& /*device*/,
                                            const Candidate& candidate) const override {
    const Concat concat(problem);
    const Walk walk = walk_of(concat, candidate);
    return {"onednn_options.txt",
            "# For oneDNN's xe_concat, whose host code must be patched to use them: shapes; gws; "
            "lws; build options\n",
            fmt::format("{}; {}; {}; {}\n", shape_text(problem),
                        gpu::to_string(walk.global(concat.destination.padded)),
                        gpu::to_string(walk.local), vendor_options(concat, walk))};
  }
};

}  // namespace

Concat::Concat(const Problem& problem)
    : axis(axis_of(problem)),
      sources(sources_of(problem, axis)),
      destination(destination_of(problem, sources, axis)),
      conversion{problem.dtype(),
                 problem.attrs.find("dst_dtype") != nullptr
                     ? parse_dtype(problem.attrs.text("dst_dtype"))
                     : problem.dtype(),
                 std::vector<float>(sources.size(), 1)} {
  const bool has_mask = problem.attrs.find("scales_mask") != nullptr;
  const std::int64_t mask = has_mask ? problem.attrs.integer("scales_mask") : 0;
  const auto given = problem.attrs.find("scales") != nullptr
                         ? split(problem.attrs.text("scales"), ":,")
                         : std::vector<std::string_view>{};
  if (given.size() > sources.size() || (sources.size() < 63 && mask >> sources.size() != 0)) {
    throw InputError("attribute 'scales'",
                     fmt::format("there are more scales than the {} inputs", sources.size()),
                     "Give at most one for each");
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::string_view text = i < given.size() ? given[i] : "";
    if (has_mask ? i >= 63 || (mask >> i & 1) == 0 : text.empty()) continue;
    conversion.scales[i] = static_cast<float>(text.empty() ? 1.5 : to_real(text).value_or(NAN));
    if (!std::isfinite(conversion.scales[i])) {
      throw InputError("attribute 'scales'", fmt::format("'{}' is no finite number", text),
                       "Write them as in 1.5:2");
    }
    if (i < 63) scales_mask |= std::int64_t{1} << i;
  }
}

const gpu::Planner& planner() {
  static const Planner kPlanner;
  return kPlanner;
}

}  // namespace tiletune::concat
