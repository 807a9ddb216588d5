// A kernel file, the user's headers that it includes, and the names in them.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <unordered_set>

#include "kernels/user/source/entries.h"

namespace tiletune::user {

class Sources {
 public:
  struct File {
    File(std::filesystem::path where, bool of_host);
    File(const File&) = delete;

    std::filesystem::path path;
    bool is_hosts;  // a tiling header, or what only they include
    std::string text;
    std::string device_text;          // the text without its host code, if the files have any
    Tokens tokens{text};              // of that
    bool includes_a_sibling = false;  // by a path that holds only once operators are installed
    std::map<std::size_t, std::size_t>
        includes;  // the file that a token names, if it is one of these
  };

  // Only the kernel's own files. Throws InputError.
  Sources(const std::filesystem::path& kernel,
          const std::vector<std::filesystem::path>& include_dirs);
  // Without `tiling_header`, those of ../op_host are read. What a word of `named` names is
  // never taken for host code. Throws InputError.
  Sources(const std::filesystem::path& kernel,
          const std::vector<std::filesystem::path>& include_dirs,
          const std::optional<std::filesystem::path>& tiling_header,
          const std::vector<std::filesystem::path>& linked = {}, std::string_view named = {});

  // The kernel's file is the first. Those that are linked with it follow.
  [[nodiscard]] const std::deque<File>& files() const { return files_; }
  [[nodiscard]] std::size_t linked_files() const { return linked_files_; }
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] bool mention(std::string_view word) const;
  // Trimmed; empty if it is not the user's.
  [[nodiscard]] std::string_view line(std::string_view file, int number) const;

  [[nodiscard]] std::vector<Entry> entries() const;
  // The struct that the sources register or read, for this tiling key if it is a number. If that
  // is unclear, all that it may be.
  [[nodiscard]] std::vector<std::string> tiling_structs(std::string_view key = {}) const;
  // Names such as AddTilingData, which the kernel uses and nothing declares.
  [[nodiscard]] std::vector<std::string> undeclared_tiling_types() const;

 private:
  void follow_includes(std::size_t first, const std::vector<std::filesystem::path>& include_dirs);

  [[nodiscard]] std::optional<std::string> struct_registered_for(std::string_view key_suffix) const;
  void add_farther_tiling_headers(std::size_t device_files);
  void leave_out_host_code(std::string_view named,
                           const std::vector<std::filesystem::path>& include_dirs);

  void collect_words();

  std::deque<File> files_;
  std::unordered_set<std::string_view> words_;  // a sweep asks for some at every launch
  std::size_t linked_files_ = 0;
  std::size_t hashed_files_ = 0;  // stored reports hold a hash without the tiling headers' includes
};

}  // namespace tiletune::user
