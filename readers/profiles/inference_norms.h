// Only a gradient reads the rstd that a norm saves. Without one, the norm's row can go to the op
// that has the vendor's own call as its stock, although that saves none.
#pragma once

#include "readers/profiles/task_problem.h"

namespace tiletune {

bool is_gradient(std::string_view type);

// Empty if it is no such norm, or if that op does not take it.
std::optional<WorkloadRow> problem_without_statistics(Task task);

}  // namespace tiletune
