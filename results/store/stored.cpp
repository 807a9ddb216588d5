#include "results/store/stored.h"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/errors.h"
#include "base/text.h"
#include "results/overview/coverage.h"
#include "results/store/wholeness.h"

namespace tiletune {
namespace {

double time_of(const Json& result, const char* entry) {
  return result.contains(entry) && !result[entry].is_null()
             ? result[entry].at("time_us").get<double>()
             : 0;
}

// The model's errors recur from problem to problem, so they do not average out in a total.
Json total_range(const std::vector<const Json*>& results) {
  double stock_us = 0;
  std::array<double, 2> tuned_us{};
  for (const Json* result : results) {
    const Json range = result->at("best").value("speedup_range", Json());
    if (range.is_null()) return {};
    const double us = result->at("problem").at("count").get<double>() * time_of(*result, "stock");
    stock_us += us;
    for (const std::size_t end : {0, 1}) tuned_us[end] += us / range.at(end).get<double>();
  }
  if (stock_us == 0) return {};
  return {std::round(stock_us / tuned_us[0] * 1e4) / 1e4,
          std::round(stock_us / tuned_us[1] * 1e4) / 1e4};
}

Json totals_of(const Json& devices, const Json& results) {
  Json totals = Json::array();
  for (const Json& device : devices) {
    double stock_us = 0, tuned_us = 0;
    int problems = 0, without_baseline = 0;
    std::vector<const Json*> counted;
    for (const Json* result : fastest_results(results, device)) {
      const bool compared =
          time_of(*result, "stock") != 0 && result->at("best").contains("speedup");
      ++(compared ? problems : without_baseline);
      if (compared) counted.push_back(result);
      const double count = compared ? result->at("problem").at("count").get<double>() : 0;
      stock_us += count * time_of(*result, "stock");
      tuned_us += count * time_of(*result, "best");
    }
    totals.push_back({{"device", device.at("name")},
                      {"problems", problems},
                      {"without_baseline", without_baseline},
                      {"stock_us", std::round(stock_us * 100) / 100},
                      {"tuned_us", std::round(tuned_us * 100) / 100}});
    if (Json range = total_range(counted); !range.is_null())
      totals.back()["speedup_range"] = std::move(range);
  }
  return totals;
}

// By the time that a profile measured, and then by the estimate.
Json by_their_weight(Json results) {
  std::vector<std::tuple<double, double, std::string, std::int64_t, std::size_t>> keys;
  for (const Json& result : results) {
    const double estimate_us = result["problem"]["count"].get<double>() *
                               std::max(time_of(result, "stock"), time_of(result, "best"));
    keys.emplace_back(
        -profiled_launches(result["problem"]).time_us, -estimate_us, problem_key(result),
        result["stack_budget"].is_null() ? INT64_MAX : result["stack_budget"].get<std::int64_t>(),
        keys.size());
  }
  std::ranges::sort(keys);
  Json sorted = Json::array();
  for (const auto& key : keys) sorted.push_back(std::move(results[std::get<4>(key)]));
  return sorted;
}

// A tool that rewrites a report may put quotes around its numbers.
void check_numbers(const Json& node, const std::string& where) {
  static const std::set<std::string> kNumbers{
      "time_us",    "speedup",  "stack_budget", "stack_bytes", "block_dim",  "workspace_bytes",
      "tiling_key", "ub_bytes", "clock_mhz",    "value",       "profile_us", "calls"};
  for (const auto& [key, value] : node.items()) {
    if (key == "knobs" || key == "tiling" || key == "attrs") continue;  // the names are the user's
    if (value.is_structured()) check_numbers(value, fmt::format("{}: {}", where, key));
    if (value.is_string() && kNumbers.contains(key))
      throw InputError(fmt::format("{}: {}", where, key),
                       fmt::format("{} is text, not a number", value.dump()),
                       "Remove the quotes, or give the report as tiletune wrote it");
  }
}

// The first release gave the error on the times that its model was fitted to.
void set_fitted_error_aside(Json& device) {
  const Json error = device.value("error_percent", Json());
  if (error.is_null() || error.contains("held_out")) return;
  device["fitted_error_percent"] = error;
  device["error_percent"] = nullptr;
  device["calibrated"] = false;
  device["accuracy"] = fmt::format(
      "Times are estimates from an earlier model of {}, which had no held-out data (measured times "
      "that it was not fitted to), so their error is unknown. Tune again to get it.",
      text_of(device.at("name")));
}

// It did not say which run a shard is of, and told of a forced stock only in that one's name.
void upgrade_from_first_release(Json& report) {
  if (report.contains("shard") && !report.contains("shards"))
    report["shards"] = Json::array({shard_json(parse_shard(text_of(report["shard"])), "")});
  for (Json& result : report["results"]) {
    if (text_of(result.value("stock_name", Json())).ends_with("forced"))
      result["stock_forced"] = true;
  }
  for (Json& device : report["devices"]) set_fitted_error_aside(device);
  if (report.contains("device")) set_fitted_error_aside(report["device"]);
}

}  // namespace

std::string problem_key(const Json& result) {
  const Json& p = result.at("problem");
  return text_of(Json{p.at("op"), p.at("shape"), p.at("dtype"), text_of(p.at("attrs")),
                      p.at("scope"), p.at("l2"), result.at("device")}) +
         p.value("spec", "") + (p.contains("flags") ? ' ' + text_of(p["flags"]) : "");
}

Json report_of(const Json& devices, Json results, Json skipped, bool by_weight) {
  settle_launches(results, skipped);
  if (by_weight) {
    results = by_their_weight(std::move(results));
    std::sort(skipped.begin(), skipped.end(), [](const Json& a, const Json& b) {
      const double lead_us = Launches::of(a).time_us - Launches::of(b).time_us;
      return lead_us == 0 ? a < b : lead_us > 0;
    });
  }
  Json report{{"format_version", kFormatVersion},
              {"tool_version", TILETUNE_VERSION},
              {"device", devices.at(0)},
              {"devices", devices},
              {"totals", totals_of(devices, results)}};
  for (const Json& device : devices) {
    if (Json coverage = coverage_on(device, results, skipped); !coverage.is_null())
      report.emplace("coverage", std::move(coverage));  // the first NPU's stays
  }
  report["skipped"] = std::move(skipped);
  report["results"] = std::move(results);
  return report;
}

Json tuned_json(const Json& report) {
  Json tuned{{"format_version", report["format_version"]},
             {"tool_version", report["tool_version"]},
             {"results", Json::array()},
             {"device", report["device"]},
             {"devices", report["devices"]}};
  for (const char* key : {"shards", "fallback_budget"}) {
    if (report.contains(key)) tuned[key] = report[key];
  }
  if (Json dropped = dropped_rows(report); !dropped.empty()) tuned["skipped"] = std::move(dropped);
  for (const Json& result : report["results"]) {
    Json& chosen = tuned["results"].emplace_back();
    for (const char* field : {"problem", "device", "stack_budget", "best", "best_drop_in"})
      chosen[field] = result.at(field);
    if (result.contains("files")) chosen["files"] = result["files"];
    if (!chosen["best"].is_null()) chosen["best"].erase("timeline");
  }
  return tuned;
}

std::string result_key(const Json& result) {
  return problem_key(result) + result.at("stack_budget").dump();
}

Json read_report(std::filesystem::path path) {
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) path /= "report.json";
  Json report = parse_document(read_file(path, kMostReportBytes), path.string());
  if (!report.contains("format_version") || !report.contains("results") ||
      !report.contains("devices")) {
    throw InputError(
        path.string(), "it is no report",
        "Give a report.json, report.yaml or tuned.yaml that `tiletune tune --out` wrote");
  }
  if (to_whole(text_of(report["format_version"])) != kFormatVersion) {
    throw InputError(path.string() + ": format_version",
                     fmt::format("it is {}, and this tiletune reads {}",
                                 report["format_version"].dump(), kFormatVersion),
                     "Use a newer tiletune");
  }
  for (const Json& result : report["results"]) {
    for (const char* field : {"problem", "device", "stack_budget", "best", "best_drop_in"}) {
      if (!result.contains(field))
        throw InputError(fmt::format("{}: {}", path.string(), field), "a result lacks it",
                         "Tune again");
    }
  }
  check_numbers(report, path.string());
  upgrade_from_first_release(report);
  return report;
}

Json merged(const std::vector<Json>& reports) {
  Json devices = Json::array();
  Json results = Json::array();
  Json skipped = Json::array();
  std::map<std::string, std::size_t> places;
  std::set<std::string> seen;
  for (const Json& report : reports) {
    for (const Json& device : report["devices"]) {
      const auto known = std::ranges::find(devices, device.at("name"),
                                           [](const Json& other) { return other["name"]; });
      if (known == devices.end()) {
        devices.push_back(device);
      } else if (!Json::diff(*known, device).empty()) {
        throw InputError("device " + device["name"].dump(), "the reports give it different figures",
                         "Tune them with one device file, or rename one");
      }
    }
    for (const Json& result : report["results"]) {
      const auto [place, is_new] = places.try_emplace(result_key(result), results.size());
      if (is_new || progress_of(result) > progress_of(results[place->second]))
        results[place->second] = result;
      // The result that stays may be of another profile, and then takes these launches over.
      if (!result["problem"].contains("profiled")) continue;
      const Json launches = rows_without_winner(result, "", Skip::kForeign);
      skipped.insert(skipped.end(), launches.begin(), launches.end());
    }
    for (const Json& row : report.value("skipped", Json::array())) {
      if (seen.insert(row.dump()).second) skipped.push_back(row);
    }
  }
  Json all = report_of(devices, std::move(results), std::move(skipped), true);
  if (Json shards = shards_of_unfinished_runs(reports); !shards.empty())
    all["shards"] = std::move(shards);
  for (const Json& report : reports) {
    if (report.contains("fallback_budget")) cap_fallbacks(all, report["fallback_budget"]);
  }
  return all;
}

void cap_fallbacks(Json& report, std::int64_t stack_bytes) {
  report["fallback_budget"] = std::min(stack_bytes, report.value("fallback_budget", stack_bytes));
}

const Json& device_of(const Json& report, const Json& result) {
  for (const Json& device : report["devices"]) {
    if (device.at("name") == result["device"]) return device;
  }
  throw InputError("device " + result["device"].dump(), "the report does not hold it",
                   "Tune again");
}

}  // namespace tiletune
