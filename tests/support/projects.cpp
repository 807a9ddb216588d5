#include "tests/support/projects.h"

#include <stdexcept>

namespace tiletune::test {
namespace {

std::vector<FileText> files_of_the_example() {
  std::vector<FileText> files;
  for (const std::string name :
       {"op_host/add_custom.cpp", "op_host/add_custom_tiling.h", "op_kernel/add_custom.cpp"})
    files.push_back({name, contents(TILETUNE_SOURCE_DIR "/configs/kernels/add/" + name)});
  return files;
}

}  // namespace

ProjectFolder::ProjectFolder() : ProjectFolder(files_of_the_example()) {}

ProjectFolder::ProjectFolder(std::vector<FileText> files) {
  for (FileText& file : files) file.path = path() / file.path;
  write_atomically(files, Durability::kWhenConvenient);
}

void ProjectFolder::replace(const std::string& file, std::string_view from,
                            std::string_view to) const {
  const std::string whole = path() + "/" + file;
  std::string text = contents(whole);
  const std::size_t at = text.find(from);
  if (at == std::string::npos || at != text.rfind(from))
    throw std::logic_error(file + " does not hold exactly one " + std::string(from));
  write_atomically({{whole, text.replace(at, from.size(), to)}}, Durability::kWhenConvenient);
}

}  // namespace tiletune::test
