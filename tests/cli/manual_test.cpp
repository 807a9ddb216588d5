// The manual against the program. Blocks marked `sh` run; those marked `bash` need another machine.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "base/text.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

std::string blocks_of(const std::string& page, std::string_view language) {
  std::string text;
  const std::string opening = fmt::format("```{}\n", language);
  for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    text += page.substr(at, page.find("```", at) - at);
  }
  return text;
}

TEST(Manual, ItsCommandsRunAndPrintWhatItShows) {
  std::vector<std::filesystem::path> pages{kSourceDir / "README.md"};
  for (const auto& file : std::filesystem::directory_iterator(kSourceDir / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  for (const std::filesystem::path& path : pages) {
    const ScratchFolder folder;
    std::filesystem::create_directory_symlink(kSourceDir / "configs", folder / "configs");
    const std::string page = contents(path);
    const Finished done = shell(folder.path, blocks_of(page, "sh"));
    EXPECT_EQ(done.code, 0) << path << done.err;
    const std::string shown = blocks_of(page, "text");
    for (const std::string_view line : split(shown, "\n"))
      EXPECT_THAT(done.out, HasSubstr(std::string(line))) << path;
  }
}

TEST(Manual, TheManPageAndTheCompletionKnowEveryCommandAndFlag) {
  const std::string page =
      std::regex_replace(contents(kSourceDir / "packaging/tiletune.1"), std::regex(R"(\\-)"), "-");
  const auto completions = [](const std::string& words) {
    return shell(kSourceDir,
                 fmt::format(
                     "source packaging/tiletune.bash; COMP_WORDS=(tiletune {}); "
                     "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _tiletune; echo ${{COMPREPLY[@]}}",
                     words))
        .out;
  };
  const std::string commands = completions("''");
  EXPECT_THAT(commands, HasSubstr("tune tmp-size plan run"));
  EXPECT_EQ(completions("tune groupn"), "groupnorm\n");
  for (const std::string_view name : split(trim(commands), " ")) {
    EXPECT_THAT(page, HasSubstr(fmt::format(".B {}", name)));
    const std::string flags = completions(fmt::format("{} --", name));
    EXPECT_THAT(flags, HasSubstr("--format"));
    for (const std::string_view flag : split(trim(flags), " "))
      EXPECT_THAT(page, HasSubstr(std::string(flag)));
  }
}

}  // namespace
}  // namespace tiletune::test
