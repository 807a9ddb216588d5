#include "kernels/project/faults/keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <map>
#include <set>

namespace tiletune::project {
namespace {

std::optional<std::uint64_t> key_literal(std::string_view token) {
  const std::string digits(token.substr(0, token.find_last_not_of("uUlL") + 1));
  char* end = nullptr;
  const std::uint64_t key = std::strtoull(digits.c_str(), &end, 0);
  return digits.empty() || *end != '\0' ? std::nullopt : std::optional(key);
}

// What the sources name, in any branch of their #ifs. So the build's keys are among these.
class NamedKeys {
 public:
  explicit NamedKeys(const user::Sources& sources) {
    for (const user::Sources::File& file : sources.files()) {
      if (!file.is_hosts) find_uses(file, &file == &sources.files().front());
    }
    for (const user::Sources::File& file : sources.files()) find_definitions(file.tokens);
  }

  [[nodiscard]] bool is_settled() const {
    return !has_unknown_ && !first_use.empty() && names_ == defined_;
  }

  std::set<std::uint64_t> keys;
  std::string first_use;  // that is surely compiled

 private:
  void find_uses(const user::Sources::File& file, bool has_the_entry) {
    const user::Tokens& tokens = file.tokens;
    int open_conditions = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens.spell(i, {"#"}) && tokens[i + 1].is_any({"if", "ifdef", "ifndef"}))
        ++open_conditions;
      if (tokens.spell(i, {"#", "endif"})) --open_conditions;
      if (tokens.spell(i, {"TILING_KEY_VAR"})) has_unknown_ = true;
      if (!tokens[i].is_any({"TILING_KEY_IS", "TILING_KEY_LIST"})) continue;
      if (has_the_entry && open_conditions == 0 && !tokens[i].in_directive && first_use.empty())
        first_use = fmt::format("{}:{}", file.path.filename().string(), tokens[i].line);
      for (const auto& [first, end] : tokens.list_at(i + 1)) {
        const auto key = key_literal(tokens[first].text);
        if (end != first + 1 || (!key && tokens[i].in_directive))
          has_unknown_ = true;
        else if (key)
          keys.insert(*key);
        else
          names_.insert(tokens[first].text);
      }
    }
  }

  void find_definitions(const user::Tokens& tokens) {
    for (std::size_t i = 0; i < tokens.size() && !names_.empty(); ++i) {
      if (!names_.contains(tokens[i].text)) continue;
      const bool is_macro = tokens[i - 1].is_any({"define"});
      if (!is_macro && (!tokens.spell(i + 1, {"="}) || tokens.spell(i + 2, {"="}))) continue;
      const std::size_t value = is_macro ? i + 1 : i + 2;
      const auto key = key_literal(tokens[value].text);
      if (!key || (is_macro ? tokens.last_of_line(i) != value : !tokens.spell(value + 1, {";"}))) {
        has_unknown_ = true;
        continue;
      }
      keys.insert(*key);
      defined_.insert(tokens[i].text);
    }
  }

  std::set<std::string_view> names_;
  std::set<std::string_view> defined_;
  bool has_unknown_ = false;
};

}  // namespace

std::optional<emu::Fault> unknown_key(const framework::Answer& answer, const Project& project) {
  constexpr std::size_t kMostListed = 8;
  if (!project.kernel()->sources->mention("TILING_KEY_IS")) return std::nullopt;
  const NamedKeys named(*project.kernel()->sources);
  if (!named.is_settled() || named.keys.contains(answer.tiling_key)) return std::nullopt;
  const bool is_set = answer.tiling_key_place.line != 0;
  return fault_at(
      is_set ? answer.tiling_key_place : answer.block_dim_place, emu::FaultCode::kTiling,
      emu::Severity::kError,
      fmt::format("the tiling key is {}{}, but no TILING_KEY_IS from {} on names it{}; the "
                  "vendor's build makes no kernel for other keys, nor for a bare else",
                  answer.tiling_key, is_set ? "" : " since SetTilingKey is not called",
                  named.first_use,
                  named.keys.size() > kMostListed
                      ? ""
                      : fmt::format(" (only {})", fmt::join(named.keys, ", "))));
}

}  // namespace tiletune::project
