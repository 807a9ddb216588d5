// Concat problems from oneDNN's files. Each reader gives nothing if the text is not of its kind,
// and throws InputError if it is but cannot be read.
#pragma once

#include "readers/workloads/workload.h"

namespace tiletune {

std::optional<Workload> read_benchdnn_batch(std::string_view text, const std::string& path);
// The output of a program run with ONEDNN_VERBOSE=1.
std::optional<Workload> read_onednn_log(std::string_view text, const std::string& path);

}  // namespace tiletune
