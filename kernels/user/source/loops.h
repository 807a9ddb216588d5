// Makes a kernel tell where its loops start, which takes time in a vector function.
#pragma once

#include <filesystem>
#include <string>

namespace tiletune::user {

// Takes what the preprocessor made of a kernel, and changes it only if it includes the register
// interface. A mark then goes before each `for`, in place of its `#pragma unroll`. The system's
// headers and those in `ours` stay as they are, and every line keeps its number.
std::string marking_loops(std::string_view preprocessed, const std::filesystem::path& ours);

}  // namespace tiletune::user
