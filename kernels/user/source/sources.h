// A kernel file, the user's headers that it includes, and what they declare.
#pragma once

#include <deque>
#include <map>

#include "kernels/user/source/entries.h"
#include "planner/user/spec.h"

namespace tiletune::user {

class Sources {
 public:
  struct File {
    File(std::filesystem::path where, bool of_host);
    File(const File&) = delete;

    std::filesystem::path path;
    bool is_hosts;
    std::string text;
    Tokens tokens{text};
    std::map<std::size_t, std::size_t>
        includes;  // the file that a token names, if it is one of these
  };

  // Without `tiling_header`, those of ../op_host are read. Throws InputError.
  Sources(const std::filesystem::path& kernel,
          const std::vector<std::filesystem::path>& include_dirs,
          const std::optional<std::filesystem::path>& tiling_header);

  // The kernel's file is the first.
  [[nodiscard]] const std::deque<File>& files() const { return files_; }
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] bool mention(std::string_view word) const;
  // Trimmed; empty if it is not the user's.
  [[nodiscard]] std::string_view line(std::string_view file, int number) const;

  [[nodiscard]] std::vector<Entry> entries() const;
  // Those of op_host, which the vendor's build generates for the kernel.
  [[nodiscard]] std::vector<StructType> generated_structs() const;
  // A struct that the kernel declares, with those members that are plain to see.
  [[nodiscard]] std::optional<StructType> own_struct(std::string_view name) const;
  // The struct that the sources register or read; empty if there is none, or several.
  [[nodiscard]] std::string tiling_struct() const;
  // Names such as AddTilingData, which the kernel uses and nothing declares.
  [[nodiscard]] std::vector<std::string> undeclared_tiling_types() const;

 private:
  [[nodiscard]] std::int64_t extent(const File& file, std::size_t first, std::size_t end) const;

  std::deque<File> files_;
};

}  // namespace tiletune::user
