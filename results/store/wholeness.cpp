#include "results/store/wholeness.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/errors.h"
#include "base/text.h"
#include "results/export/exports.h"

namespace tiletune {
namespace {

using RunOfShards = std::pair<std::string, std::int64_t>;  // its name, and how many it has
using HeldShards = std::map<RunOfShards, std::set<std::int64_t>>;

void add_held_shards(const Json& report, HeldShards& held) {
  for (const Json& one : report.value("shards", Json::array())) {
    const Shard shard = parse_shard(one.at("shard"));
    held[{one.at("run"), shard.count}].insert(shard.number);
  }
}

// Files of the first release do not say. They list a problem that was asked for by its place in a
// file, or with its device, and other ops of a profile or a log by their type.
bool is_dropped_problem(const Json& row, const Json& devices) {
  if (row.contains("missing")) return row["missing"] == true;
  const std::string label = text_of(row.at("problem"));
  const std::string reason = text_of(row.at("reason"));
  if (reason == "it names no op type" || reason.ends_with(" is ignored")) return false;
  const auto is_place = [&](const char* word) { return label.find(word) != std::string::npos; };
  const auto is_device = [&](const Json& one) {
    return label.ends_with(" on " + text_of(one.at("name")));
  };
  return std::ranges::any_of(std::array{": row ", ": problem ", ": line "}, is_place) ||
         std::ranges::any_of(devices, is_device);
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const std::vector<std::string_view> numbers = split(text, "/");
  if (numbers.size() != 2)
    throw InputError("--shard", fmt::format("'{}' is not I/N", text), "Write one such as 3/8");
  const std::int64_t count = parse_count(numbers[1], "--shard", 100'000);
  return {parse_count(numbers[0], "--shard", count), count};
}

Json shard_json(Shard shard, const std::string& run) {
  return {{"shard", fmt::format("{}/{}", shard.number, shard.count)}, {"run", run}};
}

Json shards_of_unfinished_runs(const std::vector<Json>& reports) {
  HeldShards held;
  for (const Json& report : reports) add_held_shards(report, held);
  Json shards = Json::array();
  for (const auto& [run, numbers] : held) {
    if (std::ssize(numbers) == run.second) continue;
    for (const std::int64_t number : numbers)
      shards.push_back(shard_json({number, run.second}, run.first));
  }
  return shards;
}

bool has_passed(const Json& entry) {
  if (entry.is_null()) return false;
  return entry.at("verified") == "full" || entry.at("verified") == "sampled";
}

ResultProgress progress_of(const Json& result) {
  if (!has_passed(result.at("best"))) return ResultProgress::kNoTiling;
  return result.contains("stopped_early") ? ResultProgress::kBestSoFar : ResultProgress::kFinished;
}

Json dropped_rows(const Json& report) {
  Json dropped = Json::array();
  for (const Json& row : report.value("skipped", Json::array())) {
    if (is_dropped_problem(row, report.at("devices"))) dropped.push_back(row);
  }
  return dropped;
}

std::vector<std::string> missing_shards(const Json& report) {
  HeldShards held;
  add_held_shards(report, held);
  std::vector<std::string> gaps;
  for (const auto& [run, numbers] : held) {
    std::vector<std::int64_t> absent;
    for (std::int64_t number = 1; number <= run.second; ++number) {
      if (!numbers.contains(number)) absent.push_back(number);
    }
    if (absent.empty()) continue;
    gaps.push_back(fmt::format("only {} of {} shards were given, without shard {}", numbers.size(),
                               run.second, fmt::join(absent, ", ")));
  }
  if (gaps.size() > 1)
    gaps.insert(gaps.begin(), "the shards are of runs that differ in problems, devices or budgets");
  return gaps;
}

std::vector<std::string> what_is_missing(const Json& report) {
  std::vector<std::string> gaps = missing_shards(report);
  for (const Json& row : dropped_rows(report))
    gaps.push_back(fmt::format("{} ({})", text_of(row["problem"]), text_of(row["reason"])));
  for (const Json& result : report["results"]) {
    if (has_passed(result["best"])) continue;
    const Json& budget = result["stack_budget"];
    gaps.push_back(fmt::format("{} has no verified tiling{}", trim(title_of(result)),
                               budget.is_null() ? "" : " in " + budget.dump() + " B"));
  }
  return gaps;
}

bool is_finished(const Json& report) {
  return !report["results"].empty() && what_is_missing(report).empty() &&
         std::ranges::all_of(report["results"], [](const Json& result) {
           return progress_of(result) == ResultProgress::kFinished;
         });
}

}  // namespace tiletune
