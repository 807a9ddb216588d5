// The struct in which a kernel gets its tiling. It is either the kernel's own, named by
// REGISTER_TILING_DEFAULT, or one that the host code has defined with the tiling macros.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project {

class TilingType {
 public:
  TilingType(const Project& project, std::uint64_t tiling_key);

  // C++ to stand before the kernel: what the vendor's build generates from the tiling macros.
  [[nodiscard]] std::string declarations() const;

  // Its numbers, by names such as "tile" or "parts[2]". `defines` are those of the kernel's build.
  [[nodiscard]] user::Layout layout(const std::string& defines) const;
  [[nodiscard]] Fields fields_in(std::string_view bytes, const std::string& defines) const;

 private:
  const Project& project_;
  bool is_kernels_;
  std::string name_;  // empty: not known
};

}  // namespace tiletune::project
