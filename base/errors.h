#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>

namespace tiletune {

// The user's input is at fault. The message always has three parts: where, why, what to do.
class InputError : public std::runtime_error {
 public:
  InputError(std::string_view field, std::string_view cause, std::string_view remedy)
      : std::runtime_error(fmt::format("{}: {}. {}.", field, cause, remedy)) {}

  [[nodiscard]] InputError noting(std::string_view sentence) const {
    return InputError(fmt::format("{} {}.", what(), sentence));
  }

 private:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
};

}  // namespace tiletune
