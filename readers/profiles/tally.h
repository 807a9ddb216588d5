// The launches of a profile, counted by their distinct rows. A long profile repeats a few hundred.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_map>

#include "planner/problem/task.h"
#include "readers/workloads/launches.h"

namespace tiletune {

// The profiler's Task Type, or Accelerator Core.
enum class CoreUnit { kUnstated, kAiCore, kVectorCore, kMixedCube, kAiCpu, kCommunication, kOther };

// The shapes, types and formats of the inputs, and then those of the outputs.
inline constexpr std::array kOperandColumns{"Input Shapes",  "Input Data Types",  "Input Formats",
                                            "Output Shapes", "Output Data Types", "Output Formats"};

// One row, as the export spells it.
struct LaunchText {
  std::string_view file;
  std::size_t number;
  std::string_view name{};
  std::string_view type{};
  std::string_view unit{};
  std::string_view device{};
  std::array<std::string_view, kOperandColumns.size()> operands{};
  std::optional<double> start_us{};
  std::optional<double> duration_us{};
  std::optional<double> cube_us{};  // if the profile has the pipes' times
  std::string flaw{};               // why the row cannot be trusted
};

struct DistinctRow {
  // Throws InputError.
  [[nodiscard]] Task task() const;
  [[nodiscard]] bool has_shapes() const;

  std::string where;  // of its first launch
  std::string name;
  std::string type;
  CoreUnit unit;
  std::array<std::string, kOperandColumns.size()> operands;
  std::string flaw;
  std::optional<bool> uses_cube{};
  Launches launches{};
};

class Tally {
 public:
  // Throws InputError past the limit on distinct rows, and Stopped at an interrupt.
  void add(const LaunchText& launch);
  // Of another rank or run.
  void add(const Tally& other);

  [[nodiscard]] const std::vector<DistinctRow>& rows() const { return rows_; }
  [[nodiscard]] bool is_timed() const { return is_timed_; }
  // Launches of a known type that have no duration.
  [[nodiscard]] std::int64_t untimed() const { return untimed_; }

 private:
  struct Latest {
    CoreUnit unit;
    double start_us;
    double duration_us;
  };

  void add_time(std::size_t place, const LaunchText& launch, CoreUnit unit);

  std::vector<DistinctRow> rows_;
  std::unordered_map<std::string, std::size_t> places_;
  std::map<std::pair<std::size_t, std::string>, Latest> latest_;  // of each row on each device
  bool is_timed_ = false;
  std::int64_t untimed_ = 0;
};

}  // namespace tiletune
