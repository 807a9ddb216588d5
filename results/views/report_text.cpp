#include "results/views/report_text.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/text.h"
#include "results/store/stored.h"
#include "results/views/advice_text.h"
#include "results/views/certainty.h"
#include "results/views/table.h"

namespace tiletune {
namespace {

using Ranks = std::vector<std::pair<std::string, const Json*>>;

std::string figure(const Json& object, const char* key, const char* unit = "") {
  return object.contains(key) ? fmt::format("{:.2f}{}", object[key].get<double>(), unit) : "-";
}

std::optional<SpeedupRange> stored_range(const Json& object) {
  if (!object.contains("speedup_range")) return std::nullopt;
  return SpeedupRange{object["speedup_range"].at(0), object["speedup_range"].at(1)};
}

std::string range_text(const Json& entry) {
  const auto range = stored_range(entry);
  return range && range->least < range->most
             ? fmt::format("{:.2f}-{:.2f}x", range->least, range->most)
             : "-";
}

// Reports of the first release name no ties, but show which gaps are noise.
bool is_tie(const Json& result, const Json& entry) {
  const Json& best = result["best"];
  if (best.is_null() || result.contains("measured") || entry.at("knobs") == best.at("knobs") ||
      entry.at("verified") == "failed")
    return false;
  return entry.contains("tie") ||
         std::abs(entry.at("time_us").get<double>() / best.at("time_us").get<double>() - 1) <
             kNoise;
}

std::string accuracy_text(const Json& device, bool has_speedup) {
  return text_of(device["accuracy"]) +
         (!has_speedup ? ""
          : device["error_percent"].is_null()
              ? " Speed-ups have no range."
              : " A real speed-up lies in its range about 4 times in 5.");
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

std::string workload_notes(const Json& result) {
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
  if (result["candidates"].contains("sampled")) notes.emplace_back("search sampled");
  if (result.contains("knob_values")) notes.emplace_back("knobs limited");
  for (const Json& fault : best.is_null() ? Json::array() : best["faults"])
    notes.push_back("warning " + text_of(fault["code"]));
  if (best.contains("measured")) {
    notes.push_back(fmt::format("measured {} us", figure(best["measured"], "median_us")));
  } else if (may_be_no_faster(stored_range(best))) {
    notes.emplace_back("may be no faster");
  }
  if (result.contains("stock_forced")) notes.emplace_back("stock forced");
  return fmt::to_string(fmt::join(notes, "; "));
}

std::string total_text(const Json& total, const Json& device) {
  const double gain = total["tuned_us"] == 0
                          ? 1
                          : total["stock_us"].get<double>() / total["tuned_us"].get<double>();
  return wrapped(fmt::format(
      "Total on {}: {} us with stock and {} us tuned, which is {:.2f}x{}, over {} problems times "
      "their counts{}. {}{}",
      text_of(total["device"]), figure(total, "stock_us"), figure(total, "tuned_us"), gain,
      in_brackets(stored_range(total)), text_of(total["problems"]),
      total["without_baseline"] == 0 ? ""
                                     : fmt::format("; {} more have no sound stock or no tiling",
                                                   text_of(total["without_baseline"])),
      may_be_no_faster(stored_range(total)) ? "The whole may be no faster than stock. " : "",
      accuracy_text(device, true)));
}

std::string workload_table(const Json& report) {
  const Json& results = report["results"];
  const bool profiled = std::ranges::any_of(
      results, [](const Json& result) { return result["problem"].contains("profile_us"); });
  const bool has_ranges = std::ranges::any_of(
      results, [](const Json& result) { return result["best"].contains("speedup_range"); });
  std::vector<Row> rows{{"op", "shape", "dtype", "count", "stock_us", "tuned_us", "speedup", "ties",
                         "verified", "notes"}};
  if (has_ranges) rows[0].insert(rows[0].begin() + 7, "range");
  if (profiled) rows[0].insert(rows[0].begin() + 4, "profile_us");
  for (const Json& result : results) {
    const Json& problem = result["problem"];
    const Json& best = result["best"];
    const auto ties = std::ranges::count_if(
        result["ranking"], [&](const Json& entry) { return is_tie(result, entry); });
    Row& row = rows.emplace_back(
        Row{problem["op"], shortened(problem["shape"], 32), problem["dtype"],
            text_of(problem["count"]), figure(result["stock"], "time_us"), figure(best, "time_us"),
            figure(best, "speedup", "x"), std::to_string(ties),
            best.is_null() ? "no tiling" : verified_text(best), workload_notes(result)});
    if (has_ranges) row.insert(row.begin() + 7, range_text(best));
    if (profiled) row.insert(row.begin() + 4, figure(problem, "profile_us"));
  }
  std::string text = format_table(rows, "lll" + std::string(rows[0].size() - 5, 'r') + "ll");
  for (std::size_t i = 0; i < report["totals"].size(); ++i) {
    const Json& total = report["totals"][i];
    if (total["problems"] != 0 || total["without_baseline"] != 0)
      text += '\n' + total_text(total, report["devices"][i]);
  }
  return text + wrapped("ties counts the runners-up that the model cannot tell from the winner.") +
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
