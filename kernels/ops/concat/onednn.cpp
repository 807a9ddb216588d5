#include "kernels/ops/concat/onednn.h"

#include <fmt/format.h>

#include <algorithm>

#include "planner/search/axes.h"

namespace tiletune::concat {
namespace {

constexpr std::size_t kSlots = 6;

gpu::Grid stock_group(const Walk& walk, const Shape& padded, std::int64_t threads) {
  constexpr std::int64_t kMost = 256;
  constexpr std::array<std::int64_t, 16> kSizes{256, 224, 192, 160, 128, 96, 64, 32,
                                                16,  8,   7,   6,   5,   4,  3,  2};
  const gpu::Grid global = walk.global(padded);
  gpu::Grid local{1, 1, 1};
  if (walk.sub_group > 1) {
    local[std::ranges::find(walk.slots, 1U, &Slot::dimension)->launch_axis] =
        walk.sub_group * gpu::largest_divisor(padded[1] / walk.sub_group, kMost / walk.sub_group);
  } else if (gpu::volume(global) >= threads) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto* size = std::ranges::find_if(kSizes, [&](std::int64_t n) {
        return global[axis] % n == 0 && n * gpu::volume(local) <= kMost;
      });
      if (size != kSizes.end()) local[axis] = *size;
    }
  }
  return local;
}

class Options {
 public:
  void add(const std::string& text) { all_.push_back(text); }
  void define(std::string_view key, std::string_view value) {
    add(fmt::format("-D{}={}", key, value));
  }
  void define(std::string_view key, std::int64_t value) {
    define(key, fmt::format("{}{}", value, value > INT32_MAX ? "L" : ""));
  }

  void tensor(const std::string& x, const Layout& layout, DType type) {
    define(x + "_DATA_T", spelling(type).first);
    add(fmt::format("-D{}_DT_{}", x, spelling(type).second));
    define(x + "_NDIMS", std::ssize(layout.extents));
    define(x + "_NLEVELS", 2);
    define(x + "_OFFSET0", std::int64_t{0});
    for (std::size_t d = 0; d < kSlots; ++d) {
      const bool exists = d < layout.extents.size();
      define(fmt::format("{}_D{}", x, d), exists ? layout.extents[d] : 1);
      define(fmt::format("{}_PD{}", x, d), exists ? layout.padded[d] : 1);
      std::vector<MemoryAxis> levels = layout.blocks_of(d);
      levels.insert(levels.begin(),
                    {d, 1, 1, exists && layout.extents[d] != 1 ? layout.outer(d).stride : 0});
      levels.resize(3, {d, 1});
      for (std::size_t level = 0; level < levels.size(); ++level) {
        define(fmt::format("{}_B{}_{}", x, d, level), levels[level].block);
        define(fmt::format("{}_S{}_{}", x, d, level), levels[level].stride);
      }
    }
  }

  void slots(const Walk& walk, Shape padded) {
    padded.resize(kSlots, 1);
    gpu::Grid strides{1, 1, 1};
    for (std::size_t j = 0; j < walk.slots.size(); ++j) {
      const auto [d, axis] = walk.slots[j];
      const bool is_last = j + 1 == walk.slots.size() || walk.slots[j + 1].launch_axis != axis;
      define(fmt::format("GWS_GET_D{}", d), fmt::format("GWS0_GET_ID{}", j));
      define(fmt::format("GWS_GET_D{}_BLOCK", d), fmt::format("GWS0_GET_BLOCK{}", j));
      define(fmt::format("GWS0_IDX{}", j), i64(axis));
      define(fmt::format("GWS0_STRIDE{}", j), strides[axis]);
      define(fmt::format("GWS0_DIM{}", j), padded[d]);
      define(fmt::format("GWS0_BLOCK{}", j), d == walk.dimension ? walk.chunk : 1);
      define(fmt::format("GWS0_VEC_SIZE{}", j), d == 1 ? walk.sub_group : 1);
      define(fmt::format("GWS0_OP{}", j), padded[d] <= 1 || strides[axis] == 0 ? "GWS_OP_ZERO"
                                          : is_last                            ? "GWS_OP_FIRST"
                                                                               : "GWS_OP_MOD");
      strides[axis] *= walk.count_of(padded, d);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      define(fmt::format("GWS{}_OVERFLOW", axis), "false");
      define(fmt::format("GWS_LWS{}_DEFAULT", axis), walk.local[axis]);
    }
  }

  static std::pair<const char*, const char*> spelling(DType type) {
    using enum DType;
    static const std::map<DType, std::pair<const char*, const char*>> kSpellings{
        {kF32, {"float", "F32"}},  {kF16, {"half", "F16"}},       {kBf16, {"bf16", "BF16"}},
        {kF64, {"double", "F64"}}, {kI32, {"int", "S32"}},        {kI8, {"char", "S8"}},
        {kU8, {"uchar", "U8"}},    {kF8E4M3, {"f8_e4m3", "HF8"}}, {kF8E5M2, {"f8_e5m2", "BF8"}}};
    return kSpellings.at(type);
  }

  std::string sorted() {
    std::ranges::sort(all_);
    return fmt::to_string(fmt::join(all_, " "));
  }

 private:
  std::vector<std::string> all_;
};

bool allows_sub_group(const Move& concat, std::int64_t size) {
  const auto suits = [&](const Layout& layout) {
    if (!concat.destination.is_blocked()) return layout.outer(1).stride == 1;
    return layout.is_blocked() && layout.axes.back().dimension == 1 &&
           layout.axes.back().block % size == 0;
  };
  return concat.rank() > 1 && suits(concat.destination) &&
         std::ranges::all_of(concat.sources, [&](const Layout& source) {
           return source.extents[1] % size == 0 && suits(source);
         });
}

Fields xe_knobs(const Move& concat, const Walk& walk) {
  Fields knobs = knobs_of(walk, concat.rank(), "xe");
  knobs.set("sub_group", walk.sub_group);
  return knobs;
}

class WithXe final : public move::Tilings {
 public:
  WithXe(Move concat, const Device& device) : Tilings(std::move(concat), device) {
    if (!stock_answer(move_, device).walk) return;
    if (copies_integers(move_)) {
      ruled_out.push_back({"fails hard data",
                           {{"schedule", "xe"}},
                           "i32 passes through f32, so 16777217 comes out as 16777216"});
      return;
    }
    const std::int64_t wide = device.gpu.onednn_sub_group;
    const bool has_sub_groups = device.features().sub_groups && allows_sub_group(move_, wide);
    std::vector<Axis>& axes = families.emplace_back(walk_family(move_, device, "xe")).axes;
    axes.insert(axes.begin() + 1,
                count_axis("sub_group", has_sub_groups ? Values{1, wide} : Values{1}));
    axes.back() = gpu::group_axis(std::bind_front(&WithXe::dividing_groups, this));
  }

 private:
  [[nodiscard]] std::vector<gpu::Grid> dividing_groups(const Fields& knobs) const {
    const Walk walk = walk_of(move_, device_, knobs);
    const std::int64_t sub_groups = walk.global(move_.destination.padded)[0] / walk.sub_group;
    std::vector<gpu::Grid> groups = move::usual_walk_groups(device_);
    for (gpu::Grid& group : groups)
      group[0] = walk.sub_group * gpu::largest_divisor(sub_groups, group[0] / walk.sub_group);
    return groups;
  }

  [[nodiscard]] Realized build(const Fields& wish) const override {
    if (wish.text("schedule") != "xe") return Tilings::build(wish);
    Walk walk = walk_of(move_, device_, wish);
    walk.local = gpu::group_of(wish);
    if (const char* objection = vendor_objection(walk))
      return Rejection{"the vendor's kernel cannot run it", xe_knobs(move_, walk), objection};
    return gpu::realized_on(device_, xe_knobs(move_, walk), walking(move_, walk, true), true);
  }

  [[nodiscard]] const char* vendor_objection(const Walk& walk) const {
    if (walk.local == gpu::kAutomatic) return "it is built for one size of group";
    const gpu::Grid global = walk.global(move_.destination.padded);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (global[axis] % walk.local[axis] != 0)
        return "it has no range guard, so lws must divide gws";
    }
    if (walk.sub_group == 1) return nullptr;
    const std::int64_t wide = device_.gpu.onednn_sub_group;
    if ((walk.sub_group != wide && walk.sub_group != wide / 2) ||
        !allows_sub_group(move_, walk.sub_group)) {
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
};

}  // namespace

std::unique_ptr<Space> make_space(Move concat, const Device& device) {
  return std::make_unique<WithXe>(std::move(concat), device);
}

Candidate vendor_candidate(const Move& concat, const Walk& walk) {
  return gpu::candidate_of(xe_knobs(concat, walk), walking(concat, walk, true), true);
}

StockAnswer stock_answer(const Move& concat, const Device& device) {
  if (concat.sources.size() > 16) return {"too_many_inputs", "it takes at most 16 inputs", {}};
  if (concat.rank() > kSlots) return {"too_many_dims", "it takes at most 6 dimensions", {}};
  const Shape& padded = concat.destination.padded;
  const std::int64_t elements = element_count(padded);
  const std::int64_t threads = device.gpu.onednn_threads;
  Walk walk;
  for (const std::int64_t size : {device.gpu.onednn_sub_group / 2, device.gpu.onednn_sub_group}) {
    if (concat.axis == 1 && allows_sub_group(concat, size)) walk.sub_group = size;
  }
  std::int64_t longest = -1;
  for (std::size_t d = 0; d < concat.rank(); ++d) {
    if (d == concat.axis || padded[d] < longest) continue;
    longest = padded[d];
    walk.dimension = d;
  }
  if (longest == 0) return {"divide_by_zero", "an empty dimension crashes the library", {}};
  walk.chunk = std::clamp<std::int64_t>(longest, 1, 1024);
  while (walk.chunk > 1 && ceil_div(elements, walk.chunk * walk.sub_group) < 4 * threads)
    walk.chunk = ceil_div(walk.chunk, 2);

  for (const bool units : {false, true}) {
    for (std::size_t d = 0; d < kSlots; ++d) {
      const std::size_t j = walk.slots.size();
      const std::size_t axis =
          walk.sub_group > 1 ? std::min<std::size_t>(j, 2) : std::max<std::size_t>(j, 3) - 3;
      if ((d >= concat.rank() || padded[d] == 1) == units) walk.slots.push_back({d, axis});
    }
  }
  walk.local = stock_group(walk, padded, threads);
  walk.wide_index = element_count(concat.destination.extents) > INT32_MAX;
  if (walk.sub_group == 1 && elements / walk.chunk > 32768) {
    return {"scalar_too_large", "without sub-groups it takes at most 32,768 work items", walk};
  }
  if (!concat.destination.is_blocked() &&
      (walk.sub_group == 1 || (concat.rank() > 2 && walk.chunk == 1))) {
    return {"plain_not_worthwhile", "it leaves such plain layouts to oneDNN's other kernels", walk};
  }
  return {"ok", "", walk};
}

std::string vendor_options(const Move& concat, std::int64_t scales_mask, Walk walk) {
  while (walk.slots.size() < kSlots) walk.slots.push_back({walk.slots.size(), 2});
  Options options;
  for (const auto& [key, value] : std::initializer_list<std::pair<const char*, std::int64_t>>{
           {"NDIMS", concat.rank()},
           {"CONCAT_AXIS", concat.axis},
           {"NUM_INPUTS", concat.sources.size()},
           {"SCALES_MASK", scales_mask},
           {"SUB_GROUP_SIZE", walk.sub_group},
           {"ITER_DIM_IDX", walk.dimension},
           {"ITER_DIM_CHUNK", walk.chunk},
           {"ITER_DIM_PADDED_SIZE", concat.destination.padded[walk.dimension]},
           {"VECT_DT_N", 1},
           {"WITH_PUNNING", 0},
           {"GWS0_DEF", 1},
           {"GWS_WITH_SG_DEFAULT", walk.sub_group > 1}}) {
    options.define(key, value);
  }
  options.define(fmt::format("DT_{}", Options::spelling(concat.conversion.from).second), 1);
  options.add("-cl-fp32-correctly-rounded-divide-sqrt");
  if (!walk.wide_index) options.add("-DUSE_INT32_OFFSET");
  if (walk.sub_group > 1) options.define("GWS_SGS_DEFAULT", walk.sub_group);
  std::int64_t end = 0;
  for (std::size_t i = 0; i < concat.sources.size(); ++i) {
    options.define(fmt::format("SRC{}_END", i), end += concat.sources[i].extents[concat.axis]);
    options.tensor(fmt::format("SRC{}", i), concat.sources[i], concat.conversion.from);
  }
  options.tensor("DST", concat.destination, concat.conversion.to);
  options.slots(walk, concat.destination.padded);
  return options.sorted();
}

}  // namespace tiletune::concat
