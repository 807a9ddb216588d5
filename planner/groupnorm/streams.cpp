#include <fmt/format.h>

#include <algorithm>

#include "planner/groupnorm/candidates.h"

namespace tiletune::groupnorm {
namespace {

constexpr std::array kApplyNames{"scalars", "broadcast", "elementwise"};
constexpr std::int64_t kLargestTile = 16384;
constexpr std::int64_t kLeastPart = 2048;

// The core's share of the items, and of the elements.
struct Share {
  Range items;
  Range elements;

  Share(const Tiling& t, std::int64_t core) {
    const auto per_core = static_cast<std::int64_t>(t.items_per_core);
    const auto size = static_cast<std::int64_t>(group_elements(t.dims));
    const auto index = [&](std::int64_t item) {
      return item / t.parts * size + item % t.parts * t.part_elements;
    };
    items = {core * per_core,
             std::min<std::int64_t>((core + 1) * per_core, group_count(t.dims) * t.parts)};
    elements = {index(items.begin), index(items.end)};
  }
};

class StreamFamily {
 public:
  StreamFamily(const Setting& setting, Space& space) : setting_(setting), space_(space) {}

  void add_all() {
    for (const Apply apply : {kScalars, kBroadcast, kElementwise}) {
      if (!space_.allows("apply", kApplyNames[apply]) || !suits(apply)) continue;
      for (const std::int64_t parts : part_counts()) {
        std::vector<std::int64_t> cores =
            core_counts(setting_.device, space_, whole_work(setting_), setting_.groups() * parts);
        if (parts > 1 && !space_.dense()) cores = {cores.back()};
        const bool needs_one_core = setting_.target.whole_blocks && setting_.group_size() < 64;
        if (needs_one_core && !space_.is_pinned("cores")) cores.push_back(1);
        for (const std::int64_t count : cores) {
          add_tiles({u32(count), u32(parts), 0, 0, 0, 0, 0, apply}, count == cores.back());
        }
      }
    }
  }

 private:
  [[nodiscard]] bool suits(Apply apply) const {
    // Tables cost the vector unit more than scalars do, so they are for short channels only.
    constexpr std::int64_t kLongestTabled = 2040;
    const std::int64_t size = setting_.channel_size();
    if (apply == kBroadcast) return size % 8 == 0 && size <= kLongestTabled;
    return apply == kScalars || size == 1;
  }

  // Splitting is worth a barrier only if it evens out the cores.
  [[nodiscard]] std::vector<std::int64_t> part_counts() const {
    const double worthwhile = space_.dense() ? 0.999 : 0.85;
    const std::int64_t most = std::min(setting_.device.cores, setting_.group_size() / kLeastPart);
    const auto share = [&](std::int64_t parts) {
      return static_cast<double>(ceil_div(setting_.groups() * parts, setting_.device.cores)) /
             static_cast<double>(parts);
    };
    std::vector<std::int64_t> counts{1};
    std::int64_t best = 1;
    for (std::int64_t parts = 2; parts <= most; ++parts) {
      if (setting_.groups() * parts > setting_.device.cores * std::int64_t{kMaxSplitItems}) break;
      if (share(parts) < worthwhile * share(counts.back())) counts.push_back(parts);
      if (share(parts) < 0.98 * share(best)) best = parts;
    }
    if (std::ranges::count(counts, best) == 0) counts.push_back(best);
    return space_.values("parts", counts);
  }

  void add_tiles(StreamKnobs knobs, bool most_cores) {
    knobs.tile = knobs.buffers = 1;
    const Tiling dealt = stream_tiling(setting_.dims, knobs, setting_.target);
    const std::int64_t part = dealt.part_elements;
    const auto granule = static_cast<std::int64_t>(stream_granule(setting_.dims, knobs.apply));
    const std::int64_t largest = std::min(kLargestTile, round_up(part, granule));
    const std::int64_t core_elements = Share(dealt, 0).elements.size();
    const std::int64_t least = std::clamp<std::int64_t>(core_elements / 128, 64, 1024);
    for (const std::int64_t wish : space_.values("tile", space_.ladder(least, largest))) {
      // Small tiles matter only to small budgets, and those want all cores.
      const bool is_large = 4 * wish >= largest || space_.is_pinned("tile");
      if (!is_large && !most_cores) continue;
      // Equal tiles, on whole L2 lines where that costs little.
      const std::int64_t step = knobs.apply != kBroadcast && wish >= 2048 ? 256 : granule;
      const std::int64_t even = round_up(ceil_div(part, ceil_div(part, wish)), step);
      knobs.tile = u32(space_.is_pinned("tile") ? wish : std::min(even, round_up(part, granule)));
      add_bufferings(knobs, is_large);
    }
  }

  void add_bufferings(StreamKnobs knobs, bool is_large) {
    using Values = std::vector<std::int64_t>;
    for (const std::int64_t buffers :
         space_.values("buffers", is_large ? Values{1, 2, 3} : Values{2, 4})) {
      for (const std::int64_t fold :
           space_.values("fold", space_.dense() ? Values{1, 2, 3} : Values{1, 2})) {
        // A narrower mask only adds a level of folding.
        for (const std::int64_t mask :
             space_.values("mask", space_.dense() ? Values{8, 64} : Values{64})) {
          knobs.buffers = u32(buffers);
          knobs.fold = u32(fold);
          knobs.mask = u32(mask);
          for (const std::int64_t resident :
               space_.values("resident", residencies(knobs, is_large))) {
            knobs.resident = u32(resident);
            for (const std::int64_t bypass :
                 bypass_choices(setting_.device, space_, whole_work(setting_)))
              add(knobs, bypass);
          }
        }
      }
    }
  }

  // None, or as many tiles as UB holds.
  [[nodiscard]] std::vector<std::int64_t> residencies(StreamKnobs knobs, bool is_large) const {
    const std::int64_t capacity = i64(setting_.target.ub_bytes);
    knobs.resident = u32(capacity / kBankCycleBytes);
    const Tiling all =
        stream_tiling(setting_.dims, knobs, {0, 0, setting_.target.whole_blocks, false});
    const auto slot_bytes = static_cast<std::int64_t>(all.areas[kInput].bytes / all.input_slots);
    const std::int64_t excess = static_cast<std::int64_t>(ub_bytes(all)) - capacity;
    if (excess <= 0) return {0, all.resident_tiles};
    const std::int64_t some = all.input_slots - ceil_div(excess, slot_bytes) - knobs.buffers;
    if (some <= 0 || !is_large) return {0};
    return {0, some};
  }

  void add(const StreamKnobs& wish, std::int64_t bypass) {
    Tiling t = stream_tiling(setting_.dims, wish, setting_.target);
    t.bypass_l2 = u32(bypass);
    Fields knobs{{"schedule", "stream"},
                 {"cores", t.cores},
                 {"tile", t.tile_elements},
                 {"buffers", std::max({t.input_slots - t.resident_tiles, t.output_slots})},
                 {"resident", t.resident_tiles},
                 {"parts", t.parts},
                 {"apply", kApplyNames[t.apply]},
                 {"fold", t.fold_depth},
                 {"mask", t.reduce_mask},
                 {"bypass_l2", bypass}};
    if (!space_.is_new(knobs)) return;
    if (wish.apply == kBroadcast && t.tile_elements % setting_.channel_size() != 0) {
      return space_.reject("tile splits a channel", knobs,
                           fmt::format("tables need whole channels, and {} is no multiple of {}",
                                       t.tile_elements, setting_.channel_size()));
    }
    if (t.parts > 1 && t.items_per_core > kMaxSplitItems) {
      return space_.reject(
          "too many parts a core", knobs,
          fmt::format("{} parts; a core keeps {}", t.items_per_core, kMaxSplitItems));
    }
    const std::uint64_t last_part =
        group_elements(t.dims) - std::uint64_t{t.parts - 1} * t.part_elements;
    for (const std::uint64_t piece :
         {smaller(t.tile_elements, t.part_elements),
          std::uint64_t{t.part_elements % t.tile_elements}, last_part % t.tile_elements}) {
      if (can_store(setting_, t, piece)) continue;
      return space_.reject(
          "cores would share a block", knobs,
          fmt::format("a tile of {} elements is less than the 32 B that v200 stores", piece));
    }
    if (!space_.fits(knobs, regions_of(t, kStream), setting_.reserved_bytes())) return;

    Candidate candidate = candidate_of(t, kStream, std::move(knobs));
    candidate.classes = classify_cores(t.cores, [&](std::int64_t core) { return key_of(t, core); });
    estimate(t, candidate);
    space_.add(std::move(candidate));
  }

  [[nodiscard]] CoreKey key_of(const Tiling& t, std::int64_t core) const {
    const Share share(t, core);
    const std::int64_t size = setting_.channel_size();
    const Range channels{share.elements.begin / size, ceil_div(share.elements.end, size)};
    const std::int64_t at_once = t.apply == kScalars ? 0 : t.tile_elements / size;
    return {share.items.size(), share.items.begin % t.parts,
            static_cast<std::int64_t>(share.elements.begin * t.dims.element_bytes % kLineBytes),
            window_key(t, channels, t.apply == kElementwise ? INT32_MAX : at_once),
            setting_.target.whole_blocks ? core : 0};  // its relays and its tails differ
  }

  void estimate(const Tiling& t, Candidate& candidate) const {
    const Device& device = setting_.device;
    const std::int64_t elements = Share(t, 0).elements.size();
    const std::int64_t tiles = ceil_div(elements, std::min(t.tile_elements, t.part_elements));
    const std::int64_t channels = t.apply == kScalars ? elements / setting_.channel_size() : 0;
    const auto cost = [&](CostClass which) { return device.cost(which); };
    const VectorCost cast = setting_.is_float() ? VectorCost{} : cost(CostClass::kCast);

    // Each pass has these instructions, and waits out the drains of those before its barriers.
    const auto pass = [&](double part, Cycles repeat_cycles, Cycles drain_cycles) {
      return part * (static_cast<double>(elements * repeat_cycles) / 64 +
                     static_cast<double>(tiles * drain_cycles));
    };
    const Cycles mul_add =
        cost(CostClass::kMul).repeat_cycles + cost(CostClass::kAdd).repeat_cycles;
    const double first =
        pass(1, cast.repeat_cycles + mul_add + 2 * cost(CostClass::kBlockSum).repeat_cycles,
             cast.drain_cycles + cost(CostClass::kAdd).drain_cycles +
                 cost(CostClass::kBlockSum).drain_cycles);
    const auto second = [&](double part) {
      return pass(part, 2 * cast.repeat_cycles + mul_add, cost(CostClass::kMul).drain_cycles);
    };
    const double barrier = t.parts > 1 ? device.sync.all_cores_us * device.clock_mhz : 0;
    const double last_spell = t.parts > 1 ? 1 : 1 / static_cast<double>(t.items_per_core);
    const Cycles scalar_cycles =
        (8 * tiles + 2 * channels) * device.scalar.call_cycles +
        2 * channels * std::min(device.scalar.read_cycles, device.scalar.first_read_cycles);
    const auto bytes = static_cast<double>(elements * t.dims.element_bytes);
    candidate.lower_bound_us =
        bound_of(setting_.problem, device, t.cores,
                 {bytes, bytes, first + barrier + second(1), static_cast<double>(scalar_cycles),
                  barrier + second(last_spell)});
    candidate.steps = 30 * tiles + 4 * channels + 20 * static_cast<std::int64_t>(t.items_per_core);
  }

  const Setting& setting_;
  Space& space_;
};

}  // namespace

void add_streams(const Setting& setting, Space& space) {
  if (!setting.in_ub() && space.allows("schedule", "stream") &&
      space.pins_only({"schedule", "cores", "tile", "buffers", "resident", "parts", "apply", "fold",
                       "mask", "bypass_l2"})) {
    StreamFamily(setting, space).add_all();
  }
}

}  // namespace tiletune::groupnorm
