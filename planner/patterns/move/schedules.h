// The schedules of a Move, each with its kernel in kernels/patterns/move/. A vendor's kernel that
// has the form of one of them takes its knobs and launches from here too, under its own name. The
// families refer to their arguments.
#pragma once

#include "planner/patterns/move/move.h"

namespace tiletune::move {

// runs: vector copies. Empty unless every source is whole runs of a destination with no padding.
std::optional<Runs> runs_of(const Move& move);
// Whether even the widest vectors never cross from one run into the next.
bool has_whole_vectors(const Move& move, const Runs& runs);
Family run_family(const Move& move, const Runs& runs, const Device& device);
Realized build_runs(const Move& move, const Runs& runs, const Device& device, const Fields& wish);

// gather and transpose: for any layouts, with wide accesses. They take a move whose dimensions are
// merged as far as all its layouts allow.
Move merged(Move move);
bool is_unblocked(const Move& move, std::size_t dimension);  // in every tensor
bool can_gather(const Move& move);
Family gather_family(const Move& move);
Realized build_gather(const Move& move, const Device& device, const Fields& wish);
bool can_transpose(const Move& move);
Family transpose_family(const Move& move);
Realized build_transpose(const Move& move, const Device& device, const Fields& wish);

// tiles: for a move in plain order. A work item takes a tile of one plane of the destination.
struct Tile {
  std::int64_t columns;
  std::int64_t rows;
  gpu::Grid local;

  [[nodiscard]] gpu::Grid global(const Planes& to) const {
    return {ceil_div(to.columns, columns), ceil_div(to.rows, rows), to.count};
  }
};

// The widest, of at most 16 bytes, that fits a row of the destination.
std::int64_t fitting_vector(const Move& move);
Family tile_family(const Move& move, const char* schedule, std::vector<gpu::Grid> more_groups = {});
Tile tile_of(const Fields& knobs);
Fields knobs_of(const Tile& tile, const char* schedule);
std::optional<Rejection> odd_vector(const Tile& tile, const char* schedule);
gpu::Tiling tiled(const Move& move, const Tile& tile);

// coordinates: for any layouts. Each dimension sits in a *slot* of one of the three launch axes. A
// work item takes its coordinates from its slots, and walks one dimension for a chunk of steps.
struct Slot {
  std::size_t dimension;
  std::size_t launch_axis;
};

struct Walk {
  std::int64_t sub_group = 1;
  std::size_t dimension = 0;
  std::int64_t chunk = 1;
  std::vector<Slot> slots{};  // by launch axis; there may be more than dimensions
  gpu::Grid local{1, 1, 1};
  bool wide_index = false;

  [[nodiscard]] std::int64_t count_of(const Shape& padded, std::size_t of) const;
  [[nodiscard]] gpu::Grid global(const Shape& padded) const;
};

// Its row of the table that layouts.cl reads.
void append_layout(gpu::Numbers& table, const Layout& layout);
std::int64_t largest_tensor(const Move& move);  // in stored elements

// Its last axis is that of the groups.
Family walk_family(const Move& move, const Device& device, const char* schedule);
std::vector<gpu::Grid> usual_walk_groups(const Device& device);
// Without its group. Throws InputError.
Walk walk_of(const Move& move, const Device& device, const Fields& knobs);
Fields knobs_of(const Walk& walk, std::size_t rank, const char* schedule);
// With `through_float`, elements are converted even between equal types.
gpu::Tiling walking(const Move& move, const Walk& walk, bool through_float);

}  // namespace tiletune::move
