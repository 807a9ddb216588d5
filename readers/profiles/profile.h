// The exports of Ascend's profilers as workloads: msprof's, torch_npu's and MindSpore's.
//
// folder.h finds the exports, csv_export.h and db_export.h read their launches into a tally.h of
// distinct rows, work_kind.h tells which are vector time, and task_problem.h makes problems of
// those. Every other row is skipped, with its reason and its time.
#pragma once

#include "readers/workloads/workload.h"

namespace tiletune {

// Each is empty if there is no profile, and throws InputError for one that cannot be used.
std::optional<Workload> read_profile(const std::filesystem::path& file);
// The launches of all ranks and runs below it are added up.
std::optional<Workload> read_profile_folder(const std::filesystem::path& folder);

}  // namespace tiletune
