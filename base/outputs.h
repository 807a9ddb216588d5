// The one way in which a command writes files for the user.
//
// A file is replaced only if tiletune wrote it and nobody has changed it since, which a hidden
// record of hashes in the output folder shows, or if the user forces it. A file that the command
// reads is never replaced. If one file is refused, none is written.
#pragma once

#include <map>
#include <optional>

#include "base/files.h"

namespace tiletune {

class Outputs {
 public:
  // Make it before the command reads anything, since it watches what is read.
  explicit Outputs(bool force) : force_(force) {}

  // For inputs that read_file() does not see, such as the headers that a compiler reads.
  void protect(const std::filesystem::path& input) { reads_.add(input); }
  // For a file that is known by its contents. It counts unless the record says otherwise.
  void recognise(const std::filesystem::path& path);
  [[nodiscard]] bool is_recorded(const std::filesystem::path& path);

  // To refuse before long work. Throws InputError.
  void check(const std::vector<std::filesystem::path>& paths);
  // The files lie in or below `folder`, which gets the record. Throws InputError.
  void write(const std::filesystem::path& folder, std::vector<FileText> files);

 private:
  using Hashes = std::set<std::string>;
  using Record = std::map<std::string, Hashes>;  // by quoted path from the record's folder

  const Record& record_in(const std::filesystem::path& folder);
  Hashes written_to(const std::filesystem::path& path);
  [[nodiscard]] std::optional<std::string_view> objection_to(const std::filesystem::path& path);

  bool force_;
  ReadLog reads_;
  std::set<std::filesystem::path> recognised_;
  std::map<std::filesystem::path, Record> records_;
};

}  // namespace tiletune
