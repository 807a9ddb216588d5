#include "results/store/fingerprint.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/files.h"

namespace tiletune {
namespace {

void refuse_changes(const std::vector<std::string>& changes) {
  if (changes.empty()) return;
  throw InputError(
      "report", fmt::format("the files differ from what was tuned: {}", fmt::join(changes, "; ")),
      "Tune again");
}

}  // namespace

Json fingerprint_of(const std::vector<std::filesystem::path>& files,
                    std::filesystem::file_time_type started) {
  Json fingerprint = Json::array();
  for (const std::filesystem::path& file : files) {
    const std::string hash = hash_of_file(file);
    std::error_code unknown;
    const auto saved = std::filesystem::last_write_time(file, unknown);
    const bool is_unsteady = saved > started && saved <= decltype(saved)::clock::now();
    fingerprint.push_back(
        {{"path", file.string()}, {"hash", is_unsteady ? "changed while tuning" : hash}});
  }
  return fingerprint;
}

void check_fingerprint(const Json& result) {
  std::vector<std::string> changes;
  for (const Json& file : result.value("files", Json::array())) {
    const std::string path = file.at("path");
    const std::string hash = hash_of_file(path);
    // A report holds its device whole, so it may travel without the file.
    if (hash.empty() && !result["problem"].contains("spec")) continue;
    if (file.at("hash") != hash)
      changes.push_back(path + (hash.empty() ? " is gone" : " has changed"));
  }
  refuse_changes(changes);
}

void check_no_other_files(const Json& result, const std::vector<std::filesystem::path>& files) {
  if (!result.contains("files")) return;
  std::vector<std::string> changes;
  for (const std::filesystem::path& file : files) {
    const auto is_it = [&](const Json& known) { return known.at("path") == file.string(); };
    if (std::ranges::none_of(result["files"], is_it))
      changes.push_back(file.string() + " is read now, and was not then");
  }
  refuse_changes(changes);
}

}  // namespace tiletune
