#include "kernels/host/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>

#include "planner/errors.h"
#include "planner/text.h"

namespace tiletune {
namespace {

namespace fs = std::filesystem;

InputError cannot_write(const fs::path& path, std::error_code cause) {
  return {path.string(), fmt::format("it cannot be written ({})", cause.message()),
          "Choose a place that you may write to, with room to spare"};
}

std::error_code last_error() { return {errno, std::generic_category()}; }

// Removes itself unless it has been renamed.
struct Draft {
  explicit Draft(const fs::path& target)
      : path(target.parent_path() / fmt::format(".{}.{}", target.filename().string(), gettid())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path.c_str()); }

  [[nodiscard]] bool write(const std::string& bytes) const {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    if (file == nullptr) return false;
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                         std::fflush(file) == 0 && fsync(fileno(file)) == 0;
    return std::fclose(file) == 0 && written;
  }

  fs::path path;
};

}  // namespace

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (!error && !folder.empty() && access(folder.c_str(), W_OK) != 0) error = last_error();
  if (error) throw cannot_write(folder, error);
}

void write_atomically(const std::vector<FileText>& files) {
  std::vector<std::unique_ptr<Draft>> drafts;
  for (const FileText& file : files) {
    make_folder(file.path.parent_path());
    std::error_code unknown;
    if (fs::exists(file.path, unknown) && !fs::is_regular_file(file.path, unknown)) {
      throw InputError(file.path.string(), "it exists and is not a plain file",
                       "Choose another name");
    }
    drafts.push_back(std::make_unique<Draft>(file.path));
    if (!drafts.back()->write(file.bytes)) throw cannot_write(file.path, last_error());
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::error_code error;
    fs::rename(drafts[i]->path, files[i].path, error);
    if (error) throw cannot_write(files[i].path, error);
  }
}

std::string read_file(const fs::path& path, std::int64_t most_bytes) {
  std::error_code error;
  const auto size = static_cast<std::int64_t>(fs::file_size(path, error));
  if (!error && size > most_bytes) {
    throw InputError(path.string(),
                     fmt::format("it has {} B, and the limit is {} B", with_commas(size),
                                 with_commas(most_bytes)),
                     "Check that it is the right file");
  }
  std::string bytes(error ? 0 : size, '\0');
  if (!error && !std::ifstream(path, std::ios::binary).read(bytes.data(), size))
    error = last_error();
  if (error) {
    throw InputError(path.string(), fmt::format("it cannot be read ({})", error.message()),
                     "Give the path of a file");
  }
  return bytes;
}

std::string read_text(const fs::path& path, std::int64_t most_bytes) {
  std::string text = read_file(path, most_bytes);
  if (text.find('\0') != std::string::npos)
    throw InputError(path.string(), "it is no UTF-8 text", "Save it as CSV or text in UTF-8");
  return text.erase(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

ScratchFolder::ScratchFolder() {
  std::error_code ignored;
  std::string name = fs::temp_directory_path(ignored) / "tiletune-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw cannot_write(name, last_error());
  path = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

}  // namespace tiletune
