// Reshape: copies a tensor into another shape, with the padding of the Arm Compute Library.
#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/patterns/move/definition.h"
#include "planner/patterns/move/schedules.h"

namespace tiletune::reshape {
namespace {

using move::Move, move::Planes, move::Tile;

// Checks the attribute that gives it its margins.
TensorType with_margins(TensorType type, const Problem& problem, const char* attribute) {
  if (problem.attrs.find(attribute) == nullptr) return type;
  const std::string field = fmt::format("attribute '{}'", attribute);
  const std::vector<std::string_view> sides = split(problem.attrs.text(attribute), ":,");
  auto& margins = type.format.margins;
  for (std::size_t i = 0; i < margins.size(); ++i)
    margins[i] = sides.size() == margins.size() ? to_integer(sides[i]).value_or(-1) : -1;
  if (std::ranges::min(margins) < 0 || std::ranges::max(margins) > 1024) {
    throw InputError(field, "it is not four numbers from 0 to 1024",
                     "Write left:right:top:bottom, as in 1:1:0:0");
  }
  static_cast<void>(move::Layout(type, field));
  return type;
}

TensorType result_of(const Problem& problem) {
  const std::vector<Shape> shapes = parse_shapes(problem.attrs.text("to"), true);
  if (shapes.size() != 1 || shapes[0].size() > 6) {
    throw InputError("attribute 'to'", "it must be one shape of at most 6 dimensions",
                     "Write one such as 128x13x13");
  }
  return with_margins({shapes[0], problem.dtype()}, problem, "dst_padding");
}

struct Refusal {
  const char* status;
  std::string cause;
};

// Empty if the two tensors can be copied at all.
std::optional<Refusal> refusal_of(const Move& reshape) {
  const std::int64_t have = element_count(reshape.sources[0].extents);
  const std::int64_t want = element_count(reshape.destination.extents);
  if (have == 0 || want == 0) return {{"empty_tensor", "a tensor has no elements"}};
  if (have == want) return std::nullopt;
  return {{"size_mismatch", fmt::format("the source has {} elements and the destination {}",
                                        with_commas(have), with_commas(want))}};
}

void warn_if_free(const Move& reshape, std::vector<std::string>& warnings) {
  if (!runs_of(reshape)) return;
  warnings.emplace_back(
      "neither tensor is padded, so this reshape could be a free view: share the buffer and launch "
      "nothing");
}

// What ACL's template gets wrong, whatever its knobs; null if nothing.
const char* template_defect(const Move& reshape) {
  const Planes to = reshape.destination.planes();
  if (to.count > 1 && to.plane_stride != to.rows * to.row_stride) {
    return "it ignores the destination's plane stride, so with top or bottom padding every plane "
           "after the first is misplaced";
  }
  const std::int64_t largest =
      std::max(reshape.sources[0].planes().stored_elements(), to.stored_elements());
  return largest > INT32_MAX || largest * size_bytes(reshape.conversion.to) > UINT32_MAX
             ? "its 32-bit indices overflow"
             : nullptr;
}

Tile stock_tile(const Move& reshape) { return {fitting_vector(reshape), 1, gpu::kAutomatic}; }

std::string config_id(const Move& reshape) {
  const DType type = reshape.conversion.to;
  const Planes to = reshape.destination.planes();
  const std::string word = type == DType::kBf16 ? "u16" : name(type);
  return fmt::format("reshape___store--{}{}_{}_{}------", word[0] == 'i' ? 's' : word[0],
                     word.substr(1), to.columns, to.rows);
}

// The template has the form of our `tiles`, but reads its extents at run time.
gpu::Tiling acl_tiling(const Move& reshape, const Tile& tile) {
  gpu::Tiling tiling = tiled(reshape, tile);
  gpu::Launch& launch = tiling.launches[0];
  launch.kernel = "acl_reshape";
  launch.arguments = launch.options.extract("EXTENT_LIST").mapped();
  launch.options["WIDE"] = {0};
  launch.options["PARTIAL_N0"] = {tiling.fields.integer("partial_n0")};
  return tiling;
}

class WithAcl final : public move::Tilings {
 public:
  WithAcl(Move reshape, const Device& device) : Tilings(std::move(reshape), device) {
    warn_if_free(move_, warnings);
    if (const char* defect = template_defect(move_)) {
      ruled_out.push_back({"the vendor's kernel is wrong", {{"schedule", "acl"}}, defect});
    } else {
      families.push_back(tile_family(move_, "acl", {gpu::kAutomatic}));
    }
  }

 private:
  [[nodiscard]] Realized build(const Fields& wish) const override {
    if (wish.text("schedule") != "acl") return Tilings::build(wish);
    const Tile tile = move::tile_of(wish);
    const Planes to = move_.destination.planes();
    const Fields knobs = knobs_of(tile, "acl");
    if (auto odd = odd_vector(tile, "acl")) return *odd;
    if (tile.columns > to.columns || to.rows % tile.rows != 0) {
      return Rejection{
          "the vendor's kernel is wrong", knobs,
          "it would read past the source, unless N0 fits a row and M0 divides the rows"};
    }
    if (!std::ranges::equal(tile.local, tile.global(to), std::less_equal()))
      return Rejection{"the vendor's kernel cannot run it", knobs,
                       "ACL ignores an lws that exceeds gws"};
    return gpu::realized_on(device_, knobs, acl_tiling(move_, tile), true);
  }
};

const std::vector<DType> kDTypes{DType::kF16, DType::kBf16, DType::kF32, DType::kI8,  DType::kU8,
                                 DType::kI16, DType::kU16,  DType::kI32, DType::kU32, DType::kI64};

std::vector<Parameter> attributes() {
  using Kind = Parameter::Kind;
  return {
      {.name = "to", .meaning = "shape of the result", .kind = Kind::kText, .alias = "dst_shape"},
      {.name = "src_padding",
       .meaning = "spare elements of the source, left:right:top:bottom",
       .kind = Kind::kText,
       .optional = true},
      {.name = "dst_padding",
       .meaning = "the same for the result",
       .kind = Kind::kText,
       .optional = true}};
}

std::vector<Parameter> knobs() {
  return {choice_of("schedule", "kernel: ours for dense or for padded tensors, or ACL's template",
                    {"runs", "tiles", "acl"}),
          gpu::group_knob(),
          {.name = "vector",
           .meaning = "elements that a lane moves at once (ACL's N0)",
           .most = 16,
           .alias = "n0"},
          {.name = "unroll", .meaning = "vectors of a work item (runs)", .most = 16},
          {.name = "rows", .meaning = "rows of a work item (ACL's M0)", .most = 16, .alias = "m0"}};
}

class Planner final : public move::Planner {
 public:
  Planner()
      : move::Planner({.name = "reshape",
                       .summary = "Copies a tensor into another shape on a GPU, with ACL's padding",
                       .dtypes = kDTypes,
                       .attributes = attributes(),
                       .knobs = knobs(),
                       .default_device = "mali-g710"}) {}

  void complete(Problem& problem) const override {
    if (problem.inputs.size() != 1 || problem.shape().size() > 6) {
      throw InputError(shape_field(problem), "reshape takes one tensor of at most 6 dimensions",
                       "Give the result's shape as --attr to=AxB, and merge further axes");
    }
    problem.inputs[0] = with_margins(problem.inputs[0], problem, "src_padding");
    problem.attrs.set("to", to_string(result_of(problem).shape));
  }

  [[nodiscard]] Move describe(const Problem& problem) const override {
    Move reshape(problem, result_of(problem));
    reshape.in_plain_order = true;
    return reshape;
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& /*device*/,
                                     Budget /*budget*/) const override {
    const Move reshape = describe(problem);
    if (const auto refusal = refusal_of(reshape))
      return {std::nullopt, refusal->status, {"ACL 23.x refuses this problem: " + refusal->cause}};
    const Planes to = reshape.destination.planes();
    const std::int64_t n0 = stock_tile(reshape).columns;
    StockPlan plan{Fields{{"n0", n0},
                          {"m0", 1},
                          {"partial_n0", to.columns % n0},
                          {"window", gpu::to_string({round_up(to.columns, n0), to.rows, to.count})},
                          {"gws", gpu::to_string(stock_tile(reshape).global(to))},
                          {"lws", "auto"},
                          {"build_options",
                           fmt::format("-DM0=1 -DN0={} -DPARTIAL_N0={}", n0, to.columns % n0)},
                          {"config_id", config_id(reshape)}},
                   "ok",
                   {}};
    if (const char* defect = template_defect(reshape)) {
      plan.status = to.is_dense() ? "unsafe_index" : "unsafe_padding";
      plan.warnings.push_back(fmt::format("stock is wrong: {}", defect));
    }
    warn_if_free(reshape, plan.warnings);
    return plan;
  }

  [[nodiscard]] Baseline baseline(const Problem& problem, const Device& /*device*/,
                                  Budget /*budget*/) const override {
    const Move reshape = runnable(problem);
    const Tile tile = stock_tile(reshape);
    Baseline baseline{"ACL 23.x's fused reshape",
                      gpu::candidate_of(knobs_of(tile, "acl"), acl_tiling(reshape, tile), true),
                      template_defect(reshape) == nullptr,
                      {}};
    if (!baseline.sound)
      baseline.warnings.push_back(fmt::format("stock is unsound: {}", template_defect(reshape)));
    return baseline;
  }

  [[nodiscard]] std::unique_ptr<Space> space(const Problem& problem,
                                             const Device& device) const override {
    return std::make_unique<WithAcl>(runnable(problem), device);
  }

  // Dynamic fusion leaves its kernels' target at the default, and unused rows do no harm.
  [[nodiscard]] gpu::VendorFile vendor_file(const Problem& problem, const Device& device,
                                            const Candidate& candidate) const override {
    const Move reshape = describe(problem);
    const gpu::Grid local = gpu::tiling_of(candidate).launches[0].local;
    std::string model = device.name.substr(device.name.rfind('-') + 1);
    std::erase_if(model, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; });
    gpu::VendorFile file{"acl_tuner.csv", "lws\n", ""};
    for (const std::string& target : {std::string("midgard"), model}) {
      file.rows += fmt::format("{}_{}_MP{};{}\n", config_id(reshape), target, device.cores,
                               fmt::join(local, ";"));
    }
    return file;
  }

 private:
  // `plan` answers for the other problems too, as ACL does.
  [[nodiscard]] Move runnable(const Problem& problem) const {
    Move reshape = describe(problem);
    if (const auto refusal = refusal_of(reshape))
      throw InputError("attribute 'to'", refusal->cause, "Give two shapes with the same elements");
    return reshape;
  }
};

class Definition final : public move::Definition {
 public:
  using move::Definition::Definition;

 private:
  [[nodiscard]] gpu::Origin source_of(std::int64_t element) const override { return {0, element}; }
  [[nodiscard]] std::optional<std::int64_t> target_of(gpu::Origin element) const override {
    return element.at;
  }
};

}  // namespace
}  // namespace tiletune::reshape

namespace tiletune {

Op reshape_op() { return move::make_op<reshape::Planner, reshape::Definition>(); }

}  // namespace tiletune
