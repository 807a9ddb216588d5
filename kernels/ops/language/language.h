// The fused ops of language models.
#pragma once

#include "kernels/ops/reduction/readings.h"
#include "kernels/ops/reduction/variants.h"
#include "kernels/patterns/fused/functions.h"

namespace tiletune::rowwise {

// Floats, and the integers that offsets and the sums of quantised matmuls are.
std::vector<DType> quantizing_types();

// Statements that make the bytes y of `value`. Ties go to the even number, and the store saturates.
inline constexpr const char* kRoundToBytes = "y = _nearest(value)";
// The same, after they have found the `scale` of each row at which its largest size becomes 127.
std::string scale_and_round_to_bytes();
// What both mean. `largest` is the largest size in the row.
Real nearest_byte(Real value, DType type = DType::kI8);
Real row_scale(Real largest);
Real scaled_byte(Real value, Real largest);

inline constexpr Data kSmoothing{0.5F, 2, 1};

std::vector<Op> add_norm_ops();
std::vector<Op> gate_ops();
std::vector<Op> rotary_ops();
std::vector<Op> quantize_ops();
std::vector<Op> fused_quantize_ops();

}  // namespace tiletune::rowwise
