#include "planner/concat/candidates.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/search/axes.h"

namespace tiletune::concat {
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
  for (std::size_t d = rank; d < 6; ++d) slots.push_back({d, 2});
  return slots;
}

std::string innermost_first(const TensorLayout& layout) {
  std::string text;
  for (auto axis = layout.axes.rbegin(); axis != layout.axes.rend(); ++axis) {
    const char letter = static_cast<char>('a' + axis->dimension);
    if (text.find(letter) == std::string::npos) text += letter;
  }
  return text;
}

void append_layout(Numbers& table, const TensorLayout& layout) {
  for (std::size_t d = 0; d < layout.extents.size(); ++d) {
    std::vector<MemoryAxis> blocks = layout.blocks_of(d);
    blocks.resize(2, {d, 1});
    table.insert(table.end(), {layout.block_of(d),
                               layout.padded[d] == layout.block_of(d) ? 0 : layout.outer(d).stride,
                               blocks[1].block, blocks[0].stride, blocks[1].stride});
  }
}

// One launch for as many inputs as it can take, over their part of the axis.
gpu::Tiling walking(const Concat& concat, const Walk& walk, bool as_vendor) {
  gpu::Tiling tiling{{}, {{"large_index", walk.wide_index ? 1 : 0}}};
  const std::int64_t count = std::ssize(concat.sources);
  for (std::int64_t first = 0, at = 0; first < count; first += gpu::kMostInputs) {
    const Range inputs{first, std::min(first + gpu::kMostInputs, count)};
    Numbers starts{at};
    Numbers layouts;
    for (std::int64_t i = inputs.begin; i < inputs.end; ++i) {
      starts.push_back(at += concat.sources[i].extents[concat.axis]);
      append_layout(layouts, concat.sources[i]);
    }
    append_layout(layouts, concat.destination);
    Shape part = concat.destination.padded;
    part[concat.axis] = (inputs.end == count ? part[concat.axis] : at) - starts[0];
    Numbers slots(3 * concat.rank());
    gpu::Grid strides{1, 1, 1};
    for (const auto [d, axis] : walk.slots) {
      if (d >= concat.rank()) continue;
      std::ranges::copy(std::array{i64(axis), strides[axis], walk.count_of(part, d)},
                        &slots[3 * d]);
      strides[axis] *= walk.count_of(part, d);
    }
    gpu::Launch launch{"coordinates",
                       {{"RANK", {i64(concat.rank())}},
                        {"AXIS", {i64(concat.axis)}},
                        {"WALKED", {i64(walk.dimension)}},
                        {"CHUNK", {walk.chunk}},
                        {"WIDE", {walk.wide_index}},
                        {"GLOBAL_LIST", {strides.begin(), strides.end()}},
                        {"EXTENT_LIST", concat.destination.extents},
                        {"PART_LIST", part},
                        {"START_LIST", starts},
                        {"SLOT_LIST", slots},
                        {"LAYOUT_LIST", layouts}},
                       strides,
                       walk.local,
                       inputs,
                       {},
                       walk.sub_group};
    gpu::set_types(launch, concat.conversion, as_vendor, 1);
    if (part[concat.axis] != 0) tiling.launches.push_back(std::move(launch));
  }
  return tiling;
}

Fields knobs_of(const Concat& concat, const Walk& walk, bool as_vendor) {
  Fields knobs{{"schedule", as_vendor ? "xe" : "coordinates"},
               {"lws", gpu::to_string(walk.local)},
               {"slots", slots_text(walk, concat.rank())},
               {"iter_dim", i64(walk.dimension)},
               {"chunk", walk.chunk}};
  if (as_vendor) knobs.set("sub_group", walk.sub_group);
  return knobs;
}

// Empty unless every input is whole runs of the destination, which has no padding.
std::optional<gpu::Runs> runs_of(const Concat& concat) {
  const TensorLayout& to = concat.destination;
  const MemoryAxis& joined = to.outer(concat.axis);
  gpu::Runs runs{element_count(to.padded) / (joined.length * joined.stride), {}};
  for (const TensorLayout& source : concat.sources) {
    const TensorLayout alike(to.axes, source.extents);
    const auto moves = [](const TensorLayout& layout) {
      std::vector<std::array<std::int64_t, 3>> axes;
      for (const MemoryAxis& axis : layout.axes) {
        if (axis.length > 1) axes.push_back({i64(axis.dimension), axis.length, axis.weight});
      }
      return axes;
    };
    const bool empty = source.extents[concat.axis] == 0;
    if (!empty && (alike.padded != source.extents || moves(alike) != moves(source)))
      return std::nullopt;
    runs.lengths.push_back(element_count(source.extents) / runs.rows);
  }
  return runs;
}

class Tilings final : public Space {
 public:
  Tilings(Concat concat, const Device& device)
      : concat_(std::move(concat)),
        device_(device),
        runs_(runs_of(concat_)),
        padded_(concat_.destination.padded) {
    if (runs_) families.push_back(gpu::run_family(device, *runs_, concat_.conversion));
    families.push_back(walks(false));
    if (!stock_answer(concat_, device).walk) return;
    if (!concat_.copies_integers()) {
      families.push_back(walks(true));
    } else {
      ruled_out.push_back({"fails hard data",
                           {{"schedule", "xe"}},
                           "i32 passes through f32, so 16777217 comes out as 16777216"});
    }
  }

 private:
  [[nodiscard]] Family walks(bool as_vendor) const {
    Values dimensions;
    for (std::size_t d = 0; d < concat_.rank(); ++d) {
      if (padded_[d] > 1) dimensions.push_back(i64(d));
    }
    if (dimensions.empty()) dimensions.push_back(0);
    const auto slots = [this](const Fields&) {
      return std::vector<Value>{innermost_first(concat_.destination),
                                innermost_first(concat_.sources[0])};
    };
    // With one step, every dimension is walked alike.
    const auto walked = [=](const Fields& knobs) {
      return knobs.integer("chunk") == 1 ? Values{dimensions[0]} : dimensions;
    };
    Family family{
        {{"schedule", as_vendor ? "xe" : "coordinates"}}, {{"slots", slots}}, as_vendor || !runs_};
    if (as_vendor) {
      const std::int64_t wide = device_.gpu.onednn_sub_group;
      const bool has_sub_groups =
          device_.generation == Generation::kXe && allows_sub_group(concat_, wide);
      family.axes.push_back(count_axis("sub_group", has_sub_groups ? Values{1, wide} : Values{1}));
    }
    family.axes.insert(family.axes.end(),
                       {count_axis("chunk", {1, 2, 4, 16}), count_axis("iter_dim", walked),
                        gpu::group_axis(std::bind_front(&Tilings::groups, this))});
    return family;
  }

  // Without its group.
  [[nodiscard]] Walk walk_for(const Fields& knobs) const {
    const std::size_t d = std::min<std::size_t>(knobs.integer("iter_dim"), concat_.rank() - 1);
    const std::int64_t chunk = knobs.integer("chunk");
    return {knob_or(knobs, "sub_group", 1),
            d,
            std::min(chunk, padded_[d]),
            parse_slots(knobs.text("slots"), concat_.rank()),
            {},
            element_count(padded_) + chunk + device_.gpu.max_work_group > INT32_MAX};
  }

  [[nodiscard]] std::vector<gpu::Grid> groups(const Fields& knobs) const {
    const Walk walk = walk_for(knobs);
    const gpu::Grid global = walk.global(padded_);
    std::vector<gpu::Grid> usual;
    for (const std::int64_t items : {128, 256, 1024}) {
      const std::int64_t most = std::min(items, device_.gpu.max_work_group);
      const std::int64_t dividing =
          walk.sub_group * gpu::largest_divisor(global[0] / walk.sub_group, most / walk.sub_group);
      usual.push_back({knobs.text("schedule") == "xe" ? dividing : most, 1, 1});
    }
    return usual;
  }

  [[nodiscard]] Realized build(const Fields& wish) const override {
    if (wish.text("schedule") == "runs")
      return gpu::build_runs(device_, *runs_, concat_.conversion, wish);
    const bool as_vendor = wish.text("schedule") == "xe";
    Walk walk = walk_for(wish);
    walk.local = gpu::group_of(wish);
    Fields knobs = knobs_of(concat_, walk, as_vendor);
    if (const char* objection = as_vendor ? vendor_objection(walk) : nullptr)
      return Rejection{"the vendor's kernel cannot run it", std::move(knobs), objection};
    return gpu::realized_on(device_, std::move(knobs), walking(concat_, walk, as_vendor),
                            as_vendor);
  }

  [[nodiscard]] const char* vendor_objection(const Walk& walk) const {
    if (walk.local == gpu::kAutomatic) return "it is built for one size of group";
    const gpu::Grid global = walk.global(padded_);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (global[axis] % walk.local[axis] != 0)
        return "it has no range guard, so lws must divide gws";
    }
    if (walk.sub_group == 1) return nullptr;
    const std::int64_t wide = device_.gpu.onednn_sub_group;
    if ((walk.sub_group != wide && walk.sub_group != wide / 2) ||
        !allows_sub_group(concat_, walk.sub_group)) {
      return "the device, the channels or the layouts do not suit that sub-group";
    }
    const auto slot = std::ranges::find(walk.slots, 1U, &Slot::dimension);
    const bool leads = slot == walk.slots.begin() || (slot - 1)->launch_axis != slot->launch_axis;
    const bool lanes_are_channels =
        leads && walk.local[slot->launch_axis] % walk.sub_group == 0 &&
        std::all_of(walk.local.begin(), walk.local.begin() + slot->launch_axis,
                    [](std::int64_t n) { return n == 1; });
    return walk.dimension != 1 && lanes_are_channels
               ? nullptr
               : "the lanes of a sub-group must be neighbouring channels";
  }

  Concat concat_;
  const Device& device_;
  std::optional<gpu::Runs> runs_;
  const Shape& padded_;
};

}  // namespace

std::unique_ptr<Space> make_space(Concat concat, const Device& device) {
  return std::make_unique<Tilings>(std::move(concat), device);
}

Candidate vendor_candidate(const Concat& concat, const Walk& walk) {
  return gpu::candidate_of(knobs_of(concat, walk, true), walking(concat, walk, true), true);
}

Walk walk_of(const Concat& concat, const Candidate& candidate) {
  const Fields& knobs = candidate.knobs;
  const gpu::Tiling& tiling = gpu::tiling_of(candidate);
  return {knobs.integer("sub_group"), static_cast<std::size_t>(knobs.integer("iter_dim")),
          knobs.integer("chunk"),     parse_slots(knobs.text("slots"), concat.rank()),
          tiling.launches[0].local,   tiling.fields.integer("large_index") != 0};
}

}  // namespace tiletune::concat
