#include "results/overview/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "results/overview/coverage.h"
#include "results/store/wholeness.h"

namespace tiletune {
namespace {

// Less than this of the time is not worth a place among the first things to do.
constexpr double kNotableShare = 0.01;

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-./:=+,@").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + '\'';
}

std::string share_phrase(const Overview& overview, double us) {
  return fmt::format("{} of the {} time", percent_text(us, overview.all.time_us),
                     overview.is_measured ? "vector" : "estimated");
}

std::string sources_text(const ReportPlaces& places) {
  std::vector<std::string> words(places.sources.size());
  std::ranges::transform(places.sources, words.begin(), shell_word);
  return words.empty() ? "MODEL" : fmt::to_string(fmt::join(words, " "));
}

std::optional<Action> finishing(const Json& report) {
  if (!missing_shards(report).empty()) {
    return Action{"Tune the other shards and merge them, since this is only a part of the model.",
                  "tiletune merge SHARD_FOLDERS... --out out"};
  }
  const auto never_began = [](const Json& row) { return text_of(row.at("reason")) == kNeverBegan; };
  const auto was_stopped = [](const Json& result) { return result.contains("stopped_early"); };
  const auto left = std::ranges::count_if(report["skipped"], never_began) +
                    std::ranges::count_if(report["results"], was_stopped);
  if (left == 0) return std::nullopt;
  return Action{fmt::format("Run the same command again, to finish {}. The others are cached.",
                            counted(left, "problem")),
                ""};
}

std::optional<Action> exporting(const Overview& overview, const Json& report,
                                const ReportPlaces& places) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<OpShare> ops = overview.ops;
  const double saved_us = overview.all.saving.saved_us;
  if (saved_us == 0) return std::nullopt;
  std::ranges::stable_sort(ops, std::greater{},
                           [](const OpShare& op) { return op.saving.saved_us; });
  std::vector<std::string> named;
  for (const OpShare& op : ops) {
    if (named.size() < kMostNamed && op.saving.saved_us >= kNotableShare * saved_us)
      named.push_back(fmt::format("{} ({} us)", op.name, us_text(op.saving.saved_us)));
  }
  const std::string text = fmt::format(
      "{} the winners, and time them on your chip. The largest estimated savings are in {}.",
      places.report ? "Export" : "Run again with --out out, which is quick. Then export",
      fmt::join(named, ", "));
  const bool has_budgets = std::ranges::any_of(report["results"], [&](const Json& result) {
    return result["stack_budget"] != report["results"][0]["stack_budget"];
  });
  return Action{text, fmt::format("tiletune export {} --as {} --out deploy{}{}",
                                  shell_word(places.report.value_or("out").string()),
                                  overview.device->at("ub_bytes") == 0 ? "opencl" : "project",
                                  has_budgets ? " --stack-budget SIZE" : "",
                                  what_is_missing(report).empty() ? "" : " --partial")};
}

// Empty if the row has no shapes.
std::string project_command(const Json& row) {
  constexpr std::size_t kMostInputs = 4;
  if (!row.contains("shape")) return "";
  const std::string shapes = text_of(row["shape"]), dtypes = text_of(row.at("dtype"));
  std::string command = "tiletune tune PROJECT";
  if (split(shapes, ":").size() > kMostInputs) return command + " --shape ... --dtype ...";
  for (const std::string_view shape : split(shapes, ":"))
    command += " --shape " + shell_word(std::string(shape));
  for (const std::string_view dtype : split(dtypes, ":"))
    command += " --dtype " + shell_word(std::string(dtype));
  return command;
}

// Rows without shapes, such as the clearing of a workspace, leave nothing to do.
std::optional<Action> closing_a_gap(const Overview& overview) {
  const auto gap = std::ranges::find_if(
      overview.gaps, [](const Gap& one) { return one.costliest->contains("shape"); });
  if (gap == overview.gaps.end() || gap->launches.time_us < kNotableShare * overview.all.time_us)
    return std::nullopt;
  const std::string reason = text_of(gap->costliest->at("reason"));
  return Action{
      fmt::format("Look at {}, which is {} and was skipped ({}). If you have its sources, tune "
                  "them as an operator project.",
                  text_of(gap->costliest->at("type")),
                  share_phrase(overview, gap->launches.time_us), cause_in(reason)),
      project_command(*gap->costliest)};
}

std::optional<Action> confirming(const Overview& overview, const ReportPlaces& places) {
  const auto one = std::ranges::find_if(overview.assumptions, [](const Assumption& some) {
    return some.changes_work && some.is_attribute;
  });
  if (one == overview.assumptions.end() || one->time_us < kNotableShare * overview.all.time_us)
    return std::nullopt;
  return Action{fmt::format("Confirm what was assumed for {} ({}), which is {}. If it is wrong, "
                            "correct it in the imported workload and tune that.",
                            one->op, one->what, share_phrase(overview, one->time_us)),
                fmt::format("tiletune import {} > workload.yaml", sources_text(places))};
}

}  // namespace

std::string us_text(double us) {
  constexpr double kWholeFromUs = 100;
  return us < kWholeFromUs ? fmt::format("{:.1f}", us) : with_commas(std::llround(us));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string cause_in(const std::string& reason) {
  const std::string cause = reason.substr(0, reason.find(". "));
  return cause.starts_with("Type: ") ? cause.substr(cause.find(' ') + 1) : cause;
}

std::string coverage_sentence(const Overview& overview) {
  const OpShare& all = overview.all;
  const std::string device = text_of(overview.device->at("name"));
  if (!overview.is_measured) {
    return fmt::format("These times are estimates for stock on {}, and leave out what was skipped.",
                       device);
  }
  if (all.time_us == 0) return "The profile has no vector time, so there is nothing to tune.";
  return fmt::format(
      "Vector ops take {} of the measured time, and {} of that is tuned on {}.",
      percent_text(all.time_us, std::reduce(overview.kinds_us.begin(), overview.kinds_us.end())),
      percent_text(all.covered_us, all.time_us), device);
}

std::string saving_sentences(const Overview& overview) {
  const Saving& saving = overview.all.saving;
  if (saving.gains + saving.ties == 0) return "No problem has both a winner and a sound stock.";
  if (saving.gains == 0) return "No winner is clearly faster than stock, so no saving is counted.";
  const std::string range = overview.device->at("error_percent").is_null()
                                ? "with an unknown error"
                                : fmt::format("likely {} to {} us", us_text(saving.least_saved_us),
                                              us_text(saving.most_saved_us));
  return fmt::format(
      "Tuning would save an estimated {} us ({}), which is {} of stock's estimate. That comes from "
      "{} with a clear gain{}.{}",
      us_text(saving.saved_us), range, percent_text(saving.saved_us, saving.stock_us),
      counted(saving.gains, "problem"),
      saving.ties == 0
          ? ""
          : fmt::format("; in {} more the winner may be no faster, and nothing is counted",
                        saving.ties),
      overview.is_measured ? " Stock is emulated as the winners are; the kernels that your "
                             "profiler timed may be faster or slower than it."
                           : "");
}

std::vector<Action> actions_for(const Overview& overview, const Json& report,
                                const ReportPlaces& places) {
  std::vector<Action> actions;
  for (const std::optional<Action>& action :
       {finishing(report), exporting(overview, report, places), closing_a_gap(overview),
        confirming(overview, places)}) {
    if (action) actions.push_back(*action);
  }
  return actions;
}

}  // namespace tiletune
