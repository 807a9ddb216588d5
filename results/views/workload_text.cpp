#include "results/views/workload_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "results/overview/findings.h"
#include "results/views/entry_text.h"
#include "results/views/table.h"

namespace tiletune {
namespace {

std::string workload_notes(const Json& result) {
  const Json& problem = result["problem"];
  const Json& best = result["best"];
  std::vector<std::string> notes, assumed;
  if (!result["stack_budget"].is_null())
    notes.push_back(fmt::format("budget {} B", with_commas(result["stack_budget"])));
  if (problem["scope"] == "call") notes.emplace_back("one call");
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
  for (const Assumption& one : assumptions_of(problem)) assumed.push_back(one.what);
  if (!assumed.empty())
    notes.push_back(shortened(fmt::format("assumed {}", fmt::join(assumed, ", ")), 32));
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

std::string problem_table(std::span<const Json> results, bool profiled) {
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
        Row{problem["op"], shortened(problem["shape"], 28), shortened(problem["dtype"], 12),
            text_of(problem["count"]), figure(result["stock"], "time_us"), figure(best, "time_us"),
            figure(best, "speedup", "x"), std::to_string(ties),
            best.is_null() ? "no tiling" : verified_text(best), workload_notes(result)});
    if (has_ranges) row.insert(row.begin() + 7, range_text(best));
    if (profiled) row.insert(row.begin() + 4, figure(problem, "profile_us"));
  }
  return format_table(rows, "lll" + std::string(rows[0].size() - 5, 'r') + "ll");
}

// Of a long list, within the width of a terminal.
std::string top_table(std::span<const Json> results) {
  constexpr std::size_t kTopShown = 8;
  std::vector<Row> rows{{"op", "shape", "dtype", "count", "speedup", "range", "verified"}};
  for (const Json& result : results.first(kTopShown)) {
    const Json& problem = result["problem"];
    const Json& best = result["best"];
    rows.push_back({shortened(problem["op"], 20), shortened(problem["shape"], 26),
                    shortened(problem["dtype"], 11), text_of(problem["count"]),
                    figure(best, "speedup", "x"), range_text(best),
                    best.is_null() ? "no tiling" : verified_text(best)});
  }
  return fmt::format(
      "The costliest {} of {} results. The report and its page (--out) have all.\n{}", kTopShown,
      results.size(), format_table(rows, "lllrrrl"));
}

std::string gap_line(const Gap& gap, const Overview& overview) {
  return wrapped(fmt::format(
      "- {} ({}{} of the vector time): {}", shortened(text_of(gap.costliest->at("type")), 60),
      gap.launches.calls == 0 ? "" : counted(gap.launches.calls, "call") + ", ",
      percent_text(gap.launches.time_us, overview.all.time_us),
      shortened(cause_in(text_of(gap.costliest->at("reason"))), 160)));
}

}  // namespace

std::string workload_text(const Json& report) {
  constexpr std::size_t kMostShownWhole = 20;
  const std::span<const Json> results = report["results"].get_ref<const Json::array_t&>();
  std::string totals;
  for (std::size_t i = 0; i < report["totals"].size(); ++i) {
    const Json& total = report["totals"][i];
    if (total["problems"] != 0 || total["without_baseline"] != 0)
      totals += '\n' + total_text(total, report["devices"][i]);
  }
  if (results.size() > kMostShownWhole) return top_table(results) + totals;
  const bool profiled = std::ranges::any_of(
      results, [](const Json& result) { return result["problem"].contains("profile_us"); });
  return problem_table(results, profiled) + totals +
         wrapped("ties counts the runners-up that the model cannot tell from the winner.") +
         (profiled ? wrapped("profile_us is what your profiler measured for one call; stock_us "
                             "and tuned_us are estimates.")
                   : "");
}

// A profile's rows are shown by type, and only those that are vector time.
std::string skipped_text(const Json& report, const std::vector<Overview>& overviews) {
  constexpr std::size_t kMostGapsShown = 3;
  const std::size_t most_rows_shown = overviews.empty() ? 40 : 10;
  const Json& skipped = report["skipped"];
  if (skipped.empty()) return "";
  std::string text = fmt::format("\nSkipped ({}):\n", skipped.size());
  std::vector<const Json*> rows;
  for (const Json& row : skipped) {
    if (!row.contains("time_us") || (row.value("missing", false) && !row.contains("key")))
      rows.push_back(&row);
  }
  std::stable_partition(rows.begin(), rows.end(),
                        [](const Json* row) { return row->value("missing", true); });
  rows.resize(std::min(rows.size(), most_rows_shown));
  for (const Json* row : rows) {
    text += wrapped(fmt::format("- {}: {}", shortened(text_of(row->at("problem")), 80),
                                text_of(row->at("reason"))));
  }
  for (const Overview& overview : overviews) {
    for (std::size_t i = 0; i < std::min(overview.gaps.size(), kMostGapsShown); ++i)
      text += gap_line(overview.gaps[i], overview);
  }
  if (rows.size() == skipped.size()) return text;
  return text + (report.contains("coverage")
                     ? "The report lists every row, also those that are no vector time.\n"
                     : "The report lists the rest.\n");
}

}  // namespace tiletune
