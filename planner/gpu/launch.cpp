#include "planner/gpu/launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune::gpu {

Grid Launch::whole_groups() const {
  if (local == kAutomatic) return global;
  return {round_up(global[0], local[0]), round_up(global[1], local[1]),
          round_up(global[2], local[2])};
}

Grid Launch::group() const { return local == kAutomatic ? dividing_group(global, 64) : local; }

std::string Launch::option_text() const {
  std::string text = "-DINPUTS=";
  for (std::int64_t i = 0; i < inputs.size(); ++i) text += fmt::format("INPUT({})", i);
  for (const auto& [key, values] : options)
    text += fmt::format(" -D{}={}", key, fmt::join(values, ","));
  return text;
}

std::int64_t volume(Grid grid) { return grid[0] * grid[1] * grid[2]; }

std::string to_string(Grid grid) {
  return grid == kAutomatic ? "auto" : fmt::to_string(fmt::join(grid, "x"));
}

std::int64_t largest_divisor(std::int64_t of, std::int64_t most) {
  most = std::clamp<std::int64_t>(most, 1, std::max<std::int64_t>(of, 1));
  while (of % most != 0) --most;
  return most;
}

Grid dividing_group(Grid global, std::int64_t items) {
  Grid group{1, 1, 1};
  for (std::size_t axis = 0; axis < 3; ++axis)
    group[axis] = largest_divisor(global[axis], items / volume(group));
  return group;
}

Axis group_axis(std::function<std::vector<Grid>(const Fields&)> usual) {
  return {"lws", [usual = std::move(usual)](const Fields& knobs) {
            std::vector<Value> words;
            for (const Grid group : usual(knobs)) words.emplace_back(to_string(group));
            return words;
          }};
}

Grid group_of(const Fields& knobs) {
  const std::string& text = knobs.text("lws");
  if (canonical(text) == "auto") return kAutomatic;
  Grid group{1, 1, 1};
  const std::vector<std::string_view> sizes = split(text, "xX");
  if (sizes.size() > 3)
    throw InputError("knob 'lws'", "it has more than three axes",
                     "Write one such as 64x2x1, or auto");
  for (std::size_t axis = 0; axis < sizes.size(); ++axis)
    group[axis] = parse_count(sizes[axis], "knob 'lws'", 4096);
  return group;
}

Parameter group_knob() {
  return {.name = "lws",
          .meaning = "size of a work-group, such as 64x2x1, or auto",
          .kind = Parameter::Kind::kText};
}

void set_types(Launch& launch, const Conversion& conversion, bool through_float,
               std::int64_t vector) {
  Numbers scales;
  for (std::int64_t i = launch.inputs.begin; i < launch.inputs.end; ++i) {
    const float scale = i < std::ssize(conversion.scales) ? conversion.scales[i] : 1;
    scales.push_back(std::bit_cast<std::int32_t>(scale));
  }
  const std::int64_t from_bytes = size_bytes(conversion.from);
  const std::int64_t to_bytes = size_bytes(conversion.to);
  launch.options.insert({{"SRC_TYPE", {static_cast<int>(conversion.from)}},
                         {"DST_TYPE", {static_cast<int>(conversion.to)}},
                         {"SRC_BYTES", {from_bytes}},
                         {"DST_BYTES", {to_bytes}},
                         {"VECTOR", {vector}},
                         {"RAW", {conversion.is_raw() && !through_float}},
                         {"INPUT_COUNT", {launch.inputs.size()}},
                         {"SCALE_BITS", scales}});
}

Candidate candidate_of(Fields knobs, Tiling tiling, bool drop_in) {
  const Launch& first = tiling.launches.at(0);
  Candidate candidate;
  candidate.block_dim = volume(first.whole_groups()) / volume(first.group());
  tiling.fields.set("kernel", first.kernel);
  tiling.fields.set("launches", std::ssize(tiling.launches));
  tiling.fields.set("gws", to_string(first.global));
  tiling.fields.set("lws", to_string(first.local));
  candidate.knobs = std::move(knobs);
  candidate.tiling = std::move(tiling);
  candidate.drop_in = drop_in;
  return candidate;
}

Realized realized_on(const Device& device, Fields knobs, Tiling tiling, bool drop_in) {
  const std::int64_t items = volume(tiling.launches.at(0).group());
  if (items > device.gpu.max_work_group) {
    return Rejection{
        "group too large", std::move(knobs),
        fmt::format("{} items; the device takes {}", items, device.gpu.max_work_group)};
  }
  return candidate_of(std::move(knobs), std::move(tiling), drop_in);
}

TempSizes Planner::temp_sizes(const Problem& /*problem*/, const Device& /*device*/,
                              Budget /*budget*/) const {
  return {{}, {}, 0, 0, {}, {name() + " needs no temp buffer"}};
}

}  // namespace tiletune::gpu
