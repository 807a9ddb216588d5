#include <fmt/format.h>

#include <algorithm>

#include "kernels/ops/groupnorm/groupnorm_lookup.h"
#include "kernels/ops/groupnorm/plan/planner.h"
#include "planner/npu/fusion.h"

namespace tiletune::groupnorm {
namespace {

constexpr std::array kApplyNames{"scalars", "broadcast", "elementwise"};
constexpr std::int64_t kLargestTile = 16384;
constexpr std::int64_t kLeastPart = 2048;

Range elements_of(const Tiling& t, Range items) {
  const auto index = [&](std::int64_t item) {
    return item / t.parts * i64(group_elements(t.dims)) + item % t.parts * t.part_elements;
  };
  return {index(items.begin), index(items.end)};
}

Tiling stream_of(const Setting& setting, const Fields& knobs) {
  const auto apply = std::ranges::find(kApplyNames, knobs.text("apply")) - kApplyNames.begin();
  Tiling t = stream_tiling(
      setting.dims,
      {std::min(knob_or(knobs, "cores", 1), setting.target.cores), knob_or(knobs, "parts", 1),
       knob_or(knobs, "tile", 1), knob_or(knobs, "buffers", 1), knob_or(knobs, "resident", 0),
       knob_or(knobs, "fold", 1), knob_or(knobs, "mask", 64), static_cast<Apply>(apply),
       setting.has_registers() ? unroll_of(knobs) : 0},
      setting.target);
  t.bypass_l2 = knob_or(knobs, "bypass_l2", 0);
  return t;
}

bool suits(const Setting& setting, Apply apply) {
  // Tables cost the vector unit more than scalars do, so they are for short channels only.
  constexpr std::int64_t kLongestTabled = 2040;
  const std::int64_t size = setting.channel_size();
  if (apply == kBroadcast) return size % 8 == 0 && size <= kLongestTabled;
  return apply == kScalars || size == 1;
}

Apply fused_apply(const Setting& setting) {
  return setting.channel_size() == 1 ? kElementwise : kScalars;
}

// Splitting is worth a barrier only if it evens out the cores.
Values part_counts(const Setting& setting) {
  const std::int64_t cores = setting.device.cores;
  const auto share = [&](std::int64_t parts) {
    return static_cast<double>(ceil_div(setting.groups() * parts, cores)) /
           static_cast<double>(parts);
  };
  Values counts{1};
  std::int64_t best = 1;
  for (std::int64_t parts = 2; parts <= std::min(cores, setting.group_size() / kLeastPart);
       ++parts) {
    if (setting.groups() * parts > cores * std::int64_t{kMaxSplitItems}) break;
    if (share(parts) < 0.85 * share(counts.back())) counts.push_back(parts);
    if (share(parts) < 0.98 * share(best)) best = parts;
  }
  if (std::ranges::count(counts, best) == 0) counts.push_back(best);
  return counts;
}

Values stream_cores(const Setting& setting, const Fields& knobs) {
  const std::int64_t parts = knobs.integer("parts");
  Values cores = core_counts(setting.device, whole_work(setting), setting.groups() * parts);
  if (parts > 1) cores = {cores.back()};
  if (setting.target.whole_blocks && setting.group_size() < 64) cores.push_back(1);
  return cores;
}

std::int64_t tile_granule(const Tiling& t) {
  return i64(stream_granule(t.dims, static_cast<Apply>(t.apply)));
}

std::int64_t largest_tile(const Tiling& t) {
  return std::min(kLargestTile, round_up(t.part_elements, tile_granule(t)));
}

// Equal tiles, on whole L2 lines where that costs little.
std::int64_t even_tile(const Tiling& t, std::int64_t wish) {
  const std::int64_t step = t.apply != kBroadcast && wish >= 2048 ? 256 : tile_granule(t);
  return std::min(even_size(t.part_elements, wish, step),
                  round_up(t.part_elements, tile_granule(t)));
}

// Down to the last rung of the ladder that is a quarter of the largest.
bool has_large_tile(const Tiling& t) {
  const Values rungs = ladder(ceil_div(largest_tile(t), 4) - 1, largest_tile(t));
  return t.tile_elements >= even_tile(t, rungs[1]);
}

Values stream_tiles(const Setting& setting, const Fields& knobs) {
  const Tiling dealt = stream_of(setting, knobs);
  const std::int64_t least =
      std::clamp<std::int64_t>(elements_of(dealt, items_of(dealt.deal, 0)).size() / 128, 64, 1024);
  // Small tiles only show what a smaller budget would cost, and that wants all cores.
  const bool has_most_cores = knobs.integer("cores") == stream_cores(setting, knobs).back();
  Values tiles;
  for (const std::int64_t wish : ladder(least, largest_tile(dealt))) {
    if (4 * wish >= largest_tile(dealt) || has_most_cores) tiles.push_back(even_tile(dealt, wish));
  }
  return tiles;
}

std::vector<Cut> stream_cuts(const Setting& setting, const Fields& knobs) {
  const Tiling dealt = stream_of(setting, knobs);
  const std::int64_t channel = setting.channel_size();
  Cut cut{dealt.part_elements, {tile_granule(dealt)}};
  if (dealt.apply != kBroadcast) cut.grains.push_back(256);
  if (dealt.apply == kScalars && channel > 8) cut.grains.push_back(channel);
  return {cut};
}

Cut resident_cut(const Tiling& t) {
  return {ceil_div(t.part_elements, t.tile_elements) * (t.parts == 1 ? 1 : i64(t.deal.per_core)),
          {1}};
}

// None, or as many tiles as UB holds.
Values residencies(const Setting& setting, Fields knobs) {
  const std::int64_t capacity = i64(setting.target.ub_bytes);
  knobs.set("resident", capacity / i64(kBankCycleBytes));
  const Tiling all = stream_of(setting, knobs);
  const std::int64_t excess = i64(end_of(all.areas)) - capacity;
  if (excess <= 0) return {0, all.resident_tiles};
  const std::int64_t slot_bytes = i64(all.areas[kInput].bytes / all.input_slots);
  const std::int64_t some =
      all.input_slots - ceil_div(excess, slot_bytes) - knobs.integer("buffers");
  return some > 0 && has_large_tile(all) ? Values{0, some} : Values{0};
}

CoreKey stream_key(const Setting& setting, const Tiling& t, std::int64_t core) {
  const Range items = items_of(t.deal, core);
  const Range elements = elements_of(t, items);
  const std::int64_t size = setting.channel_size();
  const Range channels{elements.begin / size, ceil_div(elements.end, size)};
  const std::int64_t at_once = t.apply == kScalars ? 0 : t.tile_elements / size;
  return {items.size(), items.begin % t.parts,
          i64(elements.begin * t.dims.element_bytes % kLineBytes),
          window_key(t, channels, t.apply == kElementwise ? INT32_MAX : at_once),
          setting.target.whole_blocks ? core : 0};  // its relays and its tails differ
}

}  // namespace

std::vector<Family> stream_families(const Setting& setting) {
  if (setting.in_ub()) return {};
  const auto on = [&](auto function) { return std::bind_front(function, std::cref(setting)); };
  const auto buffers = [&](const Fields& knobs) {
    return has_large_tile(stream_of(setting, knobs)) ? Values{1, 2, 3} : Values{2, 4};
  };
  Axis resident = size_axis("resident", on(residencies), [&](const Fields& knobs) {
    return std::vector{resident_cut(stream_of(setting, knobs))};
  });
  resident.least = 0;
  // A narrower mask only adds a level of folding.
  const std::vector<Axis> axes{parts_axis(part_counts(setting), setting.device.cores),
                               cores_axis(setting.device, on(stream_cores)),
                               count_axis("fold", {1, 2}, {1, 2, 3}),
                               count_axis("mask", Values{64}),
                               size_axis("tile", on(stream_tiles), on(stream_cuts)),
                               buffers_axis(buffers),
                               resident,
                               bypass_axis(setting.device, whole_work(setting))};
  std::vector<Family> families;
  for (const Apply apply : {kScalars, kBroadcast, kElementwise}) {
    if (!suits(setting, apply)) continue;
    Family family{{{"schedule", "stream"}, {"apply", kApplyNames[apply]}}, axes};
    if (setting.has_registers()) {
      family.fixed.set("fuse", 0);
      family.is_usual = !suits_registers(setting.dims);
    }
    families.push_back(family);
    if (!setting.has_registers() || apply != fused_apply(setting)) continue;
    family.is_usual = !family.is_usual;
    std::erase_if(family.axes,
                  [](const Axis& axis) { return axis.knob == "fold" || axis.knob == "mask"; });
    *std::ranges::find(family.axes, "buffers", &Axis::knob) = buffers_axis(Values{2});
    families.push_back(fused_family(family, kMostUnroll, kMostUnroll));
  }
  return families;
}

Draft draft_stream(const Setting& setting, const Fields& wish) {
  const Tiling t = stream_of(setting, wish);
  Fields knobs{{"schedule", "stream"},
               {"cores", i64(t.deal.cores)},
               {"tile", t.tile_elements},
               {"buffers", std::max(t.input_slots - t.resident_tiles, t.output_slots)},
               {"resident", t.resident_tiles},
               {"parts", t.parts},
               {"apply", kApplyNames[t.apply]}};
  if (t.unroll == 0) {
    knobs.set("fold", t.fold_depth);
    knobs.set("mask", t.reduce_mask);
  }
  knobs.set("bypass_l2", t.bypass_l2);
  if (setting.has_registers()) knobs.set("fuse", t.unroll != 0 ? 1 : 0);
  if (t.unroll != 0) knobs.set("unroll", t.unroll);
  return {t, kStream, std::move(knobs)};
}

std::optional<Rejection> stream_objection(const Setting& setting, const Draft& draft) {
  const auto& [t, schedule, knobs] = draft;
  if (t.apply == kBroadcast && t.tile_elements % setting.channel_size() != 0) {
    return Rejection{"tile splits a channel", knobs,
                     fmt::format("tables need whole channels, and {} is no multiple of {}",
                                 t.tile_elements, setting.channel_size())};
  }
  if (t.parts > 1 && t.deal.per_core > kMaxSplitItems) {
    return Rejection{"too many parts a core", knobs,
                     fmt::format("{} parts; a core keeps {}", t.deal.per_core, kMaxSplitItems)};
  }
  const std::uint64_t piece = unstorable_tile(t, setting.target);
  if (piece == 0) return std::nullopt;
  return Rejection{
      "cores would share a block", knobs,
      fmt::format("a tile of {} elements is less than the 32 B that v200 stores", piece)};
}

void describe_stream(const Setting& setting, const Tiling& t, Candidate& candidate) {
  candidate.classes = classify_cores(
      i64(t.deal.cores), [&](std::int64_t core) { return stream_key(setting, t, core); });
  const Device& device = setting.device;
  const std::int64_t elements = elements_of(t, items_of(t.deal, 0)).size();
  const std::int64_t tiles = ceil_div(elements, std::min(t.tile_elements, t.part_elements));
  const std::int64_t channels = t.apply == kScalars ? elements / setting.channel_size() : 0;
  const auto cost = [&](CostClass which) { return device.cost(which); };
  const VectorCost cast = setting.is_float() ? VectorCost{} : cost(CostClass::kCast);

  // Each pass has these instructions, and waits out the drains of those before its barriers.
  const auto pass = [&](double part, Cycles repeat_cycles, Cycles drain_cycles) {
    return part * (static_cast<double>(elements * repeat_cycles) / 64 +
                   static_cast<double>(tiles * drain_cycles));
  };
  const Cycles mul_add = cost(CostClass::kMul).repeat_cycles + cost(CostClass::kAdd).repeat_cycles;
  const double first =
      pass(1, cast.repeat_cycles + mul_add + 2 * cost(CostClass::kBlockSum).repeat_cycles,
           cast.drain_cycles + cost(CostClass::kAdd).drain_cycles +
               cost(CostClass::kBlockSum).drain_cycles);
  const auto second = [&](double part) {
    return pass(part, 2 * cast.repeat_cycles + mul_add, cost(CostClass::kMul).drain_cycles);
  };
  const double barrier = t.parts > 1 ? device.sync.all_cores_us * device.clock_mhz : 0;
  const double last_spell = t.parts > 1 ? 1 : 1 / static_cast<double>(t.deal.per_core);
  const Cycles scalar_cycles =
      (8 * tiles + 2 * channels) * device.scalar.call_cycles +
      2 * channels * std::min(device.scalar.read_cycles, device.scalar.first_read_cycles);
  const auto bytes = static_cast<double>(elements * t.dims.element_bytes);
  Work least{bytes, bytes, first + barrier + second(1), static_cast<double>(scalar_cycles),
             barrier + second(last_spell)};
  if (t.unroll != 0) {
    const PassCycles each = fused_pass_cycles(setting);
    const double vectors = static_cast<double>(elements) / 64;
    least = {bytes, bytes, vectors * (each.first + each.second) + barrier, 0,
             barrier + vectors * last_spell * each.second};
  }
  candidate.lower_bound_us = bound_of(setting.problem, device, i64(t.deal.cores), least);
  candidate.steps = 30 * tiles + 4 * channels + 20 * i64(t.deal.per_core);
}

// Whole groups on each core, kept in UB as far as they fit.
Baseline plain_stream_in_registers(const Setting& setting, const StockLoop& loop) {
  constexpr std::int64_t kTile = 8192;
  Fields knobs{{"cores", i64(loop.cores)},
               {"tile", std::min(kTile, round_up(setting.group_size(), 64))},
               {"buffers", 2},
               {"apply", kApplyNames[fused_apply(setting)]},
               {"bypass_l2", loop.bypass_l2},
               {"fuse", 1},
               {"unroll", 2}};
  knobs.set("resident", residencies(setting, knobs).back());
  Draft draft = draft_stream(setting, knobs);
  draft.tiling.has_registers = 1;
  Candidate candidate = candidate_of(draft.tiling, kStream, draft.knobs);
  describe_stream(setting, draft.tiling, candidate);
  Baseline baseline{"our plainest stream in registers" + loop.name + " (forced)",
                    std::nullopt,
                    true,
                    {"a schedule of ours stands in for the vendor's operator, which is written for "
                     "registers on this chip and is not emulated"}};
  baseline.is_forced = true;
  adopt(baseline, std::move(candidate), regions_of(draft.tiling, kStream), setting.device);
  return baseline;
}

}  // namespace tiletune::groupnorm
