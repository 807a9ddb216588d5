// Which of a profile's vector time a report has tuned.
//
// A problem lists its launches under `profiled`, once for each profile that they come from. While
// it has no verified winner they are in `skipped` too, in rows that carry the problem's `key`. So a
// later result takes the place of such rows, and reports can be merged in any order and any number
// of times without a launch being lost or counted twice.
#pragma once

#include "readers/workloads/workload.h"

namespace tiletune {

inline constexpr std::string_view kInAnotherShard = "it belongs to another shard";
inline constexpr std::string_view kNeverBegan =
    "the run was stopped before it began. Run again to go on.";

// An entry of `profiled`.
Json profiled_json(const std::string& profile, Launches launches);
Launches profiled_launches(const Json& problem);

// The rows of `skipped` for a problem without a winner: one for each profile, or else a plain one.
// Of the result, only `problem` and `device` are read.
Json rows_without_winner(const Json& result, const std::string& reason, Skip kind);

// Drops the rows that results or more telling rows make stale, gives their launches to those
// results, and adds rows for the profiled results that have no verified winner.
void settle_launches(Json& results, Json& skipped);

// For each problem on the device, the result of the budget with the fastest winner.
std::vector<const Json*> fastest_results(const Json& results, const Json& device);

// {vector_us, tuned_us}. Null if the report is of no profile, or the device is a GPU.
Json coverage_on(const Json& device, const Json& results, const Json& skipped);

}  // namespace tiletune
