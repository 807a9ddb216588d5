// How a profile's rows are read for the ops that have no `examples`: add, mul, power, mean, softmax
// and the plain norms. Their problems name fewer tensors than a row does.
#pragma once

#include "planner/op_planner.h"

namespace tiletune {

// Corrects the usual reading, as ProfilerType::read does. Throws InputError.
void read_for_older_op(const OpInfo& op, Reading& reading);

}  // namespace tiletune
