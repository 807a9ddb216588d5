#include "readers/profiles/folder.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

namespace tiletune {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// In the order of their names, and so of the times in those. Hidden ones are left out.
Paths entries_of(const fs::path& folder) {
  std::error_code unreadable;
  Paths entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

Paths named(Paths paths, std::string_view start, std::string_view end) {
  std::erase_if(paths, [&](const fs::path& path) {
    const std::string name = path.filename();
    return !name.starts_with(start) || !name.ends_with(end);
  });
  return paths;
}

// Each export adds op_summary_TIME.csv, or op_summary_slice_N_TIME.csv with times that may differ
// from slice to slice. Older names have the device, model and iteration in place of the time.
Paths latest_summaries(const Paths& files) {
  constexpr std::size_t kTimeDigits = 14;
  std::map<std::string, fs::path> latest;  // by the name without its time
  std::pair<std::string, bool> newest;     // its time, and whether it is a slice
  const auto is_slice = [](const std::string& name) {
    return name.find("_slice_") != std::string::npos;
  };
  for (const fs::path& file : files) {
    const std::string stem = file.stem();
    const std::size_t digits = stem.find_last_not_of("0123456789") + 1;
    const std::size_t time = stem.size() - digits >= kTimeDigits ? digits : stem.size();
    latest[stem.substr(0, time)] = file;
    newest = std::max(newest, {stem.substr(time), is_slice(stem)});
  }
  Paths chosen;
  for (const auto& [name, file] : latest) {
    if (newest.first.empty() || is_slice(name) == newest.second) chosen.push_back(file);
  }
  return chosen;
}

Paths text_export_in(const fs::path& folder) {
  const Paths entries = entries_of(folder);
  if (Paths usual = named(entries, "kernel_details.csv", "kernel_details.csv"); !usual.empty())
    return usual;
  if (Paths details = named(entries, "kernel_details", ".csv"); !details.empty()) return details;
  return latest_summaries(named(entries, "op_summary", ".csv"));
}

Paths db_export_in(const fs::path& folder) {
  const Paths entries = entries_of(folder);
  for (const char* start : {"ascend_pytorch_profiler", "ascend_mindspore_profiler", "msprof_"}) {
    if (const Paths all = named(entries, start, ".db"); !all.empty()) return {all.back()};
  }
  return {};
}

// Of the run whose folder this is, or whose output folder.
Paths export_of(const fs::path& run) {
  const std::array places{run / "ASCEND_PROFILER_OUTPUT", run / "mindstudio_profiler_output", run};
  for (const auto export_in : {text_export_in, db_export_in}) {
    for (const fs::path& place : places) {
      if (Paths files = export_in(place); !files.empty()) return files;
    }
  }
  return {};
}

// For a folder with no export in or below it. Empty if it is no profiler's.
std::optional<InputError> why_unusable(const fs::path& folder, const Paths& entries) {
  const std::string name = (folder.has_filename() ? folder : folder.parent_path()).filename();
  const auto has = [&](std::string_view start, std::string_view end = "") {
    return !named(entries, start, end).empty();
  };
  const auto unexported = [&](const std::string& remedy) {
    return InputError(folder.string(), "the profiler's data has not been exported", remedy);
  };
  if (name.ends_with("_ascend_ms"))
    return unexported("Call mindspore.profiler.profiler.analyse() on the folder above it");
  if (name.ends_with("_ascend_pt") || has("FRAMEWORK"))
    return unexported("Call torch_npu.profiler.profiler.analyse() on the folder above it");
  if (name.starts_with("PROF_") || (has("host") && has("device_")))
    return unexported(fmt::format("Run msprof --export=on --output={}", folder.string()));
  if (has("framework_raw_", ".csv")) {
    return InputError(folder.string(),
                      "it is MindSpore's older output, whose data types cannot be relied on",
                      "Profile with a release that writes kernel_details.csv, at level 1");
  }
  if (has("OpBasicInfo", ".csv")) {
    return InputError(folder.string(), "it is the output of `msprof op`, which has no shapes",
                      "Profile the whole program with msprof --task-time=l1");
  }
  return std::nullopt;
}

class ProfileSearch {
 public:
  explicit ProfileSearch(const fs::path& top) : top_(top) { search(top, 0); }

  ProfileFiles found;

 private:
  void search(const fs::path& folder, int depth) {
    constexpr int kMostDepth = 8;
    constexpr int kMostFolders = 20'000;
    if (++folders_ > kMostFolders)
      throw InputError(top_.string(), "it has over 20,000 folders", "Name the profiler's own");
    if (Paths files = export_of(folder); !files.empty())
      return found.runs.push_back(std::move(files));

    const std::size_t runs = found.runs.size();
    const std::size_t unusable = found.unusable.size();
    const Paths entries = entries_of(folder);
    // Some releases of MindSpore put a rank's PROF_* beside its folder.
    const bool has_twins =
        std::ranges::any_of(named(entries, "", "_ascend_ms"),
                            [](const fs::path& rank) { return !export_of(rank).empty(); });
    for (const fs::path& entry : entries) {
      std::error_code unknown;
      if (depth == kMostDepth || !fs::is_directory(entry, unknown) ||
          (has_twins && entry.filename().string().starts_with("PROF_")))
        continue;
      if (seen_.insert(fs::canonical(entry, unknown)).second) search(entry, depth + 1);
    }
    const std::optional<InputError> why = why_unusable(folder, entries);
    if (found.runs.size() != runs || !why) return;
    while (found.unusable.size() > unusable) found.unusable.pop_back();
    found.unusable.push_back(*why);
  }

  fs::path top_;
  int folders_ = 0;
  std::set<fs::path> seen_;  // a link such as `latest` leads to a run again
};

}  // namespace

ProfileFiles find_profiles(const fs::path& folder) { return ProfileSearch(folder).found; }

}  // namespace tiletune
