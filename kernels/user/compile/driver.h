// The source that is compiled for a user's kernel: what the vendor's build would
// generate, the kernel's own text, and a caller of its entry.
#pragma once

#include "base/files.h"
#include "kernels/ascendc/pointer_hooks.h"
#include "kernels/user/source/sources.h"
#include "planner/device/device.h"

namespace tiletune::user {

inline constexpr const char* kDriverSymbol = "tiletune_call_entry";
inline constexpr std::int64_t kStructBytes = 65536;

// An address for each argument, and the numbers of an Instance.
using DriverFunction = void (*)(std::uint8_t* const* addresses, const long double* numbers,
                                const ascendc::PointerWatch& watch);

// The file to compile, and after it any rewritten copies of the user's headers, all to be put in
// `folder`. `defines` are those of an Instance.
std::vector<FileText> driver_files(const Spec& spec, const Sources& sources, Generation generation,
                                   const std::string& defines, const std::filesystem::path& folder);

const char* cpp_type(DType type);

}  // namespace tiletune::user
