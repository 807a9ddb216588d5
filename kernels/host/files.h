#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tiletune {

struct FileText {
  std::filesystem::path path;
  std::string bytes;
};

// Writes all files beside their places first and then renames them, so that a reader sees an old
// file or a new one, never a part. Creates the folders. Throws InputError.
void write_atomically(const std::vector<FileText>& files);

// To fail before long work rather than after it. Throws InputError.
void make_folder(const std::filesystem::path& folder);

// Throws InputError, also if the file is larger than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::int64_t most_bytes);

// The same for UTF-8 text, without a byte-order mark.
std::string read_text(const std::filesystem::path& path, std::int64_t most_bytes);

// A fresh folder that goes away with the object.
struct ScratchFolder {
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::string operator/(const std::string& name) const { return path / name; }

  std::filesystem::path path;
};

}  // namespace tiletune
