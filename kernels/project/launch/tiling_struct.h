// The struct in which a kernel gets its tiling. It is either the kernel's own, named by
// REGISTER_TILING_DEFAULT, or one that the host code has defined with the tiling macros.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project {

class TilingType {
 public:
  // `macros` are those of the build, for the #if of the kernel.
  TilingType(const Project& project, std::uint64_t tiling_key, const std::string& macros = "");

  // Empty if it is not known.
  [[nodiscard]] const std::string& name() const { return name_; }

  // C++ to stand before the kernel: what the vendor's build generates from the tiling macros.
  [[nodiscard]] std::string declarations() const;

  // Its numbers, by names such as "tile" or "parts[2]". `defines` are those of the kernel's build.
  [[nodiscard]] user::Layout layout(const std::string& defines) const;
  [[nodiscard]] Fields fields_in(std::string_view bytes, const std::string& defines) const;

  // Why the kernel would not read what the host has written, if so.
  [[nodiscard]] std::optional<std::string> misfit(std::int64_t written_bytes,
                                                  const std::string& defines) const;

 private:
  void take_hosts_names(std::uint64_t tiling_key);
  [[nodiscard]] user::Layout hosts_layout(const std::string& name) const;

  const Project& project_;
  std::set<std::string> left_to_kernel_;  // structs of the host that the kernel defines too
  bool is_kernels_ = false;
  // Each is empty if it is not known.
  std::string default_;  // of GET_TILING_DATA, whatever the key
  std::string name_;     // for this key
  std::string hosts_;    // registered for this key
  bool is_surely_read_ = true;
};

}  // namespace tiletune::project
