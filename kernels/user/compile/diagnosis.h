// From what the host's tools say of a user's kernel to a fault at one of its lines.
#pragma once

#include <map>
#include <span>

#include "base/process.h"
#include "kernels/emulator/fault.h"
#include "kernels/user/source/sources.h"

namespace tiletune::user {

// The file in which the compiler is told that generated code stands.
inline constexpr std::string_view kGeneratedFile = "the spec";

// UNSUPPORTED if the compiler missed a name that is out of scope, else COMPILE.
emu::Fault diagnose(const Exited& compiler, const Sources& sources);

// The innermost of these offsets into a library that belongs to the user's sources.
emu::Site site_of(const std::filesystem::path& library, std::span<const std::uintptr_t> frames,
                  const Sources& sources);

// The same for each offset by itself.
std::map<std::uintptr_t, emu::Site> sites_of(const std::filesystem::path& library,
                                             std::span<const std::uintptr_t> offsets,
                                             const Sources& sources);

// Sites point to their file's name, so names that come from another process are kept for good.
const char* kept_name(std::string_view file);

}  // namespace tiletune::user
