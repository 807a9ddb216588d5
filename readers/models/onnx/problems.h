// From the steps of a run to a workload.
#pragma once

#include "readers/models/onnx/trace.h"
#include "readers/workloads/workload.h"

namespace tiletune::net {

// Each step that launches work is among its problems or its skipped rows. `file` is for messages.
Workload workload_of(Trace& trace, const std::string& file);

}  // namespace tiletune::net
