#include "base/outputs.h"

#include <fmt/format.h>

#include <fstream>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRecordName = ".tiletune-written";

// However its folder is spelt. A link keeps its own name, under which it was written.
fs::path place_of(const fs::path& path) {
  return resolved(path.has_parent_path() ? path.parent_path() : ".") / path.filename();
}

std::string name_in_record(const fs::path& path, const fs::path& folder) {
  return c_string(path.lexically_relative(folder).native());
}

}  // namespace

void Outputs::recognise(const fs::path& path) { recognised_.insert(place_of(path)); }

bool Outputs::is_recorded(const fs::path& path) { return !written_to(path).empty(); }

const Outputs::Record& Outputs::record_in(const fs::path& folder) {
  const auto [entry, is_new] = records_.try_emplace(folder);
  std::error_code unknown;
  if (is_new && fs::is_regular_file(folder / kRecordName, unknown)) {
    std::ifstream lines(folder / kRecordName);
    for (std::string hash, name; lines >> hash >> std::ws && std::getline(lines, name);)
      entry->second[name].insert(hash);
  }
  return entry->second;
}

// An earlier command may have had any folder above the file as its output folder.
Outputs::Hashes Outputs::written_to(const fs::path& path) {
  const fs::path place = place_of(path);
  Hashes hashes;
  for (fs::path folder = place; folder.has_relative_path();) {
    folder = folder.parent_path();
    const Record& record = record_in(folder);
    if (const auto found = record.find(name_in_record(place, folder)); found != record.end())
      hashes.insert(found->second.begin(), found->second.end());
  }
  return hashes;
}

std::optional<std::string_view> Outputs::objection_to(const fs::path& path) {
  std::error_code unknown;
  const fs::file_status status = fs::status(path, unknown);
  if (force_ || !fs::exists(status)) return std::nullopt;
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) return "it is read-only";
  const Hashes written = written_to(path);
  if (written.empty() && !recognised_.contains(place_of(path)))
    return "it exists, and tiletune has no record of writing it";
  if (!written.empty() && !written.contains(hash_of_file(path)))
    return "it has been changed since tiletune wrote it";
  return std::nullopt;
}

void Outputs::check(const std::vector<fs::path>& paths) {
  std::set<fs::path> targets;
  for (const fs::path& path : paths) {
    check_plain_file(path);
    if (reads_.contains(path)) {
      throw InputError(path.string(), "it is an input of this command, so it is not replaced",
                       "Write to another place");
    }
    if (!targets.insert(resolved(path)).second)
      throw InputError(path.string(), "two outputs would be written to it", "Rename one of them");
  }
  std::vector<std::string> objections;
  for (const fs::path& path : paths) {
    if (const auto why = objection_to(path))
      objections.push_back(fmt::format("{}: {}", path.string(), *why));
  }
  if (objections.empty()) return;
  throw InputError("nothing is written", fmt::to_string(fmt::join(objections, "; ")),
                   "Write to another place, or give --force to replace what is there");
}

void Outputs::write(const fs::path& folder, std::vector<FileText> files) {
  std::string lines;
  const fs::path root = resolved(folder.empty() ? "." : folder);
  std::erase_if(files, [&](const FileText& file) {
    const std::string hash = hash_of_bytes(file.bytes);
    if (!reads_.contains(file.path) && !written_to(file.path).contains(hash))
      lines += fmt::format("{} {}\n", hash, name_in_record(place_of(file.path), root));
    // What is there already needs no replacing, whoever wrote it.
    std::error_code unknown;
    return fs::file_size(file.path, unknown) == file.bytes.size() &&
           hash_of_file(file.path) == hash;
  });
  std::vector<fs::path> paths;
  paths.reserve(files.size());
  for (const FileText& file : files) paths.push_back(file.path);
  check(paths);
  Drafts drafts(files);
  // Before the files and only ever added to, so that neither a kill nor a command that runs beside
  // this one leaves a file of ours unknown.
  if (!lines.empty()) append_to_file(root / kRecordName, lines);
  records_.erase(root);
  drafts.put_in_place();
}

}  // namespace tiletune
