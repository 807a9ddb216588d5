#include "planner/npu/columns.h"

#include <algorithm>

#include "base/errors.h"
#include "planner/npu/areas.h"
#include "planner/search/axes.h"
#include "planner/size_table.h"

namespace tiletune {

Parameter width_knob() {
  return {.name = "width",
          .meaning = "columns worked on at a time (over a middle axis)",
          .most = 1 << 20};
}

Family column_family(const tiling::Columns& whole, std::int64_t most_tile, const Problem& problem,
                     const Device& device, const Work& work) {
  const Values all_tiles{most_tile / 16, most_tile / 4, most_tile / 2, most_tile * 3 / 4};
  const auto widths_for = [=](const Fields& knobs, std::int64_t tile) {
    const std::int64_t usual = usual_width(whole, knobs.integer("cores"), tile);
    return Values{usual, ceil_div(usual, 2), std::min(4 * usual, tile)};
  };
  const auto widths = [=](const Fields& knobs) {
    Values all;
    for (const std::int64_t tile : all_tiles)
      std::ranges::copy(widths_for(knobs, tile), std::back_inserter(all));
    return all;
  };
  const auto tiles = [=](const Fields& knobs) {
    Values suited = all_tiles;
    std::erase_if(suited, [&](std::int64_t tile) {
      return std::ranges::count(widths_for(knobs, tile), knobs.integer("width")) == 0;
    });
    return suited.empty() ? all_tiles : suited;
  };
  const std::int64_t block = i64(tiling::kBlockBytes) / size_bytes(problem.dtype());
  Axis width = size_axis("width", widths, [=](const Fields&) {
    return std::vector<Cut>{{i64(whole.inner), {block, 64}}};
  });
  width.makes_items = true;
  const auto whole_rows = [=, &problem, &device](const Fields& knobs) {
    const std::int64_t pitch = i64(storable_piece(whole.inner, knobs.integer("width"), block,
                                                  size_bytes(problem.dtype()), target_of(device)));
    return std::vector<Cut>{{i64(whole.length) * pitch, {pitch}}};
  };
  return {{{"schedule", "columns"}},
          {cores_axis(device, work, i64(whole.outer) * ceil_div(i64(whole.inner), 64)),
           buffers_axis({2, 3}), width, size_axis("tile", tiles, whole_rows)}};
}

ColumnKnobs column_knobs(const Fields& knobs) {
  return {knob_or(knobs, "cores", 1), knob_or(knobs, "tile", 1), knob_or(knobs, "buffers", 1),
          knob_or(knobs, "width", 1)};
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
  const bool by_row = !device.features().padded_copies;
  candidate.steps = tiles * (40 + (by_row ? 2 * std::int64_t{c.tile_rows} : c.tile_rows / 4));
  const std::int64_t strips = i64(strips_of(c));
  const std::int64_t columns = items / strips * i64(c.inner) + items % strips * c.width;
  const auto elements = static_cast<double>(i64(c.length) * columns);
  candidate.lower_bound_us = bound_of(problem, device, candidate.block_dim,
                                      {elements * size_bytes(problem.dtype()), 0, 0,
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
