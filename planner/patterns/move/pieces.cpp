// The two schedules that write vectors which they read in other pieces: gather and transpose.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "planner/patterns/move/schedules.h"
#include "planner/search/axes.h"

namespace tiletune::move {
namespace {

// A group of 256 can have a register for each of these on every GPU.
constexpr std::int64_t kMostPiecedElements = 64;
constexpr std::int64_t kLongestVector = 16;

const MemoryAxis& innermost(const Layout& layout) { return layout.axes.back(); }

std::int64_t widest_of(DType type) { return 16 / size_bytes(type); }

// Of the sources that have elements.
template <class Length>
std::int64_t common_power_of_two(const Move& move, Length length_of) {
  std::int64_t common = kLongestVector;
  for (const Layout& source : move.sources) {
    if (source.extents[move.axis] != 0) common = std::gcd(common, length_of(source));
  }
  return common;
}

// The longest stretch of the destination that always lies in one source, side by side and aligned.
std::int64_t longest_gathered_piece(const Move& move) {
  const MemoryAxis& along = innermost(move.destination);
  return common_power_of_two(move, [&](const Layout& source) -> std::int64_t {
    if (innermost(source).dimension != along.dimension) return 1;
    return std::gcd(std::gcd(innermost(source).length, along.length),
                    source.extents[along.dimension]);
  });
}

// In elements, but for the hop, which is in steps of the dimension. See gather.cl.
struct Bands {
  std::size_t dimension;
  std::int64_t slab;
  std::int64_t hop;
  std::int64_t band;
};

// Along the longest dimension in which every tensor takes even steps and vectors stay aligned.
std::optional<Bands> bands_of(const Move& move, std::int64_t vector, std::int64_t count) {
  constexpr std::int64_t kLineElements = 128;
  const Layout& to = move.destination;
  std::optional<MemoryAxis> longest;
  for (const MemoryAxis& axis : to.axes) {
    const std::int64_t slab = axis.length * axis.stride;
    if (axis.dimension != move.axis && is_unblocked(move, axis.dimension) &&
        (slab % vector == 0 || slab == element_count(to.padded)) &&
        (!longest || axis.length > longest->length))
      longest = axis;
  }
  if (!longest) return std::nullopt;
  const std::int64_t slab = longest->length * longest->stride;
  const std::int64_t grain = slab >= kLineElements * kLineElements ? kLineElements : vector;
  const std::int64_t hop =
      round_up(ceil_div(longest->length, count), grain / std::gcd(grain, longest->stride));
  return Bands{longest->dimension, slab, hop, hop * longest->stride};
}

// Both kernels count their work items along x alone. `reach` is of the offsets that they compute
// beyond a tensor's end.
gpu::Launch pieced_launch(const Move& move, const char* kernel, std::int64_t items,
                          std::int64_t reach, const Fields& knobs) {
  gpu::Numbers starts{0};
  gpu::Numbers layouts;
  for (const Layout& source : move.sources) {
    starts.push_back(starts.back() + source.extents[move.axis]);
    append_layout(layouts, source);
  }
  append_layout(layouts, move.destination);
  const gpu::Grid group = gpu::group_of(knobs);
  gpu::Launch launch{kernel,
                     {{"RANK", {i64(move.rank())}},
                      {"AXIS", {i64(move.axis)}},
                      {"ALONG", {i64(innermost(move.destination).dimension)}},
                      {"WIDE", {largest_tensor(move) + reach + group[0] > INT32_MAX}},
                      {"GLOBAL_LIST", {items}},
                      {"EXTENT_LIST", move.destination.extents},
                      {"PART_LIST", move.destination.padded},
                      {"START_LIST", starts},
                      {"LAYOUT_LIST", layouts}},
                     {items, 1, 1},
                     group,
                     {0, std::ssize(move.sources)}};
  gpu::set_types(launch, move.conversion, false, knobs.integer("vector"));
  return launch;
}

Axis pieced_groups() {
  return gpu::group_axis([](const Fields&) {
    return std::vector<gpu::Grid>{{128, 1, 1}, {256, 1, 1}};
  });
}

// `second` is the knob that counts a work item's vectors.
std::optional<Rejection> objection_to(const Fields& knobs, const char* second) {
  const gpu::Grid group = gpu::group_of(knobs);
  const std::int64_t vector = knobs.integer("vector");
  if (!std::has_single_bit(static_cast<std::uint64_t>(vector)) || group[0] != gpu::volume(group) ||
      group == gpu::kAutomatic) {
    return Rejection{"knobs do not go together", knobs,
                     fmt::format("{} needs a power of two for vector, and a group along x alone",
                                 knobs.text("schedule"))};
  }
  if (vector * knobs.integer(second) <= kMostPiecedElements) return std::nullopt;
  return Rejection{"too many registers", knobs,
                   fmt::format("{} x {} elements of a work item are more than {}", vector,
                               knobs.integer(second), kMostPiecedElements)};
}

Fields chosen(const Fields& wish, const char* second) {
  return {{"schedule", wish.text("schedule")},
          {"lws", gpu::to_string(gpu::group_of(wish))},
          {"vector", wish.integer("vector")},
          {second, wish.integer(second)}};
}

// Of the sources that have elements, if they agree.
std::optional<std::size_t> across_of(const Move& move) {
  std::optional<std::size_t> across;
  for (const Layout& source : move.sources) {
    if (source.extents[move.axis] == 0) continue;
    if (across && *across != innermost(source).dimension) return std::nullopt;
    across = innermost(source).dimension;
  }
  return across;
}

std::int64_t longest_transposed_vector(const Move& move) {
  const MemoryAxis& along = innermost(move.destination);
  return common_power_of_two(move, [&](const Layout& source) {
    return std::gcd(along.length, source.extents[along.dimension]);
  });
}

std::int64_t longest_transposed_piece(const Move& move) {
  return common_power_of_two(move, [](const Layout& source) { return innermost(source).length; });
}

}  // namespace

bool can_gather(const Move& move) {
  return !move.corner && !move.in_plain_order && std::ssize(move.sources) <= gpu::kMostInputs;
}

Family gather_family(const Move& move) {
  const std::int64_t widest = widest_of(move.conversion.to);
  const auto bands = [&move](const Fields& knobs) {
    return bands_of(move, knobs.integer("vector"), 1) ? Values{1, 2, 4, 8} : Values{1};
  };
  return {{{"schedule", "gather"}},
          {count_axis("vector", {std::max<std::int64_t>(widest / 4, 1), widest / 2, widest}),
           count_axis("unroll", bands), pieced_groups()}};
}

Realized build_gather(const Move& move, const Device& device, const Fields& wish) {
  Fields knobs = chosen(wish, "unroll");
  if (auto objection = objection_to(knobs, "unroll")) return *objection;
  const std::int64_t vector = knobs.integer("vector");
  const std::int64_t unroll = knobs.integer("unroll");
  const std::int64_t total = element_count(move.destination.padded);
  const std::optional<Bands> bands =
      unroll == 1 ? Bands{0, total, 0, round_up(total, vector)} : bands_of(move, vector, unroll);
  if (!bands) {
    return Rejection{"nothing to unroll", knobs,
                     "every dimension is joined or blocked, or would leave vectors unaligned"};
  }
  const std::int64_t covered = total / bands->slab * bands->band;
  gpu::Launch launch =
      pieced_launch(move, "gather", covered / vector, unroll * bands->band + vector, knobs);
  launch.options.insert({{"PIECE", {std::min(vector, longest_gathered_piece(move))}},
                         {"UNROLL", {unroll}},
                         {"WITHIN_RUN", {innermost(move.destination).length % vector == 0}},
                         {"BANDED", {i64(bands->dimension)}},
                         {"SLAB", {bands->slab}},
                         {"HOP", {bands->hop}},
                         {"BAND", {bands->band}}});
  return gpu::realized_on(device, std::move(knobs), {{std::move(launch)}, {}}, false);
}

bool can_transpose(const Move& move) {
  const Layout& to = move.destination;
  const std::size_t along = innermost(to).dimension;
  const std::optional<std::size_t> across = across_of(move);
  return can_gather(move) && across && *across != along && to.padded == to.extents &&
         to.blocks_of(*across).empty() &&
         std::ranges::all_of(move.sources,
                             [&](const Layout& source) { return source.blocks_of(along).empty(); });
}

Family transpose_family(const Move& move) {
  // Lanes that store narrower vectors read fewer lines at once, and that was faster on an H200.
  // A piece of 32 bytes is a whole sector of the cache.
  const std::int64_t vector =
      std::min(widest_of(move.conversion.to) / 2, longest_transposed_vector(move));
  const std::int64_t piece =
      std::min(2 * widest_of(move.conversion.from), longest_transposed_piece(move));
  return {{{"schedule", "transpose"}},
          {count_axis("vector", {ceil_div(vector, 2), vector}),
           count_axis("piece", {ceil_div(piece, 4), ceil_div(piece, 2), piece}), pieced_groups()}};
}

Realized build_transpose(const Move& move, const Device& device, const Fields& wish) {
  Fields knobs = chosen(wish, "piece");
  if (auto objection = objection_to(knobs, "piece")) return *objection;
  const std::int64_t vector = knobs.integer("vector");
  const std::int64_t piece = knobs.integer("piece");
  if (longest_transposed_vector(move) % vector != 0 ||
      longest_transposed_piece(move) % piece != 0) {
    return Rejection{"vectors would not be aligned", knobs,
                     fmt::format("vector must divide {}, and piece {}",
                                 longest_transposed_vector(move), longest_transposed_piece(move))};
  }
  const std::size_t along = innermost(move.destination).dimension;
  const std::size_t across = across_of(move).value();
  gpu::Numbers item_starts{0};
  for (const Layout& source : move.sources) {
    item_starts.push_back(item_starts.back() +
                          round_up(source.extents[move.axis], across == move.axis ? piece : 1));
  }
  Shape counts = move.destination.extents;
  counts[move.axis] = item_starts.back();
  counts[along] /= vector;
  counts[across] = ceil_div(counts[across], piece);

  // Neighbours store side by side, and those after them read the rest of the same lines.
  std::vector<std::size_t> order{along, across};
  for (std::size_t d = move.rank(); d-- > 0;) {
    const std::size_t next = move.destination.axes[d].dimension;
    if (next != along && next != across) order.push_back(next);
  }
  gpu::Numbers slots(3 * move.rank());
  std::int64_t items = 1;
  for (const std::size_t d : order) {
    slots[3 * d + 1] = items;
    slots[3 * d + 2] = counts[d];
    items *= counts[d];
  }
  gpu::Launch launch = pieced_launch(move, "transpose", items, item_starts.back(), knobs);
  launch.options.insert({{"PIECE", {piece}},
                         {"ACROSS", {i64(across)}},
                         {"SLOT_LIST", slots},
                         {"ITEM_START_LIST", item_starts}});
  return gpu::realized_on(device, std::move(knobs), {{std::move(launch)}, {}}, false);
}

}  // namespace tiletune::move
