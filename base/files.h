#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace tiletune {

struct FileText {
  std::filesystem::path path;
  std::string bytes;
};

// When the bytes must be on the disk. The second is for files that can be made again.
enum class Durability : bool { kAtOnce, kWhenConvenient };

// Files that are written beside their places first and then renamed, so that a reader sees an old
// file or a new one, never a part. A link is written through, and a file keeps its mode.
class Drafts {
 public:
  // Creates the folders. Both throw InputError.
  explicit Drafts(const std::vector<FileText>& files, Durability durability = Durability::kAtOnce);
  void put_in_place();

  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts();

 private:
  Drafts() = default;

  std::vector<std::filesystem::path> targets_;
};

// For tiletune's own files; those for the user go through Outputs. Throws InputError.
void write_atomically(const std::vector<FileText>& files,
                      Durability durability = Durability::kAtOnce);

// In one piece, also if other programs append. Throws InputError.
void append_to_file(const std::filesystem::path& path, const std::string& bytes);

// Throws InputError if something else is there, such as a folder or a device.
void check_plain_file(const std::filesystem::path& path);

// Absolute, and with every link followed, even one to a file that does not exist yet.
std::filesystem::path resolved(const std::filesystem::path& path);

// Sixteen hex digits. That of a file is empty if it cannot be read.
std::string hash_of_bytes(std::string_view bytes);
std::string hash_of_file(const std::filesystem::path& path);

// To fail before long work rather than after it. Throws InputError.
void make_folder(const std::filesystem::path& folder);

// Throws InputError, also if the file is larger than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::int64_t most_bytes);

// The same for a file that is no input, and that no ReadLog should see.
std::string peek_at_file(const std::filesystem::path& path, std::int64_t most_bytes);

// As read_file(), for UTF-8 text, without a byte-order mark.
std::string read_text(const std::filesystem::path& path, std::int64_t most_bytes);

// The files that read_file() reads, on any thread, while this object lives.
class ReadLog {
 public:
  ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;
  ~ReadLog();

  void add(const std::filesystem::path& path);
  [[nodiscard]] bool contains(const std::filesystem::path& path) const;

 private:
  std::set<std::filesystem::path> paths_;
};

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
