#include "readers/models/config/dimensions.h"

#include <fmt/format.h>

#include "base/text.h"

namespace tiletune::config {

Dimensions::Dimensions(const ModelOptions& options, std::string path) : path_(std::move(path)) {
  static const std::map<std::string, std::string> kNames{
      {"batch", "batch"},       {"batch_size", "batch"},
      {"sequence", "sequence"}, {"seq", "sequence"},
      {"seq_len", "sequence"},  {"sequence_length", "sequence"},
      {"target", "target"},     {"decoder_sequence_length", "target"}};
  for (const auto& [typed, extent] : options.dimensions) {
    const auto known = kNames.find(canonical(typed));
    if (known == kNames.end()) {
      throw InputError("--dim " + typed, path_ + " has no open dimension of that name",
                       suggest(typed, {"batch", "sequence", "target"}));
    }
    if (given_.emplace(known->second, extent).first->second != extent)
      throw InputError("--dim", known->second + " is given twice", "Give it once");
  }
}

std::vector<std::int64_t> Dimensions::values_of(const std::vector<std::string>& names) const {
  std::vector<std::int64_t> values;
  std::vector<std::string> missing;
  for (const std::string& name : names) {
    used_.insert(name);
    given_.contains(name) ? values.push_back(given_.at(name)) : missing.push_back(name);
  }
  if (!missing.empty()) {
    throw InputError(path_, fmt::format("it leaves {} open", fmt::join(missing, " and ")),
                     fmt::format("Add --dim {}=N", fmt::join(missing, "=N --dim ")));
  }
  constexpr std::int64_t kMostTokens = 1 << 24;
  if (checked_product(values.front(), values.size() > 1 ? values[1] : 1).value_or(INT64_MAX) >
      kMostTokens) {
    throw InputError("--dim",
                     fmt::format("{} passes the limit of {} tokens", fmt::join(names, " times "),
                                 with_commas(kMostTokens)),
                     "Tune a part of the batch");
  }
  return values;
}

Tokens Dimensions::tokens_along(const std::string& name) const {
  const std::vector<std::int64_t> values = values_of({"batch", name});
  return {values[0], values[1]};
}

std::int64_t Dimensions::batch() const { return values_of({"batch"})[0]; }

Tokens Dimensions::tokens() const { return tokens_along("sequence"); }

std::optional<Tokens> Dimensions::target_tokens() const {
  return given_.contains("target") ? std::optional(tokens_along("target")) : std::nullopt;
}

std::vector<std::string> Dimensions::unused() const {
  std::vector<std::string> names;
  for (const auto& [name, extent] : given_) {
    if (!used_.contains(name)) names.push_back(name);
  }
  return names;
}

}  // namespace tiletune::config
