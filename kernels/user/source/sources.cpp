#include "kernels/user/source/sources.h"

#include <algorithm>
#include <set>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"

namespace tiletune::user {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMostSourceBytes = 8 << 20;
constexpr std::size_t kMostFiles = 1000;

std::string_view last_part(std::string_view qualified) {
  return qualified.substr(qualified.rfind(':') + 1);
}

}  // namespace

Sources::File::File(fs::path where, bool of_host)
    : path(std::move(where)), is_hosts(of_host), text(read_text(path, kMostSourceBytes)) {}

Sources::Sources(const fs::path& kernel, const std::vector<fs::path>& include_dirs,
                 const std::optional<fs::path>& tiling_header) {
  std::error_code unknown;
  std::map<fs::path, std::size_t> seen{{fs::weakly_canonical(kernel, unknown), 0}};
  files_.emplace_back(kernel, false);
  for (std::size_t next = 0; next < std::min(files_.size(), kMostFiles); ++next) {
    const Tokens& tokens = files_[next].tokens;
    std::vector<fs::path> folders = include_dirs;
    folders.insert(folders.begin(), {files_[next].path.parent_path(), kernel.parent_path()});
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string_view quoted = tokens[i + 2].text;
      if (!tokens.spell(i, {"#", "include"}) || !quoted.starts_with('"')) continue;
      const std::string_view name = quoted.substr(1, quoted.size() - 2);
      const auto home = std::ranges::find_if(folders, [&](const fs::path& folder) {
        return fs::is_regular_file(folder / name, unknown);
      });
      if (home == folders.end()) continue;
      const auto [known, is_new] =
          seen.emplace(fs::weakly_canonical(*home / name, unknown), files_.size());
      if (is_new) files_.emplace_back(*home / name, false);
      files_[next].includes[i + 2] = known->second;
    }
  }
  std::set<fs::path> headers;
  if (tiling_header) headers.insert(*tiling_header);
  for (const fs::path& path : fs::directory_iterator(
           tiling_header ? fs::path() : kernel.parent_path() / "../op_host", unknown)) {
    if (path.extension() == ".h" || path.extension() == ".hpp") headers.insert(path);
  }
  for (const fs::path& header : headers) files_.emplace_back(header, true);
}

std::uint64_t Sources::hash() const {
  std::uint64_t hash = stable_hash("");
  for (const File& file : files_) hash = stable_hash(file.text, hash);
  return hash;
}

bool Sources::mention(std::string_view word) const {
  for (const File& file : files_) {
    for (std::size_t i = 0; i < file.tokens.size(); ++i) {
      if (file.tokens[i].text == word) return true;
    }
  }
  return false;
}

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
    for (const Entry& entry : entries_in(file.tokens))
      found.emplace_back(entry).file = file.path.filename();
  }
  return found;
}

// Whole numbers, and constants that are given one.
std::int64_t Sources::extent(const File& file, std::size_t first, std::size_t end) const {
  const auto number = [](std::string_view text) {
    return std::string(text.substr(0, text.find_first_of("uUlL")));
  };
  std::string arithmetic;
  for (std::size_t at = first; at < end; ++at) {
    std::string piece = file.tokens[at].is_word() ? std::string(file.tokens[at].text)
                                                  : number(file.tokens[at].text);
    for (const File& other : files_) {
      for (std::size_t i = 0; i < other.tokens.size() && is_identifier(piece); ++i) {
        if (other.tokens.spell(i, {piece, "="}) || other.tokens.spell(i, {"define", piece}))
          piece = number(other.tokens[i + 2].text);
      }
    }
    arithmetic += piece;
  }
  return Expression(arithmetic, {},
                    fmt::format("{}: line {}", file.path.string(), file.tokens[first].line))({});
}

std::vector<StructType> Sources::generated_structs() const {
  std::vector<StructType> structs;
  for (const File& file : files_) {
    const Tokens& tokens = file.tokens;
    for (std::size_t i = 0; i < tokens.size() && file.is_hosts; ++i) {
      if (tokens.spell(i, {"BEGIN_TILING_DATA_DEF", "("}))
        structs.push_back({std::string(tokens[i + 2].text)});
      if (!tokens[i].text.starts_with("TILING_DATA_FIELD_DEF") || structs.empty()) continue;
      const auto parts = tokens.list_at(i + 1);
      if (parts.size() < 2) continue;
      structs.back().members.push_back(
          {tokens.joined(parts[0].first, parts[0].second),
           std::string(tokens[parts.back().first].text),
           parts.size() == 3 ? extent(file, parts[1].first, parts[1].second) : 0});
    }
  }
  std::erase_if(structs, [&](const StructType& one) { return own_struct(one.name).has_value(); });
  return structs;
}

std::optional<StructType> Sources::own_struct(std::string_view name) const {
  for (const File& file : files_) {
    const Tokens& tokens = file.tokens;
    for (std::size_t i = 0; i < tokens.size() && !file.is_hosts; ++i) {
      const bool tagged = tokens.spell(i, {"struct", last_part(name), "{"}) ||
                          tokens.spell(i, {"class", last_part(name), "{"});
      if (!tagged && !(tokens.spell(i, {"typedef", "struct", "{"}) &&
                       tokens.spell(tokens.closing(i + 2) + 1, {last_part(name)})))
        continue;
      StructType type{std::string(name), {}, false};
      std::string member_type;
      for (std::size_t at = i + 3; at < tokens.closing(i + 2);
           at = (tokens.closing(at) < tokens.size() ? tokens.closing(at) : at) + 1) {
        if (tokens.spell(at, {";"})) member_type.clear();
        const std::string_view next = tokens[at + 1].text;
        const bool declares =
            tokens[at].is_word() && (tokens[at - 1].is_word() || tokens.spell(at - 1, {","})) &&
            (next == ";" || next == "," || next == "=" || next == "[" || next == "{");
        if (!declares || tokens.spell(at - 2, {"constexpr"})) continue;
        if (member_type.empty()) member_type = tokens[at - 1].text;
        const auto count = next == "[" ? to_integer(tokens[at + 2].text).value_or(1) : 0;
        type.members.push_back({member_type, std::string(tokens[at].text), count});
      }
      return type;
    }
  }
  return std::nullopt;
}

std::string Sources::tiling_struct() const {
  for (const auto& [macro, position] : {std::pair{"REGISTER_TILING_DEFAULT", 0U},
                                        {"REGISTER_TILING_DATA_CLASS", 1U},
                                        {"GET_TILING_DATA_WITH_STRUCT", 0U},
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
    if (names.size() > 1)
      std::erase_if(names, [&](const std::string& name) {
        return canonical(name).find(canonical(split(files_[0].path.stem().string(), "_")[0])) != 0;
      });
    if (names.size() == 1) return *names.begin();
  }
  return {};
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
