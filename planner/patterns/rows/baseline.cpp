// Stock: the vendor's calls, alone or in the loops that a competent caller would put around them.
// Where there is none that can run, it is what a first attempt at a kernel would be.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "planner/patterns/rows/rows_lookup.h"
#include "planner/patterns/rows/stock_call.h"
#include "planner/search/axes.h"

namespace tiletune::rows {
namespace {

// Each row of a longer one is a burst that is worth its cost.
constexpr std::uint64_t kLongestPacked = 255;

// In registers where it can be, and unrolled twice, as the vendor's operators mostly are.
Knobs plain_knobs(const Tiler& tiler, const StockLoop& loop, Schedule schedule, std::int64_t tile) {
  Knobs knobs{};
  knobs.schedule = schedule;
  knobs.cores = loop.cores;
  knobs.tile = clipped(tile);
  knobs.buffers = 2;
  knobs.parts = 1;
  knobs.width = usual_width(tiler.dims, loop.cores, larger(tile, 1));
  knobs.bypass = loop.bypass_l2;
  knobs.unroll = std::min(usual_unroll(tiler.dims), 2U);
  knobs.pack = tiler.needs.fuses != 0 && tiler.dims.length <= kLongestPacked ? 1 : 0;
  knobs.gather = usually_gathers(tiler.dims) ? 1 : 0;
  return knobs;
}

// In multiples of `unit`, and at least one.
Tiling largest_tiling(const Tiler& tiler, const StockLoop& loop, Schedule schedule,
                      std::int64_t unit, const std::function<bool(const Tiling&)>& fits) {
  const auto with = [&](std::int64_t units) {
    return tiler.tiling(plain_knobs(tiler, loop, schedule, units * unit));
  };
  std::int64_t most = tiler.device.ub_bytes / std::max<std::int64_t>(unit, 2);
  if (loop.least_tiles > 1) {
    const std::int64_t elements = i64(tiler.dims.rows * tiler.dims.length * tiler.dims.inner);
    most = std::min(most, ceil_div(elements, loop.least_tiles * loop.cores * unit));
  }
  return with(std::max<std::int64_t>(
      1, largest_passing(most, [&](std::int64_t units) { return fits(with(units)); })));
}

Tiling plainest_tiling(const Tiler& tiler, const StockLoop& loop, Budget budget) {
  const bool in_ub = tiler.problem.scope == Scope::kCall;
  const auto fits = [&](const Tiling& t) {
    return i64(end_of(t.areas)) + tiler.scratch_bytes(t) <= tiler.device.ub_bytes &&
           i64(end_of(t.areas)) <= tiler.device.usable_ub_bytes() &&
           (!in_ub || !budget || i64(stack_bytes(t)) <= *budget);
  };
  const std::int64_t length = i64(tiler.dims.length);
  Tiling t = tiler.dims.inner > 1
                 ? largest_tiling(tiler, loop, kColumns, 64, fits)
                 : largest_tiling(tiler, loop, in_ub ? kBatchCall : kBatch, length, fits);
  if (t.schedule == kBatch && (!fits(t) || (tiler.has_call() && t.unroll == 0))) {
    // Small chunks need long lists, so only the tile's own bytes must grow with it.
    t = largest_tiling(tiler, loop, kStream, 64, [&](const Tiling& one) {
      return fits(one) || one.areas[kList].bytes > tiler.target.ub_bytes / 2;
    });
  }
  return t;
}

// A user of a chip with registers has operators that are written for those, and tiled with care.
std::vector<Baseline> plain_ways_in_registers(const Tiler& tiler, Budget budget,
                                              const std::string& warning) {
  std::vector<Baseline> ways;
  for (const StockLoop& loop : stock_loops(tiler.device, tiler.whole_work())) {
    const Tiling t = plainest_tiling(tiler, loop, budget);
    Baseline& way =
        ways.emplace_back(Baseline{"our plainest schedule in registers" + loop.name + " (forced)",
                                   std::nullopt,
                                   true,
                                   {warning}});
    way.is_forced = true;
    adopt(way, tiler.candidate(t), regions_of(tiler.op, t), tiler.device);
  }
  return ways;
}

Baseline forced(const Tiler& tiler, Budget budget, const std::string& reason) {
  const std::string warning = "a schedule of ours stands in for stock, since " + reason;
  if (tiler.needs.fuses != 0) {
    const std::vector<Baseline> ways = plain_ways_in_registers(tiler, budget, warning);
    Baseline usual = ways[0];
    for (const Baseline& way : ways) usual.add_rival(way);
    return usual;
  }
  const Tiling t = plainest_tiling(tiler, stock_loops(tiler.device, tiler.whole_work())[0], budget);
  Baseline baseline{
      "our plainest schedule at its largest tile (forced)", std::nullopt, true, {warning}};
  baseline.is_forced = true;
  adopt(baseline, tiler.candidate(t), regions_of(tiler.op, t), tiler.device);
  return baseline;
}

// The op's call as its attributes ask for it, and then the others that a caller may choose.
std::vector<StockCall> stock_calls(const Tiler& tiler) {
  const bool asked = tiler.op.call->option(tiler.problem);
  std::vector<StockCall> calls{{tiler, *tiler.op.call, asked}};
  for (const VendorCall* call : {tiler.op.call, tiler.op.second_call}) {
    if (call == nullptr || !call->exists_on(tiler.device)) continue;
    if (call != tiler.op.call) calls.emplace_back(tiler, *call, false);
    if (call->option_kind == VendorCall::Option::kWhereItApplies ||
        (call->option_kind == VendorCall::Option::kIfXMayBeDestroyed && tiler.may_destroy_x(*call)))
      calls.emplace_back(tiler, *call, true);
  }
  return calls;
}

Baseline stock_in_ub(const Tiler& tiler, Budget budget) {
  const std::vector<StockCall> calls = stock_calls(tiler);
  Baseline usual = calls[0].alone(budget);
  for (const StockCall& call : std::span(calls).subspan(1)) usual.add_rival(call.fitted(budget));
  return usual;
}

Baseline stock_in_a_loop(const Tiler& tiler) {
  const bool may_pack =
      tiler.dims.length <= kLongestPacked && tiler.dims.length != padded_length(tiler.dims);
  std::optional<Baseline> usual;
  for (const StockLoop& loop : stock_loops(tiler.device, tiler.whole_work())) {
    for (const StockCall& call : stock_calls(tiler)) {
      for (Baseline& way : call.in_loop(loop, may_pack)) {
        usual ? usual->add_rival(std::move(way)) : void(usual = std::move(way));
      }
    }
  }
  if (!usual) return forced(tiler, {}, "the vendor's call cannot take a row this long");
  if (tiler.op.applies && tiler.dims.length < block_elements(tiler.dims)) {
    const char* caution =
        "the vendor's shipped operator may be faster than stock: its call pads each of these "
        "short rows to 32 B, which an operator need not do";
    usual->warnings.emplace_back(caution);
    for (Baseline& rival : usual->rivals) rival.warnings.emplace_back(caution);
  }
  if (tiler.needs.fuses != 0) {
    for (Baseline& way : plain_ways_in_registers(
             tiler, {},
             "a schedule of ours stands in for the vendor's operator, which is written for "
             "registers, since it is faster than the vendor's call in any loop"))
      usual->add_rival(std::move(way));
  }
  return std::move(*usual);
}

}  // namespace

Baseline make_baseline(const Tiler& tiler, Budget budget) {
  if (tiler.op.call == nullptr) return forced(tiler, budget, "the vendor has no call for this op");
  if (!has_library_call(tiler.problem.op, tiler.device))
    return forced(tiler, budget, "the vendor has no call for this op on this chip");
  if (tiler.dims.inner > 1)
    return forced(tiler, budget, "the vendor's call works only on trailing axes");
  if (!tiler.has_call())
    return {
        "none", {}, false, {"there is no stock: the vendor's call for this chip is not emulated"}};
  return tiler.problem.scope == Scope::kCall ? stock_in_ub(tiler, budget) : stock_in_a_loop(tiler);
}

}  // namespace tiletune::rows
