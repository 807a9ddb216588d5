// The files around a kernel: its build's defines, and the host code that launches it.
#pragma once

#include "kernels/user/source/sources.h"
#include "planner/device/feature_set.h"
#include "readers/draft/draft.h"

namespace tiletune::draft {

struct SourceText {
  std::filesystem::path path;
  std::string text;
};

enum class Reach { kWithin, kBelow };

// In the order of their paths. Files that are huge or cannot be read are left out.
std::vector<SourceText> sources_in(const std::filesystem::path& folder, Reach reach);

// The macros that the kernel reads and a CMakeLists.txt beside or above it passes to the compiler.
std::vector<Line> build_defines(const user::Sources& sources);

// The draft's kernel and the files that lead to its launch as one preprocessed text, without the
// headers of the system or a toolkit. Throws InputError.
std::string text_around(const Draft& draft, const std::string& entry, const Features& chip);

}  // namespace tiletune::draft
