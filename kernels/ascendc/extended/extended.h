// The calls on tensors that came with the chips with registers. Only kernels for those chips read
// this folder, so the others are free to use its names.
#pragma once

#include "kernels/ascendc/extended/copies.h"
#include "kernels/ascendc/extended/lane_calls.h"
#include "kernels/ascendc/extended/limits.h"
#include "kernels/ascendc/extended/scalar_operands.h"
#include "kernels/ascendc/extended/system.h"
