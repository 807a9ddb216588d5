// A spec on its way to the user. Each value that is not known for sure carries its doubt.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/document.h"

namespace tiletune::draft {

struct Line {
  std::string name;
  Json value;
  std::string doubt{};
  std::string type{};  // of a field, if the sources have no struct
};

struct Argument {
  Json keys;                   // as in a spec; paths are absolute
  std::vector<Line> fields{};  // of a struct, or the tiling
  std::string doubt{};

  [[nodiscard]] std::string name() const { return keys["name"]; }
  [[nodiscard]] bool has_role(const char* role) const { return keys["role"] == role; }
  void add_doubt(const std::string& more) { doubt += (doubt.empty() ? "" : "; ") + more; }
};

struct Draft {
  std::filesystem::path kernel;
  Line entry{"entry", ""};
  std::vector<std::filesystem::path> include_dirs{};
  std::optional<std::filesystem::path> tiling_header{};
  Json constants = Json::object();
  std::vector<Line> defines{};
  std::vector<Argument> arguments{};
  std::vector<Line> knobs{};
  Json baseline = Json::object();
  Line block_dim{"block_dim", 1};
  std::vector<Line> other_keys{};

  std::vector<std::string> origins{};  // sentences: where the values come from
  std::vector<std::string> doubts{};   // those that belong to no line
  std::string failure{};               // of its last trial
};

// One for each doubt, with the name of what it is about.
std::vector<std::string> doubts_of(const Draft& draft);

// With paths as a spec in `folder` must write them.
std::string spec_text(const Draft& draft, const std::filesystem::path& folder);

}  // namespace tiletune::draft
