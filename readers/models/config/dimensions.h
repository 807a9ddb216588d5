// The dimensions that a config.json leaves open, and the user's values for them.
#pragma once

#include "readers/models/config/layers.h"

namespace tiletune::config {

// Everything throws InputError.
class Dimensions {
 public:
  Dimensions(const ModelOptions& options, std::string path);

  [[nodiscard]] std::int64_t batch() const;
  [[nodiscard]] Tokens tokens() const;
  // Of a decoder that follows an encoder. Empty if it is not given.
  [[nodiscard]] std::optional<Tokens> target_tokens() const;
  // Those that were given, but that nothing asked for.
  [[nodiscard]] std::vector<std::string> unused() const;

 private:
  [[nodiscard]] std::vector<std::int64_t> values_of(const std::vector<std::string>& names) const;
  [[nodiscard]] Tokens tokens_along(const std::string& name) const;

  std::map<std::string, std::int64_t> given_;
  std::string path_;
  mutable std::set<std::string> used_;
};

}  // namespace tiletune::config
