#include "results/views/overview_text.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/text.h"
#include "results/views/table.h"

namespace tiletune {
namespace {

std::string kinds_table(const Overview& overview) {
  constexpr double kBarCells = 40;
  const double all_us = std::reduce(overview.kinds_us.begin(), overview.kinds_us.end());
  std::vector<Row> rows{{"", "measured_us", "share"}};
  for (std::size_t kind = 0; kind < overview.kinds_us.size(); ++kind) {
    const double us = overview.kinds_us[kind];
    if (us == 0) continue;
    rows.push_back({kWorkKindTitles[kind], us_text(us), percent_text(us, all_us),
                    std::string(std::lround(kBarCells * us / all_us), '#')});
  }
  return format_table(rows, "lrrl");
}

Row op_row(const OpShare& op, const Overview& overview) {
  const Saving& saving = op.saving;
  const bool compared = saving.gains + saving.ties != 0;
  Row row{shortened(op.name, 28), with_commas(op.calls),
          percent_text(op.time_us, overview.all.time_us)};
  if (overview.is_measured)
    row.insert(row.end(), {us_text(op.time_us), percent_text(op.covered_us, op.time_us), "|"});
  row.insert(row.end(),
             {compared ? us_text(saving.stock_us) : "-", compared ? us_text(saving.tuned_us) : "-",
              saving.gains != 0 ? us_text(saving.saved_us)
              : compared        ? "tie"
                                : "-"});
  return row;
}

std::string ops_table(const Overview& overview) {
  constexpr std::size_t kMostOpsShown = 8;
  std::vector<Row> rows{{"op", "calls", "share"}};
  if (overview.is_measured) rows[0].insert(rows[0].end(), {"measured_us", "tuned", "|"});
  rows[0].insert(rows[0].end(), {"est_stock_us", "est_tuned_us", "est_saved_us"});
  const std::size_t count = overview.ops.size();
  const std::size_t shown = count <= kMostOpsShown + 1 ? count : kMostOpsShown;
  OpShare rest{fmt::format("{} others", count - shown)};
  for (std::size_t i = 0; i < count; ++i) {
    if (i < shown) {
      rows.push_back(op_row(overview.ops[i], overview));
    } else {
      rest += overview.ops[i];
    }
  }
  if (shown < count) rows.push_back(op_row(rest, overview));
  return count == 0 ? "" : format_table(rows, 'l' + std::string(rows[0].size() - 1, 'r'));
}

std::string assumptions_text(const Overview& overview) {
  constexpr std::size_t kMostShown = 4;
  const std::vector<Assumption>& all = overview.assumptions;
  if (all.empty()) return "";
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(all.size(), kMostShown); ++i)
    shown.push_back(fmt::format("{} of {}", shortened(all[i].what, 40), all[i].op));
  if (all.size() > kMostShown) shown.push_back(fmt::format("and {} more", all.size() - kMostShown));
  return '\n' + wrapped(fmt::format("Assumed, since the source does not record it: {}.",
                                    fmt::join(shown, "; ")));
}

}  // namespace

std::string overview_text(const Overview& overview, const Json& report,
                          const ReportPlaces& places) {
  std::string text = "Where the time goes\n" + (overview.is_measured ? kinds_table(overview) : "") +
                     wrapped(coverage_sentence(overview)) + '\n' + ops_table(overview) +
                     "\nWhat tuning would save\n" + wrapped(saving_sentences(overview));
  for (int number = 0; const Action& action : actions_for(overview, report, places)) {
    if (number == 0) text += "\nWhat to do first\n";
    text += wrapped(fmt::format("{}. {}", ++number, action.text));
    if (!action.command.empty()) text += fmt::format("    {}\n", action.command);
  }
  return text + assumptions_text(overview);
}

}  // namespace tiletune
