// A chip as data. Every figure comes from a device file (configs/devices/), where it is marked
// measured, documented or assumed; docs/devices.md explains each key.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner/device/features.h"
#include "planner/device/register_cost.h"

namespace tiletune {

using Cycles = std::int64_t;

// Vector instructions that share one row of costs.
enum class CostClass : std::uint8_t {
  kAdd,
  kMul,
  kSimple,
  kCast,
  kReciprocal,
  kDuplicate,
  kBitwise,
  kMove,
  kCompare,
  kSelect,
  kExp,
  kSqrt,
  kLn,
  kDiv,
  kMulAdd,
  kRepeatSum,
  kRepeatMax,
  kBlockSum,
  kBlockMax,
  kPairSum,
  kGather,
  kCount,
};

struct VectorCost {
  Cycles repeat_cycles = 0;  // without bank conflicts
  Cycles drain_cycles = 0;   // from the last repeat until the result may be used

  friend bool operator==(const VectorCost&, const VectorCost&) = default;
};

enum class Basis { kMeasured, kDocumented, kAssumed };

struct Constant {
  std::string key;  // "scalar.call_cycles"
  double value = 0;
  Basis basis = Basis::kAssumed;
  bool is_borrowed = false;  // measured, but on a chip of another generation
};

// The values of a constant that the model can work with.
struct ValueRange {
  double least = 1e-3;  // never zero: the search would exploit a free operation
  double most = 1e6;
  double step = 0;  // 0: any number
  bool power_of_two = false;

  [[nodiscard]] double nearest(double value) const;
};

struct Device {
  std::string name;
  std::string description;
  Generation generation = kDefaultGeneration;
  bool saturate = false;  // 16-bit float results clamp instead of becoming inf or NaN

  // Held out: on measured times that the constants were not fitted to. Empty: there are none.
  struct Error {
    double mean_percent = 0;  // of single task times
    double worst_percent = 0;
    std::optional<double> ratio_percent{};
    std::optional<std::int64_t> few_times{};  // how many there are, if too few to rely on

    // What 80% of the estimated ratios of two kernels' times stay within. Unless it was found, it
    // is that of two independent normal errors: 1.28 x sqrt(2) x 1.25 times their mean size.
    [[nodiscard]] double usual_ratio_percent() const {
      return ratio_percent.value_or(2.3 * mean_percent);
    }
  };
  std::optional<Error> error;

  std::int64_t cores = 0;
  double clock_mhz = 0;
  std::int64_t ub_bytes = 0;

  struct Launch {
    double fixed_us = 0;
    double per_core_us = 0;
    // More, for an operator of the vendor's framework.
    double framework_us = 0;
    double framework_per_core_us = 0;
    double cold_us = 0;  // unless L2 is warm
  } launch;

  struct Scalar {
    Cycles static_call_cycles = 0;  // arguments known at compile time
    Cycles call_cycles = 0;
    Cycles count_cycles = 0;  // more, for a call that takes a count and so switches the mask's mode
    Cycles sync_cycles = 0;
    Cycles pipe_cycles = 0;
    double cold_pipe_ns = 0;  // more, to fetch a TPipe's code
    Cycles buffer_cycles = 0;
    Cycles queue_cycles = 0;
    Cycles deep_queue_cycles = 0;  // more, if its depth is over 1
    Cycles first_read_cycles = 0;  // opens a run of reads
    Cycles read_cycles = 0;
    Cycles write_cycles = 0;
    Cycles sqrt_cycles = 0;
    Cycles fetch_cycles = 0;  // of a line of the scalar cache, from L2
    double operation_cycles = 0;
    double division_cycles = 0;
    double block_cycles = 0;
  } scalar;

  struct Sync {
    Cycles flag_cycles = 0;
    Cycles flag_to_scalar_cycles = 0;
    Cycles barrier_cycles = 0;  // of the vector pipe, beyond its drain
    double all_cores_us = 0;
  } sync;

  struct Vector {
    Cycles least_cycles = 0;
    Cycles write_delay_cycles = 0;
    Cycles gather_extra_cycles = 0;
    Cycles ragged_compare_cycles = 0;
    std::array<VectorCost, static_cast<std::size_t>(CostClass::kCount)> wide{};    // 32-bit lanes
    std::array<VectorCost, static_cast<std::size_t>(CostClass::kCount)> narrow{};  // 16-bit lanes

    friend bool operator==(const Vector&, const Vector&) = default;
  } vector;

  // Only for a chip with vector registers, where each vector instruction is a vector function.
  struct Registers {
    struct Row {
      Cycles interval = 0;  // until its unit takes the next of its kind
      Cycles latency = 0;   // until an instruction that needs its result can start

      friend bool operator==(const Row&, const Row&) = default;
    };

    Cycles start_cycles = 0;
    Cycles end_cycles = 0;      // shows only where something waits for the function
    Cycles loop_cycles = 0;     // to enter one
    Cycles barrier_cycles = 0;  // of LocalMemBar, beyond the accesses that it waits for
    Cycles load_cycles = 0;
    Cycles store_cycles = 0;
    double port_cycles = 0;     // for which an access to UB holds one of the two ports
    std::int64_t window = 0;    // instructions that may wait for their operands
    std::int64_t physical = 0;  // vector registers, with those that only renaming uses
    std::array<Row, static_cast<std::size_t>(RegisterCost::kCount)> wide{};    // 32-bit lanes
    std::array<Row, static_cast<std::size_t>(RegisterCost::kCount)> narrow{};  // 16-bit lanes

    friend bool operator==(const Registers&, const Registers&) = default;
  } registers;

  struct Memory {
    double tb_per_s = 0;
    double l2_tb_per_s = 0;
    std::int64_t l2_bytes = 0;
    std::int64_t line_bytes = 0;
    double core_bytes_per_cycle = 0;  // loads and stores together
    double burst_cycles = 0;
    double dirty_share = 0;       // of the lines of a dirty L2
    double requests_in_view = 0;  // within which other lines can fill the wait for a busy one
  } memory;

  struct Load {
    Cycles least_cycles = 0;
    double bytes_per_cycle = 0;
    double hit_cycles = 0;
    double miss_ns = 0;
    double requests_in_flight = 0;
    std::int64_t aligned_bytes = 0;
    double unaligned_efficiency = 0;
    double same_address_slowdown = 0;
    Cycles partial_block_cycles = 0;
    double misaligned_factor = 0;   // of the time of a burst that starts inside a block
    double unaligned_burst_ns = 0;  // of the whole chip
    double same_line_ns = 0;
  } load;

  struct Store {
    Cycles least_cycles = 0;
    double bytes_per_cycle = 0;
    double sustained_bytes_per_cycle = 0;
    Cycles latency_cycles = 0;
    Cycles partial_block_cycles = 0;
    double atomic_factor = 0;
    double same_line_ns = 0;
  } store;

  // A GPU has these, cores and clock_mhz, and nothing else.
  struct Gpu {
    std::int64_t threads_per_core = 0;
    std::int64_t lanes = 0;  // of a thread, unless a kernel requires a sub-group size
    std::int64_t max_work_group = 0;
    std::int64_t line_bytes = 0;
    std::int64_t cache_bytes = 0;
    double gb_per_s = 0;
    double load_store_units = 0;
    double integer_lanes = 0;
    double wide_index_factor = 0;
    double latency_ns = 0;
    double launch_us = 0;
    double group_start_cycles = 0;
    // What oneDNN's concat plans for.
    std::int64_t onednn_threads = 0;
    std::int64_t onednn_sub_group = 0;
  } gpu;

  // The figures above as the file gave them. Change them through set_constants only.
  std::vector<Constant> constants;

  // What a kernel may use, and what the vendor's platform reports.
  [[nodiscard]] std::int64_t usable_ub_bytes() const {
    return ub_bytes - features().ub_guard_bytes;
  }
  [[nodiscard]] const Features& features() const { return features_of(generation); }
  [[nodiscard]] bool is_gpu() const { return features().is_gpu; }
  [[nodiscard]] const VectorCost& cost(CostClass which, int lane_bytes = 4) const {
    return (lane_bytes <= 2 ? vector.narrow : vector.wide)[static_cast<std::size_t>(which)];
  }
  [[nodiscard]] const Registers::Row& cost(RegisterCost which, int lane_bytes = 4) const {
    return (lane_bytes <= 2 ? registers.narrow : registers.wide)[static_cast<std::size_t>(which)];
  }
  [[nodiscard]] double to_us(double cycles) const { return cycles / clock_mhz; }
  [[nodiscard]] double ns_to_cycles(double ns) const { return ns * clock_mhz / 1e3; }
  [[nodiscard]] double launch_us(std::int64_t blocks) const {
    return launch.fixed_us + launch.per_core_us * static_cast<double>(blocks);
  }
  // Every core reads the same lines of tiling data, which are served in turn.
  [[nodiscard]] double framework_us(std::int64_t blocks, bool is_cold) const {
    return launch.framework_us + launch.framework_per_core_us * static_cast<double>(blocks) +
           (is_cold ? launch.cold_us : 0);
  }
  // Of the whole chip.
  [[nodiscard]] double memory_bytes_per_cycle() const { return memory.tb_per_s * 1e6 / clock_mhz; }
  [[nodiscard]] double l2_bytes_per_cycle() const { return memory.l2_tb_per_s * 1e6 / clock_mhz; }
  [[nodiscard]] double miss_cycles() const { return ns_to_cycles(load.miss_ns); }
};

// Every key that a device must define.
std::vector<std::string> constant_keys(Generation generation);
ValueRange range_of(std::string_view key, Generation generation);

// Throws InputError, naming `origin`, for an unknown key, a value that the model cannot use, or a
// key that the device still lacks afterwards.
void set_constants(Device& device, const std::vector<Constant>& constants, std::string_view origin);

// With one constant multiplied, as nearly as its range allows.
Device scaled(Device device, std::string_view key, double factor);

const char* name(Basis basis);
const char* name(CostClass which);

}  // namespace tiletune
