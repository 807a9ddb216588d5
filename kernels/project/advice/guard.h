// Host code that tells one call of an operator, on one chip, from all others.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project::tuning {

inline constexpr std::string_view kGuardsHeader = "tiling/platform/platform_ascendc.h";

// The definition of `bool NAME(const gert::TilingContext*)`, in the vendor's interface alone. Empty
// if the tiling rests on more values of an input than can be spelt out.
std::optional<std::string> guard_text(const std::string& name, const Project& project,
                                      const Call& call);

}  // namespace tiletune::project::tuning
