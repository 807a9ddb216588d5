#include "kernels/patterns/call/space.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/npu/areas.h"
#include "planner/search/axes.h"
#include "planner/temp_sizes/answers.h"

namespace tiletune::call {
namespace {

// Select and v200's Brcb destroy the top of UB, and nearly every function uses one of them.
std::int64_t spare_bytes(const Tiling& t, const Device& device) {
  return device.ub_bytes - i64(kScratchBytes + end_of(t.areas));
}

}  // namespace

std::vector<UbRegion> regions_of(const Tiling& t) {
  const std::array<std::string, kAreaCount> names{
      buffered("inputs", t.buffers), buffered("outputs", t.buffers), "shared inputs", "temp"};
  return named_regions(t.areas, names);
}

Tilings::Tilings(const Matrix& matrix, const Device& device, const TrialRun& run)
    : matrix_(matrix),
      device_(device),
      is_one_tile_(matrix.problem.scope == Scope::kCall || matrix.dims.split == kWhole) {
  const std::int64_t units = i64(units_of(matrix.dims));
  const Tiling least = tiling({});
  if (const char* why = refusal_of(std::min<std::int64_t>(units, least.tile_units))) {
    throw InputError(
        matrix.op.name,
        fmt::format("the vendor's {} cannot take this problem: {}", matrix.op.function.name, why),
        "Change the shape or the attribute");
  }
  trial_ = try_one_call(run);

  Axis temp =
      size_axis("temp", std::bind_front(&Tilings::usual_temps, this), [this](const Fields& knobs) {
        return std::vector<Cut>{{temp_range(tiling(knobs)).max_bytes, {i64(kBlockBytes), 256}}};
      });
  Axis tile = size_axis("tile", std::bind_front(&Tilings::usual_tiles, this),
                        std::bind_front(&Tilings::tile_cuts, this));
  tile.makes_items = true;
  if (is_one_tile_) {
    families = {{{}, {temp}}};
  } else {
    // A long row may leave no room for a second buffer.
    const Fields doubled = with_roomy_tile({{"buffers", 2}}, 1, {});
    const Values buffers = outline(doubled).fits_ub ? Values{2} : Values{1, 2};
    families = {{{},
                 {cores_axis(device, work(), ceil_div(units, least_units())), buffers_axis(buffers),
                  bypass_axis(device, work()), tile, temp}}};
  }
}

std::int64_t Tilings::least_units() const {
  const Dims& d = matrix_.dims;
  return std::max(matrix_.signature.grain, cuts_rows(d) ? 1 : i64(block_elements(d)));
}

const char* Tilings::refusal_of(std::int64_t units) const {
  if (units > matrix_.signature.most_units) return "one call takes fewer rows or columns";
  const Tile tile = matrix_.tile_of(units, device_.features());
  const char* refusal = matrix_.op.need(tile).refusal;
  return refusal != nullptr || !matrix_.op.limit ? refusal : matrix_.op.limit(tile);
}

SizeRange Tilings::temp_range(const Tiling& t) const {
  const auto sizes = [&](std::uint64_t units) {
    return useful_sizes(matrix_.need_of(matrix_.tile_of(i64(units), device_.features())));
  };
  const SizeRange tail = sizes(tail_units(t));
  const SizeRange full = t.deal.items == 1 ? tail : sizes(t.tile_units);
  return {std::max(full.min_bytes, tail.min_bytes), std::max(full.max_bytes, tail.max_bytes)};
}

Tiling Tilings::tiling(const Fields& knobs) const {
  const Knobs wish{knob_or(knobs, "cores", 1),
                   is_one_tile_ ? UINT32_MAX : knob_or(knobs, "tile", 1),
                   knob_or(knobs, "buffers", 1), knob_or(knobs, "bypass_l2", 0)};
  Tiling t = make_tiling(matrix_.dims, matrix_.form, wish, target_of(device_));
  t.in_ub = matrix_.problem.scope == Scope::kCall ? 1 : 0;
  place(t, std::max<std::int64_t>(knob_or(knobs, "temp", 0), temp_range(t).min_bytes));
  return t;
}

Fields Tilings::knobs_of(const Tiling& t) const {
  if (is_one_tile_) return {{"temp", t.temp_bytes}};
  return {{"cores", i64(t.deal.cores)},
          {"tile", i64(t.tile_units * unit_elements(t.dims))},
          {"buffers", t.buffers},
          {"temp", t.temp_bytes},
          {"bypass_l2", t.bypass}};
}

Outline Tilings::outline(const Fields& knobs) const {
  const Tiling t = tiling(knobs);
  const bool is_too_long =
      std::min<std::int64_t>(t.tile_units, i64(units_of(t.dims))) > matrix_.signature.most_units;
  return {knobs_of(t), t.temp_bytes, spare_bytes(t, device_) >= 0 && !is_too_long};
}

Realized Tilings::build(const Fields& knobs) const {
  const Tiling t = tiling(knobs);
  if (auto overflow = beyond_ub(knobs_of(t), regions_of(t), device_, i64(kScratchBytes)))
    return *overflow;
  for (const std::uint64_t units : {smaller(t.tile_units, units_of(t.dims)), tail_units(t)}) {
    if (const char* why = refusal_of(i64(units)))
      return Rejection{"the library's function cannot take the tile", knobs_of(t), why};
  }
  return candidate_of(t);
}

Work Tilings::work_of(double units) const {
  const Dims& d = matrix_.dims;
  const auto elements = units * static_cast<double>(cuts_rows(d) ? d.columns : d.rows);
  // An element costs the same in any tile, less the start of each instruction. How a row is reduced
  // can depend on the tile, so there only one pass over the data is certain.
  constexpr double kWithoutStarts = 0.8;
  const double one_pass = elements * d.element_bytes / emu::kRepeatBytes;
  Work work{.vector_cycles = d.split == kElements && trial_.units >= 1024
                                 ? kWithoutStarts * trial_.vector_cycles * units /
                                       static_cast<double>(trial_.units)
                                 : std::min(one_pass, trial_.vector_cycles * units /
                                                          static_cast<double>(trial_.units)) /
                                       2,
            .l2 = matrix_.problem.l2};
  for (std::uint32_t i = 0; i < matrix_.form.tensors; ++i) {
    if (matrix_.form.extents[i] != kMatrix) continue;
    (i < matrix_.form.inputs ? work.loaded_bytes : work.stored_bytes) +=
        elements * matrix_.form.element_bytes[i];
  }
  return work;
}

Work Tilings::work() const { return work_of(static_cast<double>(units_of(matrix_.dims))); }

Candidate Tilings::candidate_of(Tiling t) const {
  const Dims& d = t.dims;
  if (matrix_.op.tiling) {
    host::platform.features = &device_.features();
    const auto fill = [&](std::uint32_t* words, std::uint64_t units) {
      const Tile tile = matrix_.tile_of(i64(units), device_.features());
      std::ranges::copy(matrix_.op.tiling(tile, t.temp_bytes).words, words);
    };
    if (t.tile_units <= units_of(d)) fill(t.full_tiling, t.tile_units);
    if (tail_units(t) != t.tile_units) fill(t.tail_tiling, tail_units(t));
  }
  Candidate candidate = candidate_with(t, 0, t.deal.cores, knobs_of(t));
  flag_side_effects(candidate, t.bypass != 0, false);
  const std::uint64_t tile_bytes = t.tile_units * (cuts_rows(d) ? d.columns : 1) * d.element_bytes;
  const bool has_other_strides =
      d.split == kRows &&
      std::ranges::any_of(std::span(t.form.extents, t.form.tensors), [](Extent e) {
        return e == kPerRow || e == kRowBlocks || e == kLeading;
      });
  // Which tiles go past L2 depends on their numbers, and each extent has its own alignment.
  const bool cores_differ = has_other_strides || t.bypass % kBypassPeriod != 0;
  candidate.classes =
      cores_differ ? every_core(candidate.block_dim) : classes_of(t.deal, tile_bytes);

  const std::int64_t tiles = i64(end_item(t.deal, 0));
  const double units = static_cast<double>(smaller(tiles * t.tile_units, units_of(d)));
  Work first = work_of(units);
  if (!device_.features().padded_copies) first.stored_bytes = 0;  // some go by the scalar unit
  candidate.lower_bound_us = bound_of(matrix_.problem, device_, candidate.block_dim, first);

  const double trials = units / static_cast<double>(trial_.units);
  const double tightness =
      t.temp_bytes == 0 ? 0 : static_cast<double>(temp_range(t).min_bytes) / t.temp_bytes;
  const double calls = d.split == kElements ? static_cast<double>(tiles)
                                            : std::max<double>(static_cast<double>(tiles), trials);
  const double copies = device_.features().padded_copies ? 0
                        : cuts_rows(d)                   ? units
                                                         : static_cast<double>(tiles * i64(d.rows));
  candidate.steps = std::llround(
      calls * static_cast<double>(trial_.instructions + 4 * t.form.tensors) +
      trials * tightness * static_cast<double>(trial_.most_instructions) + 10 * copies);
  return candidate;
}

Trial Tilings::try_one_call(const TrialRun& run) const {
  constexpr std::int64_t kTrialElements = 2048;
  const Dims& d = matrix_.dims;
  Trial trial;
  trial.units =
      std::min({i64(units_of(d)), matrix_.signature.most_units,
                round_up(ceil_div(kTrialElements, i64(unit_elements(d))), least_units())});
  if (d.split == kWhole) trial.units = i64(d.rows);
  Problem one_tile = matrix_.problem;
  one_tile.inputs[0].shape = matrix_.tile_of(trial.units, device_.features()).dims;
  one_tile.scope = Scope::kCall;
  Tiling t = make_tiling(Matrix(matrix_.op, one_tile).dims, matrix_.form, {1, UINT32_MAX, 1, 0},
                         target_of(device_));
  t.in_ub = 1;
  const SizeRange range = temp_range(t);
  const std::int64_t room = spare_bytes(t, device_);
  if (range.min_bytes > room || refusal_of(trial.units) != nullptr) return trial;
  const auto profile_with = [&](std::int64_t temp_bytes) {
    place(t, temp_bytes);
    return run(one_tile, candidate_of(t));
  };
  const emu::CoreProfile roomy = profile_with(std::min(range.max_bytes, room));
  trial.vector_cycles = static_cast<double>(roomy.busy_cycles[emu::Pipe::kVector] -
                                            roomy.stall_cycles[emu::StallCause::kBankConflict]);
  trial.instructions = roomy.counts.total();
  trial.most_instructions = profile_with(range.min_bytes).counts.total();
  return trial;
}

// Pieces of a core's share.
std::vector<Cut> Tilings::tile_cuts(const Fields& knobs) const {
  const Dims& d = matrix_.dims;
  const std::int64_t unit = i64(unit_elements(d));
  const std::int64_t share =
      round_up(ceil_div(i64(units_of(d)), knob_or(knobs, "cores", 1)), least_units());
  Values grains{least_units() * unit};
  // Tiles of whole cache lines can go to any core.
  Tiling one_row = tiling({});
  one_row.tile_units = 1;
  const std::int64_t line_rows = i64(tiles_per_line(one_row, target_of(device_)));
  for (const std::int64_t units : cuts_rows(d) ? Values{8, line_rows} : Values{64, 256}) {
    if (units * unit > grains.back()) grains.push_back(units * unit);
  }
  return {{share * unit, grains}};
}

// With as much temp space as the tile can use, or the budget allows.
Fields Tilings::with_roomy_tile(Fields knobs, std::int64_t tile, Budget budget) const {
  knobs.set("tile", tile);
  knobs.set("temp", std::min(temp_range(tiling(knobs)).max_bytes, budget.value_or(INT64_MAX)));
  return knobs;
}

// The largest that fits so, as equal pieces of a core's share. If none does, the smallest.
std::int64_t Tilings::roomy_tile(const Fields& knobs, std::int64_t least_tiles,
                                 Budget budget) const {
  const Cut cut = tile_cuts(knobs)[0];
  const std::int64_t least = cut.grains[0];
  const std::int64_t most = std::min(ceil_div(cut.total, least_tiles), device_.ub_bytes);
  const std::int64_t largest =
      least * largest_passing(ceil_div(most, least), [&](std::int64_t n) {
        const Outline tried = outline(with_roomy_tile(knobs, n * least, budget));
        return tried.fits_ub && tried.stack_bytes <= budget.value_or(INT64_MAX);
      });
  const bool is_coarse = !device_.features().padded_copies && largest >= cut.grains.back();
  const std::int64_t grain = is_coarse ? cut.grains.back() : least;
  return even_size(cut.total, std::max(round_down(largest, grain), grain), grain);
}

Values Tilings::usual_tiles(const Fields& knobs) const {
  const Cut cut = tile_cuts(knobs)[0];
  const std::int64_t most = std::max(largest_size(*this, knobs, "tile", cut), cut.grains[0]);
  Values sizes{roomy_tile(knobs, 1, {})};
  for (const std::int64_t wish : {most / 8, most / 4, most / 3, most / 2, most * 3 / 4, most}) {
    const std::int64_t grain = wish >= 4 * cut.grains.back() ? cut.grains.back() : cut.grains[0];
    const std::int64_t size = even_size(cut.total, std::max(round_down(wish, grain), grain), grain);
    if (std::ranges::count(sizes, size) == 0) sizes.push_back(size);
  }
  return sizes;
}

// One round, or a few. The smaller ones are for the Pareto front.
Values Tilings::usual_temps(const Fields& knobs) const {
  const Tiling t = tiling(knobs);
  const SizeRange range = temp_range(t);
  const std::int64_t room = round_down(
      t.temp_bytes + std::max<std::int64_t>(spare_bytes(t, device_), 0), i64(kBlockBytes));
  Values sizes{std::clamp(room, range.min_bytes, range.max_bytes)};
  for (const std::int64_t rounds : is_one_tile_ ? Values{2, 3, 4, 8, 16, 32} : Values{2, 8}) {
    const std::int64_t size = std::max(round_up(range.max_bytes / rounds, 256), range.min_bytes);
    if (size < sizes.back()) sizes.push_back(size);
  }
  if (is_one_tile_ && range.min_bytes < sizes.back()) sizes.push_back(range.min_bytes);
  return sizes;
}

std::optional<Candidate> Tilings::usual_way(const StockLoop& loop, Budget budget) const {
  Fields knobs{{"cores", loop.cores}, {"buffers", 2}, {"bypass_l2", loop.bypass_l2}};
  knobs = with_roomy_tile(knobs, roomy_tile(knobs, loop.least_tiles, budget), budget);
  if (!outline(knobs).fits_ub) {
    // Not even the smallest tile has room for all that it could use.
    knobs.set("temp", 0);
    if (!outline(knobs).fits_ub) knobs.set("buffers", 1);
    knobs.set("temp", std::min(usual_temps(knobs)[0], budget.value_or(INT64_MAX)));
  }
  Realized way = build(knobs);
  auto* candidate = std::get_if<Candidate>(&way);
  if (candidate == nullptr || candidate->stack_bytes > budget.value_or(INT64_MAX))
    return std::nullopt;
  return std::move(*candidate);
}

}  // namespace tiletune::call
