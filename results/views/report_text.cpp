#include "results/views/report_text.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "base/text.h"
#include "results/store/stored.h"
#include "results/views/advice_text.h"
#include "results/views/entry_text.h"
#include "results/views/overview_text.h"
#include "results/views/table.h"
#include "results/views/workload_text.h"

namespace tiletune {
namespace {

using Ranks = std::vector<std::pair<std::string, const Json*>>;

// A winner has no errors, so these are warnings.
Json fault_lines(const Json& entry) {
  Json lines = Json::array();
  for (const Json& fault : entry.at("faults"))
    lines.push_back(fmt::format("{}: {}", text_of(fault["code"]), text_of(fault["message"])));
  return lines;
}

// The main knobs, and those that are in use.
std::vector<std::string> knob_columns(const Ranks& ranks) {
  const std::set<std::string> main{"schedule", "cores", "tile", "buffers", "lws"};
  std::vector<std::string> columns;
  std::map<std::string, std::set<Json>> values;
  for (const auto& [label, entry] : ranks) {
    for (const auto& [knob, value] : entry->at("knobs").items()) {
      if (!values.contains(knob)) columns.push_back(knob);
      values[knob].insert(value);
    }
  }
  std::erase_if(columns, [&](const std::string& knob) {
    const bool idle = *values[knob].begin() == 0 || *values[knob].begin() == 1;
    return values[knob].size() == 1 && !main.contains(knob) && idle;
  });
  return columns;
}

std::string rank_table(const Json& result, const Json& device, bool& any_tie) {
  Ranks ranks;
  const Json unverified = result.value("unverified", Json::array());
  for (const Json& entry : result["ranking"])
    ranks.emplace_back(std::to_string(ranks.size() + 1), &entry);
  for (auto at = ranks.begin(); const Json& entry : unverified)
    at = ranks.emplace(at, "?", &entry) + 1;
  for (const auto& [label, key] : {std::pair{"no sync", "best_without_sync"},
                                   {"drop-in", "best_drop_in"},
                                   {"stock", "stock"}}) {
    if (!result[key].is_null()) ranks.emplace_back(label, &result[key]);
  }
  if (ranks.empty()) return "";
  const std::vector<std::string> knobs = knob_columns(ranks);
  const bool measured = result.contains("measured");
  const bool has_stack = device["ub_bytes"] != 0;
  const bool has_ranges = result["best"].contains("speedup_range");
  std::vector<Row> rows{{"", measured ? "estimated_us" : "time_us", "speedup"}};
  if (measured) rows[0].insert(rows[0].begin() + 1, {"measured_us", "spread", "speedup"});
  if (has_ranges) rows[0].emplace_back("range");
  if (has_stack) rows[0].emplace_back("stack_B");
  rows[0].emplace_back("verified");
  rows[0].insert(rows[0].end(), knobs.begin(), knobs.end());
  for (const auto& [label, entry] : ranks) {
    const bool tie = is_tie(result, *entry);
    any_tie = any_tie || tie;
    Row& row = rows.emplace_back(
        Row{tie ? label + " ~" : label, figure(*entry, "time_us"), figure(*entry, "speedup", "x")});
    const Json real = entry->value("measured", Json::object());
    if (measured)
      row.insert(row.begin() + 1, {figure(real, "median_us"), figure(real, "spread_us"),
                                   figure(real, "speedup", "x")});
    if (has_ranges) row.push_back(range_text(*entry));
    if (has_stack) row.push_back(with_commas(entry->at("stack_bytes")));
    row.push_back(verified_text(*entry));
    for (const std::string& knob : knobs)
      row.push_back(text_of(entry->at("knobs").value(knob, Json("-"))));
  }
  return format_table(rows, std::string(rows[0].size(), 'r').replace(0, 1, 1, 'l')) + '\n';
}

std::string candidates_line(const Json& counts) {
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : counts["rejected"].items())
    reasons.push_back(fmt::format("{} ({})", reason, with_commas(count)));
  const std::string rejected =
      reasons.empty() ? "" : fmt::format("; rejected: {}", fmt::join(reasons, ", "));
  if (!counts.contains("sampled")) {
    return wrapped(fmt::format("{} candidates: {} executed, {} pruned{}.",
                               with_commas(counts["enumerated"]), with_commas(counts["executed"]),
                               with_commas(counts["pruned"]), rejected));
  }
  const Json& sampled = counts["sampled"];
  const char* unit = sampled.contains("candidates") ? "candidates" : "combinations";
  const Json& space = sampled.at(unit);
  return wrapped(fmt::format(
      "Sampled with seed {}: {} of {} {} executed{}.", text_of(sampled.at("seed")),
      with_commas(counts["executed"]),
      space.is_number_integer() ? with_commas(space) : fmt::format("{:.1e}", space.get<double>()),
      unit, rejected));
}

std::string pareto_line(const Json& front) {
  constexpr std::size_t kMostShown = 6;
  const std::size_t shown = std::min(front.size(), kMostShown);
  if (shown < 2) return "";
  std::vector<std::string> points;
  for (std::size_t i = 0; i < shown; ++i) {
    const Json& point = front[i * (front.size() - 1) / (shown - 1)];
    points.push_back(
        fmt::format("{} B {} us", with_commas(point["stack_bytes"]), figure(point, "time_us")));
  }
  return wrapped(fmt::format("Pareto front of stack against time ({} of {} points): {}.", shown,
                             front.size(), fmt::join(points, "; ")));
}

std::string result_text(const Json& result, const Json& device) {
  const Json& problem = result["problem"];
  std::string title = text_of(Json{problem["op"], problem["shape"], problem["dtype"],
                                   text_of(problem["attrs"]), "on", result["device"]});
  if (device["ub_bytes"] != 0)
    title +=
        problem["scope"] == "call" ? ", one call" : fmt::format(", {} L2", text_of(problem["l2"]));
  if (!result["stack_budget"].is_null())
    title += fmt::format(", stack budget {} B", with_commas(result["stack_budget"]));
  bool any_tie = false;
  std::string text = title + '\n' + project_knobs_text(result) +
                     candidates_line(result["candidates"]) + '\n' +
                     rank_table(result, device, any_tie);
  if (result["best"].is_null()) return text + warning_lines(result["warnings"]);
  if (result.contains("measured")) text += wrapped(text_of(result["measured"]["summary"]));
  for (const Json& line : result["explanation"]) text += wrapped(text_of(line));
  text += pareto_line(result["pareto"]) + '\n';
  text += wrapped(accuracy_text(device, result["best"].contains("speedup")) +
                  (any_tie ? " A ~ marks a tie: the model cannot tell it from the winner." : ""));
  return text + warning_lines(fault_lines(result["best"])) +
         warning_lines(result["best"]["warnings"]) + warning_lines(result["warnings"]) +
         advice_text(result);
}

}  // namespace

std::string report_text(const Json& report, const ReportPlaces& places) {
  const std::vector<Overview> overviews = overviews_of(report);
  std::string text;
  for (const Overview& overview : overviews) text += overview_text(overview, report, places) + '\n';
  std::set<std::string> problems;
  for (const Json& result : report["results"]) problems.insert(problem_key(result));
  if (problems.size() > 1) {
    text += workload_text(report);
  } else {
    for (bool is_first = true; const Json& result : report["results"])
      text += (std::exchange(is_first, false) ? "" : "\n") +
              result_text(result, device_of(report, result));
  }
  return text + skipped_text(report, overviews);
}

}  // namespace tiletune
