#include "cli/saved_arrays.h"

#include "readers/npy.h"

namespace tiletune::cli {
namespace {

std::filesystem::path saved_path(const std::filesystem::path& folder, const Array& array) {
  return folder / (array.saved_as + ".npy");
}

}  // namespace

std::vector<std::filesystem::path> saved_paths(const std::filesystem::path& folder,
                                               const std::vector<Array>& arrays) {
  std::vector<std::filesystem::path> paths;
  for (const Array& array : arrays) {
    if (!array.is_input) paths.push_back(saved_path(folder, array));
  }
  return paths;
}

void save_arrays(const std::filesystem::path& folder, std::vector<Array> arrays, Outputs& outputs) {
  std::vector<FileText> files;
  for (Array& array : arrays) {
    if (std::ssize(array.elements) != array.bytes()) continue;
    files.push_back({saved_path(folder, array), npy_bytes({array.shape, std::move(array.elements)},
                                                          array.dtype, array.holds_bools)});
  }
  outputs.write(folder, std::move(files));
}

Json saved_json(const std::vector<Array>& arrays) {
  Json list = Json::array();
  for (const Array& array : arrays) {
    if (std::ssize(array.elements) != array.bytes()) continue;
    list.push_back({{"name", array.name},
                    {"role", array.is_input ? "input" : "output"},
                    {"shape", to_string(array.shape)},
                    {"dtype", name(array.dtype)},
                    {"file", saved_path({}, array).string()}});
  }
  return list;
}

}  // namespace tiletune::cli
