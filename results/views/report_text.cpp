#include "results/views/report_text.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "results/store/stored.h"
#include "results/views/table.h"

namespace tiletune {
namespace {

using Ranks = std::vector<std::pair<std::string, const Json*>>;

std::string figure(const Json& object, const char* key, const char* unit = "") {
  return object.contains(key) ? fmt::format("{:.2f}{}", object[key].get<double>(), unit) : "-";
}

std::string shortened(const std::string& text, std::size_t most) {
  return text.size() <= most ? text : text.substr(0, most - 3) + "...";
}

// Agreeing with the user's own baseline is no proof, so it does not read as one.
std::string verified_text(const Json& entry) {
  const bool only_agrees =
      entry.at("verified") == "full" && entry.value("compared_with", "") == "baseline";
  return only_agrees ? "as baseline" : entry.at("verified");
}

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
  const double error =
      device["error_percent"].is_null() ? 0 : device["error_percent"]["mean"].get<double>() / 100;
  const Json unverified = result.value("unverified", Json::array());
  for (const Json& entry : result["ranking"]) {
    const bool tie = !ranks.empty() && !result.contains("measured") &&
                     entry["time_us"] < (1 + error) * result["best"]["time_us"].get<double>();
    any_tie = any_tie || tie;
    ranks.emplace_back(fmt::format("{}{}", ranks.size() + 1, tie ? " ~" : ""), &entry);
  }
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
  std::vector<Row> rows{{"", measured ? "estimated_us" : "time_us", "speedup"}};
  if (measured) rows[0].insert(rows[0].begin() + 1, {"measured_us", "spread", "speedup"});
  if (has_stack) rows[0].emplace_back("stack_B");
  rows[0].emplace_back("verified");
  rows[0].insert(rows[0].end(), knobs.begin(), knobs.end());
  for (const auto& [label, entry] : ranks) {
    Row& row =
        rows.emplace_back(Row{label, figure(*entry, "time_us"), figure(*entry, "speedup", "x")});
    const Json real = entry->value("measured", Json::object());
    if (measured)
      row.insert(row.begin() + 1, {figure(real, "median_us"), figure(real, "spread_us"),
                                   figure(real, "speedup", "x")});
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
  return wrapped(fmt::format("{} candidates: {} executed, {} pruned{}{}.",
                             with_commas(counts["enumerated"]), with_commas(counts["executed"]),
                             with_commas(counts["pruned"]),
                             reasons.empty() ? "" : "; rejected: ", fmt::join(reasons, ", ")));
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
  std::string text = title + '\n' + candidates_line(result["candidates"]) + '\n' +
                     rank_table(result, device, any_tie);
  if (result["best"].is_null()) return text + warning_lines(result["warnings"]);
  if (result.contains("measured")) text += wrapped(text_of(result["measured"]["summary"]));
  for (const Json& line : result["explanation"]) text += wrapped(text_of(line));
  text += pareto_line(result["pareto"]) + '\n';
  text += wrapped(text_of(device["accuracy"]) +
                  (any_tie ? " A ~ marks a near tie with the winner." : ""));
  return text + warning_lines(fault_lines(result["best"])) +
         warning_lines(result["best"]["warnings"]) + warning_lines(result["warnings"]);
}

std::string workload_table(const Json& report) {
  const bool profiled = std::ranges::any_of(report["results"], [](const Json& result) {
    return result["problem"].contains("profile_us");
  });
  std::vector<Row> rows{
      {"op", "shape", "dtype", "count", "stock_us", "tuned_us", "speedup", "verified", "notes"}};
  if (profiled) rows[0].insert(rows[0].begin() + 4, "profile_us");
  for (const Json& result : report["results"]) {
    const Json& problem = result["problem"];
    const Json& best = result["best"];
    std::vector<std::string> notes;
    if (!result["stack_budget"].is_null())
      notes.push_back(fmt::format("budget {} B", with_commas(result["stack_budget"])));
    if (problem["scope"] == "call") notes.emplace_back("one call");
    for (const Json& name : problem.value("assumed", Json::array())) {
      notes.push_back(fmt::format("assumed {}={}", text_of(name),
                                  text_of(problem["attrs"].value(text_of(name), Json()))));
    }
    if (result.contains("stopped_early")) notes.emplace_back("stopped early");
    for (const Json& fault : best.is_null() ? Json::array() : best["faults"])
      notes.push_back("warning " + text_of(fault["code"]));
    if (best.contains("measured"))
      notes.push_back(fmt::format("measured {} us", figure(best["measured"], "median_us")));
    if (result.contains("stock_forced")) notes.emplace_back("stock forced");
    Row& row = rows.emplace_back(
        Row{problem["op"], shortened(problem["shape"], 32), problem["dtype"],
            text_of(problem["count"]), figure(result["stock"], "time_us"), figure(best, "time_us"),
            figure(best, "speedup", "x"), best.is_null() ? "no tiling" : verified_text(best),
            fmt::to_string(fmt::join(notes, "; "))});
    if (profiled) row.insert(row.begin() + 4, figure(problem, "profile_us"));
  }
  std::string text = format_table(rows, profiled ? "lllrrrrrll" : "lllrrrrll");
  for (std::size_t i = 0; i < report["totals"].size(); ++i) {
    const Json& total = report["totals"][i];
    if (total["problems"] == 0 && total["without_baseline"] == 0) continue;
    const double gain = total["tuned_us"] == 0
                            ? 1
                            : total["stock_us"].get<double>() / total["tuned_us"].get<double>();
    text +=
        '\n' + wrapped(fmt::format("Total on {}: {} us with stock and {} us tuned ({:.2f}x), over "
                                   "{} problems times their counts{}. {}",
                                   text_of(total["device"]), figure(total, "stock_us"),
                                   figure(total, "tuned_us"), gain, text_of(total["problems"]),
                                   total["without_baseline"] == 0
                                       ? ""
                                       : fmt::format("; {} more have no sound stock or no tiling",
                                                     text_of(total["without_baseline"])),
                                   text_of(report["devices"][i]["accuracy"])));
  }
  return text +
         (profiled ? wrapped("profile_us is what your profiler measured for one call.") : "");
}

}  // namespace

std::string report_text(const Json& report) {
  constexpr std::size_t kMostSkipsShown = 40;
  std::set<std::string> problems;
  for (const Json& result : report["results"]) problems.insert(problem_key(result));
  std::string text;
  if (problems.size() > 1) {
    text = workload_table(report);
  } else {
    for (const Json& result : report["results"])
      text += (text.empty() ? "" : "\n") + result_text(result, device_of(report, result));
  }
  const Json& skipped = report["skipped"];
  if (!skipped.empty()) text += fmt::format("\nSkipped ({}):\n", skipped.size());
  for (std::size_t i = 0; i < std::min(skipped.size(), kMostSkipsShown); ++i) {
    text += wrapped(fmt::format("- {}: {}", shortened(skipped[i]["problem"], 80),
                                text_of(skipped[i]["reason"])));
  }
  return text + (skipped.size() > kMostSkipsShown ? "The report lists the rest.\n" : "");
}

}  // namespace tiletune
