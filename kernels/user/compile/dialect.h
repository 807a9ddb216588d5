// Device code may use only a part of C++, and the host's compiler knows nothing of that. So clang
// reads the kernel too, and dialect.query picks from its syntax tree what the vendor's refuses.
#pragma once

#include <optional>

#include "base/files.h"
#include "kernels/emulator/fault.h"
#include "kernels/user/source/sources.h"
#include "planner/device/features.h"

namespace tiletune::user {

struct DialectCheck {
  std::optional<emu::Fault> fault{};
  std::optional<std::string> not_run{};  // for the user: why, and the remedy
};

// `arguments` are the file and then its flags for the preprocessor, and `ours` holds tiletune's
// headers.
DialectCheck check_dialect(const std::vector<std::string>& arguments,
                           const std::filesystem::path& ours, const Sources& sources,
                           const Features& chip);

}  // namespace tiletune::user
