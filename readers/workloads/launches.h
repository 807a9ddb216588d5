// The time that a profiler measured, as it travels from a profile through a workload to a report.
//
// Each launch of a profile ends up in one place: with a problem, or in a row of `skipped`. Sums are
// kept to whole nanoseconds, so that they come out the same in any order and by any way.
#pragma once

#include <array>

#include "base/document.h"

namespace tiletune {

// Days, for one row. Past it, sums would lose their nanoseconds.
inline constexpr double kMostMeasuredUs = 1e12;

double to_whole_ns(double us);

struct Launches {
  std::int64_t calls = 0;  // also if their number is unknown
  double time_us = 0;      // of all of them

  // From the keys `calls` and `time_us`, if they are there.
  static Launches of(const Json& row);
  Launches& operator+=(const Launches& more);
  // With just enough digits to give time_us back.
  [[nodiscard]] double mean_us() const;
};

// What a launch spends its time on. Coverage is a share of the first.
enum class WorkKind { kVector, kCube, kAttention, kCommunication, kAiCpu, kOther };
inline constexpr std::array kWorkKindNames{"vector",        "cube",   "attention",
                                           "communication", "ai_cpu", "other"};

// What a row of `skipped` says of its launches. `type` is the profiler's, or else the op.
Json launch_facts(const std::string& type, Launches launches, WorkKind kind = WorkKind::kVector);
// Those of a row that was written earlier, if it has any. Throws InputError, naming `origin`.
Json launch_facts_in(const Json& row, const std::string& origin);

// With the launches of like rows added up, and the most time-consuming first.
Json joined_skips(const Json& skipped);

// {vector_us, tuned_us}, where the rest of the vector time is in `skipped`. Rows that name another
// device do not count.
Json coverage_json(double tuned_us, const Json& skipped, std::string_view device = "");
bool holds_for(const Json& skipped_row, std::string_view device);

// "93.2%". Only all of it reads as 100%.
std::string percent_text(double part, double whole);

}  // namespace tiletune
