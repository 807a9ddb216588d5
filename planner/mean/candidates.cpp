#include "planner/mean/candidates.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "planner/npu/areas.h"
#include "planner/npu/columns.h"
#include "planner/search/axes.h"
#include "planner/size_table.h"

namespace tiletune::mean {
namespace {

constexpr std::array kScheduleNames{"batch",      "stream", "split", "api",
                                    "api_chunks", "batch",  "api",   "columns"};

bool is_vendors(std::uint32_t schedule) {
  return schedule == kApi || schedule == kApiChunks || schedule == kApiCall;
}

// Vector cycles for every 64 elements.
double repeat_cycles(const Dims& dims, const Device& device, CostClass sum) {
  return static_cast<double>(
      (dims.element_bytes == 4 ? 0 : device.cost(CostClass::kCast).repeat_cycles) +
      device.cost(sum).repeat_cycles);
}

// What the vendor's call waits out at the barriers of each row.
Cycles row_drain_cycles(const Tiling& t, const Device& device) {
  const auto drain = [&](CostClass which) { return device.cost(which).drain_cycles; };
  const Cycles sums = (t.dims.length > 64 ? 2 : 0) * drain(CostClass::kRepeatSum);
  if (t.half_sums != 0) return 0;
  if (t.dims.element_bytes == 4) return sums;
  return std::max(sums, drain(CostClass::kRepeatSum)) + 2 * drain(CostClass::kCast) +
         drain(CostClass::kMul);
}

Fields knobs_of(const Tiling& t) {
  Fields knobs{
      {"schedule", kScheduleNames[t.schedule]},
      {"cores", i64(t.deal.cores)},
      {"tile", i64(takes_whole_rows(t.schedule) ? t.tile_rows * t.dims.length : t.tile_elements)},
      {"buffers", t.input_slots}};
  if (t.schedule == kSplit) knobs.set("parts", t.parts);
  if (t.schedule == kColumns) knobs.set("width", t.columns.width);
  if (t.half_sums != 0) knobs.set("acc_dtype", "f16");
  return knobs;
}

Candidate candidate_of(const Problem& problem, const Device& device, const Tiling& t) {
  Candidate candidate = candidate_with(t, t.schedule, t.deal.cores, knobs_of(t));
  candidate.drop_in = is_vendors(t.schedule);
  candidate.crosses_cores = t.schedule == kSplit;
  flag_side_effects(candidate, false, t.areas[kSync].bytes != 0);
  if (t.schedule == kColumns) {
    describe_columns(candidate, t.columns, t.deal, problem, device, 1);
    return candidate;
  }
  const auto start_of = [&](std::uint64_t item) {
    return item / t.parts * t.dims.length + item % t.parts * t.part_elements;
  };
  candidate.classes =
      t.schedule != kSplit
          ? classes_of(t.deal, t.dims.length * t.dims.element_bytes)
          : classify_cores(candidate.block_dim, [&](std::uint64_t core) {
              const std::uint64_t first = first_item(t.deal, core);
              const std::uint64_t end = end_item(t.deal, core);
              return CoreKey{i64(end - first), i64(start_of(end) - start_of(first)),
                             i64(start_of(first) * t.dims.element_bytes % kLineBytes),
                             t.deal.per_core == 1 ? 0 : i64(first % t.parts),
                             core == 0             ? 1
                             : end == t.deal.items ? 2
                                                   : 0};
            });

  const std::int64_t items = i64(end_item(t.deal, 0));
  const auto elements = static_cast<double>(start_of(items));
  const std::int64_t tiles = takes_whole_rows(t.schedule)
                                 ? ceil_div(items, t.tile_rows)
                                 : std::max(items, i64(start_of(items) / t.tile_elements));
  const bool by_row = t.schedule == kApi || t.schedule == kApiCall;
  const double barrier = t.schedule == kSplit ? device.sync.all_cores_us * device.clock_mhz : 0;
  const double vector_cycles =
      elements / 64 *
          repeat_cycles(t.dims, device,
                        candidate.drop_in ? CostClass::kRepeatSum : CostClass::kBlockSum) /
          (1 + t.half_sums * 3) +
      static_cast<double>(by_row ? items * row_drain_cycles(t, device)
                                 : tiles * (t.dims.element_bytes == 4
                                                ? 0
                                                : device.cost(CostClass::kCast).drain_cycles));
  candidate.lower_bound_us = bound_of(
      problem, device, candidate.block_dim,
      {elements * static_cast<double>(t.dims.element_bytes), 0, vector_cycles + barrier,
       static_cast<double>((by_row ? items : tiles) * device.scalar.call_cycles), barrier});
  candidate.steps = 20 * tiles + (by_row ? 12 * items : 0);
  return candidate;
}

Columns columns_of(const Dims& d) { return {d.rows, d.length, d.inner, 0, 0}; }

Tiling column_tiling(const Dims& dims, ColumnKnobs knobs, const Target& target) {
  return make_column_tiling(dims, {kColumns, knobs.cores, knobs.tile, knobs.buffers, 1, 0},
                            knobs.width, target);
}

class Tilings final : public Space {
 public:
  Tilings(const Problem& problem, const Device& device)
      : problem_(problem),
        device_(device),
        dims_(dims_of(problem)),
        target_(target_of(device)),
        rows_(i64(dims_.rows)),
        length_(i64(dims_.length)) {
    const Work whole = whole_work(problem, device);
    const Axis tile = size_axis("tile", std::bind_front(&Tilings::tiles, this),
                                [this](const Fields& knobs) { return std::vector{cut(knobs)}; });
    if (dims_.inner > 1) {
      families = {column_family(columns_of(dims_), device.ub_bytes / 10, problem, device, whole)};
    } else if (problem.scope == Scope::kCall) {
      families = {{{{"schedule", "batch"}}, {tile}}, {{{"schedule", "api"}}, {}}};
    } else {
      const Axis cores = cores_axis(device, whole, rows_);
      const Axis buffers = buffers_axis({1, 2, 3});
      // Rows that fit a tile are no work for a stream.
      families = {{{{"schedule", "batch"}}, {cores, buffers, tile}},
                  {{{"schedule", "api"}}, {cores, buffers_axis(Values{2}), tile}},
                  {{{"schedule", "stream"}}, {cores, buffers, tile}, length_ > 1024},
                  splits(whole, buffers, tile)};
    }
    if (has_half_sums(problem)) {
      ruled_out.push_back(
          {"fails hard data",
           {{"schedule", "api"}, {"acc_dtype", "f16"}},
           "an f16 sum overflows on the row (40000, 40000), and 2049 ones average to 0.99951; "
           "every candidate sums in f32"});
    }
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    return outline_with(t, knobs_of(t), device_);
  }

 private:
  [[nodiscard]] Tiling tiling(const Fields& given) const {
    const ColumnKnobs knobs = column_knobs(given);
    if (dims_.inner > 1) return column_tiling(dims_, knobs, target_);
    const auto named = std::ranges::find(
        kScheduleNames.begin() + (problem_.scope == Scope::kCall ? kBatchCall : kBatch),
        kScheduleNames.end(), given.text("schedule"));
    return make_tiling(dims_,
                       {static_cast<Schedule>(named - kScheduleNames.begin()), knobs.cores,
                        knobs.tile, knobs.buffers, knob_or(given, "parts", 1), 0},
                       target_);
  }

  [[nodiscard]] Realized build(const Fields& wish) const override {
    const Tiling t = tiling(wish);
    const Fields knobs = knobs_of(t);
    if (auto overflow = beyond_ub(knobs, regions_of(t), device_)) return *overflow;
    if (t.schedule == kSplit && t.deal.items > kMostParts) {
      return Rejection{
          "too many parts", knobs,
          fmt::format("{} parts; the first core can add up {}", t.deal.items, kMostParts)};
    }
    if (t.schedule == kApi && !can_store_each_call(t, target_)) {
      return Rejection{
          "cores would share a block", knobs,
          fmt::format("the results of {} rows are not two or more of the blocks that v200 stores",
                      t.tile_rows)};
    }
    return candidate_of(problem_, device_, t);
  }

  // A split pays for a barrier, so it is for long rows that whole ones deal out badly.
  [[nodiscard]] Family splits(const Work& whole, const Axis& buffers, const Axis& tile) const {
    const std::int64_t granule = target_.whole_blocks ? i64(block_elements(dims_)) : 1;
    const std::int64_t most = std::min({device_.cores, length_ / 2048, 4 * device_.cores / rows_});
    const auto cores = [=, this](const Fields& knobs) {
      return Values{core_counts(device_, whole, rows_ * knobs.integer("parts")).back()};
    };
    return {{{"schedule", "split"}},
            {parts_axis(ladder(1, std::max<std::int64_t>(most, 1)), device_.cores),
             cores_axis(device_, cores), buffers, tile},
            length_ >= 4096 && rows_ < 4 * granule * device_.cores};
  }

  [[nodiscard]] Cut cut(const Fields& knobs) const {
    const Tiling dealt = tiling(knobs);
    const std::int64_t block = i64(block_elements(dims_));
    if (!takes_whole_rows(dealt.schedule)) return {i64(dealt.part_elements), {block, 64, 256}};
    return {i64(largest_share(dealt.deal)) * length_, {length_, block * length_}};
  }

  [[nodiscard]] Values tiles(const Fields& knobs) const {
    const Tiling dealt = tiling(knobs);
    const bool whole_rows = takes_whole_rows(dealt.schedule);
    const std::int64_t unit = whole_rows ? length_ : 1;
    const std::int64_t all = whole_rows ? i64(end_item(dealt.deal, 0)) : i64(dealt.part_elements);
    const std::int64_t room = device_.ub_bytes / (dims_.element_bytes == 4 ? 4 : 6) /
                              (whole_rows ? std::max<std::int64_t>(length_, 8) : 1);
    const std::int64_t most = std::clamp<std::int64_t>(room, 1, all);
    const std::int64_t least = std::max<std::int64_t>(
        is_call(dealt.schedule) ? 1 : std::min(most / 16, 512 / unit), whole_rows ? 1 : 64);
    // The vendor's call works row by row, so its tile hardly matters.
    const std::int64_t fitting = std::max<std::int64_t>(std::min(most, room / 2), 1);
    Values sizes = dealt.schedule == kApi
                       ? Values{ceil_div(fitting, 8), ceil_div(fitting, 3), fitting}
                       : ladder(least, most);
    for (std::int64_t& size : sizes) {
      // Even tiles, and a whole number of blocks of results or of L2 lines where that costs little.
      const std::int64_t step = !whole_rows  ? (size >= 2048 ? 256 : 64)
                                : size >= 24 ? i64(block_elements(dims_))
                                             : 1;
      size = unit * even_size(all, size, step);
    }
    return sizes;
  }

  const Problem& problem_;
  const Device& device_;
  Dims dims_;
  Target target_;
  std::int64_t rows_;
  std::int64_t length_;
};

}  // namespace

bool has_half_sums(const Problem& problem) { return problem.attrs.text("acc_dtype") == "f16"; }

Work whole_work(const Problem& problem, const Device& device) {
  const Dims dims = dims_of(problem);
  const auto elements = static_cast<double>(dims.rows * dims.length * dims.inner);
  const auto bytes = static_cast<double>(dims.element_bytes);
  const double cycles = std::min(repeat_cycles(dims, device, CostClass::kBlockSum),
                                 repeat_cycles(dims, device, CostClass::kRepeatSum));
  return {elements * bytes, static_cast<double>(dims.rows * dims.inner) * bytes,
          elements / 64 * cycles / (dims.inner > 1 ? 2 : 1)};
}

std::vector<UbRegion> regions_of(const Tiling& tiling) {
  const std::array<std::string, kAreaCount> names{is_vendors(tiling.schedule) ? "temp" : "work",
                                                  "folds",
                                                  "sums",
                                                  "partials",
                                                  "flags",
                                                  buffered("y", is_call(tiling.schedule) ? 1 : 2),
                                                  buffered("x", tiling.input_slots)};
  return named_regions(tiling.areas, names);
}

std::unique_ptr<Space> make_space(const Problem& problem, const Device& device) {
  return std::make_unique<Tilings>(problem, device);
}

Baseline stock_call(const Problem& problem, const Device& device, Budget budget) {
  Baseline baseline{"the vendor's Mean call", std::nullopt, true, {}, !has_half_sums(problem)};
  Tiling t = make_tiling(dims_of(problem), {kApiCall, 1, 0, 1, 1, has_half_sums(problem)},
                         target_of(device));
  const std::int64_t needed = i64(t.areas[kWork].bytes);
  if (budget && *budget < needed) {
    baseline.sound = false;
    baseline.warnings.push_back(fmt::format("stock is undersized at {} B: its kernel uses {} B",
                                            with_commas(*budget), with_commas(needed)));
    t.areas[kWork].bytes = *budget;
  }
  adopt(baseline, candidate_of(problem, device, t), regions_of(t), device);
  return baseline;
}

Baseline stock_operator(const Problem& problem, const Device& device) {
  Baseline baseline{"the vendor's Mean call in a double-buffered loop",
                    std::nullopt,
                    true,
                    {},
                    !has_half_sums(problem)};
  const Dims dims = dims_of(problem);
  const Target target = target_of(device);
  if (dims.inner > 1) {
    const Tiling t = column_tiling(
        dims,
        plain_column_knobs(columns_of(dims), device,
                           [&](ColumnKnobs knobs) {
                             return end_of(column_tiling(dims, knobs, target).areas) <=
                                    target.ub_bytes;
                           }),
        target);
    baseline = {kForcedBaseline,
                std::nullopt,
                true,
                {"stock cannot run: the vendor's call works only on trailing axes"}};
    adopt(baseline, candidate_of(problem, device, t), regions_of(t), device);
    return baseline;
  }
  const auto with = [&](Schedule schedule, std::int64_t tile) {
    return make_tiling(
        dims, {schedule, target.cores, u32(tile), 2, 1, schedule == kApi && has_half_sums(problem)},
        target);
  };
  // It reserves both input buffers even where one would do.
  const auto fits = [&](const Tiling& t) {
    return end_of(t.areas) + (t.input_slots == 1 ? t.areas[kInput].bytes : 0) <=
           target.ub_bytes - kScratchBytes;
  };
  const std::int64_t length = i64(dims.length);
  std::int64_t rows = largest_passing(device.ub_bytes / length,
                                      [&](std::int64_t n) { return fits(with(kApi, n * length)); });
  if (!can_store_each_call(with(kApi, rows * length), target))
    rows = round_down(rows, i64(block_elements(dims)));
  Tiling t = with(kApi, rows * length);
  if (rows == 0 || !can_store_each_call(t, target)) {
    t = with(kApiChunks, 64 * largest_passing(device.ub_bytes / 64, [&](std::int64_t n) {
                           return fits(with(kApiChunks, 64 * n));
                         }));
  }
  adopt(baseline, candidate_of(problem, device, t), regions_of(t), device);
  return baseline;
}

}  // namespace tiletune::mean
