#include "results/overview/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "results/export/exports.h"
#include "results/store/wholeness.h"

namespace tiletune {
namespace {

std::string short_key(const Json& result) { return hash_of_bytes(problem_key(result)); }

// A final reason says more than a stop, and a stop more than a shard's silence.
int finality(const Json& row) {
  if (text_of(row.at("reason")) == kInAnotherShard) return 0;
  return row.value("missing", false) ? 1 : 2;
}

using RowsByProfile = std::map<std::string, Json>;

void add_launches(const RowsByProfile& rows, Json& problem) {
  std::map<std::string, Launches> all;
  for (const Json& one : problem.value("profiled", Json::array()))
    all[one.at("profile")] = Launches::of(one);
  std::int64_t added_calls = 0;
  for (const auto& [profile, row] : rows) {
    if (!profile.empty() && all.try_emplace(profile, Launches::of(row)).second)
      added_calls += all[profile].calls;
  }
  if (added_calls == 0) return;
  problem["count"] = problem.at("count").get<std::int64_t>() + added_calls;
  problem["profiled"] = Json::array();
  for (const auto& [profile, launches] : all)
    problem["profiled"].push_back(profiled_json(profile, launches));
  problem["profile_us"] = profiled_launches(problem).mean_us();
}

double winners_us(const Json& result) {
  return has_passed(result.at("best")) ? result["best"].at("time_us").get<double>() : INFINITY;
}

}  // namespace

Json profiled_json(const std::string& profile, Launches launches) {
  return {{"profile", profile}, {"calls", launches.calls}, {"time_us", launches.time_us}};
}

Launches profiled_launches(const Json& problem) {
  Launches sum;
  for (const Json& one : problem.value("profiled", Json::array())) sum += Launches::of(one);
  return sum;
}

Json rows_without_winner(const Json& result, const std::string& reason, Skip kind) {
  const Json& problem = result.at("problem");
  const std::string label =
      fmt::format("{} on {}", trim(title_of(result)), text_of(result.at("device")));
  const Json place{{"device", result["device"]}, {"key", short_key(result)}};
  if (!problem.contains("profiled")) return Json::array({skipped_row(label, reason, kind, place)});
  Json rows = Json::array();
  for (const Json& one : problem["profiled"]) {
    Json facts = launch_facts(problem.at("op"), Launches::of(one));
    facts["profile"] = one.at("profile");
    facts.update(place);
    rows.push_back(skipped_row(label, reason, kind, facts));
  }
  return rows;
}

void settle_launches(Json& results, Json& skipped) {
  std::map<std::string, RowsByProfile> waiting;  // by the problem's key
  Json settled = Json::array();
  for (Json& row : skipped) {
    if (!row.contains("key")) {
      settled.push_back(std::move(row));
      continue;
    }
    Json& held = waiting[row["key"]][row.value("profile", "")];
    if (held.is_null() || finality(row) > finality(held)) held = std::move(row);
  }
  std::map<std::string, const Json*> answers;  // one with a winner, if there is any
  for (Json& result : results) {
    const std::string key = short_key(result);
    add_launches(waiting[key], result["problem"]);
    if (!answers.contains(key) || has_passed(result.at("best"))) answers[key] = &result;
  }
  for (auto& [key, rows] : waiting) {
    if (answers.contains(key)) continue;
    for (auto& [profile, row] : rows) settled.push_back(std::move(row));
  }
  for (const auto& [key, result] : answers) {
    if (has_passed(result->at("best")) || !result->at("problem").contains("profiled")) continue;
    const Json warnings = result->value("warnings", Json::array());
    // The result itself tells that the report is not whole.
    const Json rows = rows_without_winner(
        *result, warnings.empty() ? "it has no verified tiling" : text_of(warnings.back()),
        Skip::kForeign);
    settled.insert(settled.end(), rows.begin(), rows.end());
  }
  skipped = std::move(settled);
}

std::vector<const Json*> fastest_results(const Json& results, const Json& device) {
  std::vector<const Json*> fastest;
  std::map<std::string, std::size_t> places;
  for (const Json& result : results) {
    if (result.at("device") != device.at("name")) continue;
    const auto [place, is_new] = places.try_emplace(problem_key(result), fastest.size());
    if (is_new) fastest.push_back(&result);
    if (winners_us(result) < winners_us(*fastest[place->second])) fastest[place->second] = &result;
  }
  return fastest;
}

Json coverage_on(const Json& device, const Json& results, const Json& skipped) {
  if (device.at("ub_bytes") == 0) return {};
  Launches tuned;
  for (const Json* result : fastest_results(results, device)) {
    if (has_passed(result->at("best"))) tuned += profiled_launches(result->at("problem"));
  }
  const auto is_timed = [](const Json& row) { return row.contains("time_us"); };
  if (tuned.calls == 0 && std::ranges::none_of(skipped, is_timed)) return {};
  return coverage_json(tuned.time_us, skipped, text_of(device.at("name")));
}

}  // namespace tiletune
