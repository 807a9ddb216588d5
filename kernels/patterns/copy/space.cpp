#include "kernels/patterns/copy/space.h"

#include <bit>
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

std::uint64_t row_bytes(const Job& job) {
  return std::uint64_t{job.extents.of[0]} * job.dims->element_bytes;
}

// On v200, short rows that must be stored together leave no choice.
bool is_possible(Method method, const Dims& d, const Target& target) {
  const Job main = main_job(d);
  if (!can_take(main, method) && !can_take(widest_box(main), method)) return false;
  const Job job = choose_job(d, main.first_box, {method, 1, 8192, kMostWidth, 2, 0}, target);
  return !is_joined(job) || job.method == method;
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
      : dims_(d),
        problem_(problem),
        device_(device),
        target_(target_of(device)),
        has_width_(has_two_sides(main_job(d))) {
    const Job main = main_job(d);
    for (const Method method : {kDirect, kTurn, kGather, kSpread}) {
      if (!is_possible(method, d, target_)) continue;
      std::vector<Axis> axes{cores_axis(device, std::bind_front(&CopyTilings::cores, this)),
                             buffers_axis(is_large() ? Values{2} : Values{2, 3}),
                             bypass_axis(device, whole_work(d, problem))};
      if (has_width_) axes.push_back(width_axis());
      axes.push_back(size_axis("tile", std::bind_front(&CopyTilings::tiles, this),
                               [this](const Fields&) { return std::vector{cut()}; }));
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
  [[nodiscard]] Baseline even_split(Method method, const StockLoop& loop) const {
    Baseline way{loop.name.empty()
                     ? "an even split over all cores with the largest double-buffered tile"
                     : "an even, double-buffered split" + loop.name,
                 std::nullopt,
                 true,
                 {}};
    Fields knobs{{"method", kMethodNames.at(method)},
                 {"cores", loop.cores},
                 {"buffers", 2},
                 {"bypass_l2", loop.bypass_l2}};
    const std::int64_t share = ceil_div(i64(elements_of(dims_)), loop.cores * loop.least_tiles);
    const std::int64_t quarter_of_ub = cut().total / 4;
    if (has_width_)
      knobs.set("width", usual_width(main_job(dims_), u32(std::min(share, quarter_of_ub))));
    knobs.set("tile", even(knobs, tile_for(knobs, loop.cores * loop.least_tiles)));
    const Tiling t = make_tiling(dims_, knobs_in(knobs), target_);
    adopt(way, candidate_of(problem_, device_, t, rounded(knobs, t)), regions_of(t), device_);
    return way;
  }

 private:
  static Knobs knobs_in(const Fields& knobs) {
    const auto* method = std::find(kMethodNames.begin(), kMethodNames.end(), knobs.text("method"));
    return {static_cast<Method>(method - kMethodNames.begin()),
            knob_or(knobs, "cores", 1),
            knob_or(knobs, "tile", 1),
            knob_or(knobs, "width", kMostWidth),
            knob_or(knobs, "buffers", 1),
            knob_or(knobs, "bypass_l2", 0)};
  }

  // Its time is that of memory, so a few tilings stand for all, and each takes long to emulate.
  [[nodiscard]] bool is_large() const {
    constexpr double kLargeBytes = 32 << 20;
    const Work whole = whole_work(dims_, problem_);
    return whole.loaded_bytes + whole.stored_bytes > kLargeBytes;
  }

  [[nodiscard]] Axis width_axis() const {
    const std::int64_t per_block = cut().grains[0];
    Values all;
    for (std::int64_t width = 2 * per_block; width <= kMostWidth; width *= 2) all.push_back(width);
    return count_axis("width", Values{4 * per_block, 16 * per_block, kMostWidth}, all);
  }

  // The tile becomes what it really takes and the width the least, as long as the tiling stays.
  [[nodiscard]] Fields rounded(const Fields& given, const Tiling& t) const {
    Knobs knobs = knobs_in(given);
    const auto try_as = [&](std::uint32_t Knobs::*knob, std::uint32_t value) {
      Knobs tried = knobs;
      if (std::exchange(tried.*knob, value) == value) return false;
      const Tiling again = make_tiling(dims_, tried, target_);
      const bool stays =
          std::ranges::equal(again.steps, t.steps) && std::ranges::equal(again.methods, t.methods);
      if (stays) knobs = tried;
      return stays;
    };
    try_as(&Knobs::tile, largest_room(t));
    Fields used{{"method", given.text("method")}, {"cores", t.cores}};
    if (has_width_) {
      const auto least = u32(2 * cut().grains[0]);
      if (!try_as(&Knobs::width, least))
        try_as(&Knobs::width, std::min(knobs.width, std::bit_ceil(knobs.tile)));
      used.set("width", knobs.width);
    }
    used.set("tile", knobs.tile);
    used.set("buffers", knobs.buffers);
    used.set("bypass_l2", knobs.bypass);
    return used;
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
    const Values counts = core_counts(device_, work, ceil_div(i64(elements_of(dims_)), 16));
    // Every other one, down from the most.
    Values fewer;
    for (std::size_t i = (counts.size() + 1) % 2; i < counts.size(); i += 2)
      fewer.push_back(counts[i]);
    return fewer;
  }

  // A tile's room may hold more than its elements, by gaps and padding.
  [[nodiscard]] Cut cut() const {
    const std::int64_t per_block = i64(kBlockBytes / dims_.element_bytes);
    return {device_.ub_bytes / dims_.element_bytes, {per_block}};
  }

  // The largest that fits, among those that make at least so many tiles.
  [[nodiscard]] std::int64_t tile_for(const Fields& knobs, std::int64_t tiles) const {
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
    for (std::int64_t size = most; size > 0 && size * (has_many ? 2 : 4) >= most; size /= 2)
      sizes.push_back(even(knobs, size));
    return sizes;
  }

  Dims dims_;
  const Problem& problem_;
  const Device& device_;
  Target target_;
  bool has_width_;
};

}  // namespace

Parameter method_knob() {
  return {.name = "method",
          .meaning = "how a tile is put into the order of the output",
          .kind = Parameter::Kind::kChoice,
          .choices = {kMethodNames.begin(), kMethodNames.end()}};
}

Parameter width_knob() {
  return {.name = "width",
          .meaning = "elements that a tile's stores reach before its loads grow",
          .most = kMostWidth};
}

std::unique_ptr<Space> make_space(const Dims& d, const Problem& problem, const Device& device) {
  return std::make_unique<CopyTilings>(d, problem, device);
}

Baseline even_splits(const Dims& d, const Problem& problem, const Device& device) {
  const CopyTilings all(d, problem, device);
  const Work work = busy_work(d, problem);
  const Method usual =
      is_possible(usual_method(d), d, target_of(device)) ? usual_method(d) : kGather;
  Baseline stock =
      in_each_loop(device, work, std::bind_front(&CopyTilings::even_split, &all, usual));
  // The rule is rough where squares are ragged or rows are short, and Gather takes anything.
  if (usual != kGather && row_bytes(main_job(d)) < 4 * kLineBytes)
    stock.add_rival(all.even_split(kGather, stock_loops(device, work)[0]));
  return stock;
}

}  // namespace tiletune::copying
