#include "kernels/project/knobs/copy.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/text.h"
#include "kernels/project/layout/includes.h"

namespace tiletune::project::tuning {
namespace {

namespace fs = std::filesystem;

// With the sources and build files beside them, which say what to compile and how.
std::set<fs::path> files_to_copy(const Project& project) {
  const user::Spec& spec = *project.kernel()->spec;
  std::set<fs::path> files = follow_includes({spec.kernel}, spec.path, spec.include_dirs).files;
  files.insert(project.host().files().begin(), project.host().files().end());
  files.insert(project.build_options().files.begin(), project.build_options().files.end());
  for (const user::Sources::File& file : project.kernel()->sources->files())
    files.insert(fs::absolute(file.path).lexically_normal());
  const std::vector<std::string_view> suffixes = split(".h .hpp .cpp .cc .asc .txt .json", " ");
  std::error_code unknown;
  for (const fs::path& folder : {spec.path, spec.path / "op_host", spec.path / "op_kernel"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unknown)) {
      if (entry.is_regular_file(unknown) && entry.file_size(unknown) <= kMostSourceBytes &&
          std::ranges::count(suffixes, entry.path().extension().string()) != 0 &&
          access(entry.path().c_str(), R_OK) == 0)
        files.insert(entry.path());
    }
  }
  return files;
}

// Empty files and folders in their places tell where the repository has its root.
std::vector<fs::path> landmarks_around(const fs::path& project) {
  std::vector<fs::path> found;
  std::error_code unknown;
  for (fs::path folder = project; folder.has_relative_path(); folder = folder.parent_path()) {
    for (const char* name : {"CMakeLists.txt", "common", "cmake", ".git"}) {
      if (fs::exists(folder / name, unknown)) found.push_back(folder / name);
    }
  }
  return found;
}

}  // namespace

Copy::Copy(const Project& original, const Texts& changed, std::string kernel_prelude) {
  std::vector<FileText> files;
  std::uint64_t hash = stable_hash("");
  for (const fs::path& path : files_to_copy(original)) {
    const auto text = changed.find(resolved(path));
    files.push_back(
        {path, text != changed.end() ? text->second : peek_at_file(path, kMostSourceBytes)});
    hash = stable_hash(files.back().bytes, stable_hash(path.string(), hash));
  }
  Setting setting = original.setting();
  std::error_code unknown;
  if (setting.cache) root_ = resolved(*setting.cache) / "copies" / fmt::format("{:016x}", hash);
  if (setting.cache) fs::create_directories(root_, unknown);
  if (!setting.cache || access(root_.c_str(), W_OK) != 0) root_ = resolved(scratch_.emplace().path);
  for (const fs::path& landmark : landmarks_around(original.kernel()->spec->path)) {
    if (fs::is_directory(landmark, unknown))
      make_folder(place_of(landmark));
    else if (std::ranges::count(files, landmark, &FileText::path) == 0)
      files.push_back({landmark, ""});
  }
  for (FileText& file : files) file.path = place_of(file.path);
  write_atomically(files, Durability::kWhenConvenient);

  setting.folder = place_of(original.kernel()->spec->path);
  for (fs::path& folder : setting.include_dirs) make_folder(folder = place_of(folder));
  setting.kernel_prelude = std::move(kernel_prelude);
  project_ = std::make_shared<Project>(std::move(setting), std::vector<SharedDevice>());
}

fs::path Copy::place_of(const fs::path& original) const { return root_ / original.relative_path(); }

fs::path Copy::original_of(const fs::path& path) const {
  const std::string root = root_.string() + '/';
  return path.native().starts_with(root) ? fs::path(path.native().substr(root.size() - 1)) : path;
}

}  // namespace tiletune::project::tuning
