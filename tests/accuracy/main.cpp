// Prints the tables of docs/accuracy.md.
//
//   tiletune_accuracy FOLDER     scenarios.yaml and the tables beside it
//   tiletune_accuracy FILE.yaml  the scenarios of one file
#include <fmt/format.h>

#include "tests/accuracy/comparison.h"

namespace tiletune::accuracy {
namespace {

void print_cases(const Comparisons& all) {
  fmt::print("\n| Case | Figure | Measured | Model | Error |\n|---|---|--:|--:|--:|\n");
  for (const Comparison& one : all) {
    fmt::print("| {} | {} | {} | {:.2f} | {:+.1f}% |\n", one.name, one.figure, one.measured,
               one.modelled, one.error_percent());
  }
}

void print_errors(const std::string& family, const Comparisons& all) {
  for (const std::string& figure : distinct(all, &Comparison::figure)) {
    const Comparisons some = only(all, &Comparison::figure, figure);
    const Errors errors = errors_of(some);
    fmt::print("| {} | {} | {} | {:.1f}% | {:.1f}% | {:.1f}% | {:+.1f}% |\n", family, figure,
               some.size(), errors.mean, errors.median, errors.worst, errors.signed_median);
  }
}

void print_families(std::string_view title, const Comparisons& all) {
  fmt::print(
      "\n### {}\n\n| Family | Figure | Cases | Mean error | Median | Worst | Signed median |\n"
      "|---|---|--:|--:|--:|--:|--:|\n",
      title);
  for (const std::string& family : distinct(all, &Comparison::family)) {
    print_errors(family, only(all, &Comparison::family, family));
  }
}

void print_scenarios(const std::filesystem::path& file) {
  std::vector<std::string> skipped;
  const Comparisons all = replay_scenarios(file, skipped);
  print_families("Whole kernels", all);
  print_errors("**all**", only(all, &Comparison::figure, "task_us"));
  print_errors("**all**", only(all, &Comparison::figure, "vec_us"));
  const Order order = order_of(all);
  fmt::print(
      "\nOf {} pairs in one family that measured over 10% apart, {} are in the right order.\n",
      order.pairs, order.right);
  if (!skipped.empty()) fmt::print("No kernel describes: {}.\n", fmt::join(skipped, ", "));
  print_cases(all);
}

void print_all(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return print_scenarios(path);
  print_scenarios(path / "scenarios.yaml");
  print_families("Single instructions, transfers and launches", replay_tables(path));
  const Comparisons library = replay_library(path);
  print_families("Our stock operator beside the vendor's library", library);
  print_cases(library);
  fmt::print("\n### Where a custom kernel would pay\n\n{}", library_table(path));
}

}  // namespace
}  // namespace tiletune::accuracy

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("give one scenario file, or a folder of measurements");
    tiletune::accuracy::print_all(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "tiletune_accuracy: {}\n", error.what());
    return 2;
  }
}
