#include "planner/patterns/fused/planner.h"

#include <utility>

#include "planner/patterns/fused/candidates.h"
#include "planner/search/axes.h"

namespace tiletune::fused {
namespace {

void check_chip(const Plan& plan, const Problem& problem, const Device& device) {
  for (const TensorType& tensor : plan.tensors) {
    check_emulable({problem.op, {{plan.whole, tensor.dtype}}, {}}, device);
    if (tensor.dtype == DType::kI64 && !plan.program.in_integers && !device.features().all_casts &&
        (element_count(tensor.shape) > 1 || &tensor >= &plan.tensors[problem.inputs.size()])) {
      throw InputError("dtype", fmt::format("{} has no cast between i64 and floats", device.name),
                       "Use i32, or one of the 910B chips");
    }
  }
}

bool may_win_on_memory(const Dims& d) {
  return reduces_rows_within(d, std::uint64_t{2} * kVectorLanes);
}

class FusedTilings final : public Space {
 public:
  FusedTilings(std::shared_ptr<const Plan> plan, const Problem& problem, const Device& device)
      : plan_(plan_on(device.features(), std::move(plan))),
        problem_(problem),
        device_(device),
        dims_(plan_->dims),
        target_(target_of(device)),
        whole_(whole_work(*plan_, problem, device)) {
    check_chip(*plan_, problem, device);
    std::vector<Axis> axes{cores_axis(device, std::bind_front(&FusedTilings::cores, this)),
                           buffers_axis({2, 3}), bypass_axis(device, whole_)};
    std::ranges::move(fusion_axes(dims_, form()), std::back_inserter(axes));
    if (const Values rows = row_axes(dims_, plan_->program.form); rows.size() > 1)
      axes.push_back(count_axis("row_axis", rows, rows));
    if (runs_down(dims_)) {
      axes.push_back(size_axis("width", std::bind_front(&FusedTilings::widths, this),
                               [this](const Fields&) { return std::vector{row_cut()}; }));
      axes.back().makes_items = true;
    }
    axes.push_back(size_axis("tile", std::bind_front(&FusedTilings::tiles, this),
                             std::bind_front(&FusedTilings::cuts, this)));
    axes.back().makes_items = true;
    families = {{{}, std::move(axes)}};
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    return outline_with(t, knobs_of(t), device_, reserved_bytes(t, target_));
  }

  [[nodiscard]] const Form& form() const { return plan_->program.form; }
  [[nodiscard]] const Dims& dims() const { return dims_; }

  // The largest double-buffered tile that gives each core so many.
  [[nodiscard]] Baseline even_split(const StockLoop& loop, Fuse fuse) const {
    Baseline way{loop.name.empty()
                     ? "an even split over all cores with the largest double-buffered tile"
                     : "an even, double-buffered split" + loop.name,
                 std::nullopt,
                 true,
                 {}};
    Fields knobs{{"cores", loop.cores},
                 {"buffers", 2},
                 {"bypass_l2", loop.bypass_l2},
                 {"fuse", fuse},
                 {"row_axis", longest_row_axis(dims_, plan_->program.form)}};
    if (runs_down(dims_)) knobs.set("width", widths(knobs).back());
    const std::int64_t share = ceil_div(i64(elements_of(dims_)), loop.cores * loop.least_tiles);
    const std::int64_t most = largest_tile(knobs);
    knobs.set("tile", even(knobs, std::min(most, std::max(share, least_tile(knobs)))));
    if (!outline(knobs).fits_ub) knobs.set("tile", most);
    const PlannedTiling t{tiling(knobs), plan_};
    adopt(way, candidate_of(problem_, device_, t), regions_of(t), device_);
    return way;
  }

 private:
  [[nodiscard]] Tiling tiling(const Fields& knobs) const {
    return make_tiling(
        dims_, plan_->program.form,
        {knob_or(knobs, "cores", 1), knob_or(knobs, "tile", 1), knob_or(knobs, "width", 1),
         knob_or(knobs, "row_axis", 0), knob_or(knobs, "buffers", 1),
         knob_or(knobs, "bypass_l2", 0), device_.features().any_sync_all ? 1U : 0U,
         knob_or(knobs, "fuse", kOnMemory), knob_or(knobs, "unroll", 1)},
        target_);
  }

  [[nodiscard]] Realized build(const Fields& knobs) const override {
    const PlannedTiling t{tiling(knobs), plan_};
    if (auto overflow =
            beyond_ub(knobs_of(t), regions_of(t), device_, i64(reserved_bytes(t, target_))))
      return *overflow;
    return candidate_of(problem_, device_, t);
  }

  // With one core for each group too, which needs no SyncAll.
  [[nodiscard]] Values cores(const Fields& /*knobs*/) const {
    Work work = whole_;
    constexpr double kCyclesOfAnInteger = 16;
    if (plan_->program.in_integers)
      work.vector_cycles = kCyclesOfAnInteger * static_cast<double>(elements_of(dims_));
    work.loaded_bytes = std::max(work.loaded_bytes, work.stored_bytes / 2);
    Values counts = core_counts(device_, work, ceil_div(i64(elements_of(dims_)), 16));
    const std::int64_t groups = runs_down(dims_) ? 1 : i64(elements_of(dims_, ~dims_.reduced));
    constexpr std::int64_t kWorthSplitting = 1 << 20;
    if (dims_.reduced != 0 && groups < counts[0] &&
        i64(elements_of(dims_)) / groups < kWorthSplitting)
      counts.insert(counts.begin(), groups);
    return counts;
  }

  [[nodiscard]] Cut row_cut() const {
    const std::int64_t grain = grain_of(dims_, plan_->program.form);
    return {i64(dims_.extents[0]), {grain, std::max<std::int64_t>(grain, 64), 256}};
  }

  // Strips that the cores can share out, and wider ones that they must split.
  [[nodiscard]] Values widths(const Fields& knobs) const {
    const std::int64_t length = i64(dims_.extents[0]);
    const std::int64_t slabs = i64(elements_of(dims_, ~dims_.reduced)) / length;
    const std::int64_t share = ceil_div(length, ceil_div(knobs.integer("cores"), slabs));
    Values all;
    for (const std::int64_t wish :
         {std::clamp<std::int64_t>(share, 32, 2048), std::int64_t{256}, std::int64_t{1024}})
      all.push_back(even_size(length, wish, length >= 256 ? 64 : 8));
    return all;
  }

  // Pieces of a row, or whole rows.
  [[nodiscard]] std::vector<Cut> cuts(Fields knobs) const {
    knobs.set("tile", tile_knob().most);
    const Tiling t = tiling(knobs);
    const Cut rows{t.pitch * i64(dims_.extents[t.row_axis]), {t.pitch}};
    if (runs_down(dims_)) return {rows};
    Cut pieces = row_cut();
    if (dims_.axes == 1) pieces.total = ceil_div(pieces.total, knob_or(knobs, "cores", 1));
    if (t.row_axis == kSpareAxis) return {pieces};
    return {pieces, rows};
  }

  [[nodiscard]] std::int64_t largest_tile(const Fields& knobs) const {
    std::int64_t most = 1;
    for (const Cut& cut : cuts(knobs))
      most = std::max(most, largest_size(*this, knobs, "tile", cut));
    return most;
  }

  // A group that is cut up takes several passes.
  [[nodiscard]] std::int64_t least_tile(const Fields& knobs) const {
    if (runs_down(dims_)) return knobs.integer("width");
    const bool is_short =
        dims_.reduced != 0 && plan_->program.form.passes > 1 && dims_.extents[0] <= 16384;
    return is_short ? round_up(i64(dims_.extents[0]), row_cut().grains[0]) : 1;
  }

  [[nodiscard]] std::int64_t even(Fields knobs, std::int64_t most) const {
    knobs.set("tile", most);
    return i64(even_tile(tiling(knobs), knobs.integer("cores"), most));
  }

  // With many tiles to a core, the smaller ones have nothing to gain.
  [[nodiscard]] Values tiles(const Fields& knobs) const {
    constexpr std::int64_t kManyTiles = 32;
    const std::int64_t share = ceil_div(i64(elements_of(dims_)), knobs.integer("cores"));
    const std::int64_t fitting = largest_tile(knobs);
    const std::int64_t most = std::min(fitting, std::max(share, least_tile(knobs)));
    Values sizes = ladder(ceil_div(most, share > kManyTiles * most ? 2 : 6), most);
    for (std::int64_t& size : sizes) size = std::min(even(knobs, size), fitting);
    if (least_tile(knobs) <= fitting && least_tile(knobs) > sizes.back())
      sizes.push_back(least_tile(knobs));
    return sizes;
  }

  std::shared_ptr<const Plan> plan_;
  const Problem& problem_;
  const Device& device_;
  const Dims& dims_;
  Target target_;
  Work whole_;
};

}  // namespace

std::vector<Parameter> fusion_knobs() {
  Parameter fuse = fuse_knob();
  fuse.meaning = "0: calls on memory, 1: one vector function a pass, 2: several short ones";
  fuse.kind = Parameter::Kind::kInteger;
  fuse.least = kOnMemory;
  fuse.most = kInPieces;
  return {fuse, unroll_knob(kMostUnroll)};
}

// Only one unrolling is listed, and mostly one fusion. Refinement tries the others on the leader.
std::vector<Axis> fusion_axes(const Dims& d, const Form& form) {
  if (!may_fuse(form)) return {};
  Values usual{kWholePasses};
  if (may_win_on_memory(d)) usual.push_back(kOnMemory);
  return {count_axis("fuse", usual, every_count(kOnMemory, kInPieces)),
          count_axis("unroll", Values{usual_unroll(d)}, {1, 2, kMostUnroll})};
}

Baseline in_each_fusion(const Dims& d, const Form& form, const Device& device, const Work& whole,
                        const std::function<Baseline(const StockLoop&, Fuse)>& way) {
  const auto in_loops = [&](Fuse fuse, const char* how) {
    return in_each_loop(device, whole, [&](const StockLoop& loop) {
      Baseline one = way(loop, fuse);
      one.name += how;
      return one;
    });
  };
  if (!may_fuse(form)) return in_loops(kOnMemory, "");
  Baseline stock = in_loops(kWholePasses, ", in registers");
  if (!may_win_on_memory(d)) return stock;
  Baseline on_memory = in_loops(kOnMemory, "");
  for (Baseline& rival : std::exchange(on_memory.rivals, {})) stock.add_rival(std::move(rival));
  stock.add_rival(std::move(on_memory));
  return stock;
}

Planner::Planner(OpInfo info, bool has_groups, RecipeFor recipe_for)
    : NpuPlanner(std::move(info)), recipe_for_(std::move(recipe_for)) {
  info_.mixes_dtypes = true;
  if (has_groups) {
    info_.attributes.push_back({.name = "axes",
                                .meaning = "axes to reduce, such as 0:2",
                                .kind = Parameter::Kind::kText,
                                .optional = true,
                                .alias = "axis"});
  }
  info_.knobs = {cores_knob(),
                 {.name = "row_axis",
                  .meaning = "merged axis that a tile's rows go along, from the inside",
                  .most = kSpareAxis},
                 {.name = "width",
                  .meaning = "columns of a tile, if the last axis is not reduced",
                  .most = 1 << 20},
                 tile_knob(),
                 buffers_knob(),
                 bypass_knob()};
  std::ranges::move(fusion_knobs(), std::back_inserter(info_.knobs));
}

Recipe Planner::recipe(const Fields& attrs) const {
  Recipe made = recipe_for_(attrs);
  for (const Parameter& one : info_.attributes) {
    const bool is_real =
        one.kind == Parameter::Kind::kReal || one.kind == Parameter::Kind::kPositiveReal;
    if (is_real && attrs.find(one.name) != nullptr) made.numbers.push_back(one.name);
  }
  for (Tensor& output : made.outputs) output.role = std::max(output.role, kWhole);
  return made;
}

std::shared_ptr<const Plan> Planner::plan(const Problem& problem) const {
  return plan_of(recipe(problem.attrs), problem);
}

std::vector<std::string> Planner::input_names(const Fields& attrs) const {
  std::vector<std::string> names;
  for (const Tensor& input : recipe(attrs).inputs) names.push_back(input.name);
  return names;
}

void Planner::complete(Problem& problem) const {
  if (problem.scope == Scope::kCall)
    throw InputError("scope", fmt::format("{} is a whole operator", name()),
                     "Leave it at operator");
  complete_with(recipe(problem.attrs), problem);
  const std::shared_ptr<const Plan> made = plan(problem);
  const auto is_inexact = [](const TensorType& one) {
    return !is_float(one.dtype) && size_bytes(one.dtype) >= 4;
  };
  const auto is_of_floats = [](const TensorType& one) { return is_float(one.dtype); };
  if (made->program.form.reductions != 0 && std::ranges::any_of(problem.inputs, is_inexact) &&
      std::ranges::none_of(made->tensors, is_of_floats))
    throw InputError("dtype", name() + " reduces in f32, which cannot hold every such integer",
                     "Use a float type");
}

Fields Planner::tiling_fields(const Candidate& candidate) const {
  const Tiling& t = tiling_of(candidate);
  return {{"elements", i64(elements_of(t.dims))},
          {"items_per_core", i64(t.deal.per_core)},
          {"chunks", i64(t.chunks)},
          {"parts", t.parts},
          {"tile_rows", t.tile_rows},
          {"pitch", t.pitch},
          {"input_slots", t.input_slots},
          {"output_slots", t.output_slots}};
}

std::vector<UbRegion> Planner::ub_map(const Candidate& candidate) const {
  return regions_of(tiling_of(candidate));
}

std::optional<Members> Planner::members(const Candidate& candidate) const {
  return members_of(static_cast<const Tiling&>(tiling_of(candidate)));
}

Baseline Planner::stock(const Problem& problem, const Device& device, Budget /*budget*/) const {
  const FusedTilings all(plan(problem), problem, device);
  Work whole = work(problem, device);
  whole.loaded_bytes = std::max(whole.loaded_bytes, whole.stored_bytes / 2);
  return in_each_fusion(all.dims(), all.form(), device, whole,
                        std::bind_front(&FusedTilings::even_split, &all));
}

std::unique_ptr<Space> Planner::tilings(const Problem& problem, const Device& device) const {
  return std::make_unique<FusedTilings>(plan(problem), problem, device);
}

Work Planner::work(const Problem& problem, const Device& device) const {
  return whole_work(*plan(problem), problem, device);
}

}  // namespace tiletune::fused
