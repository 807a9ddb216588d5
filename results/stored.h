// Whole reports: putting them together, reading them again, and finding their candidates again.
#pragma once

#include <filesystem>

#include "kernels/host/files.h"
#include "results/document.h"
#include "tuner/pool.h"

namespace tiletune {

inline constexpr int kFormatVersion = 1;

// With `by_weight`, the results that take most of a model's time come first. The order then
// depends on nothing but the results, so that shards merge into what one run gives.
Json report_of(const Json& devices, Json results, Json skipped, bool by_weight);
// The same for all budgets of one problem on one device.
std::string problem_key(const Json& result);

Json tuned_json(const Json& report);
std::vector<FileText> report_files(const std::filesystem::path& folder, const Json& report);

// A report or tuned configs, as JSON or YAML, or a folder that holds report.json. Throws
// InputError.
Json read_report(std::filesystem::path path);
// Without repeats. Throws InputError if two devices of one name differ.
Json merged(const std::vector<Json>& reports);
const Json& device_of(const Json& report, const Json& result);

// A result's problem, alive again. All calls throw InputError.
struct Restored {
  Restored(const Json& report, const Json& result);

  [[nodiscard]] Subject subject() const { return {op, problem, device, user.get()}; }
  [[nodiscard]] Candidate candidate(const Json& entry) const;
  [[nodiscard]] Candidate stock() const;
  // Refuses an entry that was not verified, and verifies it again if the kernels have changed.
  [[nodiscard]] Candidate verified_candidate(const Json& entry) const;

  Device device;
  std::shared_ptr<UserKernel> user;
  const Op& op;
  Problem problem;
  Budget budget;
};

}  // namespace tiletune
