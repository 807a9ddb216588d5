// Where the parts of an operator project lie.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/errors.h"

namespace tiletune::project {

// Also of a folder that lacks a part, so that the message can say which.
bool looks_like_a_project(const std::filesystem::path& folder);

// The operator is only for chips with vector registers, and another was asked for.
struct NeedsRegisters : InputError {
  NeedsRegisters(const std::filesystem::path& place, std::string_view cause)
      : InputError(place.string(), cause, "Give --device ascend950pr") {}
};

struct Layout {
  // Takes op_host or op_kernel for the project around it. Throws InputError.
  Layout(const std::filesystem::path& named, bool for_registers);

  // By the names that repositories give to the files, folders and functions for each kind of chip.
  [[nodiscard]] bool is_for_other_chips(std::string_view name) const;
  [[nodiscard]] bool holds_for_other_chips(const std::filesystem::path& file) const;

  // The first of `stems` that names one, else the only one with an entry. Throws InputError.
  [[nodiscard]] std::filesystem::path kernel_file(const std::vector<std::string>& stems) const;

  std::filesystem::path folder;  // absolute
  bool has_registers;            // the chip that it is read for
  // Without those that serve the runtime.
  std::vector<std::filesystem::path> host_files;
};

// At any depth, without tests, builds and what serves the runtime. Throws InputError.
std::vector<std::filesystem::path> sources_below(const std::filesystem::path& folder);

// AddCustom becomes add_custom.
std::string snake_case(std::string_view name);
// In lower case and without underscores, since tools cut names into words in different ways.
std::string letters_of(std::string_view name);

}  // namespace tiletune::project
