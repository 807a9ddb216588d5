#include <algorithm>

#include "planner/patterns/move/schedules.h"
#include "planner/search/axes.h"

namespace tiletune::move {

std::int64_t fitting_vector(const Move& move) {
  const std::int64_t columns = move.destination.extents.back();
  std::int64_t vector = 16 / size_bytes(move.conversion.to);
  if (columns == 3 && vector >= 3) return 3;
  while (vector > columns) vector /= 2;
  return vector;
}

Family tile_family(const Move& move, const char* schedule, std::vector<gpu::Grid> more_groups) {
  const auto groups = [&move, more = std::move(more_groups)](const Fields& knobs) {
    const gpu::Grid global =
        Tile{knobs.integer("vector"), knobs.integer("rows"), {}}.global(move.destination.planes());
    std::vector<gpu::Grid> usual = more;
    for (const std::int64_t items : {64, 256}) {
      gpu::Grid filled{1, 1, 1};
      for (std::size_t axis = 0; axis < 3; ++axis)
        filled[axis] = std::min(global[axis], items / gpu::volume(filled));
      usual.insert(usual.end(), {filled, gpu::dividing_group(global, items)});
    }
    return usual;
  };
  const std::int64_t widest = 16 / size_bytes(move.conversion.to);
  return {{{"schedule", schedule}},
          {count_axis("vector", {1, widest / 2, widest, fitting_vector(move),
                                 std::min<std::int64_t>(2 * widest, 16)}),
           count_axis("rows", {1, 2, 4}), gpu::group_axis(groups)}};
}

Tile tile_of(const Fields& knobs) {
  return {knobs.integer("vector"), knobs.integer("rows"), gpu::group_of(knobs)};
}

Fields knobs_of(const Tile& tile, const char* schedule) {
  return {{"schedule", schedule},
          {"lws", gpu::to_string(tile.local)},
          {"vector", tile.columns},
          {"rows", tile.rows}};
}

std::optional<Rejection> odd_vector(const Tile& tile, const char* schedule) {
  if (tile.columns <= 4 || tile.columns == 8 || tile.columns == 16) return std::nullopt;
  return Rejection{"no such vector", knobs_of(tile, schedule),
                   "OpenCL has vectors of 2, 3, 4, 8 and 16"};
}

gpu::Tiling tiled(const Move& move, const Tile& tile) {
  const Planes from = move.sources[0].planes();
  const Planes to = move.destination.planes();
  const std::int64_t largest = std::max(from.stored_elements(), to.stored_elements());
  gpu::Launch launch{"tiles",
                     {{"M0", {tile.rows}},
                      {"WIDE", {largest + tile.rows * to.columns + 65536 > INT32_MAX}},
                      {"EXTENT_LIST",
                       {from.columns, from.rows, from.row_stride, from.plane_stride, from.first,
                        to.columns, to.rows, to.row_stride, to.plane_stride, to.first, to.count}}},
                     tile.global(to),
                     tile.local};
  gpu::set_types(launch, move.conversion, false, tile.columns);
  return {{launch},
          {{"n0", tile.columns}, {"m0", tile.rows}, {"partial_n0", to.columns % tile.columns}}};
}

}  // namespace tiletune::move
