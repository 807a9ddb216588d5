#include "kernels/project/layout/repository.h"

#include <algorithm>

#include "base/text.h"
#include "kernels/project/layout/layout.h"

namespace tiletune::project {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(path, unknown);
}

void add_sources(const fs::path& folder, std::vector<fs::path>& sources) {
  for (fs::path& source : sources_below(folder)) sources.push_back(std::move(source));
}

}  // namespace

Repository::Repository(fs::path project) : project_(std::move(project)) {
  constexpr std::size_t kMostLevels = 7;
  for (fs::path folder = project_; around_.size() < kMostLevels && folder.has_relative_path();
       folder = folder.parent_path()) {
    around_.push_back(folder);
    if (is_there(folder / "CMakeLists.txt") &&
        (is_there(folder / "common") || is_there(folder / "cmake")))
      root_ = folder;
    if (is_there(folder / ".git")) break;
  }
}

std::optional<fs::path> Repository::shared_home_of(std::string_view header) const {
  constexpr std::string_view kShared =
      ". common common/inc common/include utils/inc common/inc/op_host common/stub/inc include inc";
  std::error_code unknown;
  for (const fs::path& folder : around_) {
    for (const std::string_view below : split(kShared, " ")) {
      const fs::path home = below == "." ? folder : folder / below;
      if (fs::is_regular_file(home / header, unknown)) return home;
    }
  }
  return std::nullopt;
}

std::optional<fs::path> Repository::nearest_home_of(std::string_view header) {
  if (!root_) return std::nullopt;
  if (!headers_) list_headers();
  const auto [first, end] = headers_->equal_range(header.substr(header.rfind('/') + 1));
  const std::string ending = "/" + std::string(header);
  for (const fs::path& folder : around_) {
    // Of two that are equally near, either may be another operator's own.
    std::vector<std::string> homes;
    for (auto at = first; at != end; ++at) {
      const std::string& path = at->second;
      if (path.ends_with(ending) && path.starts_with(folder.string() + '/'))
        homes.push_back(path.substr(0, path.size() - ending.size()));
    }
    if (!homes.empty()) return homes.size() == 1 ? std::optional(homes[0]) : std::nullopt;
  }
  return std::nullopt;
}

void Repository::list_headers() {
  constexpr int kMostEntries = 200'000;
  const std::vector<std::string_view> skipped =
      split("tests test docs examples build build_out third_party config op_api stub", " ");
  headers_.emplace();
  std::error_code unknown;
  int entries = 0;
  for (fs::recursive_directory_iterator
           at(*root_, fs::directory_options::skip_permission_denied, unknown),
       end;
       at != end && ++entries < kMostEntries; at.increment(unknown)) {
    const std::string name = at->path().filename();
    if (name.starts_with('.') || std::ranges::count(skipped, name) != 0)
      at.disable_recursion_pending();
    else if (name.ends_with(".h") || name.ends_with(".hpp"))
      headers_->emplace(name, at->path());
  }
}

std::vector<fs::path> Repository::shared_sources() const {
  std::vector<fs::path> sources;
  for (const fs::path& folder : around_) {
    for (const char* below : {"common/src", "common/op_host", "utils/src"})
      add_sources(folder / below, sources);
  }
  return sources;
}

std::vector<fs::path> Repository::siblings_sources() const {
  std::vector<fs::path> sources;
  std::error_code unknown;
  if (!root_ || root_ == project_) return sources;
  for (const fs::path& sibling : fs::directory_iterator(project_.parent_path(), unknown)) {
    if (sibling != project_) add_sources(sibling / "op_host", sources);
  }
  std::ranges::sort(sources);
  return sources;
}

}  // namespace tiletune::project
