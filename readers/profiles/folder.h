// Finds the exports in a profiler's output, from any level of it.
//
//   NAME_ascend_pt/ or NAME_ascend_ms/      one rank of torch_npu or MindSpore
//     ASCEND_PROFILER_OUTPUT/               kernel_details.csv, ascend_*_profiler*.db
//     PROF_*/                               one run of msprof; here, the same launches again
//       msprof_*.db
//       mindstudio_profiler_output/         op_summary_*.csv
//       device_N/summary/                   op_summary_*.csv, in older releases
#pragma once

#include <filesystem>
#include <vector>

#include "base/errors.h"

namespace tiletune {

struct ProfileFiles {
  // For each rank or run, files that hold each of its launches once.
  std::vector<std::vector<std::filesystem::path>> runs;
  // Why others have none to read.
  std::vector<InputError> unusable;
};

// Throws InputError if the folder is too large to search.
ProfileFiles find_profiles(const std::filesystem::path& folder);

}  // namespace tiletune
