// The source that is compiled for a user's kernel: what the vendor's build would
// generate, the kernel's own text, and a caller of its entry.
#pragma once

#include "base/files.h"
#include "kernels/ascendc/pointer_hooks.h"
#include "kernels/user/compile/layout.h"
#include "kernels/user/source/sources.h"
#include "planner/device/device.h"
#include "planner/user/spec.h"

namespace tiletune::user {

inline constexpr const char* kDriverSymbol = "tiletune_call_entry";

// An address for each argument, and the numbers of an Instance.
using DriverFunction = void (*)(std::uint8_t* const* addresses, const long double* numbers,
                                const ascendc::PointerWatch& watch);

enum class Includes { kAsWritten, kWhereFound };

// The sources as a host compiler accepts them, in their order, under names for one folder. With
// kAsWritten, only those of the kernel, and its headers only if one must change.
std::vector<FileText> copies_of(const Spec& spec, const Sources& sources, Includes includes);

// The first two come before the kernel's text, and the third after it.
std::string preamble(const Spec& spec, const Sources& sources, Generation generation);
std::string struct_declarations(const Spec& spec, const Sources& sources);
std::string caller(const Spec& spec, const Sources& sources);

// After the kernel's text, so that names mean what they do to the entry.
std::string beside_entry(const Spec& spec, std::string_view code);

const char* cpp_type(DType type);

}  // namespace tiletune::user
