#include "kernels/project/launch/build_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "kernels/project/layout/layout.h"
#include "kernels/user/source/tokens.h"

namespace tiletune::project {
namespace {

struct CmakeCommand {
  std::string name;
  std::vector<std::string> words{};
};

std::vector<CmakeCommand> commands_in(std::string_view text) {
  std::vector<CmakeCommand> commands;
  std::string word;
  std::string last_word;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '#') at = text.find(text.substr(at).starts_with("#[[") ? "]]" : "\n", at);
    if (at == std::string_view::npos) break;
    if (std::string_view(" \t\r\n\"()]").find(text[at]) == std::string_view::npos) {
      word += text[at];
      continue;
    }
    if (!word.empty()) (depth > 0 ? commands.back().words.emplace_back() : last_word) = word;
    word.clear();
    if (text[at] == '(' && depth++ == 0) commands.push_back({canonical(last_word)});
    if (text[at] == ')' && depth > 0) --depth;
  }
  return commands;
}

// The words are: the op or ALL, perhaps COMPUTE_UNIT and chips, and then OPTIONS.
void take_options(const std::vector<std::string>& words, std::string_view op, std::string_view socs,
                  BuildOptions& to) {
  const auto options = std::ranges::find(words, "OPTIONS");
  const auto chips = std::find(words.begin(), options, "COMPUTE_UNIT");
  const auto names_the_op = [&](const std::string& word) {
    return word == "ALL" || letters_of(word) == letters_of(op);
  };
  const auto names_the_chip = [&](const std::string& word) {
    return std::ranges::any_of(
        split(socs, " "), [&](std::string_view soc) { return canonical(word).starts_with(soc); });
  };
  if (std::none_of(words.begin(), chips, names_the_op) ||
      (chips != options && std::none_of(chips, options, names_the_chip)))
    return;
  for (const std::string& word : std::vector(options, words.end())) {
    if (word.starts_with("--cce-auto-sync")) to.auto_sync = !word.ends_with("=off");
    if (!word.starts_with("-D") || word.find_first_of("$\\") != std::string::npos) continue;
    const std::size_t equals = std::min(word.find('='), word.size());
    if (const std::string name = word.substr(2, equals - 2); user::is_identifier(name))
      to.defines += fmt::format("#define {} {}\n", name,
                                equals == word.size() ? "1" : word.substr(equals + 1));
  }
}

}  // namespace

BuildOptions read_build_options(const std::filesystem::path& project, std::string_view op,
                                std::string_view socs) {
  constexpr std::int64_t kMostBytes = 1 << 20;
  BuildOptions options;
  for (const char* name :
       {"CMakeLists.txt", "op_host/CMakeLists.txt", "op_kernel/CMakeLists.txt"}) {
    if (std::error_code unknown; !std::filesystem::is_regular_file(project / name, unknown))
      continue;
    options.files.push_back(project / name);
    std::vector<bool> surely_holds;
    for (const CmakeCommand& command : commands_in(tidied(read_file(project / name, kMostBytes)))) {
      // The vendor's repositories set that one for every public build.
      if (command.name == "if")
        surely_holds.push_back(command.words == std::vector<std::string>{"BUILD_OPEN_PROJECT"});
      if (command.name.starts_with("else") && !surely_holds.empty()) surely_holds.back() = false;
      if (command.name == "endif" && !surely_holds.empty()) surely_holds.pop_back();
      if ((command.name == "add_ops_compile_options" || command.name == "npu_op_kernel_options") &&
          std::find(surely_holds.begin(), surely_holds.end(), false) == surely_holds.end())
        take_options(command.words, op, socs, options);
    }
  }
  return options;
}

}  // namespace tiletune::project
