#include "kernels/project/layout/layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/project/layout/includes.h"
#include "kernels/user/source/entries.h"

namespace tiletune::project {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostSources = 1024;

bool is_out_of_scope(const fs::path& path) {
  const std::string name = path.filename();
  constexpr std::string_view kFolders =
      "op_api op_graph framework fusion_pass tests test examples build build_out";
  return std::ranges::count(split(kFolders, " "), name) != 0 || name.starts_with('.') ||
         name.starts_with("aclnn_");
}

// Those in the folder of the chips with registers come first, as they may share a name with others.
std::vector<fs::path> kernel_files_of(const Layout& layout) {
  std::vector<fs::path> files = sources_below(layout.folder / "op_kernel");
  std::erase_if(files, [&](const fs::path& file) { return layout.holds_for_other_chips(file); });
  std::stable_partition(files.begin(), files.end(), [](const fs::path& file) {
    return file.parent_path().filename() == "arch35";
  });
  return files;
}

}  // namespace

bool Layout::is_for_other_chips(std::string_view name) const {
  const std::string letters = letters_of(name);
  const auto has_any = [&](std::string_view words) {
    return std::ranges::any_of(split(words, " "),
                               [&](auto word) { return letters.find(word) != std::string::npos; });
  };
  if (has_registers) return has_any("arch20 arch22 arch32 arch38");
  return name.find("_apt.") != std::string::npos ||
         has_any("arch35 arch38 /v35/ regbase ascend950 91095 tiling950");
}

bool Layout::holds_for_other_chips(const fs::path& file) const {
  return is_for_other_chips(file.lexically_relative(folder).string());
}

std::vector<fs::path> sources_below(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code unknown;
  for (fs::recursive_directory_iterator at(folder, unknown), end; at != end;
       at.increment(unknown)) {
    const fs::path suffix = at->path().extension();
    if (is_out_of_scope(at->path())) {
      at.disable_recursion_pending();
    } else if (at->is_regular_file(unknown) &&
               (suffix == ".cpp" || suffix == ".cc" || suffix == ".asc")) {
      found.push_back(at->path());
    }
    if (found.size() > kMostSources)
      throw InputError(folder.string(), fmt::format("it has over {} source files", kMostSources),
                       "Name the folder of one operator");
  }
  std::ranges::sort(found);
  return found;
}

bool looks_like_a_project(const fs::path& folder) {
  std::error_code unknown;
  return fs::is_directory(folder / "op_host", unknown) ||
         fs::is_directory(folder / "op_kernel", unknown);
}

Layout::Layout(const fs::path& named, bool for_registers)
    : folder(resolved(named)), has_registers(for_registers) {
  std::error_code unknown;
  if (!fs::is_directory(folder, unknown))
    throw InputError(named.string(), "it is no folder",
                     "Name the folder that holds op_host and op_kernel");
  if (!folder.has_filename()) folder = folder.parent_path();
  if (folder.filename() == "op_host" || folder.filename() == "op_kernel")
    folder = folder.parent_path();
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(folder / part, unknown))
      throw InputError(named.string(), fmt::format("it has no folder {}", part),
                       "Name the folder of one operator, or write a spec for a bare kernel with "
                       "`tiletune init`");
  }
  if (sources_below(folder / "op_kernel").empty())
    throw InputError((folder / "op_kernel").string(), "it has no source file",
                     "Choose an operator with a kernel in Ascend C");
  if (kernel_files_of(*this).empty()) {
    if (!has_registers)
      throw NeedsRegisters(folder / "op_kernel", "its kernels are all for the Ascend 950");
    throw InputError((folder / "op_kernel").string(), "its kernels are all for other chips",
                     "Leave out --device");
  }
  host_files = sources_below(folder / "op_host");
  if (host_files.empty())
    throw InputError((folder / "op_host").string(), "it has no source file",
                     "Write a spec for the kernel with `tiletune init`");
}

fs::path Layout::kernel_file(const std::vector<std::string>& stems) const {
  std::vector<fs::path> files = kernel_files_of(*this);
  for (const std::string& stem : stems) {
    const auto named = std::ranges::find(files, letters_of(stem), [](const fs::path& file) {
      return letters_of(file.stem().string());
    });
    if (named != files.end()) return *named;
  }
  std::erase_if(files, [](const fs::path& file) {
    return read_text(file, kMostSourceBytes).find("__global__") == std::string::npos;
  });
  // With several ops, a file such as add_kernel.cpp is known by its entry.
  if (files.size() > 1)
    std::erase_if(files, [&](const fs::path& file) {
      const std::string text = read_text(file, kMostSourceBytes);
      return std::ranges::none_of(
          user::entries_in(user::Tokens(text)),
          [&](const user::Entry& one) { return letters_of(one.name) == letters_of(stems.back()); });
    });
  if (files.size() == 1) return files[0];
  throw InputError((folder / "op_kernel").string(),
                   fmt::format("it has no {}.cpp for these chips", stems.back()),
                   "Name the kernel's file after the operator");
}

std::string snake_case(std::string_view name) {
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto is_upper = [&](std::size_t at) {
      return at < name.size() && name[at] >= 'A' && name[at] <= 'Z';
    };
    if (i > 0 && is_upper(i) && (!is_upper(i - 1) || (i + 1 < name.size() && !is_upper(i + 1))))
      words += '_';
    words += name[i];
  }
  return canonical(words);
}

std::string letters_of(std::string_view name) {
  std::string letters = canonical(name);
  std::erase(letters, '_');
  return letters;
}

}  // namespace tiletune::project
