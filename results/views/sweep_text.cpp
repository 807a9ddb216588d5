#include "results/views/sweep_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "results/views/check_text.h"
#include "results/views/table.h"

namespace tiletune {
namespace {

using check::Status;
using NamedTexts = std::vector<std::pair<std::string, std::string>>;

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=.,:/@%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(i64(count)), noun, count == 1 ? "" : "s");
}

// Once if they are all the same.
std::string joined_values(const NamedTexts& named) {
  std::vector<std::string> values;
  for (const auto& [name, value] : named) values.push_back(value);
  if (!values.empty() && std::ranges::count(values, values[0]) == std::ssize(values))
    return values[0];
  return fmt::to_string(fmt::join(values, ":"));
}

std::string probe_title(const check::Probe& probe) {
  std::string title;
  for (const auto& [name, shape] : probe.shapes) title += fmt::format("{}={} ", name, shape);
  return title + "in " + joined_values(probe.dtypes);
}

}  // namespace

SweepView::SweepView(const project::Project& project, const check::Sweep& sweep, std::string folder,
                     Problem::Flags shared_flags)
    : project_(project),
      sweep_(sweep),
      folder_(folder.starts_with('-') ? "./" + folder : std::move(folder)),
      shared_flags_(std::move(shared_flags)) {}

std::string SweepView::command_for(const check::Probe& probe) const {
  std::string command = "tiletune check " + shell_word(folder_);
  for (const Problem::Flags* flags : {&probe.flags, &shared_flags_}) {
    for (const auto& [flag, value] : *flags)
      command += fmt::format(" {} {}", flag, shell_word(value));
  }
  return command;
}

bool SweepView::shows_little() const {
  constexpr std::int64_t kFewShapes = 12;
  const std::int64_t clean = sweep_.count(Status::kClean);
  return sweep_.failures.empty() && (clean < kFewShapes || 5 * clean < std::ssize(sweep_.probes));
}

std::string SweepView::failure() const {
  if (!sweep_.failures.empty()) return "the project is wrong for some shapes";
  return sweep_.count(Status::kRefused) == std::ssize(sweep_.probes)
             ? "the host code has refused every shape"
             : "";
}

std::vector<std::string> SweepView::warnings() const {
  std::vector<std::string> all = sweep_.warnings;
  if (sweep_.stopped)
    all.emplace_back("the sweep was stopped early, so smaller shapes may fail too");
  const auto first_with = [&](Status status, bool was_cut_off) {
    return std::ranges::find_if(sweep_.probes, [&](const check::Probe& probe) {
      return probe.checked.status == status && probe.checked.was_cut_off == was_cut_off;
    });
  };
  if (const auto probe = first_with(Status::kRefused, false); probe != sweep_.probes.end()) {
    all.push_back(fmt::format("{} is the smallest that is refused: {}", probe_title(*probe),
                              probe->checked.faults[0].message));
  }
  if (const auto probe = first_with(Status::kUnproven, false); probe != sweep_.probes.end()) {
    all.push_back(
        fmt::format("{} is not proven, since {}", probe_title(*probe), probe->checked.doubts[0]));
  }
  if (const auto probe = first_with(Status::kUnproven, true); probe != sweep_.probes.end()) {
    all.push_back(
        fmt::format("from {} elements on, some runs would take too long and were cut "
                    "off; those prove nothing",
                    with_commas(probe->elements)));
  }
  return all;
}

std::string SweepView::failure_lines(const check::Sweep::Failure& failure) const {
  constexpr std::size_t kMostFaultsShown = 5;
  const check::Probe& probe = sweep_.probes[failure.smallest];
  const check::Checked& checked = probe.checked;
  std::string text = wrapped(fmt::format(
      "{}: {}{}", &failure == &sweep_.failures[0] ? "Smallest failing shape" : "Another fault",
      probe_title(probe),
      failure.probes == 1 ? "" : fmt::format(" ({} shapes fail this way)", failure.probes)));
  if (!checked.signature().code) text += wrapped(fmt::format("Error: {}.", checked.failure));
  for (std::size_t i = 0; i < std::min(checked.faults.size(), kMostFaultsShown); ++i)
    text += fault_lines(checked.faults[i]);
  return fmt::format("{}  $ {}\n\n", text, command_for(probe));
}

std::string SweepView::text() const {
  constexpr std::size_t kMostFailuresShown = 6;
  constexpr std::size_t kMostWarningsShown = 4;
  const std::size_t failures = sweep_.failures.size();
  std::string text =
      fmt::format("{} on {}: {}.\n\n", project_.op().name, project_.device().name,
                  failures != 0    ? "WRONG, with " + count_of(failures, "distinct fault")
                  : shows_little() ? "no fault found, but the sweep showed little"
                                   : "no fault found");
  for (std::size_t i = 0; i < std::min(failures, kMostFailuresShown); ++i)
    text += failure_lines(sweep_.failures[i]);
  if (failures > kMostFailuresShown)
    text += fmt::format("--format json has {} more.\n\n", failures - kMostFailuresShown);
  if (!sweep_.limits.empty()) {
    const check::Probe& probe = sweep_.probes[sweep_.limits[0].smallest];
    text += wrapped(fmt::format("Limit: at {}, {}", probe_title(probe), probe.checked.doubts[0])) +
            fmt::format("  $ {}\n\n", command_for(probe));
  }

  std::vector<std::string> counts;
  for (const auto& [status, word] : {std::pair{Status::kClean, "clean"},
                                     {Status::kFault, "wrong"},
                                     {Status::kLimit, "beyond its limit"},
                                     {Status::kRefused, "refused by the host code"},
                                     {Status::kUnproven, "not proven"}}) {
    if (const std::int64_t count = sweep_.count(status))
      counts.push_back(fmt::format("{} {}", with_commas(count), word));
  }
  text +=
      wrapped(fmt::format("Swept {} in {} of types: {}.", count_of(sweep_.probes.size(), "shape"),
                          count_of(sweep_.combinations, "combination"), fmt::join(counts, ", ")));
  std::vector<check::Signature> shown;
  for (const check::Probe& probe : sweep_.probes) {
    for (emu::Fault fault : probe.checked.faults) {
      if (failures != 0 || probe.checked.status != Status::kClean ||
          shown.size() == kMostWarningsShown ||
          std::ranges::count(shown, check::signature_of(fault)) != 0)
        continue;
      shown.push_back(check::signature_of(fault));
      fault.message = fmt::format("at {}, {}", probe_title(probe), fault.message);
      text += fault_lines(fault);
    }
  }
  return text + warning_lines(warnings());
}

Json SweepView::probe_json(const check::Probe& probe) const {
  Json json{{"shape", joined_values(probe.shapes)},
            {"dtype", joined_values(probe.dtypes)},
            {"shapes", Json::object()},
            {"dtypes", Json::object()},
            {"elements", probe.elements},
            {"command", command_for(probe)}};
  for (const auto& [name, shape] : probe.shapes) json["shapes"][name] = shape;
  for (const auto& [name, dtype] : probe.dtypes) json["dtypes"][name] = dtype;
  json.update(check_json(probe.entry.is_null() ? Json::object() : probe.entry, probe.checked));
  return json;
}

Json SweepView::json() const {
  Json json{{"format_version", kFormatVersion},
            {"tool_version", TILETUNE_VERSION},
            {"op", project_.op().name},
            {"device", project_.device().name},
            {"verdict", !sweep_.failures.empty() ? "fault"
                        : shows_little()         ? "showed little"
                                                 : "clean"}};
  for (const Status status :
       {Status::kClean, Status::kFault, Status::kLimit, Status::kRefused, Status::kUnproven})
    json["counts"][name(status)] = sweep_.count(status);
  for (const auto& [key, list] :
       {std::pair{"failures", &sweep_.failures}, {"limits", &sweep_.limits}}) {
    json[key] = Json::array();
    for (const check::Sweep::Failure& failure : *list) {
      json[key].push_back(probe_json(sweep_.probes[failure.smallest]));
      json[key].back()["count"] = failure.probes;
    }
  }
  json["warnings"] = warnings();
  if (sweep_.stopped) json["stopped_early"] = true;
  json["results"] = Json::array();
  for (const check::Probe& probe : sweep_.probes) json["results"].push_back(probe_json(probe));
  return json;
}

}  // namespace tiletune
