#include "kernels/patterns/copy/space.h"

#include <utility>

#include "kernels/patterns/copy/candidates.h"
#include "planner/npu/areas.h"
#include "planner/npu/stock_loops.h"
#include "planner/search/axes.h"

namespace tiletune::copying {
namespace {

// By Method.
constexpr std::array kMethodNames{"direct", "turn", "gather", "spread"};

// What decides how many cores pay: a copy that loads little is still busy with its stores.
Work busy_work(const Dims& d, const Problem& problem) {
  Work work = whole_work(d, problem);
  work.loaded_bytes = std::max(work.loaded_bytes, work.stored_bytes / 2);
  return work;
}

std::uint32_t largest_room(const Tiling& t) {
  std::uint64_t most = 0;
  for (Job job = job_at(t, 0); job.rank != 0; job = job_at(t, job.end_box))
    most = std::max({most, input_elements(job), output_room(job).elements});
  return u32(std::min(i64(most), tile_knob().most));
}

class CopyTilings final : public Space {
 public:
  CopyTilings(const Dims& d, const Problem& problem, const Device& device)
      : dims_(d), problem_(problem), device_(device), target_(target_of(device)) {
    const Job main = main_job(d);
    for (const Method method : {kDirect, kTurn, kGather, kSpread}) {
      if (!can_take(main, method) && !can_take(widest_box(main), method)) continue;
      std::vector<Axis> axes{cores_axis(device, std::bind_front(&CopyTilings::cores, this)),
                             buffers_axis({2, 3}), bypass_axis(device, whole_work(d, problem)),
                             size_axis("tile", std::bind_front(&CopyTilings::tiles, this),
                                       [this](const Fields&) { return std::vector{cut()}; })};
      axes.back().makes_items = true;
      families.push_back({{{"method", kMethodNames.at(method)}}, std::move(axes)});
    }
    // Gather has nothing to gain where every row is whole lines already.
    const bool has_long_rows = can_take(main, kDirect) && row_bytes(main) >= 4 * kLineBytes;
    if (has_long_rows && d.box_count == 1) families.back().is_usual = false;
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = make_tiling(dims_, knobs_in(knobs), target_);
    return outline_with(t, rounded(knobs, t), device_);
  }

  // The largest double-buffered tile that gives each core so many.
  [[nodiscard]] Baseline even_split(const StockLoop& loop) const {
    Baseline way{loop.name.empty()
                     ? "an even split over all cores with the largest double-buffered tile"
                     : "an even, double-buffered split" + loop.name,
                 std::nullopt,
                 true,
                 {}};
    Fields knobs{{"method", kMethodNames.at(usual_method(dims_))},
                 {"cores", loop.cores},
                 {"buffers", 2},
                 {"bypass_l2", loop.bypass_l2}};
    knobs.set("tile", even(knobs, tile_for(knobs, loop.cores * loop.least_tiles)));
    const Tiling t = make_tiling(dims_, knobs_in(knobs), target_);
    adopt(way, candidate_of(problem_, device_, t, rounded(knobs, t)), regions_of(t), device_);
    return way;
  }

 private:
  static std::uint64_t row_bytes(const Job& job) {
    return std::uint64_t{job.extents.of[0]} * job.dims->element_bytes;
  }

  static Knobs knobs_in(const Fields& knobs) {
    const auto* method = std::find(kMethodNames.begin(), kMethodNames.end(), knobs.text("method"));
    return {static_cast<Method>(method - kMethodNames.begin()), knob_or(knobs, "cores", 1),
            knob_or(knobs, "tile", 1), knob_or(knobs, "buffers", 1),
            knob_or(knobs, "bypass_l2", 0)};
  }

  // The tile becomes what it really takes, provided that this gives the same tiling.
  [[nodiscard]] Fields rounded(const Fields& given, const Tiling& t) const {
    Knobs knobs = knobs_in(given);
    const std::uint32_t wished = std::exchange(knobs.tile, largest_room(t));
    if (knobs.tile != wished) {
      const Tiling again = make_tiling(dims_, knobs, target_);
      if (!std::ranges::equal(again.steps, t.steps) ||
          !std::ranges::equal(again.methods, t.methods))
        knobs.tile = wished;
    }
    return {{"method", given.text("method")},
            {"cores", t.cores},
            {"tile", knobs.tile},
            {"buffers", knobs.buffers},
            {"bypass_l2", knobs.bypass}};
  }

  [[nodiscard]] Realized build(const Fields& knobs) const override {
    const Tiling t = make_tiling(dims_, knobs_in(knobs), target_);
    if (auto overflow = beyond_ub(rounded(knobs, t), regions_of(t), device_)) return *overflow;
    return candidate_of(problem_, device_, t, rounded(knobs, t));
  }

  // Short bursts and Gather keep a core busy for longer than its bytes do.
  [[nodiscard]] Values cores(const Fields& knobs) const {
    Work work = busy_work(dims_, problem_);
    const Job main = main_job(dims_);
    const double rows = work.stored_bytes / static_cast<double>(row_bytes(main));
    work.vector_cycles = knobs_in(knobs).method == kGather ? work.stored_bytes / 16 : 4 * rows;
    return core_counts(device_, work, ceil_div(i64(elements_of(dims_)), 16));
  }

  // A tile's room may hold more than its elements, by gaps and padding.
  [[nodiscard]] Cut cut() const {
    const std::int64_t per_block = i64(kBlockBytes / dims_.element_bytes);
    return {device_.ub_bytes / dims_.element_bytes, {per_block}};
  }

  // The largest that fits, among those that make at least so many tiles.
  [[nodiscard]] std::int64_t tile_for(Fields knobs, std::int64_t tiles) const {
    const std::int64_t grain = cut().grains[0];
    const std::int64_t fitting = largest_size(*this, knobs, "tile", cut());
    Knobs tried = knobs_in(knobs);
    const auto makes_too_many = [&](std::int64_t grains) {
      tried.tile = u32(grains * grain);
      return i64(tile_count(make_tiling(dims_, tried, target_))) > tiles;
    };
    const std::int64_t too_small = largest_passing(fitting / grain, makes_too_many);
    return std::max(grain, std::min(fitting, (too_small + 1) * grain));
  }

  // Unless that no longer fits, which padding can bring about.
  [[nodiscard]] std::int64_t even(Fields knobs, std::int64_t most) const {
    knobs.set("tile", most);
    knobs.set("tile", even_tile(dims_, knobs_in(knobs), target_));
    return outline(knobs).fits_ub ? knobs.integer("tile") : most;
  }

  // With many tiles to a core, the smaller ones have nothing to gain.
  [[nodiscard]] Values tiles(const Fields& knobs) const {
    constexpr std::int64_t kManyTiles = 32;
    const std::int64_t most = tile_for(knobs, knobs.integer("cores"));
    const bool has_many = i64(elements_of(dims_)) > kManyTiles * most * knobs.integer("cores");
    Values sizes;
    for (std::int64_t size = most; size > 0 && size * (has_many ? 2 : 6) >= most;
         size = size * 2 / 3)
      sizes.push_back(even(knobs, size));
    return sizes;
  }

  Dims dims_;
  const Problem& problem_;
  const Device& device_;
  Target target_;
};

}  // namespace

Parameter method_knob() {
  return {.name = "method",
          .meaning = "how a tile is put into the order of the output",
          .kind = Parameter::Kind::kChoice,
          .choices = {kMethodNames.begin(), kMethodNames.end()}};
}

std::unique_ptr<Space> make_space(const Dims& d, const Problem& problem, const Device& device) {
  return std::make_unique<CopyTilings>(d, problem, device);
}

Baseline even_splits(const Dims& d, const Problem& problem, const Device& device) {
  const CopyTilings all(d, problem, device);
  return in_each_loop(device, busy_work(d, problem),
                      std::bind_front(&CopyTilings::even_split, &all));
}

}  // namespace tiletune::copying
