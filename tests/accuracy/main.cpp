// What `./dev accuracy` runs. docs/accuracy.md explains the method.
#include <fmt/format.h>

#include "base/files.h"
#include "tests/accuracy/describe.h"
#include "tests/accuracy/page.h"
#include "tests/support/cases.h"

namespace tiletune::accuracy {
namespace {

constexpr const char* kUsage = R"(give one of
  fit        refit the built-in devices, and write their files and estimates.csv
  fit apart  the same for just the chips that are fitted apart, which takes seconds
  page       print the held-out error, and write it into docs/accuracy.md
  describe SPEC CHIP cold|dirty|warm timing|values
             print the work of a kernel, for tests/accuracy/measured/)";

void replace_part(std::string& page, std::string_view name, std::string_view text) {
  const std::size_t begin = page.find('\n', page.find(fmt::format("<!-- generated: {}", name))) + 1;
  page.replace(begin, page.find("<!-- end", begin) - begin, fmt::format("{}\n", text));
}

void write_page() {
  constexpr std::int64_t kMostBytes = 1 << 20;
  const std::filesystem::path path = test::kSourceDir / "docs/accuracy.md";
  std::string page = read_file(path, kMostBytes);
  const Results results = Results::stored();
  const std::string held_out = held_out_tables(results);
  const std::string apart = tables_of_chips_apart(results);
  fmt::print("{}{}", held_out, apart);
  replace_part(page, "apart", apart);
  replace_part(page, "held out", held_out);
  if (test::has_shared_data()) {
    replace_part(page, "tables", reference_tables(test::kSharedData / "ascend"));
    replace_part(page, "library", library_table(test::kSharedData / "ascend"));
  }
  write_atomically({{path, page}});
}

void run(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"fit"}) return Results::fitted().store();
  if (words == std::vector<std::string>{"fit", "apart"}) return Results::fitted_apart().store();
  if (words == std::vector<std::string>{"page"}) return write_page();
  if (words.size() != 5 || words[0] != "describe") throw std::runtime_error(kUsage);
  fmt::print("{}", describe(words[1], read_chips().at(words[2]).device, parse_l2_state(words[3]),
                            words[4] == "values" ? emu::Depth::kValues : emu::Depth::kTiming));
}

}  // namespace
}  // namespace tiletune::accuracy

int main(int argc, char** argv) {
  try {
    tiletune::accuracy::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "tiletune_accuracy: {}\n", error.what());
    return 2;
  }
}
