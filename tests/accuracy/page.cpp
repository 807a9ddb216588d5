#include "tests/accuracy/page.h"

#include <fmt/format.h>

#include <set>

namespace tiletune::accuracy {
namespace {

std::string heading(std::string_view title, std::string_view first_column) {
  return fmt::format(
      "\n### {}\n\n| {} | Times | Mean error | Median | Worst | Signed median | Pairs in order |\n"
      "|---|--:|--:|--:|--:|--:|--:|\n",
      title, first_column);
}

std::string row(std::string_view name, const Comparisons& all) {
  const Errors errors = errors_of(all);
  const Order order = order_of(all);
  return fmt::format("| {} | {} | {:.1f}% | {:.1f}% | {:.0f}% | {:+.1f}% | {} |\n", name,
                     all.size(), errors.mean, errors.median, errors.worst, errors.signed_median,
                     order.pairs == 0 ? "-" : fmt::format("{} of {}", order.right, order.pairs));
}

std::string groupnorm_table(const Results& results) {
  const Comparisons stock = stock_groupnorm(results.measurements());
  const auto is_groupnorm = [](const Measurement& one) { return one.groupnorm.has_value(); };
  std::string table = heading("GroupNorm", "Against the library's operator");
  table += row("Its own kernel, held out", results.compared(&Estimates::held_out_us, is_groupnorm));
  table += row("`run groupnorm --stock`, whose constants were fitted to these too", stock);
  table += "\nThe stock is over 15% off on:";
  for (const Comparison& one : stock) {
    if (std::abs(one.error_percent()) > 15)
      table += fmt::format("\n- {}: {:.1f} µs for a measured {:.1f}", one.name, one.modelled,
                           one.measured);
  }
  return table + "\n";
}

}  // namespace

std::string held_out_tables(const Results& results) {
  std::set<std::string> repositories, kinds;
  for (const Measurement& one : results.measurements()) {
    if (is_apart(one)) continue;
    repositories.insert(one.repository);
    kinds.insert(one.kinds.begin(), one.kinds.end());
  }
  std::set<std::string> families;
  for (const auto& [name, chip] : read_chips()) {
    if (!chip.is_apart) families.insert(chip.family);
  }
  const auto held_out = [&](const Results::Filter& filter) {
    return results.compared(&Estimates::held_out_us,
                            [&](const Measurement& one) { return !is_apart(one) && filter(one); });
  };

  std::string text = heading("By chip", "Chips");
  text += row("**All**", held_out([](const Measurement&) { return true; }));
  for (const std::string& family : families) text += row(family, results.held_out(family));
  text += heading("By repository", "Left out");
  for (const std::string& name : repositories)
    text += row(name, held_out([&](const Measurement& one) { return one.repository == name; }));
  text += heading("By kind", "A kernel may be of several");
  for (const std::string& kind : kinds)
    text += row(kind, held_out([&](const Measurement& one) {
                  return std::ranges::count(one.kinds, kind) != 0;
                }));
  text += heading("The blind set", "Fitted to all other times");
  text += row("All", results.compared(&Estimates::blind_us, &Measurement::is_blind));
  return text + groupnorm_table(results);
}

std::string tables_of_chips_apart(const Results& results) {
  const auto rows_by = [&](std::string Measurement::*group, const auto& compare) {
    std::set<std::string> names;
    for (const Measurement& one : results.measurements()) {
      if (is_apart(one)) names.insert(one.*group);
    }
    std::string rows = row("**All**", compare(is_apart));
    for (const std::string& name : names) {
      const Comparisons some =
          compare([&](const Measurement& one) { return is_apart(one) && one.*group == name; });
      if (!some.empty()) rows += row(name, some);
    }
    return rows;
  };
  std::string text = heading("With one kernel left out", "Left out");
  text += rows_by(&Measurement::kernel, [&](const Results::Filter& filter) {
    return results.compared(&Estimates::held_out_us, filter);
  });
  text += heading("With one repository left out", "Left out");
  text += rows_by(&Measurement::repository, [&](const Results::Filter& filter) {
    return results.compared(&Estimates::alone_us, filter);
  });
  text += heading("The vector pipe's own time", "Not held out");
  return text + rows_by(&Measurement::kernel, [&](const Results::Filter& filter) {
           return results.vector_times(filter);
         });
}

std::string reference_tables(const std::filesystem::path& folder) {
  const Comparisons all = replay_tables(folder);
  std::string text = "\n| Table | Rows | Mean error | Worst |\n|---|--:|--:|--:|\n";
  for (const std::string& family : distinct(all, &Comparison::family)) {
    const Comparisons some = only(all, &Comparison::family, family);
    const Errors errors = errors_of(some);
    text += fmt::format("| {} | {} | {:.1f}% | {:.0f}% |\n", family, some.size(), errors.mean,
                        errors.worst);
  }
  return text;
}

}  // namespace tiletune::accuracy
