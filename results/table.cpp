#include "results/table.h"

#include <fmt/format.h>

#include "planner/text.h"
#include "results/explanation.h"
#include "results/names.h"

namespace tiletune {
namespace {

constexpr std::size_t kWidth = 100;

struct Line {
  std::string label;
  const Outcome* outcome;
};

// A column for each knob that tells the lines apart, or that the winner sets to something.
std::vector<std::string> knob_columns(const Subject& subject, const std::vector<Line>& lines) {
  std::vector<std::string> columns;
  for (const Parameter& knob : subject.op.planner.knobs()) {
    const bool shown = std::ranges::any_of(lines, [&](const Line& line) {
      const Value* value = line.outcome->candidate.knobs.find(knob.name);
      return value != nullptr && (*value != knob.fallback || knob.name == "schedule");
    });
    if (shown) columns.push_back(knob.name);
  }
  return columns;
}

std::string outcome_table(const Subject& subject, const Ranking& ranking,
                          const std::vector<Line>& lines) {
  const std::vector<std::string> knobs = knob_columns(subject, lines);
  std::vector<Row> rows{{"", "time_us", "speedup", "stack_B", "verified"}};
  rows[0].insert(rows[0].end(), knobs.begin(), knobs.end());
  for (const auto& [label, outcome] : lines) {
    const auto gain = speedup(ranking, *outcome);
    Row& row = rows.emplace_back(Row{label, fmt::format("{:.2f}", outcome->run.time_us),
                                     gain ? fmt::format("{:.2f}x", *gain) : "-",
                                     with_commas(outcome->candidate.stack_bytes),
                                     name(outcome->verdict.verified)});
    for (const std::string& knob : knobs) {
      const Value* value = outcome->candidate.knobs.find(knob);
      row.push_back(value != nullptr ? to_string(*value) : "-");
    }
  }
  return format_table(rows, "lrrrl" + std::string(knobs.size(), 'r'));
}

std::string candidates_line(const Ranking& ranking) {
  std::vector<std::string> reasons;
  for (const auto& [reason, entry] : ranking.rejected) {
    reasons.push_back(fmt::format("{} ({})", reason, with_commas(entry.count)));
  }
  return wrapped(fmt::format("{} candidates: {} executed, {} pruned{}{}.",
                             with_commas(ranking.enumerated), with_commas(ranking.executed),
                             with_commas(ranking.pruned),
                             reasons.empty() ? "" : "; rejected: ", fmt::join(reasons, ", ")));
}

std::string pareto_line(const Ranking& ranking) {
  constexpr std::size_t kMostShown = 6;
  std::vector<std::string> points;
  const std::size_t size = ranking.pareto.size();
  const std::size_t shown = std::min(size, kMostShown);
  for (std::size_t i = 0; i < shown; ++i) {
    const Outcome& point = ranking.pareto[shown == 1 ? 0 : i * (size - 1) / (shown - 1)];
    points.push_back(
        fmt::format("{} B {:.2f} us", with_commas(point.candidate.stack_bytes), point.run.time_us));
  }
  return wrapped(fmt::format("Pareto front of stack against time ({} of {} points): {}.", shown,
                             size, fmt::join(points, "; ")));
}

}  // namespace

std::string format_table(const std::vector<Row>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += alignment[i] == 'r' ? fmt::format("{:>{}}  ", row[i], widths[i])
                                  : fmt::format("{:<{}}  ", row[i], widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string wrapped(std::string_view text) {
  std::string result;
  for (std::size_t room = kWidth; text.size() > room; room = kWidth - 2) {
    const std::size_t space = text.rfind(' ', room);
    if (space == std::string_view::npos) break;
    result += fmt::format("{}\n  ", text.substr(0, space));
    text.remove_prefix(space + 1);
  }
  return fmt::format("{}{}\n", result, text);
}

std::string warning_lines(const std::vector<std::string>& warnings) {
  std::string text;
  for (const std::string& warning : warnings) text += wrapped("Warning: " + warning + '.');
  return text;
}

std::string problem_line(const Problem& problem, const Device& device) {
  return fmt::format("{} {} {} {} on {}", problem.op, to_string(problem.shapes),
                     name(problem.dtype), to_string(problem.attrs), device.name);
}

std::string ranking_text(const Subject& subject, const Ranking& ranking) {
  std::string text = problem_line(subject.problem, subject.device) + ", ";
  text += subject.problem.scope == Scope::kCall ? "one call"
                                                : fmt::format("{} L2", name(subject.problem.l2));
  if (ranking.stack_budget)
    text += fmt::format(", stack budget {} B", with_commas(*ranking.stack_budget));
  text += '\n' + candidates_line(ranking) + '\n';

  std::vector<Line> lines;
  bool any_tie = false;
  for (const Outcome& outcome : ranking.ranking) {
    const bool tie = !lines.empty() && is_near_tie(subject.device, ranking.ranking[0], outcome);
    any_tie = any_tie || tie;
    lines.push_back({fmt::format("{}{}", lines.size() + 1, tie ? " ~" : ""), &outcome});
  }
  if (ranking.best_without_sync) lines.push_back({"no sync", &*ranking.best_without_sync});
  if (ranking.best_drop_in) lines.push_back({"drop-in", &*ranking.best_drop_in});
  if (ranking.stock) lines.push_back({"stock", &*ranking.stock});
  if (!lines.empty()) text += outcome_table(subject, ranking, lines) + '\n';
  if (ranking.ranking.empty()) return text + warning_lines(ranking.warnings);

  for (const std::string& line : explain(subject, ranking)) text += wrapped(line);
  text += pareto_line(ranking) + '\n';
  text += wrapped(accuracy_statement(subject.device) +
                  (any_tie ? " A ~ marks a near tie with the winner." : ""));
  return text + warning_lines(warnings_of(subject.device, ranking.ranking[0])) +
         warning_lines(ranking.warnings);
}

std::string outcome_text(const Subject& subject, const Outcome& outcome) {
  const Verdict& verdict = outcome.verdict;
  std::string verified = name(verdict.verified);
  if (verdict.verified != Verified::kNo)
    verified += fmt::format(", largest error {:.2g}", verdict.max_error);
  std::string text = problem_line(subject.problem, subject.device) + "\n\n";
  text += format_table({{"knobs", to_string(outcome.candidate.knobs)},
                        {"time_us", fmt::format("{:.2f}", outcome.run.time_us)},
                        {"stack_bytes", with_commas(outcome.candidate.stack_bytes)},
                        {"ub_bytes", with_commas(outcome.candidate.ub_bytes)},
                        {"verified", verified}},
                       "ll") +
          '\n';
  for (const std::string& line : describe(subject, outcome)) text += wrapped(line);
  text += '\n' + wrapped(accuracy_statement(subject.device));
  for (const emu::Fault& fault : faults_of(outcome)) {
    text += wrapped(fmt::format("{}: {}.", name(fault.code), fault.message));
  }
  return text + warning_lines(warnings_of(subject.device, outcome));
}

}  // namespace tiletune
