#include "planner/device/device.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <variant>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune {
namespace {

// Where a key of the device file lands.
struct Slot {
  std::string key;
  std::variant<std::int64_t*, double*> target;
  ValueRange range{};
};

constexpr std::array<const char*, static_cast<std::size_t>(CostClass::kCount)> kCostClassNames{
    "add",     "mul",        "simple",     "cast",      "reciprocal", "duplicate", "bitwise",
    "move",    "compare",    "select",     "exp",       "sqrt",       "ln",        "div",
    "mul_add", "repeat_sum", "repeat_max", "block_sum", "block_max",  "pair_sum",  "gather"};

constexpr std::array<const char*, static_cast<std::size_t>(RegisterCost::kCount)> kRegisterRowNames{
    "mask",    "mask_shuffle", "simple", "add",     "mul",     "integer",
    "cast",    "slow_cast",    "exp",    "ln",      "div",     "sum",
    "extreme", "block_reduce", "spread", "permute", "squeeze", "histogram"};

std::vector<Slot> gpu_slots(Device& d) {
  return {{"cores", &d.cores, {1, 4096}},
          {"clock_mhz", &d.clock_mhz, {1}},
          {"threads_per_core", &d.gpu.threads_per_core, {1, 1024}},
          {"lanes", &d.gpu.lanes, {1, 64}},
          {"max_work_group", &d.gpu.max_work_group, {256, 4096}},
          {"load_store_units", &d.gpu.load_store_units},
          {"integer_lanes", &d.gpu.integer_lanes},
          {"wide_index_factor", &d.gpu.wide_index_factor, {1}},
          {"launch_us", &d.gpu.launch_us},
          {"group_start_cycles", &d.gpu.group_start_cycles},
          {"memory.gb_per_s", &d.gpu.gb_per_s},
          {"memory.latency_ns", &d.gpu.latency_ns},
          {"memory.cache_bytes", &d.gpu.cache_bytes, {1024, 0x1p40}},
          {"memory.line_bytes", &d.gpu.line_bytes, {16, 256, 16, true}},
          {"onednn.threads", &d.gpu.onednn_threads},
          {"onednn.sub_group", &d.gpu.onednn_sub_group, {16, 32, 16}}};
}

std::vector<Slot> npu_slots(Device& d) {
  std::vector<Slot> all{
      {"cores", &d.cores, {1, 1024}},
      {"clock_mhz", &d.clock_mhz, {1}},
      {"ub_bytes", &d.ub_bytes, {16384, 262144, 512}},
      {"launch.fixed_us", &d.launch.fixed_us},
      {"launch.per_core_us", &d.launch.per_core_us},
      {"launch.framework_us", &d.launch.framework_us},
      {"launch.cold_us", &d.launch.cold_us},
      {"launch.framework_per_core_us", &d.launch.framework_per_core_us},
      {"scalar.static_call_cycles", &d.scalar.static_call_cycles},
      {"scalar.call_cycles", &d.scalar.call_cycles},
      {"scalar.count_cycles", &d.scalar.count_cycles},
      {"scalar.sync_cycles", &d.scalar.sync_cycles},
      {"scalar.pipe_cycles", &d.scalar.pipe_cycles},
      {"scalar.cold_pipe_ns", &d.scalar.cold_pipe_ns},
      {"scalar.buffer_cycles", &d.scalar.buffer_cycles},
      {"scalar.queue_cycles", &d.scalar.queue_cycles},
      {"scalar.deep_queue_cycles", &d.scalar.deep_queue_cycles},
      {"scalar.first_read_cycles", &d.scalar.first_read_cycles},
      {"scalar.read_cycles", &d.scalar.read_cycles},
      {"scalar.write_cycles", &d.scalar.write_cycles},
      {"scalar.sqrt_cycles", &d.scalar.sqrt_cycles},
      {"scalar.fetch_cycles", &d.scalar.fetch_cycles},
      {"scalar.operation_cycles", &d.scalar.operation_cycles},
      {"scalar.division_cycles", &d.scalar.division_cycles},
      {"scalar.block_cycles", &d.scalar.block_cycles},
      {"sync.flag_cycles", &d.sync.flag_cycles},
      {"sync.flag_to_scalar_cycles", &d.sync.flag_to_scalar_cycles},
      {"sync.barrier_cycles", &d.sync.barrier_cycles},
      {"sync.all_cores_us", &d.sync.all_cores_us},
      {"memory.tb_per_s", &d.memory.tb_per_s},
      {"memory.l2_tb_per_s", &d.memory.l2_tb_per_s},
      {"memory.l2_bytes", &d.memory.l2_bytes, {65536, 0x1p40}},
      {"memory.line_bytes", &d.memory.line_bytes, {32, 4096, 32, true}},
      {"memory.core_bytes_per_cycle", &d.memory.core_bytes_per_cycle},
      {"memory.burst_cycles", &d.memory.burst_cycles},
      {"memory.dirty_share", &d.memory.dirty_share, {0.01, 1}},
      {"memory.requests_in_view", &d.memory.requests_in_view, {1}},
      {"load.least_cycles", &d.load.least_cycles},
      {"load.bytes_per_cycle", &d.load.bytes_per_cycle},
      {"load.hit_cycles", &d.load.hit_cycles},
      {"load.miss_ns", &d.load.miss_ns},
      {"load.requests_in_flight", &d.load.requests_in_flight, {1}},
      {"load.aligned_bytes", &d.load.aligned_bytes, {32, 4096, 32, true}},
      {"load.unaligned_efficiency", &d.load.unaligned_efficiency, {0.01, 1}},
      {"load.same_address_slowdown", &d.load.same_address_slowdown},
      {"load.partial_block_cycles", &d.load.partial_block_cycles},
      {"load.misaligned_factor", &d.load.misaligned_factor, {1}},
      {"load.unaligned_burst_ns", &d.load.unaligned_burst_ns},
      {"load.same_line_ns", &d.load.same_line_ns},
      {"store.least_cycles", &d.store.least_cycles},
      {"store.bytes_per_cycle", &d.store.bytes_per_cycle},
      {"store.sustained_bytes_per_cycle", &d.store.sustained_bytes_per_cycle},
      {"store.latency_cycles", &d.store.latency_cycles},
      {"store.partial_block_cycles", &d.store.partial_block_cycles},
      {"store.atomic_factor", &d.store.atomic_factor, {1}},
      {"store.same_line_ns", &d.store.same_line_ns},
      {"vector.least_cycles", &d.vector.least_cycles},
      {"vector.write_delay_cycles", &d.vector.write_delay_cycles, {1, 48}},
      {"vector.gather_extra_cycles", &d.vector.gather_extra_cycles},
      {"vector.ragged_compare_cycles", &d.vector.ragged_compare_cycles},
  };
  for (std::size_t i = 0; i < kCostClassNames.size(); ++i) {
    const std::string row = fmt::format("vector.{}.", kCostClassNames[i]);
    all.push_back({row + "repeat_32", &d.vector.wide[i].repeat_cycles, {1, 1000}});
    all.push_back({row + "repeat_16", &d.vector.narrow[i].repeat_cycles, {1, 1000}});
    all.push_back({row + "drain_32", &d.vector.wide[i].drain_cycles, {1, 1000}});
    all.push_back({row + "drain_16", &d.vector.narrow[i].drain_cycles, {1, 1000}});
  }
  return all;
}

void add_register_slots(Device::Registers& r, std::vector<Slot>& all) {
  constexpr ValueRange kShort{1, 1000};
  all.insert(all.end(), {{"registers.start_cycles", &r.start_cycles},
                         {"registers.end_cycles", &r.end_cycles},
                         {"registers.loop_cycles", &r.loop_cycles, kShort},
                         {"registers.barrier_cycles", &r.barrier_cycles, kShort},
                         {"registers.load_cycles", &r.load_cycles, kShort},
                         {"registers.store_cycles", &r.store_cycles, kShort},
                         {"registers.port_cycles", &r.port_cycles, {1, 8}},
                         {"registers.window", &r.window, {2, 256}},
                         {"registers.physical", &r.physical, {40, 256}}});
  for (std::size_t i = 0; i < kRegisterRowNames.size(); ++i) {
    const std::string row = fmt::format("registers.{}.", kRegisterRowNames[i]);
    all.push_back({row + "interval_32", &r.wide[i].interval, kShort});
    all.push_back({row + "interval_16", &r.narrow[i].interval, kShort});
    all.push_back({row + "latency_32", &r.wide[i].latency, kShort});
    all.push_back({row + "latency_16", &r.narrow[i].latency, kShort});
  }
}

std::vector<Slot> slots(Device& device) {
  std::vector<Slot> all = device.is_gpu() ? gpu_slots(device) : npu_slots(device);
  if (device.features().vector_registers > 0) add_register_slots(device.registers, all);
  for (Slot& slot : all) {
    if (std::holds_alternative<std::int64_t*>(slot.target)) {
      slot.range.least = std::max(slot.range.least, 1.0);
      slot.range.step = std::max(slot.range.step, 1.0);
    }
  }
  return all;
}

// The keys beside `key`, so that a typo is answered with a short list.
std::vector<std::string> neighbours(std::string_view key, Generation generation) {
  std::vector<std::string> keys = constant_keys(generation);
  for (auto dot = key.rfind('.'); dot != std::string_view::npos; dot = key.rfind('.')) {
    key = key.substr(0, dot);
    const auto outside = [&](const std::string& other) { return !other.starts_with(key); };
    if (!std::ranges::all_of(keys, outside)) {
      std::erase_if(keys, outside);
      return keys;
    }
  }
  for (std::string& other : keys) other = other.substr(0, other.find('.'));
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

}  // namespace

double ValueRange::nearest(double value) const {
  return std::clamp(step == 0 ? value : std::round(value / step) * step, least, most);
}

ValueRange range_of(std::string_view key, Generation generation) {
  Device blank;
  blank.generation = generation;
  const std::vector<Slot> all = slots(blank);
  return all.at(std::ranges::find(all, key, &Slot::key) - all.begin()).range;
}

std::vector<std::string> constant_keys(Generation generation) {
  Device blank;
  blank.generation = generation;
  std::vector<std::string> keys;
  for (Slot& slot : slots(blank)) keys.push_back(std::move(slot.key));
  return keys;
}

namespace {

const char* example_like(const Features& features) {
  if (features.is_gpu) return "arc-a770";
  return features.vector_registers > 0 ? "ascend950pr" : "ascend910b1";
}

void set_in(const std::vector<Slot>& all, Device& device, const Constant& constant,
            std::string_view origin) {
  const std::string field = fmt::format("{}: {}", origin, constant.key);
  const auto slot = std::ranges::find(all, constant.key, &Slot::key);
  if (slot == all.end()) {
    throw InputError(field, "unknown key",
                     suggest(constant.key, neighbours(constant.key, device.generation)));
  }
  const double value = constant.value;
  const auto [least, most, step, power_of_two] = slot->range;
  if (!(value >= least && value <= most) || (step != 0 && std::fmod(value, step) != 0)) {
    throw InputError(field, fmt::format("{} is out of range", value),
                     fmt::format("Give a value from {} to {}{}", least, most,
                                 step == 0 ? "" : fmt::format(" in steps of {}", step)));
  }
  if (power_of_two && !std::has_single_bit(static_cast<std::uint64_t>(value))) {
    throw InputError(field, fmt::format("{} is no power of two", value), "Give one such as 512");
  }
  std::visit([&]<class T>(T* target) { *target = static_cast<T>(value); }, slot->target);

  const auto earlier = std::ranges::find(device.constants, constant.key, &Constant::key);
  if (earlier == device.constants.end()) {
    device.constants.push_back(constant);
  } else {
    *earlier = constant;
  }
}

}  // namespace

void set_constants(Device& device, const std::vector<Constant>& constants,
                   std::string_view origin) {
  const std::vector<Slot> all = slots(device);
  for (const Constant& constant : constants) set_in(all, device, constant, origin);
  for (const Slot& slot : all) {
    if (std::ranges::count(device.constants, slot.key, &Constant::key) != 0) continue;
    throw InputError(fmt::format("{}: {}", origin, slot.key), "it is missing",
                     fmt::format("Add it, or inherit the rest with 'extends: {}'",
                                 example_like(device.features())));
  }
}

Device scaled(Device device, std::string_view key, double factor) {
  const std::vector<Slot> all = slots(device);
  const Slot& slot = *std::ranges::find(all, key, &Slot::key);
  Constant constant = *std::ranges::find(device.constants, key, &Constant::key);
  constant.value *= factor;
  if (slot.range.step != 0)
    constant.value = std::ceil(constant.value / slot.range.step) * slot.range.step;
  constant.value = std::clamp(constant.value, slot.range.least, slot.range.most);
  set_in(all, device, constant, device.name);
  return device;
}

Generation parse_generation(std::string_view text, std::string_view field) {
  std::vector<std::string> names;
  for (const Features& row : kGenerations) names.emplace_back(row.name);
  return static_cast<Generation>(parse_choice(text, field, names));
}

const char* name(CostClass which) { return kCostClassNames.at(static_cast<std::size_t>(which)); }

const char* name(Basis basis) {
  constexpr std::array kNames{"measured", "documented", "assumed"};
  return kNames.at(static_cast<std::size_t>(basis));
}

}  // namespace tiletune
