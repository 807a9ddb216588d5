#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/patterns/move/schedules.h"
#include "planner/search/axes.h"

namespace tiletune::move {
namespace {

using gpu::Numbers;

// "dc/b/a": the dimensions of each launch axis, the fastest first.
std::string slots_text(const Walk& walk, std::size_t rank) {
  std::array<std::string, 3> axes;
  for (const Slot slot : walk.slots) {
    if (slot.dimension < rank) axes[slot.launch_axis] += static_cast<char>('a' + slot.dimension);
  }
  const std::string text = fmt::to_string(fmt::join(axes, "/"));
  return text.substr(0, text.find_last_not_of('/') + 1);
}

std::vector<Slot> parse_slots(const std::string& text, std::size_t rank) {
  std::vector<Slot> slots;
  std::size_t axis = 0;
  for (const char c : canonical(text)) {
    if (c != '/') slots.push_back({static_cast<std::size_t>(c - 'a'), axis});
    axis += c == '/' ? 1 : 0;
  }
  for (std::size_t d = 0; d < rank; ++d) {
    if (axis <= 2 && slots.size() == rank && std::ranges::count(slots, d, &Slot::dimension) == 1)
      continue;
    throw InputError(
        "knob 'slots'",
        fmt::format("'{}' does not place each of the {} dimensions once", text, rank),
        "Write their letters, the fastest first, with / between launch axes, as in dc/b/a");
  }
  return slots;
}

std::string innermost_first(const Layout& layout) {
  std::string text;
  for (auto axis = layout.axes.rbegin(); axis != layout.axes.rend(); ++axis) {
    const char letter = static_cast<char>('a' + axis->dimension);
    if (text.find(letter) == std::string::npos) text += letter;
  }
  return text;
}

}  // namespace

void append_layout(Numbers& table, const Layout& layout) {
  for (std::size_t d = 0; d < layout.extents.size(); ++d) {
    std::vector<MemoryAxis> blocks = layout.blocks_of(d);
    blocks.resize(2, {d, 1});
    table.insert(table.end(), {layout.block_of(d),
                               layout.padded[d] == layout.block_of(d) ? 0 : layout.outer(d).stride,
                               blocks[1].block, blocks[0].stride, blocks[1].stride});
  }
}

// With its blocks, or before it is cut down, a source may be larger than the destination.
std::int64_t largest_tensor(const Move& move) {
  std::int64_t largest = element_count(move.destination.padded);
  for (const Layout& source : move.sources)
    largest = std::max(largest, element_count(source.padded));
  return largest;
}

std::int64_t Walk::count_of(const Shape& padded, std::size_t of) const {
  return of < padded.size() ? ceil_div(padded[of], of == dimension ? chunk : 1) : 1;
}

gpu::Grid Walk::global(const Shape& padded) const {
  gpu::Grid grid{1, 1, 1};
  for (const Slot slot : slots) grid[slot.launch_axis] *= count_of(padded, slot.dimension);
  return grid;
}

std::vector<gpu::Grid> usual_walk_groups(const Device& device) {
  std::vector<gpu::Grid> usual;
  for (const std::int64_t items : {128, 256, 1024})
    usual.push_back({std::min(items, device.gpu.max_work_group), 1, 1});
  return usual;
}

Family walk_family(const Move& move, const Device& device, const char* schedule) {
  Values dimensions;
  for (std::size_t d = 0; d < move.rank(); ++d) {
    if (move.destination.padded[d] > 1) dimensions.push_back(i64(d));
  }
  if (dimensions.empty()) dimensions.push_back(0);
  const auto slots = [&move](const Fields&) {
    return std::vector<Value>{innermost_first(move.destination), innermost_first(move.sources[0])};
  };
  // With one step, every dimension is walked alike.
  const auto walked = [=](const Fields& knobs) {
    return knobs.integer("chunk") == 1 ? Values{dimensions[0]} : dimensions;
  };
  return {{{"schedule", schedule}},
          {{"slots", slots},
           count_axis("chunk", {1, 2, 4, 16}),
           count_axis("iter_dim", walked),
           gpu::group_axis([&device](const Fields&) { return usual_walk_groups(device); })}};
}

Walk walk_of(const Move& move, const Device& device, const Fields& knobs) {
  const Shape& padded = move.destination.padded;
  const std::size_t d = std::min<std::size_t>(knobs.integer("iter_dim"), move.rank() - 1);
  const std::int64_t chunk = knobs.integer("chunk");
  return {knob_or(knobs, "sub_group", 1),
          d,
          std::min(chunk, padded[d]),
          parse_slots(knobs.text("slots"), move.rank()),
          {},
          largest_tensor(move) + chunk + device.gpu.max_work_group > INT32_MAX};
}

Fields knobs_of(const Walk& walk, std::size_t rank, const char* schedule) {
  return {{"schedule", schedule},
          {"lws", gpu::to_string(walk.local)},
          {"slots", slots_text(walk, rank)},
          {"iter_dim", i64(walk.dimension)},
          {"chunk", walk.chunk}};
}

// One launch for as many inputs as it can take, over their part of the axis.
gpu::Tiling walking(const Move& move, const Walk& walk, bool through_float) {
  gpu::Tiling tiling{{}, {{"large_index", walk.wide_index ? 1 : 0}}};
  const std::int64_t count = std::ssize(move.sources);
  for (std::int64_t first = 0, at = 0; first < count; first += gpu::kMostInputs) {
    const Range inputs{first, std::min(first + gpu::kMostInputs, count)};
    Numbers starts{at};
    Numbers layouts;
    for (std::int64_t i = inputs.begin; i < inputs.end; ++i) {
      starts.push_back(at += move.sources[i].extents[move.axis]);
      append_layout(layouts, move.sources[i]);
    }
    append_layout(layouts, move.destination);
    Shape part = move.destination.padded;
    part[move.axis] = (inputs.end == count ? part[move.axis] : at) - starts[0];
    Numbers slots(3 * move.rank());
    gpu::Grid strides{1, 1, 1};
    for (const auto [d, axis] : walk.slots) {
      if (d >= move.rank()) continue;
      std::ranges::copy(std::array{i64(axis), strides[axis], walk.count_of(part, d)},
                        &slots[3 * d]);
      strides[axis] *= walk.count_of(part, d);
    }
    gpu::Launch launch{"coordinates",
                       {{"RANK", {i64(move.rank())}},
                        {"AXIS", {i64(move.axis)}},
                        {"WALKED", {i64(walk.dimension)}},
                        {"CHUNK", {walk.chunk}},
                        {"WIDE", {walk.wide_index}},
                        {"GLOBAL_LIST", {strides.begin(), strides.end()}},
                        {"EXTENT_LIST", move.destination.extents},
                        {"PART_LIST", part},
                        {"START_LIST", starts},
                        {"SLOT_LIST", slots},
                        {"LAYOUT_LIST", layouts}},
                       strides,
                       walk.local,
                       inputs,
                       {},
                       walk.sub_group};
    if (move.corner) {
      launch.options["CORNER_LIST"] = *move.corner;
      launch.options["SPAN_LIST"] = move.sources[0].extents;
    }
    gpu::set_types(launch, move.conversion, through_float, 1);
    if (part[move.axis] != 0) tiling.launches.push_back(std::move(launch));
  }
  return tiling;
}

}  // namespace tiletune::move
