#include "planner/rows/candidates.h"

#include <fmt/core.h>

#include <algorithm>

#include "planner/npu/areas.h"
#include "planner/npu/columns.h"
#include "planner/rows/stock_rule.h"
#include "planner/search/axes.h"
#include "planner/size_table.h"

namespace tiletune::rows {
namespace {

constexpr std::uint32_t kMostRoundRows = 255;  // repeats have 8 bits
constexpr std::array kScheduleNames{"batch", "stream", "columns", "api", "batch", "api"};

// Vector cycles for every 64 elements, at the least.
double repeat_cycles(Kind kind, const Dims& dims, const Device& device) {
  using enum CostClass;
  const auto of = [&](CostClass which) {
    return static_cast<double>(device.cost(which).repeat_cycles);
  };
  const double reduction =
      dims.length == 1 || dims.inner > 1
          ? 0
          : std::min({of(kBlockSum), of(kBlockMax), of(kAdd), of(kSimple)}) / 2;
  return (dims.element_bytes == 4 ? 0 : 2 * of(kCast)) + reduction +
         (kind == kSoftmax ? of(kAdd) + of(kExp) + of(kMul) + reduction
                           : 3 * of(kMul) + (kind == kLayerNorm ? 2 * of(kAdd) + reduction : 0));
}

bool loses_eps(const Problem& problem) {
  return problem.dtype() == DType::kF16 && dims_of(problem).eps <= 0x1p-25;
}

Call call_on(const Tiling& t, std::int64_t rows) {
  Call call{static_cast<Kind>(t.kind), t.dims, t.reuses_source != 0, t.basic_block != 0};
  call.dims.rows = rows;
  return call;
}

Fields knobs_of(const Tiling& t) {
  const bool whole_rows = t.schedule != kStream && t.schedule != kColumns;
  Fields knobs{{"schedule", kScheduleNames[t.schedule]},
               {"cores", i64(t.deal.cores)},
               {"tile", i64(t.tile_rows * (whole_rows ? t.dims.length : t.pitch))},
               {"buffers", t.input_slots}};
  if (t.schedule == kStream) knobs.set("parts", t.parts);
  if (t.schedule == kColumns) knobs.set("width", t.pitch);
  if (is_vendors(t.schedule)) knobs.set("round", t.round_rows);
  if (t.schedule == kBatch) knobs.set("pack", t.pack);
  if (t.schedule == kBatch) knobs.set("bypass_l2", t.bypass);
  return knobs;
}

// Roughly, the instructions that one row adds to its tile.
std::int64_t steps_per_row(const Tiling& t, const Device& device) {
  const bool ragged = t.pitch != t.dims.length;
  const std::int64_t copies = !ragged || is_call(t.schedule)                          ? 0
                              : device.generation == Generation::kV220 || t.pack != 0 ? 1
                                                                                      : 40;
  const bool by_row = t.pitch > 64 * t.tile_rows;
  if (!is_vendors(t.schedule)) return copies + (by_row ? 6 : 0);
  return copies + (t.kind == kLayerNorm ? 16 : t.kind == kRmsNorm ? 12 : t.pitch >= 192 ? 6 : 0);
}

Candidate candidate_of(const Problem& problem, const Device& device, const Tiling& t) {
  Candidate candidate = candidate_with(t, t.schedule, t.deal.cores, knobs_of(t));
  candidate.drop_in = is_vendors(t.schedule);
  candidate.crosses_cores = t.parts > 1;
  flag_side_effects(candidate, t.bypass != 0, t.areas[kSync].bytes != 0);
  if (t.schedule == kColumns) {
    describe_columns(candidate, t.columns, t.deal, problem, device,
                     chunks_of(t.columns) == 1 ? 1 : 3);
    return candidate;
  }
  const Dims& d = t.dims;
  candidate.classes = t.parts > 1 ? every_core(candidate.block_dim)
                                  : classes_of(t.deal, d.length * d.element_bytes);
  const std::int64_t rows = i64(end_item(t.deal, 0));
  const auto elements =
      static_cast<double>(t.parts > 1 ? std::uint64_t{t.part_chunks} * t.pitch : rows * d.length);
  const std::int64_t tiles = t.schedule == kStream
                                 ? rows * t.part_chunks
                                 : ceil_div(rows, candidate.drop_in ? t.round_rows : t.tile_rows);
  const double barrier = t.parts > 1 ? device.sync.all_cores_us * device.clock_mhz : 0;
  // Every tile waits out at least this many barriers.
  const double drains = t.kind == kLayerNorm ? 12 : 6;
  const double vector_cycles = elements / 64 * repeat_cycles(static_cast<Kind>(t.kind), d, device) +
                               static_cast<double>(tiles) * drains * least_drain_cycles(device);
  const double bytes = elements * static_cast<double>(d.element_bytes);
  candidate.lower_bound_us = bound_of(
      problem, device, candidate.block_dim,
      {bytes, target_of(device).whole_blocks ? 0 : bytes, vector_cycles + barrier, 0, barrier});
  candidate.steps = 50 * tiles + rows * steps_per_row(t, device);
  return candidate;
}

class Tilings final : public Space {
 public:
  Tilings(const Problem& problem, const Device& device)
      : problem_(problem),
        device_(device),
        call_(call_of(problem)),
        target_(target_of(device)),
        rows_(i64(call_.dims.rows)),
        length_(i64(call_.dims.length)) {
    const Dims& d = call_.dims;
    const Work whole = whole_work(problem, device);
    if (d.inner > 1) {
      const std::int64_t most_tile = device.ub_bytes / (6 + 4 * i64(d.element_bytes));
      families = {
          column_family({d.rows, d.length, d.inner, 0, 0}, most_tile, problem, device, whole)};
    } else if (problem.scope == Scope::kCall) {
      families = {{{{"schedule", "batch"}}, {whole_rows(64)}}, {{{"schedule", "api"}}, {rounds()}}};
    } else {
      const Axis cores = cores_axis(device, whole, rows_);
      const Axis call_buffers = buffers_axis(length_ > 4096 ? Values{1, 2} : Values{2});
      families = {batches(cores, whole),
                  {{{"schedule", "api"}}, {cores, call_buffers, whole_rows(2), rounds()}},
                  streams(whole)};
    }
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    return outline_with(t, knobs_of(t), device_, reserved_bytes(t, target_));
  }

 private:
  [[nodiscard]] Tiling tiling(const Fields& given) const {
    const bool in_ub = problem_.scope == Scope::kCall;
    const auto named = std::ranges::find(kScheduleNames.begin() + (in_ub ? kBatchCall : kBatch),
                                         kScheduleNames.end(), given.text("schedule"));
    const auto [cores, tile, buffers, width] = column_knobs(given);
    const Knobs knobs{static_cast<Schedule>(named - kScheduleNames.begin()),
                      cores,
                      tile,
                      buffers,
                      knob_or(given, "parts", 1),
                      knob_or(given, "pack", 0),
                      in_ub ? 0 : knob_or(given, "bypass_l2", 0),
                      width,
                      knob_or(given, "round", 1),
                      call_.reuses_source,
                      call_.basic_block};
    Tiling t = make_tiling(call_.kind, call_.dims, knobs, target_);
    if (t.schedule == kApi) {
      Call call = call_;
      call.dims.rows = t.tile_rows;
      t.basic_block = allows_basic_block(call) && padded_length(t.dims) == t.dims.length;
    }
    return t;
  }

  [[nodiscard]] Realized build(const Fields& wish) const override {
    const Tiling t = tiling(wish);
    const Fields knobs = knobs_of(t);
    if (auto overflow = beyond_ub(knobs, regions_of(t), device_, i64(reserved_bytes(t, target_))))
      return *overflow;
    if (shares_a_line(t, target_))
      return Rejection{"cores would share a block", knobs,
                       "v200 cannot store the mean of one row alone"};
    if (is_vendors(t.schedule)) {
      std::optional<Defect> defect = kernel_defect(call_on(t, t.tile_rows), t.round_rows);
      if (t.basic_block != 0 && !allows_basic_block(call_on(t, t.tile_rows)))
        defect = {"", "the shape does not allow basic_block"};
      if (t.round_rows > kMostRoundRows) defect = {"", "a round has more than 255 rows"};
      if (loses_eps(problem_))
        return Rejection{"fails hard data", knobs,
                         "the vendor's call takes eps as an f16, which makes it 0"};
      if (defect) return Rejection{"the vendor's kernel is wrong here", knobs, defect->cause};
    }
    return candidate_of(problem_, device_, t);
  }

  [[nodiscard]] std::int64_t share(const Fields& knobs) const {
    return i64(largest_share(tiling(knobs).deal));
  }

  // Even tiles, from the largest that fits UB down to one `shrink` times smaller.
  [[nodiscard]] Values tiles(Fields knobs, const Cut& cut, std::int64_t shrink) const {
    knobs.set("round", INT32_MAX);
    const std::int64_t unit = cut.grains[0];
    const auto fits = [&](std::int64_t units) {
      knobs.set("tile", units * unit);
      return outline(knobs).fits_ub;
    };
    const std::int64_t all = ceil_div(cut.total, unit);
    const std::int64_t most =
        std::max<std::int64_t>(largest_passing(std::min(all, device_.ub_bytes / unit), fits), 1);
    Values sizes;
    if (shrink > 2) sizes = {unit, unit * ceil_div(most, 4 * shrink)};
    for (const std::int64_t units : ladder(ceil_div(most, shrink), most))
      sizes.push_back(unit * even_size(all, units));
    return sizes;
  }

  [[nodiscard]] Axis whole_rows(std::int64_t shrink) const {
    const auto cuts = [this](const Fields& knobs) {
      return std::vector<Cut>{{share(knobs) * length_, {length_, 8 * length_}}};
    };
    return size_axis(
        "tile", [=, this](const Fields& knobs) { return tiles(knobs, cuts(knobs)[0], shrink); },
        cuts);
  }

  [[nodiscard]] Axis rounds() const {
    const auto most = [this](const Fields& knobs) {
      return std::min<std::int64_t>(tiling(knobs).tile_rows, kMostRoundRows);
    };
    const auto usual = [=, this](const Fields& knobs) {
      return problem_.scope == Scope::kCall ? ladder(1, most(knobs)) : Values{most(knobs)};
    };
    return size_axis("round", usual, [=](const Fields& knobs) {
      return std::vector<Cut>{{most(knobs), {1, 8}}};
    });
  }

  [[nodiscard]] Family batches(const Axis& cores, const Work& whole) const {
    // Packing costs by the element, and a ragged store by the row.
    const bool ragged = padded_length(call_.dims) != call_.dims.length;
    const Values packs = !ragged || length_ > 4096 ? Values{0}
                         : length_ < 256           ? Values{1}
                                                   : Values{0, 1};
    const auto buffers = [this](const Fields& knobs) {
      return share(knobs) <= 8 || length_ > 4096 ? Values{1, 2, 3} : Values{2, 3};
    };
    return {{{"schedule", "batch"}},
            {cores, count_axis("pack", packs, ragged ? Values{0, 1} : Values{}),
             buffers_axis(buffers), whole_rows(4), bypass_axis(device_, whole)}};
  }

  [[nodiscard]] Family streams(const Work& whole) const {
    const std::int64_t most_parts =
        std::max<std::int64_t>(1, std::min(device_.cores / rows_, length_ / 1024));
    const auto cores = [=, this](const Fields& knobs) {
      return knobs.integer("parts") == 1 ? core_counts(device_, whole, rows_)
                                         : Values{device_.cores};
    };
    const auto cuts = [this](const Fields& knobs) {
      return std::vector<Cut>{{ceil_div(length_, knobs.integer("parts")), {64, 256}}};
    };
    const auto usual = [=, this](const Fields& knobs) {
      return tiles(knobs, cuts(knobs)[0], knobs.integer("parts") == 1 ? 3 : 1);
    };
    // A row that fits a tile with room to spare is no work for a stream.
    return {{{"schedule", "stream"}},
            {parts_axis(ladder(1, most_parts), device_.cores / rows_), cores_axis(device_, cores),
             buffers_axis({2, 3}), size_axis("tile", usual, cuts)},
            length_ > 4096};
  }

  const Problem& problem_;
  const Device& device_;
  Call call_;
  Target target_;
  std::int64_t rows_;
  std::int64_t length_;
};

void note_defect(Baseline& baseline, const Tiling& t) {
  if (const auto defect = kernel_defect(call_on(t, t.tile_rows), t.round_rows)) {
    baseline.sound = false;
    baseline.warnings.push_back(fmt::format("stock is {}: {}", defect->status, defect->cause));
  }
}

// It reserves every buffer, even where a core has one tile, and the vendor's max_bytes.
std::int64_t wrapper_bytes(const Call& tile, std::int64_t depth, const Target& target) {
  const Dims& d = tile.dims;
  const std::uint64_t row_bytes = padded_length(d) * d.element_bytes;
  return i64(2 * depth * d.rows * row_bytes + parameters_of(tile.kind) * row_bytes +
             (tile.kind == kLayerNorm ? 2 * depth * align_up(d.rows * d.element_bytes, kBlockBytes)
                                      : 0) +
             (tile.kind == kLayerNorm || target.whole_blocks ? kScratchBytes : 0)) +
         stock_sizes(tile).max_bytes;
}

std::optional<Tiling> wrapper_tiling(const Call& whole, const Target& target) {
  Knobs knobs{kApi, target.cores, 1, 2, 1, 0, 0, 0, 1, whole.reuses_source, 0};
  const std::int64_t share =
      i64(largest_share(make_tiling(whole.kind, whole.dims, knobs, target).deal));
  Call tile = whole;
  for (; knobs.buffers != 0; --knobs.buffers) {
    const std::int64_t rows =
        largest_passing(std::min<std::int64_t>(share, 1 << 16), [&](std::int64_t count) {
          tile.dims.rows = count;
          return wrapper_bytes(tile, knobs.buffers, target) <= i64(target.ub_bytes);
        });
    if (rows == 0 || (whole.kind == kSoftmax && whole.dims.length >= 16896)) continue;
    tile.dims.rows = rows;
    // v200 does not load zeros into the padding, which basic_block would sum.
    tile.basic_block = allows_basic_block(tile) &&
                       (!target.whole_blocks || padded_length(tile.dims) == tile.dims.length);
    const std::int64_t budget = stock_sizes(tile).max_bytes;
    knobs.tile = u32(rows * i64(whole.dims.length));
    knobs.basic_block = tile.basic_block;
    knobs.round_rows = u32(stock_round_rows(tile, budget));
    Tiling t = make_tiling(whole.kind, whole.dims, knobs, target);
    tile.dims.rows = i64(end_item(t.deal, 0) - 1) % rows + 1;
    tile.basic_block = tile.basic_block && allows_basic_block(tile);
    t.last_round_rows = std::min(t.round_rows, u32(stock_round_rows(tile, budget)));
    return t;
  }
  return std::nullopt;
}

Tiling plainest_tiling(const Call& call, const Device& device) {
  const Target target = target_of(device);
  const Dims& d = call.dims;
  const auto with = [&](ColumnKnobs knobs) {
    return make_tiling(call.kind, d,
                       {d.inner > 1 ? kColumns : kStream, knobs.cores, knobs.tile, knobs.buffers, 1,
                        0, 0, knobs.width, 0, 0, 0},
                       target);
  };
  return with(plain_column_knobs({d.rows, d.length, d.inner, 0, 0}, device, [&](ColumnKnobs knobs) {
    const Tiling t = with(knobs);
    // Small chunks need long lists, so only the tile's own bytes must grow with it.
    return end_of(t.areas) + reserved_bytes(t, target) <= target.ub_bytes ||
           t.areas[kList].bytes > target.ub_bytes / 2;
  }));
}

}  // namespace

Work whole_work(const Problem& problem, const Device& device) {
  const auto elements = static_cast<double>(element_count(problem.shape()));
  const double bytes = elements * size_bytes(problem.dtype());
  return {bytes, bytes, elements / 64 * repeat_cycles(kind_of(problem), dims_of(problem), device)};
}

std::vector<UbRegion> regions_of(const Tiling& tiling) {
  const std::array<std::string, kAreaCount> names{is_vendors(tiling.schedule) ? "temp" : "work",
                                                  "squares",
                                                  "folds",
                                                  "statistics",
                                                  "list",
                                                  "f32 gamma and beta",
                                                  "offsets",
                                                  "collected",
                                                  "flags",
                                                  "mean and variance",
                                                  "gamma and beta",
                                                  buffered("y", tiling.output_slots),
                                                  buffered("x", tiling.input_slots)};
  return named_regions(tiling.areas, names);
}

std::unique_ptr<Space> make_space(const Problem& problem, const Device& device) {
  return std::make_unique<Tilings>(problem, device);
}

Baseline stock_call(const Problem& problem, const Device& device, Budget budget) {
  Baseline baseline{
      fmt::format("the vendor's {} call", problem.op), std::nullopt, true, {}, !loses_eps(problem)};
  const Call call = call_of(problem);
  const Target target = target_of(device);
  Knobs knobs{kApiCall, 1, 0, 1, 1, 0, 0, 0, 0, call.reuses_source, call.basic_block};
  const Tiling bare = make_tiling(call.kind, call.dims, knobs, target);
  const std::int64_t left =
      device.ub_bytes - i64(end_of(bare.areas) - stack_bytes(bare) + reserved_bytes(bare, target));
  const SizeRange sizes = stock_sizes(call);
  const std::int64_t bytes =
      std::min(budget.value_or(sizes.max_bytes), std::max(left, sizes.min_bytes));
  const StockPlan plan = plan_call(problem, bytes);
  if (!plan.tiling) {
    baseline.warnings = plan.warnings;
    return baseline;
  }
  knobs.round_rows = clipped(stock_round_rows(call, bytes));
  const Tiling t = make_tiling(call.kind, call.dims, knobs, target);
  note_defect(baseline, t);
  adopt(baseline, candidate_of(problem, device, t), regions_of(t), device);
  return baseline;
}

Baseline stock_operator(const Problem& problem, const Device& device) {
  Baseline baseline{fmt::format("the vendor's {} call in a buffered loop", problem.op),
                    std::nullopt,
                    true,
                    {},
                    !loses_eps(problem)};
  const Call call = call_of(problem);
  std::optional<Tiling> t =
      call.dims.inner > 1 ? std::nullopt : wrapper_tiling(call, target_of(device));
  if (t) {
    note_defect(baseline, *t);
  } else {
    t = plainest_tiling(call, device);
    baseline.name = kForcedBaseline;
    baseline.warnings.emplace_back(
        call.dims.inner > 1 ? "stock cannot run: the vendor's call works only on the last axis"
                            : "stock cannot run: the vendor's call cannot take a row this long");
  }
  adopt(baseline, candidate_of(problem, device, *t), regions_of(*t), device);
  return baseline;
}

}  // namespace tiletune::rows
