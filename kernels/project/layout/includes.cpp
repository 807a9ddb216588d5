#include "kernels/project/layout/includes.h"

#include <algorithm>
#include <optional>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/user/source/host_code.h"

namespace tiletune::project {
namespace {

constexpr std::size_t kMostIncludedFiles = 1000;

bool is_toolkits(std::string_view name) {
  return !name.starts_with('/') && name.find("..") == std::string::npos &&
         (user::is_host_header(name) || name == "log/log.h");
}

// Where repositories keep what their operators share, nearest first.
std::vector<std::filesystem::path> shared_folders(const std::filesystem::path& project) {
  constexpr int kMostLevels = 6;
  std::vector<std::filesystem::path> folders;
  std::error_code unknown;
  std::filesystem::path around = project;
  for (int level = 0; level <= kMostLevels && around.has_relative_path(); ++level) {
    for (const char* below : {"", "common", "common/inc", "common/include", "utils/inc"}) {
      if (std::filesystem::is_directory(around / below, unknown)) folders.push_back(around / below);
    }
    if (std::filesystem::exists(around / ".git", unknown)) break;
    around = around.parent_path();
  }
  return folders;
}

std::optional<std::filesystem::path> first_with(const std::vector<std::filesystem::path>& folders,
                                                std::string_view name) {
  std::error_code unknown;
  const auto home = std::ranges::find_if(folders, [&](const std::filesystem::path& folder) {
    return std::filesystem::is_regular_file(folder / name, unknown);
  });
  return home == folders.end() ? std::nullopt : std::optional(*home);
}

}  // namespace

Includes follow_includes(const std::vector<std::filesystem::path>& sources,
                         const std::filesystem::path& project,
                         std::vector<std::filesystem::path> folders) {
  const std::vector<std::filesystem::path> shared = shared_folders(project);
  Includes found{std::move(folders), {sources.begin(), sources.end()}, {}};
  for (std::vector<std::filesystem::path> waiting = sources; !waiting.empty();) {
    const std::filesystem::path includer = waiting.back();
    waiting.pop_back();
    const std::string text = read_text(includer, kMostSourceBytes);
    const user::Tokens tokens(text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string_view name = user::included_at(tokens, i);
      if (name.empty()) continue;
      std::optional<std::filesystem::path> home = first_with({includer.parent_path()}, name);
      if (!home) home = first_with(found.folders, name);
      if (!home && is_toolkits(name)) {
        found.of_toolkit.emplace(name);
      } else if (!home && name.find('.') != std::string::npos &&
                 (home = first_with(shared, name))) {
        found.folders.push_back(*home);
      }
      if (home && found.files.insert(resolved(*home / name)).second)
        waiting.push_back(resolved(*home / name));
    }
    if (found.files.size() > kMostIncludedFiles)
      throw InputError(project.string(),
                       fmt::format("it includes over {} files", kMostIncludedFiles),
                       "Name the folder of one operator");
  }
  return found;
}

}  // namespace tiletune::project
