#include "planner/reshape/reshape.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/search/axes.h"

namespace tiletune::reshape {
namespace {

using gpu::Grid;
using gpu::Numbers;

Planes planes_of(Shape shape, const Problem& problem, const char* attribute) {
  std::array<std::int64_t, 4> pad{};
  if (problem.attrs.find(attribute) != nullptr) {
    const std::vector<std::string_view> sides = split(problem.attrs.text(attribute), ":,");
    for (std::size_t i = 0; i < pad.size(); ++i)
      pad[i] = sides.size() == pad.size() ? to_integer(sides[i]).value_or(-1) : -1;
    if (std::ranges::min(pad) < 0 || std::ranges::max(pad) > 1024) {
      throw InputError(fmt::format("attribute '{}'", attribute),
                       "it is not four numbers from 0 to 1024",
                       "Write left:right:top:bottom, as in 1:1:0:0");
    }
  }
  const auto [left, right, top, bottom] = pad;
  const std::int64_t columns = shape.back();
  const std::int64_t rows = shape.size() > 1 ? shape[shape.size() - 2] : 1;
  const std::int64_t planes =
      shape.size() > 2 ? element_count({shape.begin(), shape.end() - 2}) : 1;
  const std::int64_t row_stride = left + columns + right;
  const std::int64_t plane_stride = row_stride * (top + rows + bottom);
  if (checked_product(plane_stride, planes).value_or(INT64_MAX) > kMaxElements) {
    throw InputError(fmt::format("attribute '{}'", attribute),
                     "with this padding the tensor passes 2^48 elements", "Use less");
  }
  return {std::move(shape),       columns, rows, planes, row_stride, plane_stride,
          top * row_stride + left};
}

struct Reshape {
  explicit Reshape(const Problem& problem)
      : from(source_of(problem)), to(destination_of(problem)), type(problem.dtype()) {}

  [[nodiscard]] std::int64_t largest() const {
    return std::max(from.planes * from.plane_stride, to.planes * to.plane_stride);
  }
  [[nodiscard]] Grid global(std::int64_t n0, std::int64_t m0) const {
    return {ceil_div(to.columns, n0), ceil_div(to.rows, m0), to.planes};
  }

  // Status and cause; empty if the two tensors can be copied at all.
  [[nodiscard]] std::optional<std::pair<const char*, std::string>> refusal() const {
    const std::int64_t have = element_count(from.shape);
    const std::int64_t want = element_count(to.shape);
    if (have == 0 || want == 0) return {{"empty_tensor", "a tensor has no elements"}};
    if (have != want)
      return {{"size_mismatch", fmt::format("the source has {} elements and the destination {}",
                                            with_commas(have), with_commas(want))}};
    return std::nullopt;
  }

  // What the vendor's template gets wrong, whatever its knobs; null if nothing.
  [[nodiscard]] const char* template_defect() const {
    if (to.planes > 1 && to.plane_stride != to.rows * to.row_stride) {
      return "it ignores the destination's plane stride, so with top or bottom padding every plane "
             "after the first is misplaced";
    }
    return largest() > INT32_MAX || largest() * size_bytes(type) > UINT32_MAX
               ? "its 32-bit indices overflow"
               : nullptr;
  }

  [[nodiscard]] std::int64_t stock_n0() const {
    std::int64_t n0 = 16 / size_bytes(type);
    if (to.columns == 3 && n0 >= 3) return 3;
    while (n0 > to.columns) n0 /= 2;
    return n0;
  }

  [[nodiscard]] std::string config_id() const {
    const std::string word = type == DType::kBf16 ? "u16" : name(type);
    return fmt::format("reshape___store--{}{}_{}_{}------", word[0] == 'i' ? 's' : word[0],
                       word.substr(1), to.columns, to.rows);
  }

  // The template reads its extents at run time; our kernel is compiled for them.
  [[nodiscard]] gpu::Tiling tiling(bool as_vendor, std::int64_t n0, std::int64_t m0,
                                   Grid local) const {
    const Numbers extents{from.columns,    from.rows,  from.row_stride, from.plane_stride,
                          from.first,      to.columns, to.rows,         to.row_stride,
                          to.plane_stride, to.first,   to.planes};
    gpu::Launch launch{
        as_vendor ? "acl_reshape" : "tiles",
        {{"M0", {m0}}, {"WIDE", {!as_vendor && largest() + m0 * to.columns + 65536 > INT32_MAX}}},
        global(n0, m0),
        local};
    if (as_vendor) {
      launch.options["PARTIAL_N0"] = {to.columns % n0};
      launch.arguments = extents;
    } else {
      launch.options["EXTENT_LIST"] = extents;
    }
    gpu::set_types(launch, {type, type}, false, n0);
    return {{launch}, {{"n0", n0}, {"m0", m0}, {"partial_n0", to.columns % n0}}};
  }

  Planes from;
  Planes to;
  DType type;
};

Fields knobs_of(bool as_vendor, std::int64_t n0, std::int64_t m0, Grid local) {
  return {{"schedule", as_vendor ? "acl" : "tiles"},
          {"lws", gpu::to_string(local)},
          {"vector", n0},
          {"rows", m0}};
}

std::vector<Grid> usual_groups(Grid global, bool as_vendor) {
  std::vector<Grid> groups{gpu::kAutomatic};
  for (const std::int64_t items : {64, 256}) {
    Grid filled{1, 1, 1};
    for (std::size_t axis = 0; axis < 3; ++axis)
      filled[axis] = std::min(global[axis], items / gpu::volume(filled));
    groups.insert(groups.end(), {filled, gpu::dividing_group(global, items)});
  }
  if (!as_vendor) groups.erase(groups.begin());
  return groups;
}

constexpr const char* kFreeView =
    "neither tensor is padded, so this reshape could be a free view: share the buffer and launch "
    "nothing";

class Tilings final : public Space {
 public:
  Tilings(Reshape reshape, const Device& device)
      : reshape_(std::move(reshape)),
        device_(device),
        runs_{1, {element_count(reshape_.from.shape)}},
        conversion_{reshape_.type, reshape_.type} {
    const bool dense = reshape_.from.is_dense() && reshape_.to.is_dense();
    if (dense) {
      warnings.emplace_back(kFreeView);
      families.push_back(gpu::run_family(device, runs_, conversion_));
    }
    families.push_back({{{"schedule", "tiles"}}, tile_axes(false), !dense});
    if (const char* defect = reshape_.template_defect()) {
      ruled_out.push_back({"the vendor's kernel is wrong", {{"schedule", "acl"}}, defect});
    } else {
      families.push_back({{{"schedule", "acl"}}, tile_axes(true)});
    }
  }

 private:
  [[nodiscard]] std::vector<Axis> tile_axes(bool as_vendor) const {
    const std::int64_t widest = 16 / size_bytes(reshape_.type);
    return {count_axis("vector", {1, widest / 2, widest, reshape_.stock_n0(),
                                  std::min<std::int64_t>(2 * widest, 16)}),
            count_axis("rows", {1, 2, 4}), gpu::group_axis([=, this](const Fields& knobs) {
              return usual_groups(reshape_.global(knobs.integer("vector"), knobs.integer("rows")),
                                  as_vendor);
            })};
  }

  [[nodiscard]] Realized build(const Fields& wish) const override {
    if (wish.text("schedule") == "runs") return gpu::build_runs(device_, runs_, conversion_, wish);
    const bool as_vendor = wish.text("schedule") == "acl";
    const std::int64_t n0 = wish.integer("vector");
    const std::int64_t m0 = wish.integer("rows");
    const Grid global = reshape_.global(n0, m0);
    const Grid local = gpu::group_of(wish);
    const Fields knobs = knobs_of(as_vendor, n0, m0, local);
    if (n0 > 4 && n0 != 8 && n0 != 16)
      return Rejection{"no such vector", knobs, "OpenCL has vectors of 2, 3, 4, 8 and 16"};
    if (as_vendor && (n0 > reshape_.to.columns || reshape_.to.rows % m0 != 0)) {
      return Rejection{
          "the vendor's kernel is wrong", knobs,
          "it would read past the source, unless N0 fits a row and M0 divides the rows"};
    }
    if (as_vendor && (local[0] > global[0] || local[1] > global[1] || local[2] > global[2]))
      return Rejection{"the vendor's kernel cannot run it", knobs,
                       "ACL ignores an lws that exceeds gws"};
    return gpu::realized_on(device_, knobs, reshape_.tiling(as_vendor, n0, m0, local), as_vendor);
  }

  Reshape reshape_;
  const Device& device_;
  gpu::Runs runs_;
  gpu::Conversion conversion_;
};

Reshape runnable(const Problem& problem) {
  Reshape reshape(problem);
  if (const auto refusal = reshape.refusal())
    throw InputError("attribute 'to'", refusal->second, "Give two shapes with the same elements");
  return reshape;
}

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

class Planner final : public gpu::Planner {
 public:
  Planner()
      : gpu::Planner({.name = "reshape",
                      .summary = "Copies a tensor into another shape on a GPU, with ACL's padding",
                      .dtypes = kDTypes,
                      .attributes = attributes(),
                      .knobs = knobs(),
                      .default_device = "mali-g710"}) {}

  void complete(Problem& problem) const override {
    const Reshape reshape(problem);
    problem.attrs.set("to", to_string(reshape.to.shape));
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& /*device*/,
                                     Budget /*budget*/) const override {
    const Reshape reshape(problem);
    if (const auto refusal = reshape.refusal())
      return {std::nullopt, refusal->first, {"ACL 23.x refuses this problem: " + refusal->second}};
    const Planes& to = reshape.to;
    const std::int64_t n0 = reshape.stock_n0();
    StockPlan plan{
        Fields{
            {"n0", n0},
            {"m0", 1},
            {"partial_n0", to.columns % n0},
            {"window", gpu::to_string({round_up(to.columns, n0), to.rows, to.planes})},
            {"gws", gpu::to_string(reshape.global(n0, 1))},
            {"lws", "auto"},
            {"build_options", fmt::format("-DM0=1 -DN0={} -DPARTIAL_N0={}", n0, to.columns % n0)},
            {"config_id", reshape.config_id()}},
        "ok",
        {}};
    if (const char* defect = reshape.template_defect()) {
      plan.status = to.is_dense() ? "unsafe_index" : "unsafe_padding";
      plan.warnings.push_back(fmt::format("stock is wrong: {}", defect));
    }
    if (reshape.from.is_dense() && to.is_dense()) plan.warnings.emplace_back(kFreeView);
    return plan;
  }

  [[nodiscard]] Baseline baseline(const Problem& problem, const Device& /*device*/,
                                  Budget /*budget*/) const override {
    const Reshape reshape = runnable(problem);
    const std::int64_t n0 = reshape.stock_n0();
    Baseline baseline{"ACL 23.x's fused reshape",
                      gpu::candidate_of(knobs_of(true, n0, 1, gpu::kAutomatic),
                                        reshape.tiling(true, n0, 1, gpu::kAutomatic), true),
                      reshape.template_defect() == nullptr,
                      {}};
    if (!baseline.sound)
      baseline.warnings.push_back(fmt::format("stock is unsound: {}", reshape.template_defect()));
    return baseline;
  }

  [[nodiscard]] std::unique_ptr<Space> space(const Problem& problem,
                                             const Device& device) const override {
    return std::make_unique<Tilings>(runnable(problem), device);
  }

  [[nodiscard]] double moved_bytes(const Problem& problem) const override {
    return 2 * static_cast<double>(element_count(problem.shape()) * size_bytes(problem.dtype()));
  }

  // Dynamic fusion leaves its kernels' target at the default, and unused rows do no harm.
  [[nodiscard]] gpu::VendorFile vendor_file(const Problem& problem, const Device& device,
                                            const Candidate& candidate) const override {
    const Reshape reshape(problem);
    const Grid local = gpu::tiling_of(candidate).launches[0].local;
    std::string model = device.name.substr(device.name.rfind('-') + 1);
    std::erase_if(model, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; });
    gpu::VendorFile file{"acl_tuner.csv", "lws\n", ""};
    for (const std::string& target : {std::string("midgard"), model}) {
      file.rows += fmt::format("{}_{}_MP{};{}\n", reshape.config_id(), target, device.cores,
                               fmt::join(local, ";"));
    }
    return file;
  }
};

}  // namespace

Planes source_of(const Problem& problem) {
  if (problem.inputs.size() != 1 || problem.shape().size() > 6) {
    throw InputError(shape_field(problem), "reshape takes one tensor of at most 6 dimensions",
                     "Give the result's shape as --attr to=AxB, and merge further axes");
  }
  return planes_of(problem.shape(), problem, "src_padding");
}

Planes destination_of(const Problem& problem) {
  const std::vector<Shape> shapes = parse_shapes(problem.attrs.text("to"), true);
  if (shapes.size() != 1 || shapes[0].size() > 6) {
    throw InputError("attribute 'to'", "it must be one shape of at most 6 dimensions",
                     "Write one such as 128x13x13");
  }
  return planes_of(shapes[0], problem, "dst_padding");
}

const gpu::Planner& planner() {
  static const Planner kPlanner;
  return kPlanner;
}

}  // namespace tiletune::reshape
