#include "kernels/patterns/indexed/moves_tiler.h"

#include "planner/search/axes.h"

namespace tiletune::moves {
namespace {

class MovesTiler final : public indexed::Tiler {
 public:
  MovesTiler(const Dims& dims, const Problem& problem, const Device& device)
      : d_(dims), problem_(problem), device_(device), target_(target_of(device)) {
    if (!can_run(d_, target_)) {
      throw InputError(shape_field(problem),
                       fmt::format("its rows have {} B, and {} stores only whole blocks of 32 B",
                                   d_.row_bytes, device.name),
                       "Pad the rows, or use a 910B or a 310B");
    }
    list_schedules();
    cores_share_rows = true;

    const auto bytes_of = [&](std::uint64_t count) {
      return static_cast<double>(count * d_.row_bytes * d_.lanes);
    };
    unavoidable = {.loaded_bytes = bytes_of(smaller(move_count(d_), rows_of(d_, d_.from))),
                   .stored_bytes = bytes_of(smaller(d_.rows, rows_of(d_, d_.to))),
                   .l2 = problem.l2};
  }

  [[nodiscard]] Candidate sketch(const Fields& knobs) const override {
    const auto key = std::ranges::find(kScheduleNames, knobs.text("schedule"));
    const Tiling t = make_tiling(d_,
                                 {u32(key - kScheduleNames.begin()), knob_or(knobs, "cores", 1),
                                  knob_or(knobs, "tile", 1), knob_or(knobs, "buffers", 1)},
                                 target_);
    Fields own{{"schedule", *key}, {"cores", i64(t.deal.cores)}};
    if (has_tiles(t)) {
      own.set("tile", std::int64_t{t.tile_rows} * t.pitch_bytes / d_.element_bytes);
      own.set("buffers", t.slots);
    }
    return candidate_with(t, t.key, t.deal.cores, std::move(own));
  }

  void appraise(Candidate& candidate) const override {
    const auto& t = std::any_cast<const Tiling&>(candidate.tiling);
    if (t.key == kVector) return appraise_picking(t, candidate);
    // Each core has indices of its own, but over many of them the differences even out.
    constexpr std::uint64_t kFewMoves = 2048;
    candidate.classes = t.deal.items * d_.terms <= kFewMoves ? every_core(candidate.block_dim)
                                                             : classes_of(t.deal, 0);
    candidate.crosses_cores = d_.adds != 0;
    const std::uint64_t copies = end_item(t.deal, 0) * d_.terms * d_.lanes;
    candidate.steps = i64(copies) * (moves_by_scalars() ? 16 : 2);
    candidate.lower_bound_us = bound_of(problem_, device_, candidate.block_dim, first_work(t));
  }

 private:
  void list_schedules() {
    const auto count = static_cast<double>(move_count(d_) * d_.lanes);
    if (can_pick(d_))
      schedules.push_back(
          {kScheduleNames[kVector], i64(d_.rows / picks_of(d_)), i64(picks_of(d_)), count / 2});
    if (move_count(d_) * d_.lanes > kMostCopies) return;
    const auto add = [&](Key key) -> Schedule& {
      schedules.push_back({kScheduleNames[key], i64(d_.rows),
                           i64(align_up(d_.row_bytes, kBlockBytes) / d_.element_bytes),
                           kCyclesOfAMove * count});
      return schedules.back();
    };
    add(kDirect).piece_grain = i64(kLineBytes / d_.element_bytes);
    if (can_pack(d_)) add(kPacked);
    if (!can_reside(d_, target_)) return;
    Schedule& resident = add(kResident);
    resident.has_tiles = d_.adds != 0;
    // In profiles the vendor's sums get slower as the table gets smaller, so they are not resident.
    resident.is_stock = d_.adds == 0;
  }

  void appraise_picking(const Tiling& t, Candidate& candidate) const {
    const auto into_line = [](std::uint64_t bytes) { return i64(bytes % kLineBytes); };
    candidate.classes = classify_cores(candidate.block_dim, [&](std::int64_t core) {
      const std::uint64_t first = first_item(t.deal, core);
      return CoreKey{items_of(t.deal, core).size(), core + 1 == candidate.block_dim ? 1 : 0,
                     into_line(first * d_.row_bytes),
                     into_line(first / d_.slab_moves * slab_bytes(d_)),
                     into_line(first % d_.indices * d_.from.index_bytes)};
    });
    const std::uint64_t share = end_item(t.deal, 0);
    candidate.steps = i64(30 * div_up(share, t.tile_rows) + picks_of(d_));
    Work first;
    if (!target_.whole_blocks) first.stored_bytes = static_cast<double>(share * d_.row_bytes);
    if (!target_.whole_blocks && !shares_table(d_))
      first.loaded_bytes = static_cast<double>(i64(share / d_.slab_moves * slab_bytes(d_)));
    candidate.lower_bound_us = bound_of(problem_, device_, candidate.block_dim, first);
  }

  [[nodiscard]] bool moves_by_scalars() const { return target_.whole_blocks && is_ragged(d_); }

  // The least, of whichever pipe takes the indexed copies.
  [[nodiscard]] double cycles_of_a_move(const Tiling& t) const {
    if ((t.key == kResident && d_.adds != 0) || moves_by_scalars())
      return static_cast<double>(device_.scalar.call_cycles);
    return static_cast<double>(std::min(device_.load.least_cycles, device_.store.least_cycles)) *
           (d_.adds != 0 ? device_.store.atomic_factor : 1);
  }

  [[nodiscard]] Work first_work(const Tiling& t) const {
    const std::uint64_t items = end_item(t.deal, 0);
    const std::uint64_t lane_bytes =
        items / t.pieces * d_.row_bytes + items % t.pieces * t.pitch_bytes;
    const auto bytes = static_cast<double>(lane_bytes * d_.lanes);
    const bool adds_in_ub = t.key == kResident && d_.adds != 0;
    // A row that is named again may come from L2.
    const bool loads_all = move_count(d_) <= rows_of(d_, d_.from) && d_.row_bytes >= kBlockBytes;
    return {
        .loaded_bytes = loads_all && !moves_by_scalars() ? bytes * d_.terms : 0,
        .stored_bytes = adds_in_ub || moves_by_scalars() ? 0 : bytes,
        .scalar_cycles = static_cast<double>(items * d_.terms * d_.lanes) * cycles_of_a_move(t)};
  }

  Dims d_;
  const Problem& problem_;
  const Device& device_;
  Target target_;
};

}  // namespace

std::unique_ptr<indexed::Tiler> make_tiler(const Dims& dims, const Problem& problem,
                                           const Device& device) {
  return std::make_unique<MovesTiler>(dims, problem, device);
}

}  // namespace tiletune::moves
