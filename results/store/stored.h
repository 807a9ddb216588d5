// Whole reports: putting them together, and reading them again.
#pragma once

#include <filesystem>

#include "base/document.h"
#include "base/files.h"

namespace tiletune {

inline constexpr std::int64_t kMostReportBytes = std::int64_t{8} << 30;

// With `by_weight`, the results that take most of a model's time come first. The order then
// depends on nothing but the results, so that shards merge into what one run gives.
Json report_of(const Json& devices, Json results, Json skipped, bool by_weight);
// The same for all budgets of one problem on one device.
std::string problem_key(const Json& result);
// Tells those budgets apart.
std::string result_key(const Json& result);

Json tuned_json(const Json& report);
// Keeps the fallbacks of every header that comes of this report within a budget.
void cap_fallbacks(Json& report, std::int64_t stack_bytes);

// A report or tuned configs, as JSON or YAML, or a folder that holds report.json. Throws
// InputError.
Json read_report(std::filesystem::path path);
// Of repeats, the most finished stays. Throws InputError if two devices of one name differ.
Json merged(const std::vector<Json>& reports);
const Json& device_of(const Json& report, const Json& result);

}  // namespace tiletune
