// The keys of one part of a config.json, together with what its family of models implies.
#pragma once

#include <optional>
#include <set>

#include "base/document.h"
#include "base/errors.h"

namespace tiletune::config {

// Other names for one setting. The first that is given counts, and null is as good as left out.
using Keys = std::initializer_list<const char*>;

// Its entry in configs/model-families.yaml, with the traits that it inherits. Null if there is
// none.
Json family_of(std::string_view model_type);

// Whatever reads a value throws InputError if that is of the wrong kind.
class Settings {
 public:
  // `origin` starts each message, as in "config.json: text_config".
  Settings(const Json& keys, std::string origin, Json family = Json::object());

  [[nodiscard]] const Json* find(Keys keys) const;
  [[nodiscard]] bool has(Keys keys) const { return find(keys) != nullptr; }

  // Zero, and the -1 that some files have for "none", are as good as left out.
  [[nodiscard]] std::int64_t size_or(Keys keys, std::int64_t otherwise) const;
  [[nodiscard]] std::int64_t size(Keys keys) const;
  [[nodiscard]] double real_or(Keys keys, double otherwise) const;
  [[nodiscard]] bool is_on(Keys keys, bool otherwise = false) const;
  [[nodiscard]] std::string text_or(Keys keys, const std::string& otherwise = "") const;
  [[nodiscard]] std::vector<std::string> list(Keys keys) const;

  // Of the family. Empty if it has none.
  [[nodiscard]] std::string trait(const char* name) const;
  [[nodiscard]] bool has_trait(const char* name) const { return trait(name) == "true"; }

  [[nodiscard]] InputError fault(std::string_view key, std::string_view cause) const;
  // Those that the family's defaults have stood in for so far.
  [[nodiscard]] const std::set<std::string>& defaulted() const { return defaulted_; }

 private:
  struct Found {
    const char* key;
    std::string text;
  };
  [[nodiscard]] std::optional<Found> given(Keys keys) const;

  const Json& keys_;
  std::string origin_;
  Json family_;
  mutable std::set<std::string> defaulted_;
};

}  // namespace tiletune::config
