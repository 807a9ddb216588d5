// Files of the source tree that the build compiles into the binary, so that it runs from anywhere.
#pragma once

#include <span>
#include <string_view>

namespace tiletune {

struct EmbeddedFile {
  std::string_view path;  // from the root of the tree
  std::string_view text;
};

// Sorted by path. Defined in a file that cmake/embed.cmake generates.
std::span<const EmbeddedFile> embedded_files();

}  // namespace tiletune
