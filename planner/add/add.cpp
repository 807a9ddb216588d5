#include "planner/add/add.h"

#include <algorithm>

#include "base/errors.h"
#include "planner/npu/npu_planner.h"
#include "planner/search/axes.h"
#include "planner/size_table.h"

namespace tiletune::add {
namespace {

Fields knobs_of(const Tiling& t) {
  return {{"cores", i64(t.deal.cores)},
          {"tile", std::int64_t{t.pitch} * t.tile_rows},
          {"buffers", t.input_slots},
          {"bypass_l2", t.bypass}};
}

std::vector<UbRegion> regions_of(const Tiling& t) {
  const std::array<std::string, kAreaCount> names{
      "f32 sum", "f32 operand", "table", buffered("z", t.output_slots),
      buffered(t.dims.has_scalar != 0 ? "x" : "x and y", t.input_slots)};
  return named_regions(t.areas, names);
}

// Of the output, in the first core's share.
std::int64_t first_share(const Tiling& t) {
  const std::int64_t items = i64(end_item(t.deal, 0));
  if (schedule_of(t.dims) == kFlat) return items;
  const std::int64_t tiles = i64(tiles_per_strip(t)), strips = i64(strips_of(t));
  const std::int64_t length = i64(t.dims.extents[0]), rows = i64(t.dims.extents[1]);
  const std::int64_t whole_strips = items / tiles;
  return rows * (whole_strips / strips * length + whole_strips % strips * t.pitch) +
         items % tiles * t.tile_rows *
             std::min<std::int64_t>(t.pitch, length - whole_strips % strips * t.pitch);
}

double repeat_cycles(const Dims& d, const Device& device) {
  const auto add = static_cast<double>(
      device.cost(CostClass::kAdd, d.widens != 0 ? 4 : static_cast<int>(d.element_bytes))
          .repeat_cycles);
  return d.widens != 0 ? add + static_cast<double>(device.cost(CostClass::kCast).repeat_cycles)
                       : add * d.element_bytes / 4;
}

// Cores are alike only if they take whole strips of the one slab.
std::vector<CoreClass> broadcast_classes(const Tiling& t) {
  const std::uint64_t tiles = tiles_per_strip(t);
  if (t.dims.extents[2] != 1 || t.deal.per_core % tiles != 0 || t.deal.per_core == tiles ||
      ((t.dims.repeated[0] | t.dims.repeated[1]) & 1) != 0)
    return every_core(i64(t.deal.cores));
  return classes_of({strips_of(t), t.deal.per_core / tiles, t.deal.cores},
                    std::uint64_t{t.pitch} * t.dims.element_bytes);
}

Candidate candidate_of(const Problem& problem, const Device& device, const Tiling& t) {
  const Dims& d = t.dims;
  const bool flat = schedule_of(d) == kFlat;
  Candidate candidate = candidate_with(t, schedule_of(d), t.deal.cores, knobs_of(t));
  flag_side_effects(candidate, t.bypass != 0, false);
  candidate.classes = flat ? classes_of(t.deal, d.element_bytes) : broadcast_classes(t);
  const auto elements = static_cast<double>(first_share(t));
  const std::int64_t tiles = flat ? ceil_div(first_share(t), t.pitch) : i64(end_item(t.deal, 0));
  const int whole_operands =
      (d.repeated[0] == 0 ? 1 : 0) + (d.repeated[1] == 0 && d.has_scalar == 0 ? 1 : 0);
  const double bytes = elements * d.element_bytes;
  const bool by_row = device.generation == Generation::kV200;
  candidate.lower_bound_us = bound_of(
      problem, device, candidate.block_dim,
      {bytes * whole_operands, by_row ? 0 : bytes, elements / 64 * repeat_cycles(d, device),
       static_cast<double>(2 * tiles * device.scalar.call_cycles)});
  const bool ragged = d.extents[0] * d.element_bytes % kBlockBytes != 0;
  candidate.steps =
      tiles * (15 + (flat ? 0 : std::int64_t{t.tile_rows} * (by_row && ragged ? 40 : 1)));
  return candidate;
}

class Tilings final : public Space {
 public:
  Tilings(const Problem& problem, const Device& device, const Work& whole)
      : problem_(problem), device_(device), dims_(dims_of(problem)), target_(target_of(device)) {
    Axis tile = size_axis("tile", std::bind_front(&Tilings::tiles, this),
                          std::bind_front(&Tilings::cuts, this));
    tile.makes_items = schedule_of(dims_) == kBroadcast;
    families = {{{},
                 {cores_axis(device, whole, ceil_div(i64(elements_of(dims_)), 16)),
                  buffers_axis({2, 3}), bypass_axis(device, whole), tile}}};
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    return outline_with(t, knobs_of(t), device_, reserved_bytes(t, target_));
  }

 private:
  [[nodiscard]] Tiling tiling(const Fields& knobs) const {
    return make_tiling(dims_,
                       {knob_or(knobs, "cores", 1), knob_or(knobs, "tile", 1),
                        knob_or(knobs, "buffers", 1), knob_or(knobs, "bypass_l2", 0)},
                       target_);
  }

  [[nodiscard]] Realized build(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    if (auto overflow =
            beyond_ub(knobs_of(t), regions_of(t), device_, i64(reserved_bytes(t, target_))))
      return *overflow;
    return candidate_of(problem_, device_, t);
  }

  // Pieces of the share or of a row, or whole rows.
  [[nodiscard]] std::vector<Cut> cuts(const Fields& knobs) const {
    const std::int64_t block = i64(kBlockBytes / dims_.element_bytes);
    if (schedule_of(dims_) == kFlat)
      return {{i64(largest_share(tiling(knobs).deal)), {block, 64, 256}}};
    const std::int64_t pitch = round_up(i64(dims_.extents[0]), block);
    return {{i64(dims_.extents[0]), {block, 64, 256}}, {pitch * i64(dims_.extents[1]), {pitch}}};
  }

  [[nodiscard]] Values tiles(const Fields& knobs) const {
    const std::int64_t share = ceil_div(i64(elements_of(dims_)), knobs.integer("cores"));
    const std::int64_t most = std::min(share, device_.ub_bytes / 5 / dims_.element_bytes);
    const std::int64_t all = schedule_of(dims_) == kFlat ? share : i64(dims_.extents[0]);
    Values sizes = ladder(ceil_div(most, 6), most);
    for (std::int64_t& size : sizes)
      size = size > all ? size : even_size(all, size, size >= 1024 ? 256 : 16);
    return sizes;
  }

  const Problem& problem_;
  const Device& device_;
  Dims dims_;
  Target target_;
};

std::vector<Parameter> attributes() {
  return {{.name = "scalar",
           .meaning = "number to add, in place of a second shape",
           .kind = Parameter::Kind::kReal,
           .optional = true}};
}

std::vector<Parameter> knobs() {
  return {cores_knob(), tile_knob(), buffers_knob(), bypass_knob()};
}

class Planner final : public NpuPlanner {
 public:
  Planner()
      : NpuPlanner({.name = "add",
                    .summary = "Adds a scalar, or a second tensor with broadcasting",
                    .attributes = attributes(),
                    .knobs = knobs(),
                    .profiler_types = {{"Add", "tt"}, {"AddV2", "tt"}, {"Adds"}}}) {}

  void complete(Problem& problem) const override {
    const std::string field = shape_field(problem);
    const bool has_scalar = problem.attrs.find("scalar") != nullptr;

    if (problem.inputs.size() != (has_scalar ? 1 : 2))
      throw InputError(field, "add takes two shapes, or one and a scalar",
                       "Write 8x128:1x128, or 8x128 with --attr scalar=1");
    const Dims dims = dims_of(problem);
    if (elements_of(dims) == 0)
      throw InputError(field, "the two do not broadcast, or give over 2^48 elements",
                       "Counted from the last axis, extents must be equal or 1");
    if (schedule_of(dims) == kBroadcast) check_stride(problem, dims.extents[0]);
    if (problem.scope == Scope::kCall)
      throw InputError("scope", "one call of Add is one instruction, with nothing to tune",
                       "Leave it at operator");
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem&, const Device&, Budget) const override {
    return {};
  }
  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget /*budget*/) const override {
    return {tiling_fields(candidate_of(problem, device, even_split(problem, device))),
            "ok",
            {"the vendor has no rule for add; this is an even split with the largest "
             "double-buffered tile"}};
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return {{"elements", i64(elements_of(t.dims))},
            {schedule_of(t.dims) == kFlat ? "elements_per_core" : "tiles_per_core",
             i64(t.deal.per_core)},
            {"tile_rows", t.tile_rows},
            {"pitch", t.pitch},
            {"input_slots", t.input_slots},
            {"output_slots", t.output_slots}};
  }
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return regions_of(tiling_of(candidate));
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    Members all(t);
    for (std::uint32_t axis = 0; axis < kMostAxes; ++axis)
      all.add(fmt::format("t.dims.extents[{}]", axis), t.dims.extents[axis]);
    TILETUNE_ADD_MEMBERS(all, t.dims.repeated[0], t.dims.repeated[1], t.dims.element_bytes,
                         t.dims.widens, t.dims.has_scalar, t.dims.scalar, t.deal, t.tile_rows,
                         t.pitch, t.second_at, t.input_slots, t.output_slots, t.bypass, t.areas);
    return all;
  }

  // Elements, or with broadcasting the rows of the last axis.
  [[nodiscard]] Range units_of_core(const Candidate& candidate, std::int64_t core) const override {
    const Tiling& t = tiling_of(candidate);
    const std::uint64_t first = first_item(t.deal, core), end = end_item(t.deal, core);
    if (schedule_of(t.dims) == kFlat) return {i64(first), i64(end)};
    const std::uint64_t rows = t.dims.extents[1], per_slab = strips_of(t) * tiles_per_strip(t);
    if (strips_of(t) > 1) return {i64(first / per_slab * rows), i64(div_up(end, per_slab) * rows)};
    const auto row_of = [&](std::uint64_t item) {
      return i64(item / per_slab * rows + item % per_slab * t.tile_rows);
    };
    return {row_of(first), row_of(end)};
  }

 private:
  static Tiling even_split(const Problem& problem, const Device& device) {
    const Dims dims = dims_of(problem);
    const Target target = target_of(device);
    const auto with = [&](std::int64_t blocks) {
      return make_tiling(dims, {target.cores, u32(16 * blocks), 2, 0}, target);
    };
    const std::int64_t share = ceil_div(ceil_div(i64(elements_of(dims)), device.cores), 16);
    return with(std::max<std::int64_t>(
        1, largest_passing(std::min(share, device.ub_bytes / 32), [&](std::int64_t blocks) {
          const Tiling t = with(blocks);
          const std::uint64_t second_buffers =
              t.input_slots == 1 ? t.areas[kInput].bytes + t.areas[kOutput].bytes : 0;
          return end_of(t.areas) + second_buffers + reserved_bytes(t, target) <= target.ub_bytes;
        })));
  }

  [[nodiscard]] Baseline stock(const Problem& problem, const Device& device,
                               Budget /*budget*/) const override {
    check_emulable({.op = problem.op, .inputs = {{output_shape(problem)}}, .attrs = {}}, device);
    Baseline baseline{"an even split over all cores with the largest double-buffered tile",
                      std::nullopt,
                      true,
                      {}};
    const Tiling t = even_split(problem, device);
    adopt(baseline, candidate_of(problem, device, t), regions_of(t), device);
    return baseline;
  }

  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem& problem,
                                               const Device& device) const override {
    check_emulable({.op = problem.op, .inputs = {{output_shape(problem)}}, .attrs = {}}, device);
    return std::make_unique<Tilings>(problem, device, work(problem, device));
  }

  [[nodiscard]] Work work(const Problem& problem, const Device& device) const override {
    const Dims dims = dims_of(problem);
    const auto elements = static_cast<double>(elements_of(dims));
    Work whole{0, elements * dims.element_bytes, elements / 64 * repeat_cycles(dims, device)};
    for (const TensorType& input : problem.inputs)
      whole.loaded_bytes += static_cast<double>(input.bytes());
    return whole;
  }
};

}  // namespace

const OpPlanner& planner() {
  static const Planner kPlanner;
  return kPlanner;
}

Dims dims_of(const Problem& problem) {
  const Shape& x = problem.shape();
  const Shape& y = problem.inputs.back().shape;
  Dims dims = merge_axes(x.data(), x.size(), y.data(), y.size());
  dims.element_bytes = size_bytes(problem.dtype());
  dims.widens = problem.dtype() == DType::kBf16;
  if (problem.attrs.find("scalar") != nullptr) {
    dims.has_scalar = 1;
    dims.scalar = static_cast<float>(problem.attrs.real("scalar"));
  }
  return dims;
}

Shape output_shape(const Problem& problem) {
  const Shape& y = problem.inputs.back().shape;
  Shape shape = std::ranges::max(problem.shape(), y, {}, &Shape::size);
  for (const Shape& input : {problem.shape(), y})
    std::transform(input.rbegin(), input.rend(), shape.rbegin(), shape.rbegin(),
                   [](std::int64_t a, std::int64_t b) { return std::max(a, b); });
  return shape;
}

}  // namespace tiletune::add
