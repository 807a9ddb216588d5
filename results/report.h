// The parts of what tiletune prints and stores. configs/schemas describes each of them.
#pragma once

#include "base/document.h"
#include "tuner/ranking.h"

namespace tiletune {

Json device_json(const Device& device);
Device device_from(const Json& json);  // throws InputError
Json fault_json(const emu::Fault& fault);
Json entry_json(const Subject& subject, const Outcome& outcome);
Json problem_json(const Problem& problem);
Json result_json(const Subject& subject, const Ranking& ranking);

Json temp_sizes_json(const TempSizes& sizes);
Json plan_json(const StockPlan& plan);
Json candidate_json(const Subject& subject, const Candidate& candidate);

}  // namespace tiletune
