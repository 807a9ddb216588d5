#include "results/views/check_text.h"

#include <fmt/format.h>

#include "base/text.h"
#include "results/views/certainty.h"
#include "results/views/explanation.h"
#include "results/views/table.h"
#include "results/views/warnings.h"

namespace tiletune {

std::string check_text(const Subject& subject, const Outcome& outcome) {
  const Candidate& launch = outcome.candidate;
  const bool finished = outcome.run.finished;
  const std::string values =
      outcome.verdict.rules_out() ? "-"
      : outcome.verdict.verified == Verified::kNo
          ? "not judged; give --expect for each output"
          : fmt::format("right, largest error {:.2g}", outcome.verdict.max_error);
  std::string text = problem_line(subject.problem, subject.device) + "\n\n";
  text += format_table({{"block_dim", std::to_string(launch.block_dim)},
                        {"tiling_key", std::to_string(launch.tiling_key)},
                        {"tiling", to_string(subject.planner().tiling_fields(launch))},
                        {"workspace_bytes", with_commas(launch.workspace_bytes)},
                        {"ub_bytes", fmt::format("{} of {}", with_commas(launch.ub_bytes),
                                                 with_commas(subject.device.usable_ub_bytes()))},
                        {"time_us", finished ? fmt::format("{:.2f}", outcome.run.time_us) : "-"},
                        {"values", values}},
                       "ll") +
          '\n';
  if (finished) {
    for (const std::string& line : describe(subject, outcome)) text += wrapped(line);
    text += '\n' + wrapped(accuracy_statement(subject.device));
  }
  for (const emu::Fault& fault : faults_of(outcome)) text += wrapped(to_string(fault) + '.');
  return text + warning_lines(launch.warnings);
}

}  // namespace tiletune
