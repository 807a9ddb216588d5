// The documents that tiletune prints and stores. configs/schemas describes each of them.
#pragma once

#include "results/document.h"
#include "tuner/tune.h"

namespace tiletune {

inline constexpr int kFormatVersion = 1;

Json device_json(const Device& device);
Json entry_json(const Subject& subject, const Outcome& outcome);
Json report_json(const Subject& subject, const std::vector<Ranking>& rankings);
// The chosen configs of a report.
Json tuned_json(const Json& report);

Json temp_sizes_json(const TempSizes& sizes);
Json plan_json(const StockPlan& plan);
Json candidate_json(const Subject& subject, const Candidate& candidate);

}  // namespace tiletune
