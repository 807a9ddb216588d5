#include "readers/workloads/launches.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune {

double to_whole_ns(double us) { return std::round(us * 1e3) / 1e3; }

Launches Launches::of(const Json& row) {
  return {row.value("calls", std::int64_t{0}), row.value("time_us", 0.0)};
}

Launches& Launches::operator+=(const Launches& more) {
  calls += more.calls;
  time_us = to_whole_ns(time_us + more.time_us);
  return *this;
}

double Launches::mean_us() const {
  const auto count = static_cast<double>(calls);
  const double steps_per_us = 1e3 * std::pow(10, std::ceil(std::log10(count)));
  return std::round(time_us / count * steps_per_us) / steps_per_us;
}

Json launch_facts(const std::string& type, Launches launches, WorkKind kind) {
  return {{"type", type},
          {"kind", kWorkKindNames.at(static_cast<std::size_t>(kind))},
          {"vector", kind == WorkKind::kVector},
          {"calls", launches.calls},
          {"time_us", to_whole_ns(launches.time_us)}};
}

Json launch_facts_in(const Json& row, const std::string& origin) {
  if (!row.contains("time_us")) return Json::object();
  const auto text = [&](const char* key) { return text_of(row.value(key, Json())); };
  const std::optional<double> us = to_real(text("time_us"));
  if (!us || !std::isfinite(*us) || *us < 0 || *us > kMostMeasuredUs) {
    throw InputError(origin + ": time_us", fmt::format("'{}' is no time", text("time_us")),
                     "Import the profile again");
  }
  const std::size_t kind =
      parse_choice(text("kind"), origin + ": kind", {kWorkKindNames.begin(), kWorkKindNames.end()});
  const std::int64_t calls =
      text("calls") == "0" ? 0 : parse_count(text("calls"), origin + ": calls", INT32_MAX);
  Json facts = launch_facts(text("type"), {calls, *us}, static_cast<WorkKind>(kind));
  for (const char* key : {"shape", "dtype"}) {
    if (row.contains(key)) facts[key] = text(key);
  }
  return facts;
}

Json joined_skips(const Json& skipped) {
  Json::array_t rows;
  std::map<std::string, std::size_t> places;
  for (const Json& row : skipped) {
    const std::string key =
        text_of(Json{row["problem"], row["reason"], row.value("kind", "")}, "\n");
    const std::size_t place =
        row.contains("calls") ? places.try_emplace(key, rows.size()).first->second : rows.size();
    if (place == rows.size()) {
      rows.push_back(row);
      continue;
    }
    Launches sum = Launches::of(rows[place]);
    sum += Launches::of(row);
    rows[place].update({{"calls", sum.calls}, {"time_us", sum.time_us}});
  }
  std::ranges::stable_sort(rows, std::greater{},
                           [](const Json& row) { return Launches::of(row).time_us; });
  return rows;
}

bool holds_for(const Json& skipped_row, std::string_view device) {
  return !skipped_row.contains("device") || text_of(skipped_row["device"]) == device;
}

Json coverage_json(double tuned_us, const Json& skipped, std::string_view device) {
  Launches vector{0, tuned_us};
  for (const Json& row : skipped) {
    if (row.value("vector", false) && holds_for(row, device)) vector += Launches::of(row);
  }
  return {{"vector_us", vector.time_us}, {"tuned_us", tuned_us}};
}

std::string percent_text(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  return fmt::format("{:.1f}%", part < whole ? std::min(percent, 99.9) : percent);
}

}  // namespace tiletune
