#include "kernels/user/source/sources.h"

#include <algorithm>
#include <set>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/user/source/host_code.h"

namespace tiletune::user {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMostSourceBytes = 8 << 20;
constexpr std::size_t kMostFiles = 1000;

// The vendor's build installs what is in each operator's op_kernel folder side by side, and kernels
// include "../other/x.h". In a repository that is other/op_kernel/x.h: beside the operator, in
// common/, or among the operators of another kind.
std::optional<fs::path> installed_beside(fs::path folder, const fs::path& path) {
  constexpr int kMostLevels = 6;
  std::error_code unknown;
  const std::string installed = path.lexically_normal().lexically_relative(folder.parent_path());
  const std::size_t slash = installed.find('/');
  if (slash == std::string::npos) return std::nullopt;
  const fs::path below =
      fs::path(installed.substr(0, slash)) / "op_kernel" / installed.substr(slash + 1);
  const fs::path root = folder.parent_path().parent_path().parent_path();
  for (int level = 0; level < kMostLevels && folder.has_relative_path(); ++level) {
    folder = folder.parent_path();
    for (const fs::path& place : {folder / below, folder / "common" / below}) {
      if (fs::is_regular_file(place, unknown)) return place;
    }
  }
  if (!fs::exists(root / "CMakeLists.txt", unknown)) return std::nullopt;
  std::set<fs::path> found;
  for (const fs::path& kind : fs::directory_iterator(root, unknown)) {
    if (fs::is_regular_file(kind / below, unknown)) found.insert(kind / below);
  }
  return found.empty() ? std::nullopt : std::optional(*found.begin());
}

// A file in a chip's own folder may also write the path as from op_kernel, which is searched too.
std::optional<fs::path> sibling_header(const fs::path& includer, std::string_view name) {
  if (!name.starts_with("../")) return std::nullopt;
  std::error_code unknown;
  const fs::path home = fs::weakly_canonical(includer, unknown).parent_path();
  fs::path folder = home;
  while (folder.has_relative_path() && folder.filename() != "op_kernel")
    folder = folder.parent_path();
  for (const fs::path& start : {home, folder, folder / "arch35"}) {
    if (const auto path = installed_beside(folder, start / name)) return path;
  }
  return std::nullopt;
}

}  // namespace

Sources::File::File(fs::path where, bool of_host)
    : path(std::move(where)), is_hosts(of_host), text(read_text(path, kMostSourceBytes)) {}

Sources::Sources(const fs::path& kernel, const std::vector<fs::path>& include_dirs) {
  files_.emplace_back(kernel, false);
  follow_includes(0, include_dirs);
  leave_out_host_code({}, include_dirs);
  hashed_files_ = files_.size();
  collect_words();
}

Sources::Sources(const fs::path& kernel, const std::vector<fs::path>& include_dirs,
                 const std::optional<fs::path>& tiling_header, const std::vector<fs::path>& linked,
                 std::string_view named)
    : linked_files_(linked.size()) {
  files_.emplace_back(kernel, false);
  for (const fs::path& path : linked) files_.emplace_back(path, false);
  follow_includes(0, include_dirs);
  leave_out_host_code(named, include_dirs);
  const std::size_t first_header = files_.size();
  std::error_code unknown;
  std::set<fs::path> headers;
  if (tiling_header) headers.insert(*tiling_header);
  for (const fs::path& path : fs::directory_iterator(
           tiling_header ? fs::path() : kernel.parent_path() / "../op_host", unknown)) {
    if (path.extension() == ".h" || path.extension() == ".hpp") headers.insert(path);
  }
  for (const fs::path& header : headers) files_.emplace_back(header, true);
  hashed_files_ = files_.size();
  collect_words();
  if (!tiling_header && tiling_structs().empty()) add_farther_tiling_headers(first_header);
  follow_includes(first_header, include_dirs);
  collect_words();
}

// Repositories also keep them beside the kernel, in a folder for each chip, or with the operator
// whose code is shared.
void Sources::add_farther_tiling_headers(std::size_t device_files) {
  std::error_code unknown;
  std::set<fs::path> folders;
  for (std::size_t i = 0; i < device_files; ++i) {
    const fs::path home = fs::weakly_canonical(files_[i].path, unknown).parent_path();
    if (home.filename() != "op_kernel") continue;
    folders.insert(home);
    for (const char* chip : {"", "arch20", "arch22", "arch32"})
      folders.insert(home.parent_path() / "op_host" / chip);
  }
  std::set<fs::path> headers;
  for (const fs::path& folder : folders) {
    for (const fs::path& path : fs::directory_iterator(folder, unknown)) {
      if (path.extension() == ".h") headers.insert(path);
    }
  }
  for (const fs::path& header : headers) {
    if (files_.emplace_back(header, true).text.find("BEGIN_TILING_DATA_DEF") == std::string::npos)
      files_.pop_back();
  }
}

void Sources::leave_out_host_code(std::string_view named,
                                  const std::vector<fs::path>& include_dirs) {
  std::vector<const Tokens*> whole;
  for (const File& file : files_) whole.push_back(&file.tokens);
  std::vector<std::string> texts = without_host_code(whole, named);
  if (texts.empty()) return;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    files_[i].device_text = std::move(texts[i]);
    files_[i].tokens = Tokens(files_[i].device_text);
    files_[i].includes.clear();
  }
  follow_includes(0, include_dirs);
}

void Sources::follow_includes(std::size_t first, const std::vector<fs::path>& include_dirs) {
  std::error_code unknown;
  std::map<fs::path, std::size_t> seen;
  for (std::size_t i = first; i < files_.size(); ++i)
    seen.emplace(fs::weakly_canonical(files_[i].path, unknown), i);
  for (std::size_t next = first; next < std::min(files_.size(), kMostFiles); ++next) {
    const Tokens& tokens = files_[next].tokens;
    std::vector<fs::path> folders = include_dirs;
    folders.insert(folders.begin(),
                   {files_[next].path.parent_path(), files_[0].path.parent_path()});
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string_view quoted = tokens[i + 2].text;
      if (!tokens.spell(i, {"#", "include"}) || !quoted.starts_with('"')) continue;
      const std::string_view name = quoted.substr(1, quoted.size() - 2);
      const auto home = std::ranges::find_if(folders, [&](const fs::path& folder) {
        return fs::is_regular_file(folder / name, unknown);
      });
      const std::optional<fs::path> path =
          home != folders.end() ? *home / name : sibling_header(files_[next].path, name);
      // The vendor's own definitions of the tiling macros would replace ours.
      if (!path || name == "register/tilingdata_base.h") continue;
      if (home == folders.end()) files_[next].includes_a_sibling = true;
      const auto [known, is_new] =
          seen.emplace(fs::weakly_canonical(*path, unknown), files_.size());
      if (is_new) files_.emplace_back(*path, files_[next].is_hosts);
      files_[next].includes[i + 2] = known->second;
    }
  }
}

std::uint64_t Sources::hash() const {
  std::uint64_t hash = stable_hash("");
  for (std::size_t i = 0; i < hashed_files_; ++i) hash = stable_hash(files_[i].text, hash);
  return hash;
}

void Sources::collect_words() {
  for (const File& file : files_) {
    for (std::size_t i = 0; i < file.tokens.size(); ++i) words_.insert(file.tokens[i].text);
  }
}

bool Sources::mention(std::string_view word) const { return words_.contains(word); }

std::string_view Sources::line(std::string_view file, int number) const {
  for (const File& one : files_) {
    if (one.path.filename() != fs::path(file).filename()) continue;
    const std::vector<std::string_view> lines = split(one.text, "\n");
    if (number >= 1 && number <= std::ssize(lines)) return lines[number - 1];
  }
  return {};
}

std::vector<Entry> Sources::entries() const {
  std::vector<Entry> found;
  for (const File& file : files_) {
    if (file.is_hosts) break;
    for (const Entry& entry : entries_in(file.tokens))
      found.emplace_back(entry).file = file.path.filename();
  }
  return found;
}

// A header registers a struct for each operator that shares it, as AddCustom, and may register
// others for some of its keys, as AddCustom_200.
std::optional<std::string> Sources::struct_registered_for(std::string_view key_suffix) const {
  const auto letters = [](std::string_view name) {
    std::string plain = canonical(name);
    std::erase(plain, '_');
    return plain;
  };
  const std::string op = letters(files_[0].path.stem().string());
  for (const File& file : files_) {
    for (std::size_t i = 0; i < file.tokens.size(); ++i) {
      if (!file.tokens.spell(i, {"REGISTER_TILING_DATA_CLASS", "("})) continue;
      const std::string_view name = file.tokens[i + 2].text;
      if (name.ends_with(key_suffix) && file.tokens.spell(i + 5, {")"}) &&
          letters(name.substr(0, name.size() - key_suffix.size())) == op)
        return std::string(file.tokens[i + 4].text);
    }
  }
  return std::nullopt;
}

std::vector<std::string> Sources::tiling_structs(std::string_view key) const {
  for (const std::string& suffix : {"_" + std::string(key), std::string()}) {
    const auto registered = struct_registered_for(suffix);
    if (registered && !mention("REGISTER_TILING_DEFAULT")) return {*registered};
  }
  std::set<std::string> all;
  for (const auto& [macro, position] : {std::pair{"REGISTER_TILING_DEFAULT", 0U},
                                        {"REGISTER_TILING_DATA_CLASS", 1U},
                                        {"GET_TILING_DATA_WITH_STRUCT", 0U},
                                        {"GET_TILING_DATA_PTR_WITH_STRUCT", 0U},
                                        {"BEGIN_TILING_DATA_DEF", 0U}}) {
    std::set<std::string> names;
    for (const File& file : files_) {
      for (std::size_t i = 0; i < file.tokens.size(); ++i) {
        if (!file.tokens.spell(i, {macro, "("}) || file.tokens[i].in_directive) continue;
        const auto parts = file.tokens.list_at(i + 1);
        // A struct that others hold is registered too, as NameOp.
        if (position >= parts.size() ||
            (position == 1 && file.tokens[parts[0].first].text ==
                                  file.tokens.joined(parts[1].first, parts[1].second) + "Op"))
          continue;
        names.insert(file.tokens.joined(parts[position].first, parts[position].second));
      }
    }
    all.insert(names.begin(), names.end());
    if (names.size() > 1)
      std::erase_if(names, [&](const std::string& name) {
        return canonical(name).find(canonical(split(files_[0].path.stem().string(), "_")[0])) != 0;
      });
    if (names.size() == 1) return {*names.begin()};
  }
  return {all.begin(), all.end()};
}

std::vector<std::string> Sources::undeclared_tiling_types() const {
  std::set<std::string> used;
  std::set<std::string> declared;
  for (const File& file : files_) {
    const Tokens& tokens = file.tokens;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string_view word = tokens[i].text;
      if (!tokens[i].is_word() || !(word.ends_with("TilingData") || word.ends_with("Tiling")) ||
          word[0] > 'Z')
        continue;
      const std::string_view before = tokens[i - 1].text;
      const bool declares =
          file.is_hosts || tokens.spell(i + 1, {"("}) || tokens.spell(i + 1, {";"}) ||
          (tokens[i - 1].is_word() && before != "const" && !before.starts_with("__"));
      (declares ? declared : used).emplace(word);
    }
  }
  std::vector<std::string> names;
  std::ranges::set_difference(used, declared, std::back_inserter(names));
  return names;
}

}  // namespace tiletune::user
