#include "kernels/project/layout/templates.h"

#include <algorithm>

namespace tiletune::project {

std::vector<std::filesystem::path> with_template_folders(std::vector<std::filesystem::path> folders,
                                                         const std::filesystem::path& project,
                                                         Side side) {
  std::vector<std::filesystem::path> places = folders;
  for (std::filesystem::path above = project; above.has_relative_path();
       above = above.parent_path())
    places.push_back(above / "third_party/opbase");
  const auto clone = std::ranges::find_if(places, [](const std::filesystem::path& place) {
    std::error_code unknown;
    return std::filesystem::is_directory(place / "pkg_inc/op_common/atvoss", unknown);
  });
  if (clone == places.end()) return folders;
  folders.insert(folders.end(), {*clone / "pkg_inc/op_common", *clone / "pkg_inc"});
  // Its other headers for the host need the toolkit's libraries, so they have stand-ins.
  if (side == Side::kKernel) folders.push_back(*clone / "include/op_common");
  return folders;
}

std::string missing_template(const Includes& includes) {
  for (const auto& [name, text] : includes.stand_ins) {
    if (name.find("atvoss/") != std::string::npos) return name;
  }
  return "";
}

}  // namespace tiletune::project
