// The manual against the program. Blocks marked `sh` run. Those marked `bash` need another machine,
// would change this one or take minutes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cctype>
#include <regex>
#include <set>

#include "base/text.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::Contains;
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

std::vector<std::filesystem::path> manual_pages() {
  std::vector<std::filesystem::path> pages{kSourceDir / "README.md"};
  for (const auto& file : std::filesystem::recursive_directory_iterator(kSourceDir / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  return pages;
}

std::vector<std::string> lines_outside_blocks(const std::filesystem::path& path) {
  const std::string page = contents(path);
  std::vector<std::string> lines;
  bool is_in_block = false;
  for (const std::string_view line : split(page, "\n")) {
    if (line.starts_with("```")) is_in_block = !is_in_block;
    if (!is_in_block) lines.emplace_back(line);
  }
  return lines;
}

// As GitHub makes them of the headings.
std::set<std::string> anchors_of(const std::filesystem::path& path) {
  std::set<std::string> anchors;
  for (const std::string& line : lines_outside_blocks(path)) {
    if (!line.starts_with('#')) continue;
    std::string anchor = canonical(line.substr(line.find(' ') + 1));
    std::ranges::replace(anchor, ' ', '-');
    std::erase_if(anchor,
                  [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; });
    anchors.insert(anchor);
  }
  return anchors;
}

struct PageLink {
  std::filesystem::path file;
  std::string anchor;
};

// Only those within the checkout.
std::vector<PageLink> links_of(const std::filesystem::path& path) {
  static const std::regex kLink(R"(\]\(([^):# ]*)#?([^): ]*)\))");
  std::vector<PageLink> links;
  for (const std::string& line : lines_outside_blocks(path)) {
    if (line.find("](") == std::string::npos) continue;
    for (std::sregex_iterator it(line.begin(), line.end(), kLink), end; it != end; ++it) {
      const std::string file = it->str(1);
      links.push_back({file.empty() ? path : path.parent_path() / file, it->str(2)});
    }
  }
  return links;
}

TEST(Manual, ItsCommandsRunAndPrintWhatItShows) {
  for (const std::filesystem::path& path : manual_pages()) {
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

TEST(Manual, EveryLinkLeadsToAFileAndAHeading) {
  std::vector<std::filesystem::path> pages = manual_pages();
  pages.push_back(kSourceDir / "CHANGELOG.md");
  for (const std::filesystem::path& path : pages) {
    for (const PageLink& link : links_of(path)) {
      ASSERT_TRUE(std::filesystem::exists(link.file)) << path << " links to " << link.file;
      if (link.anchor.empty()) continue;
      EXPECT_THAT(anchors_of(link.file), Contains(link.anchor)) << path << " to " << link.file;
    }
  }
}

TEST(Manual, TheIndexListsEveryPage) {
  std::set<std::filesystem::path> listed;
  for (const PageLink& link : links_of(kSourceDir / "docs/README.md")) listed.insert(link.file);
  for (const std::filesystem::path& path : manual_pages()) {
    if (path.filename() == "README.md") continue;
    EXPECT_THAT(listed, Contains(path));
  }
}

TEST(Manual, TheReferenceTheManPageAndTheCompletionKnowEveryCommandAndFlag) {
  const std::string reference = contents(kSourceDir / "docs/commands.md");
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
    EXPECT_THAT(reference, HasSubstr(fmt::format("`{} ", name)));
    const std::string flags = completions(fmt::format("{} --", name));
    EXPECT_THAT(flags, HasSubstr("--format"));
    for (const std::string_view flag : split(trim(flags), " ")) {
      EXPECT_THAT(page, HasSubstr(std::string(flag)));
      EXPECT_THAT(reference, HasSubstr(std::string(flag)));
    }
  }
}

}  // namespace
}  // namespace tiletune::test
