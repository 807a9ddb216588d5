#include "results/views/entry_text.h"

#include <fmt/format.h>

#include <cmath>

namespace tiletune {

std::string figure(const Json& object, const char* key, const char* unit) {
  return object.contains(key) ? fmt::format("{:.2f}{}", object[key].get<double>(), unit) : "-";
}

std::optional<SpeedupRange> stored_range(const Json& object) {
  if (!object.contains("speedup_range")) return std::nullopt;
  return SpeedupRange{object["speedup_range"].at(0), object["speedup_range"].at(1)};
}

std::string range_text(const Json& entry) {
  const auto range = stored_range(entry);
  return range && range->least < range->most
             ? fmt::format("{:.2f}-{:.2f}x", range->least, range->most)
             : "-";
}

// Reports of the first release name no ties, but show which gaps are noise.
bool is_tie(const Json& result, const Json& entry) {
  const Json& best = result["best"];
  if (best.is_null() || result.contains("measured") || entry.at("knobs") == best.at("knobs") ||
      entry.at("verified") == "failed")
    return false;
  return entry.contains("tie") ||
         std::abs(entry.at("time_us").get<double>() / best.at("time_us").get<double>() - 1) <
             kNoise;
}

std::string accuracy_text(const Json& device, bool has_speedup) {
  return text_of(device["accuracy"]) +
         (!has_speedup ? ""
          : device["error_percent"].is_null()
              ? " Speed-ups have no range."
              : " A real speed-up lies in its range about 4 times in 5.");
}

// Agreeing with the user's own baseline is no proof, so it does not read as one.
std::string verified_text(const Json& entry) {
  const bool only_agrees =
      entry.at("verified") == "full" && entry.value("compared_with", "") == "baseline";
  return only_agrees ? "as baseline" : entry.at("verified");
}

}  // namespace tiletune
