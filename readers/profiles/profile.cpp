#include "readers/profiles/profile.h"

#include <algorithm>

#include "base/text.h"
#include "readers/profiles/csv_export.h"
#include "readers/profiles/db_export.h"
#include "readers/profiles/folder.h"
#include "readers/profiles/inference_norms.h"
#include "readers/profiles/task_problem.h"
#include "readers/profiles/work_kind.h"

namespace tiletune {
namespace {

const char* why_not_vector(WorkKind kind) {
  constexpr std::array kReasons{"",
                                "it runs on the cube, as matmuls and convolutions do",
                                "it is attention, which is no vector op",
                                "it is communication",
                                "it ran on the AI CPU",
                                "it is not listed as work of the vector cores"};
  return kReasons.at(static_cast<std::size_t>(kind));
}

// The inputs as --shape and --dtype would take them.
Json inputs_json(const Task& task) {
  std::vector<std::string> shapes, dtypes;
  for (const Task::Operand& one : task.inputs) {
    if (one.is_absent()) continue;
    shapes.push_back(one.shape.empty() ? "1" : to_string(one.shape));
    const auto known = dtype_named(one.type.substr(one.type.starts_with("DT_") ? 3 : 0));
    dtypes.push_back(known ? name(*known) : canonical(one.type));
  }
  if (shapes.empty()) return Json::object();
  if (std::ranges::count(dtypes, dtypes[0]) == std::ssize(dtypes)) dtypes.resize(1);
  return {{"shape", fmt::to_string(fmt::join(shapes, ":"))},
          {"dtype", fmt::to_string(fmt::join(dtypes, ":"))}};
}

void add_row(const DistinctRow& row, WorkKind kind, bool is_timed, bool is_training,
             Workload& workload) {
  const Launches launches{row.launches.calls, to_whole_ns(row.launches.time_us)};
  Json inputs = Json::object();
  const auto skip = [&](const std::string& reason) {
    std::string label = row.type;
    for (const Json& text : inputs) label += ' ' + text_of(text);
    if (!is_timed)
      return workload.skip(fmt::format("{} ({} calls)", label, launches.calls), reason);
    Json facts = launch_facts(row.type, launches, kind);
    facts.update(inputs);
    workload.skipped.push_back(skipped_row(label, reason, Skip::kForeign, facts));
  };
  if (row.type.empty()) return workload.skip(row.where, "it names no op type");
  if (!row.flaw.empty()) {
    workload.note(fmt::format("{} is skipped, so the shares of time may be off: {}", row.where,
                              row.flaw.ends_with('.') ? row.flaw : row.flaw + '.'));
    return skip(row.flaw);
  }
  if (kind != WorkKind::kVector) return skip(why_not_vector(kind));
  if (!row.has_shapes()) return skip("the profile has no shapes for it");
  WorkloadRow problem;
  try {
    const Task task = row.task();
    inputs = inputs_json(task);
    const auto norm = is_training ? std::nullopt : problem_without_statistics(task);
    problem = norm ? *norm : problem_of(task);
  } catch (const InputError& error) {
    return skip(error.what());
  }
  problem.where = row.where;
  problem.count = std::to_string(launches.calls);
  if (is_timed) problem.profile_us = launches.mean_us();
  problem.is_vector_time = is_timed;
  workload.add(std::move(problem));
}

Workload workload_of(const Tally& tally) {
  Workload workload;
  const std::vector<WorkKind> kinds = work_kinds(tally.rows());
  const bool is_training = std::ranges::any_of(tally.rows(), is_gradient, &DistinctRow::type);
  for (std::size_t i = 0; i < kinds.size(); ++i)
    add_row(tally.rows()[i], kinds[i], tally.is_timed(), is_training, workload);
  if (!tally.is_timed() && !kinds.empty())
    workload.skip("the profile's times", "no column is named Task Duration(us) or Duration(us)");
  if (tally.is_timed() && tally.untimed() != 0) {
    workload.note(fmt::format(
        "the profile has no duration for {} of its rows, which count as 0 us.", tally.untimed()));
  }
  if (lists_vector_ops_as_ai_core(tally.rows())) {
    workload.note(
        "the profile lists vector ops as AI_CORE, as a 310P's does. It does not name its chip, so "
        "tune it with your own --device.");
  }
  return workload;
}

bool read_export(const std::filesystem::path& file, Tally& tally) {
  std::error_code unknown;
  return std::filesystem::is_regular_file(file, unknown) &&
         (read_db_export(file, tally) || read_csv_export(file, tally));
}

// Empty unless it was made at level 0.
std::optional<InputError> lack_of_shapes(const Tally& tally, const std::filesystem::path& file) {
  if (tally.rows().empty() || std::ranges::any_of(tally.rows(), &DistinctRow::has_shapes))
    return std::nullopt;
  return InputError(file.string() + ": Input Shapes", "the profile has none",
                    "Profile again at level 1 (msprof --task-time=l1, or ProfilerLevel.Level1 with "
                    "record_shapes=True)");
}

}  // namespace

std::optional<Workload> read_profile(const std::filesystem::path& file) {
  Tally tally;
  if (!read_export(file, tally)) return std::nullopt;
  if (const auto error = lack_of_shapes(tally, file)) throw InputError(*error);
  return workload_of(tally);
}

std::optional<Workload> read_profile_folder(const std::filesystem::path& folder) {
  auto [runs, unusable] = find_profiles(folder);
  Tally all;
  std::vector<std::string> used;
  for (const std::vector<std::filesystem::path>& files : runs) {
    Tally run;
    for (const std::filesystem::path& file : files) {
      if (!read_export(file, run)) {
        throw InputError(file.string(), "it is empty, or has no header of a profile",
                         "Export the profile again");
      }
    }
    if (const auto error = lack_of_shapes(run, files[0])) {
      unusable.insert(unusable.begin(), *error);
      continue;
    }
    all.add(run);
    used.push_back(files[0].string() +
                   (files.size() == 1 ? "" : fmt::format(" and {} beside it", files.size() - 1)));
  }
  if (used.empty() && unusable.empty()) return std::nullopt;
  if (used.empty()) throw InputError(unusable[0]);
  Workload workload = workload_of(all);
  workload.note(used.size() == 1
                    ? fmt::format("the profile is {}.", used[0])
                    : fmt::format("the calls and times of {} ranks or runs are added up, from {} "
                                  "to {}. For one alone, give its folder.",
                                  used.size(), used.front(), used.back()));
  for (const InputError& error : unusable)
    workload.note(fmt::format("this is left out: {}", error.what()));
  return workload;
}

}  // namespace tiletune
