#include "kernels/project/layout/includes.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/project/layout/stand_ins.h"

namespace tiletune::project {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostIncludedFiles = 1000;

bool is_plain_file(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown);
}

// Of `#define NAME "file.h"`, which an #include may name.
std::string_view header_defined_at(const user::Tokens& tokens, std::size_t at) {
  const std::string_view text = tokens[at + 3].text;
  const bool is_header = tokens.spell(at, {"#", "define"}) && text.starts_with('"') &&
                         (text.ends_with(".h\"") || text.ends_with(".hpp\""));
  return is_header ? text.substr(1, text.size() - 2) : std::string_view();
}

}  // namespace

SourceTree::File::File(const fs::path& path)
    : text(read_text(path, kMostSourceBytes)), tokens(text) {}

bool SourceTree::File::names_any(std::string_view words) const {
  const std::vector<std::string_view> all = split(words, " ");
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (std::ranges::find(all, tokens[i].text) != all.end()) return true;
  }
  return false;
}

SourceTree::SourceTree(const fs::path& project, std::vector<fs::path> folders)
    : project_(project), folders_(std::move(folders)), repository_(project) {}

const SourceTree::File& SourceTree::file(const fs::path& path) {
  return files_.try_emplace(path, path).first->second;
}

std::optional<fs::path> SourceTree::find(std::string_view name, bool is_quoted,
                                         const fs::path& includer, Includes& found) {
  if (is_quoted && is_plain_file(includer.parent_path() / name))
    return includer.parent_path() / name;
  for (const fs::path& folder : is_toolkits(name) ? folders_ : found.folders) {
    if (is_plain_file(folder / name)) return folder / name;
  }
  if (is_toolkits(name) || name.find(is_quoted ? '.' : '/') == std::string::npos)
    return std::nullopt;
  std::optional<fs::path> home = repository_.shared_home_of(name);
  // The shared folder may itself be laid out like a project.
  const fs::path side = std::ranges::count(includer, "op_kernel") != 0 ? "op_kernel" : "op_host";
  if (!home && !stand_in_for(name) &&
      (home = repository_.shared_home_of(("common" / side / name).string())))
    *home /= "common" / side;
  if (!home && !stand_in_for(name)) home = repository_.nearest_home_of(name);
  if (!home) return std::nullopt;
  found.folders.push_back(*home);
  return *home / name;
}

Includes SourceTree::follow(const std::vector<fs::path>& sources) {
  Includes found{folders_, {}};
  for (const fs::path& source : sources) found.files.insert(resolved(source));
  for (std::vector<fs::path> waiting = sources; !waiting.empty();) {
    const fs::path includer = waiting.back();
    waiting.pop_back();
    const user::Tokens& tokens = file(resolved(includer)).tokens;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const bool is_include = tokens.spell(i, {"#", "include"});
      const std::string_view name =
          is_include ? user::included_at(tokens, i) : header_defined_at(tokens, i);
      if (is_include && name.empty()) found.is_complete = false;
      if (name.empty()) continue;
      const bool is_quoted = tokens[i + 2].text != "<";
      if (const std::optional<fs::path> path = find(name, is_quoted, includer, found)) {
        if (found.files.insert(resolved(*path)).second) waiting.push_back(*path);
      } else if (const std::optional<std::string> text = stand_in_for(name)) {
        found.stand_ins.emplace(name, *text);
      } else if (is_include && is_quoted) {
        found.not_found.emplace(name,
                                fmt::format("{}:{}", resolved(includer).string(), tokens[i].line));
      }
    }
    if (found.files.size() > kMostIncludedFiles)
      throw InputError(project_.string(),
                       fmt::format("it includes over {} files", kMostIncludedFiles),
                       "Name the folder of one operator");
  }
  return found;
}

Includes follow_includes(const std::vector<fs::path>& sources, const fs::path& project,
                         std::vector<fs::path> folders) {
  return SourceTree(project, std::move(folders)).follow(sources);
}

}  // namespace tiletune::project
