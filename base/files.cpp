#include "base/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <mutex>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune {
namespace {

namespace fs = std::filesystem;

InputError cannot_write(const fs::path& path, std::error_code cause) {
  return {path.string(), fmt::format("it cannot be written ({})", cause.message()),
          "Choose a place that you may write to, with room to spare"};
}

std::error_code last_error() { return {errno, std::generic_category()}; }

fs::path draft_of(const fs::path& target) {
  return target.parent_path() / fmt::format(".{}.{}", target.filename().string(), gettid());
}

bool write_to_disk(const fs::path& path, const char* mode, const std::string& bytes,
                   Durability durability = Durability::kAtOnce) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  std::setvbuf(file, nullptr, _IONBF, 0);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                       (durability == Durability::kWhenConvenient || fsync(fileno(file)) == 0);
  return std::fclose(file) == 0 && written;
}

std::recursive_mutex read_logs_mutex;
std::set<ReadLog*> read_logs;

void log_read(const fs::path& path) {
  const std::scoped_lock lock(read_logs_mutex);
  for (ReadLog* log : read_logs) log->add(path);
}

}  // namespace

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (!error && !folder.empty() && access(folder.c_str(), W_OK) != 0) error = last_error();
  if (error) throw cannot_write(folder, error);
}

// It delegates, so that the destructor also runs when a later draft fails.
Drafts::Drafts(const std::vector<FileText>& files, Durability durability) : Drafts() {
  for (const FileText& file : files) {
    check_plain_file(file.path);
    const fs::path& target = targets_.emplace_back(resolved(file.path));
    make_folder(target.parent_path());
    if (!write_to_disk(draft_of(target), "wb", file.bytes, durability))
      throw cannot_write(file.path, last_error());
    std::error_code unknown;
    if (const fs::file_status old = fs::status(target, unknown); fs::exists(old))
      fs::permissions(draft_of(target), old.permissions(), unknown);
  }
}

Drafts::~Drafts() {
  for (const fs::path& target : targets_) unlink(draft_of(target).c_str());
}

void Drafts::put_in_place() {
  for (const fs::path& target : targets_) {
    std::error_code error;
    fs::rename(draft_of(target), target, error);
    if (error) throw cannot_write(target, error);
  }
  targets_.clear();
}

void write_atomically(const std::vector<FileText>& files, Durability durability) {
  Drafts(files, durability).put_in_place();
}

void append_to_file(const fs::path& path, const std::string& bytes) {
  check_plain_file(path);
  if (!write_to_disk(path, "ab", bytes)) throw cannot_write(path, last_error());
}

void check_plain_file(const fs::path& path) {
  std::error_code unknown;
  if (fs::exists(path, unknown) && !fs::is_regular_file(path, unknown))
    throw InputError(path.string(), "it exists and is not a plain file", "Choose another name");
}

fs::path resolved(const fs::path& path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; links < kMostLinks && fs::is_symlink(target, error); ++links)
    target = target.parent_path() / fs::read_symlink(target, error);
  const fs::path plain = fs::weakly_canonical(target, error);
  return error ? target : plain.has_filename() ? plain : plain.parent_path();
}

std::string hash_of_bytes(std::string_view bytes) {
  return fmt::format("{:016x}", stable_hash(bytes));
}

std::string hash_of_file(const fs::path& path) {
  std::error_code unknown;
  if (!fs::is_regular_file(path, unknown)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string piece(1 << 16, '\0');
  std::uint64_t hash = stable_hash("");
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
    hash = stable_hash(std::string_view(piece).substr(0, file.gcount()), hash);
  return file.eof() ? fmt::format("{:016x}", hash) : "";
}

ReadLog::ReadLog() {
  const std::scoped_lock lock(read_logs_mutex);
  read_logs.insert(this);
}

ReadLog::~ReadLog() {
  const std::scoped_lock lock(read_logs_mutex);
  read_logs.erase(this);
}

void ReadLog::add(const fs::path& path) {
  const std::scoped_lock lock(read_logs_mutex);
  paths_.insert(resolved(path));
}

bool ReadLog::contains(const fs::path& path) const {
  const std::scoped_lock lock(read_logs_mutex);
  return paths_.contains(resolved(path));
}

std::string read_file(const fs::path& path, std::int64_t most_bytes) {
  log_read(path);
  return peek_at_file(path, most_bytes);
}

std::string peek_at_file(const fs::path& path, std::int64_t most_bytes) {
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
