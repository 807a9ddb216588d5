#include "planner/columns.h"

#include "planner/areas.h"
#include "planner/errors.h"
#include "planner/size_table.h"

namespace tiletune {

Parameter width_knob() {
  return {.name = "width",
          .meaning = "columns worked on at a time (over a middle axis)",
          .most = 1 << 20};
}

std::vector<ColumnKnobs> column_choices(const tiling::Columns& whole, std::int64_t most_tile,
                                        const Device& device, const Space& space,
                                        const Work& work) {
  std::vector<ColumnKnobs> choices;
  const std::int64_t most_items = i64(whole.outer) * ceil_div(i64(whole.inner), 64);
  for (const std::int64_t cores : core_counts(device, space, work, most_items)) {
    for (const std::int64_t tile :
         space.values("tile", {most_tile / 16, most_tile / 4, most_tile / 2, most_tile * 3 / 4})) {
      const std::int64_t usual = usual_width(whole, cores, tile);
      for (const std::int64_t width :
           space.values("width", {usual, ceil_div(usual, 2), std::min(4 * usual, tile)})) {
        for (const std::int64_t buffers : space.values("buffers", {2, 3}))
          choices.push_back({u32(cores), u32(tile), u32(buffers), u32(width)});
      }
    }
  }
  return choices;
}

ColumnKnobs plain_column_knobs(const tiling::Columns& whole, const Device& device,
                               const std::function<bool(ColumnKnobs)>& fits) {
  const auto with = [&](std::int64_t strips) {
    return ColumnKnobs{u32(device.cores), u32(64 * strips), 2,
                       usual_width(whole, device.cores, 64 * strips)};
  };
  return with(std::max<std::int64_t>(
      1, largest_passing(device.ub_bytes / 256, [&](std::int64_t n) { return fits(with(n)); })));
}

void describe_columns(Candidate& candidate, const tiling::Columns& c, const tiling::Deal& deal,
                      const Problem& problem, const Device& device, std::int64_t passes) {
  candidate.classes = every_core(candidate.block_dim);
  const std::int64_t items = i64(end_item(deal, 0));
  const std::int64_t tiles = items * i64(chunks_of(c)) * passes;
  const bool by_row = device.generation == Generation::kV200;
  candidate.steps = tiles * (40 + (by_row ? 2 * std::int64_t{c.tile_rows} : c.tile_rows / 4));
  const std::int64_t strips = i64(strips_of(c));
  const std::int64_t columns = items / strips * i64(c.inner) + items % strips * c.width;
  const auto elements = static_cast<double>(i64(c.length) * columns);
  candidate.lower_bound_us = bound_of(problem, device, candidate.block_dim,
                                      {elements * size_bytes(problem.dtype), 0, 0,
                                       static_cast<double>(tiles * device.scalar.call_cycles)});
}

Range outer_range_of(const tiling::Columns& c, const tiling::Deal& deal, std::int64_t core) {
  return {i64(first_item(deal, core) / strips_of(c)),
          i64(tiling::div_up(end_item(deal, core), strips_of(c)))};
}

Fields column_fields(const tiling::Columns& c, const tiling::Deal& deal) {
  return {{"outer", i64(c.outer)},    {"length", i64(c.length)},
          {"inner", i64(c.inner)},    {"width", c.width},
          {"tile_rows", c.tile_rows}, {"strips_per_core", i64(deal.per_core)}};
}

void add_column_members(Members& all, const tiling::Columns& c) {
  all.add(
      "t.columns.outer, t.columns.length, t.columns.inner, t.columns.width, t.columns.tile_rows",
      c.outer, c.length, c.inner, c.width, c.tile_rows);
}

void refuse_call_over_columns(const Problem& problem) {
  throw InputError("axis",
                   fmt::format("the vendor's {} call works only on trailing axes", problem.op),
                   "Include the last axis, or use tune or run with --scope operator");
}

}  // namespace tiletune
