// Which rows of a profile are vector time.
//
// They are those on the vector cores, less communication, matmul and attention. A 310P and older
// exports list vector ops as AI_CORE. There a row is vector time unless its pipes or its type show
// that it uses the cube, so that an unknown op counts against the coverage.
#pragma once

#include "readers/profiles/tally.h"

namespace tiletune {

// One for each row.
std::vector<WorkKind> work_kinds(const std::vector<DistinctRow>& rows);

bool lists_vector_ops_as_ai_core(const std::vector<DistinctRow>& rows);

}  // namespace tiletune
