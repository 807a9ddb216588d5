#include "planner/patterns/rows/stock_call.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "planner/search/axes.h"

namespace tiletune::rows {
namespace {

Dims dims_for(const Tiler& tiler, const VendorCall& call) {
  Dims dims = tiler.dims;
  if (tiler.widens_for(call)) dims.element_bytes = 4;
  return dims;
}

// "the vendor's RmsNorm call (isBasicBlock, through f32)"
std::string name_of(const VendorCall& call, const Tiling& t) {
  std::vector<std::string> details;
  if (t.api_option != 0) details.push_back(call.option_name);
  if (t.api_widens != 0) details.emplace_back("through f32");
  if (t.pack != 0) details.emplace_back("on rows that travel packed");
  if (t.schedule == kApiChunks) details.emplace_back("on chunks of a row");
  if (t.schedule == kApiCall && t.tile_rows < t.dims.rows) details.emplace_back("in slices");
  const std::string name = fmt::format("the vendor's {} call", call.function);
  return details.empty() ? name : fmt::format("{} ({})", name, fmt::join(details, ", "));
}

}  // namespace

StockCall::StockCall(const Tiler& tiler, const VendorCall& call, bool option)
    : tiler_(tiler),
      call_(call),
      option_(option),
      whole_(dims_for(tiler, call), option, tiler.needs.has_registers != 0) {}

Knobs StockCall::knobs_for(Schedule schedule) const {
  Knobs knobs{};
  knobs.schedule = schedule;
  knobs.cores = knobs.buffers = knobs.parts = 1;
  knobs.second = &call_ == tiler_.op.call ? 0 : 1;
  return knobs;
}

Tiling StockCall::tiling(Knobs knobs, std::int64_t rows, Budget temp_bytes) const {
  Call tile = whole_.on(rows);
  // v200 does not load zeros into the padding, and nor does packing.
  if (knobs.schedule == kApi)
    tile.option = call_.option_for(tile, tiler_.device.features().padded_copies && knobs.pack == 0);
  knobs.tile = clipped(rows * tile.H);
  if (call_.has_rounds)
    knobs.round_rows =
        clipped(call_.round_rows(tile, temp_bytes.value_or(call_.sizes(tile).max_bytes)));
  return tiler_.tiling(knobs, tile.option);
}

std::int64_t StockCall::ub_left() const {
  const Tiling bare = tiling(knobs_for(kApiCall), 1);
  return std::min(tiler_.device.ub_bytes - tiler_.scratch_bytes(bare),
                  tiler_.device.usable_ub_bytes()) -
         i64(end_of(bare.areas) - stack_bytes(bare));
}

Baseline StockCall::alone(Budget budget) const {
  if (tiler_.widens_for(call_)) return fitted(budget);
  const SizeRange sizes = call_.sizes(whole_);
  const std::int64_t bytes =
      std::min(budget.value_or(sizes.max_bytes), std::max(ub_left(), sizes.min_bytes));
  Tiling t = tiling(knobs_for(kApiCall), whole_.M, sizes.max_bytes);
  if (const auto defect = call_.tiling_defect(whole_, bytes))
    return {name_of(call_, t), std::nullopt, true, {warning_of(*defect)}};
  t = tiling(knobs_for(kApiCall), whole_.M, bytes);
  const std::int64_t used = i64(t.areas[kWork].bytes);
  t.areas[kWork].bytes = std::min(bytes, used);
  Baseline baseline = way(t, "");
  if (bytes < used) {
    baseline.sound = false;
    baseline.warnings.insert(baseline.warnings.begin(),
                             fmt::format("stock is undersized at {} B: its kernel uses {} B",
                                         with_commas(bytes), with_commas(used)));
  }
  return baseline;
}

Baseline StockCall::fitted(Budget budget) const {
  const Knobs knobs = knobs_for(kApiCall);
  const std::int64_t room = std::min(budget.value_or(INT64_MAX), ub_left());
  const auto fits = [&](const Tiling& t) {
    return i64(stack_bytes(t)) <= room && (t.round_rows != 0 || !call_.has_rounds);
  };
  // Data in UB may have anything in its padding.
  const bool applies = !option_ || call_.option_for(whole_.on(8), false);
  if (applies && !tiler_.widens_for(call_) && call_.most_rows(whole_) == whole_.M && room >= 0) {
    if (const Tiling t = tiling(knobs, whole_.M, room); fits(t)) return way(t, "");
  }
  const std::int64_t most = largest_passing(
      std::min<std::int64_t>(whole_.M, 1 << 16),
      [&](std::int64_t rows) { return i64(stack_bytes(tiling(knobs, rows))) <= room; });
  const std::int64_t rows = call_.most_rows(whole_.on(most));
  const Tiling t = tiling(knobs, std::max<std::int64_t>(rows, 1));
  if (applies && rows != 0 && fits(t)) return way(t, "");
  return {name_of(call_, t),
          std::nullopt,
          true,
          {fmt::format("stock cannot run: {} B of temp buffer do not suffice for its call",
                       with_commas(std::max<std::int64_t>(room, 0)))}};
}

// The caller reserves every buffer, even where a core has one tile, and the vendor's max_bytes.
bool StockCall::fits_loop(const Knobs& knobs, std::int64_t rows) const {
  const Needs& needs = tiler_.needs;
  const Tiling t = tiling(knobs, rows);
  const std::int64_t outputs = knobs.one_output != 0 ? 1 : knobs.buffers;
  const std::int64_t elements =
      (knobs.buffers + outputs * needs.applies) * rows * i64(slot_pitch(t)) +
      outputs * needs.results * round_up(rows, i64(block_elements(t.dims))) +
      std::int64_t{needs.parameters} * t.pitch;
  const std::int64_t temp_bytes = i64(t.areas[kWork].bytes);
  const std::int64_t bytes =
      elements * i64(t.dims.element_bytes) + i64(stack_bytes(t)) +
      std::max<std::int64_t>(call_.sizes(whole_.on(rows)).max_bytes - temp_bytes, 0);
  const bool has_scratch = call_.uses_select || tiler_.target.whole_blocks || needs.applies == 0;
  return std::max(bytes, i64(end_of(t.areas))) <= (has_scratch
                                                       ? tiler_.device.ub_bytes - i64(kScratchBytes)
                                                       : tiler_.device.usable_ub_bytes());
}

std::optional<Baseline> StockCall::whole_rows(const Knobs& knobs, const StockLoop& loop) const {
  const Deal deal = tiling(knobs, 1).deal;
  const std::int64_t share = i64(largest_share(deal));
  // Basic blocks have 8 rows, and results leave in whole blocks.
  const std::int64_t piece = ceil_div(share, loop.least_tiles);
  const std::int64_t wish = std::min({share, piece > 4 ? round_up(piece, 8) : piece, i64(1 << 16)});
  std::int64_t rows = call_.most_rows(
      whole_.on(largest_passing(wish, [&](std::int64_t some) { return fits_loop(knobs, some); })));
  const auto can_store = [&] { return can_store_each_call(tiling(knobs, rows), tiler_.target); };
  if (rows != 0 && !can_store()) rows = round_down(rows, i64(block_elements(tiler_.dims)));
  if (rows == 0 || whole_.H > call_.longest_row || !can_store()) return std::nullopt;

  const Tiling t = tiling(knobs, rows);
  const Call tile = call_of(t);
  Call last = tile.on(i64(end_item(deal, 0) - 1) % rows + 1);
  last.option = tile.option && call_.option_for(last, true);
  const char* buffers = knobs.buffers == 1      ? " in a loop with single buffers"
                        : knobs.one_output != 0 ? " in a loop with two buffers for x"
                                                : " in a buffered loop";
  return way(t, buffers + loop.name, call_.round_rows(last, call_.sizes(tile).max_bytes));
}

Baseline StockCall::chunks(Knobs knobs, const StockLoop& loop) const {
  constexpr std::int64_t kUnit = 64;
  knobs.schedule = kApiChunks;
  const auto with = [&](std::int64_t units) {
    knobs.tile = clipped(units * kUnit);
    return tiler_.tiling(knobs, option_ && knobs.second != 0);
  };
  const std::int64_t most = largest_passing(tiler_.device.ub_bytes / kUnit, [&](auto units) {
    const Tiling t = with(units);
    return end_of(t.areas) + (t.input_slots == 1 ? t.areas[kInput].bytes : 0) + kScratchBytes <=
           tiler_.target.ub_bytes;
  });
  return way(with(std::max<std::int64_t>(most, 1)), " in a buffered loop" + loop.name);
}

std::vector<Baseline> StockCall::in_loop(const StockLoop& loop, bool may_pack) const {
  Knobs knobs = knobs_for(kApi);
  knobs.cores = loop.cores;
  knobs.bypass = loop.bypass_l2;
  knobs.buffers = 2;
  std::vector<Baseline> ways;
  const auto offer = [&] {
    if (auto one = whole_rows(knobs, loop)) ways.push_back(std::move(*one));
  };
  offer();
  if (ways.empty() && !tiler_.op.applies) return {chunks(knobs, loop)};
  if (ways.empty()) {
    knobs.buffers = 1;
    offer();
    knobs.buffers = 2;
    knobs.one_output = 1;
    offer();
  } else if (may_pack) {
    knobs.pack = 1;
    offer();
  }
  return ways;
}

Baseline StockCall::way(const Tiling& t, const std::string& loop_name,
                        std::int64_t last_round_rows) const {
  const auto flaw = tiler_.flaw_of(t);
  Baseline baseline{name_of(call_, t) + loop_name, {}, true, {}, !flaw};
  if (const auto defect = call_.kernel_defect(call_of(t), t.round_rows)) {
    baseline.sound = false;
    baseline.warnings.push_back(warning_of(*defect));
  }
  Candidate candidate = tiler_.candidate(t, last_round_rows);
  if (flaw && flaw->option && t.api_option != 0)
    candidate.knobs.set(flaw->option->name, flaw->option->value);
  adopt(baseline, std::move(candidate), regions_of(tiler_.op, t), tiler_.device);
  return baseline;
}

}  // namespace tiletune::rows
