// From what the host's tools say of a user's kernel to a fault at one of its lines.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "base/process.h"
#include "kernels/emulator/fault.h"
#include "kernels/user/compile/unemulated.h"
#include "kernels/user/source/sources.h"
#include "planner/user/spec.h"

namespace tiletune::user {

// The file in which the compiler is told that generated code stands.
inline constexpr std::string_view kGeneratedFile = "the spec";

// One of the compiler's errors. It points into the compiler's output, or into the sources.
struct Complaint {
  emu::Site site;  // the user's, if the compiler names one
  std::string_view text;
  std::string_view unemulated{};  // the name that is to blame, if it is of a group
  const Unemulated* group = nullptr;

  // Empty for other errors than an unknown name or member.
  [[nodiscard]] std::string_view undeclared_name() const;
};

std::vector<Complaint> complaints_of(const Exited& compiler, const Sources& sources,
                                     const Features& chip);

// "FILE:LINE", and whatever follows.
emu::Site site_in(std::string_view text);

// With the types of Ascend C as a kernel spells them, and not as they are made here.
std::string with_plain_types(std::string_view text);

// UNSUPPORTED if the compiler missed a name that is out of scope, else COMPILE.
emu::Fault diagnose(const Exited& compiler, const Sources& sources, const Features& chip,
                    const Remedies& remedies);

using IsUsers = std::function<bool(emu::Site)>;

// The innermost of these offsets into a library that belongs to the user's sources.
emu::Site site_of(const std::filesystem::path& library, std::span<const std::uintptr_t> frames,
                  const IsUsers& is_users);

// The same for each offset by itself.
std::map<std::uintptr_t, emu::Site> sites_of(const std::filesystem::path& library,
                                             std::span<const std::uintptr_t> offsets,
                                             const IsUsers& is_users);

// Sites point to their file's name, so names that come from another process are kept for good.
const char* kept_name(std::string_view file);

}  // namespace tiletune::user
