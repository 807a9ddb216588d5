// Whether a report answers all that was asked, and if not, what it lacks.
//
// A report lists under "shards" which parts it holds of runs that it does not hold whole.
#pragma once

#include "base/document.h"

namespace tiletune {

struct Shard {
  std::int64_t number;  // from 1
  std::int64_t count;
};

// "3/8". Throws InputError.
Shard parse_shard(const std::string& text);
Json shard_json(Shard shard, const std::string& run);
Json shards_of_unfinished_runs(const std::vector<Json>& reports);

// Whether there is an entry, and its value runs found nothing wrong.
bool has_passed(const Json& entry);

enum class ResultProgress { kNoTiling, kBestSoFar, kFinished };
ResultProgress progress_of(const Json& result);

// Those of the skipped that the user asked for. What a profile has of other ops is not among them.
Json dropped_rows(const Json& report);

// These two give a phrase for each gap, and none for a whole report.
std::vector<std::string> missing_shards(const Json& report);
std::vector<std::string> what_is_missing(const Json& report);

// It has results, it is whole, and every search ran to its end.
bool is_finished(const Json& report);

}  // namespace tiletune
