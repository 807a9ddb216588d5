// Files of the source tree that the build compiles into the binary, so that it runs from anywhere.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace tiletune {

struct EmbeddedFile {
  std::string_view path;  // from the root of the tree
  std::string_view text;
};

// Sorted by path. Defined in a file that cmake/embed.cmake generates.
std::span<const EmbeddedFile> embedded_files();

// Changes with any source file that can change a result.
std::string_view model_hash();

// The file must be among them.
inline std::string_view embedded_text(std::string_view path) {
  return std::ranges::find(embedded_files(), path, &EmbeddedFile::path)->text;
}

}  // namespace tiletune
