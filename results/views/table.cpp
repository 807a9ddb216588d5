#include "results/views/table.h"

#include <fmt/format.h>

#include "base/text.h"
#include "results/views/certainty.h"
#include "results/views/explanation.h"
#include "results/views/warnings.h"

namespace tiletune {
namespace {

constexpr std::size_t kWidth = 100;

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

std::string shortened(const std::string& text, std::size_t most) {
  return text.size() <= most ? text : text.substr(0, most - 3) + "...";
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
  return fmt::format("{} {} {} {} on {}", problem.op, shape_text(problem), dtype_text(problem),
                     to_string(problem.attrs), device.name);
}

std::string outcome_text(const Subject& subject, const Outcome& outcome) {
  const Verdict& verdict = outcome.verdict;
  const bool only_agrees =
      verdict.verified == Verified::kFull && verdict.compared_with == ComparedWith::kBaseline;
  std::string verified = only_agrees ? "as baseline" : name(verdict.verified);
  const bool finished = outcome.run.finished;
  if (verdict.verified != Verified::kNo && finished)
    verified += fmt::format(", largest error {:.2g}", verdict.max_error);
  std::string text = problem_line(subject.problem, subject.device) + "\n\n";
  text += format_table({{"knobs", to_string(outcome.candidate.knobs)},
                        {"time_us", finished ? fmt::format("{:.2f}", outcome.run.time_us) : "-"},
                        {"stack_bytes", with_commas(outcome.candidate.stack_bytes)},
                        {"ub_bytes", with_commas(outcome.candidate.ub_bytes)},
                        {"verified", verified}},
                       "ll") +
          '\n';
  if (finished) {
    for (const std::string& line : describe(subject, outcome)) text += wrapped(line);
    text += '\n' + wrapped(accuracy_statement(subject.device));
  }
  std::vector<std::string> warnings = warnings_of(outcome);
  for (const emu::Fault& fault : faults_of(outcome)) {
    const std::string line = to_string(fault);
    text += wrapped(line + '.');
    std::erase(warnings, "wrong: " + line);
  }
  return text + warning_lines(warnings);
}

}  // namespace tiletune
