#include "planner/patterns/map/planner.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/errors.h"
#include "planner/npu/fusion.h"
#include "planner/npu/npu_planner.h"
#include "planner/npu/stock_loops.h"
#include "planner/patterns/map/map_lookup.h"
#include "planner/search/axes.h"

namespace tiletune::map {
namespace {

// Indexed by Type.
constexpr std::array kDTypes{DType::kF16, DType::kBf16, DType::kF32};

Fields knobs_of(const Tiling& t) {
  Fields knobs{{"cores", i64(t.deal.cores)},
               {"tile", i64(tile_elements(t))},
               {"buffers", t.input_slots},
               {"bypass_l2", t.bypass}};
  if (t.form.fuses != 0) knobs.set("fuse", t.unroll != 0 ? 1 : 0);
  if (t.unroll != 0) knobs.set("unroll", t.unroll);
  return knobs;
}

Form form_on(const Device& device, Form form) {
  if (device.features().vector_registers == 0) form.fuses = 0;
  return form;
}

std::vector<UbRegion> regions_of(const Descriptor& op, const Tiling& t) {
  std::string inputs, outputs;
  for (const std::string& name : std::span(op.inputs).first(input_tensors(t.dims, t.form)))
    inputs += (inputs.empty() ? "" : " and ") + name;
  for (const Descriptor::Output& output : op.outputs)
    outputs += (outputs.empty() ? "" : " and ") + output.name;
  const std::array<std::string, kAreaCount> names{"f32 result", "f32 operand", "table",
                                                  buffered(outputs.c_str(), t.output_slots),
                                                  buffered(inputs.c_str(), t.input_slots)};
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

// Of one element of the result. Only inputs that do not repeat count as loaded.
Work work_per_element(const Descriptor& op, const Dims& d, const Form& form, const Device& device,
                      bool is_fused) {
  const Type working = working_type(d, form);
  const int lane_bytes = static_cast<int>(bytes_of(working));
  Work work{static_cast<double>(streamed_bytes(d, form))};
  const auto count = [&](const auto& cost) {
    work.vector_cycles += static_cast<double>(cost.repeat_cycles) * lane_bytes / 256;
  };
  for (const CostClass instruction : op.instructions) count(device.cost(instruction, lane_bytes));
  for (std::uint32_t output = 0; output < form.outputs; ++output) {
    work.stored_bytes += bytes_of(output_type(d, form, output));
    if (output_type(d, form, output) != working) count(device.cost(CostClass::kCast));
  }
  // A register's load and store, at the least.
  if (is_fused) work.vector_cycles = fused_cycles(device, {.accesses = 2}) / 64;
  return work;
}

// Cores are alike only if they take whole strips of the one slab.
std::vector<CoreClass> broadcast_classes(const Tiling& t) {
  const std::uint64_t tiles = tiles_per_strip(t);
  if (t.dims.extents[2] != 1 || t.deal.per_core % tiles != 0 || t.deal.per_core == tiles ||
      t.areas[kTables].bytes != 0)
    return every_core(i64(t.deal.cores));
  return classes_of({strips_of(t), t.deal.per_core / tiles, t.deal.cores},
                    std::uint64_t{t.pitch} * narrowest_bytes(t.dims, t.form));
}

Candidate candidate_of(const Descriptor& op, const Problem& problem, const Device& device,
                       const Tiling& t) {
  const Dims& d = t.dims;
  const bool flat = schedule_of(d) == kFlat;
  const std::uint32_t element_bytes = narrowest_bytes(d, t.form);
  Candidate candidate = candidate_with(t, schedule_of(d), t.deal.cores, knobs_of(t));
  flag_side_effects(candidate, t.bypass != 0, false);
  candidate.classes = flat ? classes_of(t.deal, element_bytes) : broadcast_classes(t);
  const auto elements = static_cast<double>(first_share(t));
  const std::int64_t tiles = flat ? ceil_div(first_share(t), t.pitch) : i64(end_item(t.deal, 0));
  const Work each = work_per_element(op, d, t.form, device, t.unroll != 0);
  const bool by_row = !device.features().padded_copies;
  candidate.lower_bound_us = bound_of(
      problem, device, candidate.block_dim,
      {elements * each.loaded_bytes, by_row ? 0 : elements * each.stored_bytes,
       elements * each.vector_cycles, static_cast<double>(2 * tiles * device.scalar.call_cycles)});
  const bool ragged = d.extents[0] * element_bytes % kBlockBytes != 0;
  const std::int64_t tile_steps =
      4 * (t.form.inputs + t.form.outputs) + 3 * std::ssize(op.instructions);
  candidate.steps =
      tiles * (tile_steps + (flat ? 0 : std::int64_t{t.tile_rows} * (by_row && ragged ? 40 : 1)));
  return candidate;
}

class Tilings final : public Space {
 public:
  Tilings(const Descriptor& op, const Form& form, const Problem& problem, const Device& device,
          const Work& whole)
      : op_(op),
        form_(form_on(device, form)),
        problem_(problem),
        device_(device),
        dims_(dims_of(problem)),
        target_(target_of(device)) {
    Axis tile = size_axis("tile", std::bind_front(&Tilings::tiles, this),
                          std::bind_front(&Tilings::cuts, this));
    tile.makes_items = schedule_of(dims_) == kBroadcast;
    families = {{{},
                 {cores_axis(device, whole, ceil_div(i64(elements_of(dims_)), 16)),
                  buffers_axis({2, 3}), bypass_axis(device, whole), tile}}};
    if (form_.fuses != 0) families[0].fixed.set("fuse", 0);
    if (can_fuse(dims_, form_))
      families.push_back(fused_family(families[0], usual_unroll(dims_), most_unroll(dims_, form_)));
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    return outline_with(t, knobs_of(t), device_, reserved_bytes(t, target_));
  }

 private:
  [[nodiscard]] Tiling tiling(const Fields& knobs) const {
    return make_tiling(
        dims_, form_,
        {knob_or(knobs, "cores", 1), knob_or(knobs, "tile", 1), knob_or(knobs, "buffers", 1),
         knob_or(knobs, "bypass_l2", 0), unroll_of(knobs)},
        target_);
  }

  [[nodiscard]] Realized build(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    if (auto overflow =
            beyond_ub(knobs_of(t), regions_of(op_, t), device_, i64(reserved_bytes(t, target_))))
      return *overflow;
    return candidate_of(op_, problem_, device_, t);
  }

  // Pieces of the share or of a row, or whole rows.
  [[nodiscard]] std::vector<Cut> cuts(const Fields& knobs) const {
    const std::int64_t block = i64(kBlockBytes / narrowest_bytes(dims_, form_));
    if (schedule_of(dims_) == kFlat)
      return {{i64(largest_share(tiling(knobs).deal)), {block, 64, 256}}};
    const std::int64_t pitch = round_up(i64(dims_.extents[0]), block);
    return {{i64(dims_.extents[0]), {block, 64, 256}}, {pitch * i64(dims_.extents[1]), {pitch}}};
  }

  [[nodiscard]] Values tiles(const Fields& knobs) const {
    const std::int64_t share = ceil_div(i64(elements_of(dims_)), knobs.integer("cores"));
    // About two buffers of each tensor fill UB.
    const std::int64_t lane_bytes =
        bytes_of(promoted(dims_)) * (form_.inputs + form_.outputs) + 2 * form_.temps;
    const std::int64_t most = std::min(share, 3 * device_.ub_bytes / (5 * lane_bytes));
    const std::int64_t all = schedule_of(dims_) == kFlat ? share : i64(dims_.extents[0]);
    Values sizes = ladder(ceil_div(most, 6), most);
    for (std::int64_t& size : sizes)
      size = size > all ? size : even_size(all, size, size >= 1024 ? 256 : 16);
    return sizes;
  }

  const Descriptor& op_;
  Form form_;
  const Problem& problem_;
  const Device& device_;
  Dims dims_;
  Target target_;
};

class Planner final : public NpuPlanner {
 public:
  Planner(const Descriptor& op, const Form& form) : NpuPlanner(op.info), op_(op), form_(form) {
    info_.knobs = {cores_knob(), tile_knob(), buffers_knob(), bypass_knob()};
    if (form.fuses != 0)
      info_.knobs.insert(info_.knobs.end(), {fuse_knob(), unroll_knob(kMostUnroll)});
  }

  void complete(Problem& problem) const override {
    const std::size_t scalars = problem.attrs.find("scalar") != nullptr ? 1 : 0;
    if (problem.inputs.size() + scalars != form_.inputs) {
      const std::vector<std::string> example(form_.inputs, "8x128");
      throw InputError(
          shape_field(problem),
          fmt::format(
              "{} takes a shape for each of its inputs ({}){}", name(), fmt::join(op_.inputs, ", "),
              form_.takes_scalar != 0 ? ", or --attr scalar=VALUE in place of the last" : ""),
          fmt::format("Write them as in {}", fmt::join(example, ":")));
    }
    output_shape(problem);
    const Dims dims = dims_of(problem);
    if (elements_of(dims) == 0)
      throw InputError(shape_field(problem), "the result has over 2^48 elements",
                       "Check the dimensions");
    if (schedule_of(dims) == kBroadcast) check_stride(problem, dims.extents[0]);
    if (problem.scope == Scope::kCall)
      throw InputError("scope", fmt::format("one call of {} has nothing to tune", name()),
                       "Leave it at operator");
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem&, const Device&, Budget) const override {
    return {};
  }
  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget /*budget*/) const override {
    const Tiling t =
        even_split(problem, device, stock_loops(device, work(problem, device))[0], false);
    return {tiling_fields(candidate_of(op_, problem, device, t)),
            "ok",
            {fmt::format("the vendor has no rule for {}; this is an even split with the largest "
                         "double-buffered tile",
                         name())}};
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
    return regions_of(op_, tiling_of(candidate));
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return TILETUNE_MEMBERS(t, t.dims.extents, t.dims.repeated, t.dims.types, t.dims.has_scalar,
                            t.dims.scalar, t.dims.attributes, t.form.inputs, t.form.outputs,
                            t.form.temps, t.form.is_one_step, t.form.takes_scalar, t.form.fuses,
                            t.form.output_types, t.deal, t.tile_rows, t.pitch, t.input_slots,
                            t.output_slots, t.bypass, t.unroll, t.areas);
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
  // Every input counts, and at the size of the result.
  static void check_result_emulable(const Problem& problem, const Device& device) {
    for (const TensorType& input : problem.inputs)
      check_emulable({problem.op, {{output_shape(problem), input.dtype}}, {}}, device);
  }

  [[nodiscard]] Tiling even_split(const Problem& problem, const Device& device,
                                  const StockLoop& loop, bool fuses) const {
    const Dims dims = dims_of(problem);
    const Target target = target_of(device);
    const auto with = [&](std::int64_t blocks) {
      return make_tiling(dims, form_on(device, form_),
                         {loop.cores, u32(16 * blocks), 2, loop.bypass_l2, fuses ? 1U : 0U},
                         target);
    };
    const std::int64_t share = ceil_div(i64(elements_of(dims)), 16 * loop.least_tiles * loop.cores);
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
    check_result_emulable(problem, device);
    const auto way_of = [&](const StockLoop& loop, bool fuses) {
      Baseline way{loop.name.empty()
                       ? "an even split over all cores with the largest double-buffered tile"
                       : "an even, double-buffered split" + loop.name,
                   std::nullopt,
                   true,
                   {}};
      const Tiling t = even_split(problem, device, loop, fuses);
      if (t.unroll != 0) way.name += ", in registers";
      adopt(way, candidate_of(op_, problem, device, t), regions_of(op_, t), device);
      return way;
    };
    const Work whole = work(problem, device);
    Baseline usual =
        in_each_loop(device, whole, [&](const StockLoop& loop) { return way_of(loop, false); });
    if (!can_fuse(dims_of(problem), form_on(device, form_))) return usual;
    for (const StockLoop& loop : stock_loops(device, whole)) usual.add_rival(way_of(loop, true));
    return usual;
  }

  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem& problem,
                                               const Device& device) const override {
    check_result_emulable(problem, device);
    return std::make_unique<Tilings>(op_, form_, problem, device, work(problem, device));
  }

  [[nodiscard]] Work work(const Problem& problem, const Device& device) const override {
    const Dims dims = dims_of(problem);
    const auto elements = static_cast<double>(elements_of(dims));
    Work each = work_per_element(op_, dims, form_, device, false);
    if (can_fuse(dims, form_on(device, form_)))
      each.vector_cycles = std::min(each.vector_cycles,
                                    work_per_element(op_, dims, form_, device, true).vector_cycles);
    Work whole{.stored_bytes = elements * each.stored_bytes,
               .vector_cycles = elements * each.vector_cycles,
               .l2 = problem.l2};
    for (const TensorType& input : problem.inputs)
      whole.loaded_bytes += static_cast<double>(input.bytes());
    return whole;
  }

  const Descriptor& op_;
  Form form_;
};

}  // namespace

Parameter scalar_attribute(std::string meaning) {
  return {.name = "scalar",
          .meaning = std::move(meaning),
          .kind = Parameter::Kind::kReal,
          .optional = true};
}

std::unique_ptr<OpPlanner> make_planner(const Descriptor& op, const Form& form) {
  return std::make_unique<Planner>(op, form);
}

Shape output_shape(const Problem& problem) {
  Shape whole;
  for (const TensorType& input : problem.inputs) {
    const Shape before = whole;
    whole.insert(whole.begin(), std::max(whole.size(), input.shape.size()) - whole.size(), 1);
    for (std::size_t back = 1; back <= input.shape.size(); ++back) {
      std::int64_t& extent = whole[whole.size() - back];
      const std::int64_t own = input.shape[input.shape.size() - back];
      if (own != extent && own != 1 && extent != 1) {
        throw InputError(shape_field(problem),
                         fmt::format("{} and {} do not broadcast: axis {} of the result (axis -{}) "
                                     "would be both {} and {}",
                                     to_string(before), to_string(input.shape), whole.size() - back,
                                     back, extent, own),
                         "Counted from the last axis, extents must be equal or 1");
      }
      extent = std::max(extent, own);
    }
  }
  return whole;
}

Dims dims_of(const Problem& problem) {
  std::vector<Input> inputs;
  for (const TensorType& input : problem.inputs) {
    inputs.push_back(
        {input.shape.data(), input.shape.size(),
         static_cast<Type>(std::ranges::find(kDTypes, input.dtype) - kDTypes.begin())});
  }
  Dims dims = make_dims(inputs.data(), inputs.size());
  for (float* next = dims.attributes; const Field& attribute : problem.attrs) {
    const auto value = static_cast<float>(problem.attrs.real(attribute.name));
    if (attribute.name == "scalar") {
      dims = with_scalar(dims, value);
    } else {
      *next++ = value;
    }
  }
  return dims;
}

DType dtype_of(Type type) { return kDTypes.at(type); }

}  // namespace tiletune::map
