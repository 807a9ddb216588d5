#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "planner/patterns/move/schedules.h"
#include "planner/search/axes.h"

namespace tiletune::move {
namespace {

// Each may take a register. With more, an H100 ran up to twice as long or refused large groups.
constexpr std::int64_t kMostHeldElements = 32;

struct RunKnobs {
  std::int64_t vector;
  std::int64_t unroll;
  std::int64_t group;
  std::int64_t inputs_per_launch;
};

std::int64_t widest_vector(const gpu::Conversion& conversion) {
  return 16 / std::max(size_bytes(conversion.from), size_bytes(conversion.to));
}

bool is_aligned(const Runs& runs, std::int64_t vector) {
  return (runs.lengths.size() == 1 && runs.rows == 1) ||
         std::ranges::all_of(runs.lengths,
                             [=](std::int64_t length) { return length % vector == 0; });
}

gpu::Tiling run_copy(const Runs& runs, const gpu::Conversion& conversion, const RunKnobs& knobs,
                     bool aligned) {
  const std::int64_t row = std::reduce(runs.lengths.begin(), runs.lengths.end());
  const std::int64_t per_group = knobs.vector * knobs.unroll * knobs.group;
  gpu::Tiling tiling;
  for (std::int64_t first = 0, column = 0; first < std::ssize(runs.lengths);
       first += knobs.inputs_per_launch) {
    const Range inputs{first, std::min(first + knobs.inputs_per_launch, std::ssize(runs.lengths))};
    gpu::Numbers starts{0};
    for (std::int64_t i = inputs.begin; i < inputs.end; ++i)
      starts.push_back(starts.back() + runs.lengths[i]);
    gpu::Launch launch{"runs",
                       {{"UNROLL", {knobs.unroll}},
                        {"LOCAL", {knobs.group}},
                        {"ALIGNED", {aligned}},
                        {"ROWS", {runs.rows}},
                        {"ROW", {row}},
                        {"COLUMN", {column}},
                        {"START_LIST", starts},
                        {"WIDE", {runs.rows * row + per_group > INT32_MAX}}},
                       {ceil_div(runs.rows * starts.back(), per_group) * knobs.group, 1, 1},
                       {knobs.group, 1, 1},
                       inputs};
    column += starts.back();
    gpu::set_types(launch, conversion, false, knobs.vector);
    if (starts.back() != 0) tiling.launches.push_back(std::move(launch));
  }
  return tiling;
}

}  // namespace

std::optional<Runs> runs_of(const Move& move) {
  if (move.corner) return std::nullopt;
  if (move.in_plain_order) {
    if (!move.sources[0].planes().is_dense() || !move.destination.planes().is_dense())
      return std::nullopt;
    return Runs{1, {element_count(move.destination.extents)}};
  }
  const Layout& to = move.destination;
  const MemoryAxis& joined = to.outer(move.axis);
  Runs runs{element_count(to.padded) / (joined.length * joined.stride), {}};
  for (const Layout& source : move.sources) {
    const Layout alike(to.axes, source.extents);
    const auto moves = [](const Layout& layout) {
      std::vector<std::array<std::int64_t, 3>> axes;
      for (const MemoryAxis& axis : layout.axes) {
        if (axis.length > 1) axes.push_back({i64(axis.dimension), axis.length, axis.weight});
      }
      return axes;
    };
    const bool empty = source.extents[move.axis] == 0;
    if (!empty && (alike.padded != source.extents || moves(alike) != moves(source)))
      return std::nullopt;
    runs.lengths.push_back(element_count(source.extents) / runs.rows);
  }
  return runs;
}

bool has_whole_vectors(const Move& move, const Runs& runs) {
  return is_aligned(runs, widest_vector(move.conversion));
}

Family run_family(const Move& move, const Runs& runs, const Device& device) {
  const std::int64_t count = std::ssize(runs.lengths);
  const std::int64_t widest = widest_vector(move.conversion);
  const std::int64_t most = device.gpu.max_work_group;
  Family family{
      {{"schedule", "runs"}},
      {count_axis("vector", {1, std::max<std::int64_t>(widest / 4, 1), widest / 2, widest}),
       count_axis("unroll", {1, 2, 4, 8}), gpu::group_axis([=](const Fields&) {
         return std::vector<gpu::Grid>{
             {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {most / 2, 1, 1}, {most, 1, 1}};
       })}};
  const auto inputs = [=](const Fields& knobs) {
    return knobs.integer("vector") == widest && count <= 8 ? Values{gpu::kMostInputs, 1}
                                                           : Values{gpu::kMostInputs};
  };
  if (count > 1) family.axes.push_back(count_axis("inputs_per_launch", inputs));
  return family;
}

Realized build_runs(const Move& move, const Runs& runs, const Device& device, const Fields& wish) {
  const std::int64_t count = std::ssize(runs.lengths);
  const std::int64_t inputs = count > 1 ? std::min(wish.integer("inputs_per_launch"), count) : 1;
  const std::int64_t vector = wish.integer("vector");
  const std::int64_t unroll = wish.integer("unroll");
  const gpu::Grid group = gpu::group_of(wish);
  Fields knobs{
      {"schedule", "runs"}, {"lws", gpu::to_string(group)}, {"vector", vector}, {"unroll", unroll}};
  if (count > 1) knobs.set("inputs_per_launch", inputs);
  if (!std::has_single_bit(static_cast<std::uint64_t>(vector)) || group[0] != gpu::volume(group) ||
      group == gpu::kAutomatic) {
    return Rejection{"knobs do not go together", knobs,
                     "runs needs a power of two for vector, and a group along x alone"};
  }
  if (vector * unroll > kMostHeldElements) {
    return Rejection{"too many registers", knobs,
                     fmt::format("{} x {} elements of a work item are more than {}", vector, unroll,
                                 kMostHeldElements)};
  }
  const bool aligned = is_aligned(runs, vector);
  if (inputs < count && !aligned) {
    return Rejection{"launches would share a vector", knobs,
                     fmt::format("not every run is a multiple of {} elements", vector)};
  }
  return gpu::realized_on(
      device, std::move(knobs),
      run_copy(runs, move.conversion, {vector, unroll, group[0], inputs}, aligned), false);
}

}  // namespace tiletune::move
