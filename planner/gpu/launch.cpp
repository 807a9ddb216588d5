#include "planner/gpu/launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/errors.h"
#include "base/text.h"
#include "planner/search/axes.h"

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

namespace {

// Each may take a register. With more, an H100 ran up to twice as long or refused large groups.
constexpr std::int64_t kMostHeldElements = 32;

struct RunKnobs {
  std::int64_t vector;
  std::int64_t unroll;
  std::int64_t group;
  std::int64_t inputs_per_launch;
};

Tiling run_copy(const Runs& runs, const Conversion& conversion, const RunKnobs& knobs,
                bool aligned) {
  const std::int64_t row = std::reduce(runs.lengths.begin(), runs.lengths.end());
  const std::int64_t per_group = knobs.vector * knobs.unroll * knobs.group;
  Tiling tiling;
  for (std::int64_t first = 0, column = 0; first < std::ssize(runs.lengths);
       first += knobs.inputs_per_launch) {
    const Range inputs{first, std::min(first + knobs.inputs_per_launch, std::ssize(runs.lengths))};
    Numbers starts{0};
    for (std::int64_t i = inputs.begin; i < inputs.end; ++i)
      starts.push_back(starts.back() + runs.lengths[i]);
    Launch launch{"runs",
                  {{"UNROLL", {knobs.unroll}},
                   {"LOCAL", {knobs.group}},
                   {"ALIGNED", {aligned}},
                   {"ROWS", {runs.rows}},
                   {"ROW", {row}},
                   {"COLUMN", {column}},
                   {"START_LIST", starts},
                   {"WIDE", {runs.rows * row + per_group > INT32_MAX}}},
                  {ceil_div(runs.rows * starts.back(), per_group) * knobs.group, 1, 1},
                  {knobs.group, 1, 1},
                  inputs};
    column += starts.back();
    set_types(launch, conversion, false, knobs.vector);
    if (starts.back() != 0) tiling.launches.push_back(std::move(launch));
  }
  return tiling;
}

}  // namespace

Family run_family(const Device& device, const Runs& runs, const Conversion& conversion) {
  const std::int64_t count = std::ssize(runs.lengths);
  const std::int64_t widest = 16 / std::max(size_bytes(conversion.from), size_bytes(conversion.to));
  const std::int64_t most = device.gpu.max_work_group;
  Family family{
      {{"schedule", "runs"}},
      {count_axis("vector", {1, std::max<std::int64_t>(widest / 4, 1), widest / 2, widest}),
       count_axis("unroll", {1, 2, 4, 8}), group_axis([=](const Fields&) {
         return std::vector<Grid>{
             {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {most / 2, 1, 1}, {most, 1, 1}};
       })}};
  const auto inputs = [=](const Fields& knobs) {
    return knobs.integer("vector") == widest && count <= 8 ? Values{kMostInputs, 1}
                                                           : Values{kMostInputs};
  };
  if (count > 1) family.axes.push_back(count_axis("inputs_per_launch", inputs));
  return family;
}

Realized build_runs(const Device& device, const Runs& runs, const Conversion& conversion,
                    const Fields& wish) {
  const std::int64_t count = std::ssize(runs.lengths);
  const std::int64_t inputs = count > 1 ? std::min(wish.integer("inputs_per_launch"), count) : 1;
  const std::int64_t vector = wish.integer("vector");
  const std::int64_t unroll = wish.integer("unroll");
  const Grid group = group_of(wish);
  Fields knobs{
      {"schedule", "runs"}, {"lws", to_string(group)}, {"vector", vector}, {"unroll", unroll}};
  if (count > 1) knobs.set("inputs_per_launch", inputs);
  if (!std::has_single_bit(static_cast<std::uint64_t>(vector)) || group[0] != volume(group) ||
      group == kAutomatic) {
    return Rejection{"knobs do not go together", knobs,
                     "runs needs a power of two for vector, and a group along x alone"};
  }
  if (vector * unroll > kMostHeldElements) {
    return Rejection{"too many registers", knobs,
                     fmt::format("{} x {} elements of a work item are more than {}", vector, unroll,
                                 kMostHeldElements)};
  }
  const bool aligned =
      (count == 1 && runs.rows == 1) ||
      std::ranges::all_of(runs.lengths, [=](std::int64_t length) { return length % vector == 0; });
  if (inputs < count && !aligned) {
    return Rejection{"launches would share a vector", knobs,
                     fmt::format("not every run is a multiple of {} elements", vector)};
  }
  return realized_on(device, std::move(knobs),
                     run_copy(runs, conversion, {vector, unroll, group[0], inputs}, aligned),
                     false);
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

double Planner::floor_us(const Problem& problem, const Device& device) const {
  return device.gpu.launch_us + moved_bytes(problem) / device.gpu.gb_per_s / 1e3;
}

}  // namespace tiletune::gpu
