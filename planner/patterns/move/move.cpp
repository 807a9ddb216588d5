#include "planner/patterns/move/move.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/patterns/move/schedules.h"

namespace tiletune::move {

Move::Move(const Problem& problem, const TensorType& result)
    : sources(problem.inputs.begin(), problem.inputs.end()),
      destination(result),
      conversion{problem.dtype(), result.dtype, std::vector<float>(sources.size(), 1)} {}

double Move::moved_bytes() const {
  Shape covered = destination.extents;
  for (std::size_t d = 0; corner && d < rank(); ++d) {
    const std::int64_t end = std::min((*corner)[d] + sources[0].extents[d], covered[d]);
    covered[d] = std::max<std::int64_t>(end - std::max<std::int64_t>((*corner)[d], 0), 0);
  }
  return static_cast<double>(element_count(covered) * size_bytes(conversion.from) +
                             element_count(destination.padded) * size_bytes(conversion.to));
}

void Move::check_runnable() const {
  if (element_count(destination.extents) != 0) return;
  throw InputError("shape", "the destination is empty, so there is nothing to copy",
                   "Give an input that has elements");
}

Tilings::Tilings(Move move, const Device& device) : move_(std::move(move)), device_(device) {
  move_.check_runnable();
  runs_ = runs_of(move_);
  if (runs_) families.push_back(run_family(move_, *runs_, device));
  if (can_gather(move_)) {
    const Move& simplest = merged_.emplace(merged(move_));
    families.push_back(gather_family(simplest));
    families.back().is_usual = !runs_ || !has_whole_vectors(move_, *runs_);
    if (can_transpose(simplest)) {
      families.push_back(transpose_family(simplest));
      families.back().is_usual = !runs_;
    }
  }
  families.push_back(move_.in_plain_order ? tile_family(move_, "tiles")
                                          : walk_family(move_, device, "coordinates"));
  families.back().is_usual = !runs_;
}

Realized Tilings::build(const Fields& wish) const {
  if (wish.text("schedule") == "runs") return build_runs(move_, *runs_, device_, wish);
  if (wish.text("schedule") == "gather") return build_gather(*merged_, device_, wish);
  if (wish.text("schedule") == "transpose") return build_transpose(*merged_, device_, wish);
  if (move_.in_plain_order) {
    const Tile tile = tile_of(wish);
    if (auto odd = odd_vector(tile, "tiles")) return *odd;
    return gpu::realized_on(device_, knobs_of(tile, "tiles"), tiled(move_, tile), false);
  }
  Walk walk = walk_of(move_, device_, wish);
  walk.local = gpu::group_of(wish);
  return gpu::realized_on(device_, knobs_of(walk, move_.rank(), "coordinates"),
                          walking(move_, walk, false), false);
}

Baseline Planner::baseline(const Problem& problem, const Device& device, Budget /*budget*/) const {
  const Tilings ours(describe(problem), device);
  Fields knobs = ours.families.back().fixed;
  for (const Axis& axis : ours.families.back().axes) knobs.set(axis.knob, axis.usual(knobs)[0]);
  return {.name = "our plainest schedule (forced)",
          .candidate = std::get<Candidate>(ours.realize(knobs)),
          .warnings = {},
          .is_forced = true};
}

Parameter layout_attribute() {
  return {.name = "layout",
          .meaning = "tag of all inputs, or of each with : between",
          .kind = Parameter::Kind::kText,
          .fallback = "abx"};
}

void set_formats(Problem& problem) {
  constexpr const char* kField = "attribute 'layout'";
  const std::vector<std::string_view> tags = split(problem.attrs.text("layout"), ":");
  if (tags.size() != 1 && tags.size() != problem.inputs.size()) {
    throw InputError(
        kField, fmt::format("it has {} tags for {} inputs", tags.size(), problem.inputs.size()),
        "Give one for all, or one for each");
  }
  for (std::size_t i = 0; TensorType & input : problem.inputs) {
    input.format = {std::string(tags[i++ % tags.size()])};
    static_cast<void>(Layout(input, kField));
  }
}

std::vector<Parameter> knobs_after(Parameter schedule) {
  return {std::move(schedule),
          gpu::group_knob(),
          {.name = "vector", .meaning = "elements that a lane stores at once", .most = 16},
          {.name = "piece", .meaning = "elements that it loads at once (transpose)", .most = 16},
          {.name = "unroll", .meaning = "vectors of a work item (runs, gather)", .most = 16},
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
          {.name = "chunk", .meaning = "steps of that walk"}};
}

}  // namespace tiletune::move
