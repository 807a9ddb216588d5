// The steps of optimizers. Each gives the new value of NAME
// as NAME_out. No element is read after it is written, so a caller may pass one tensor as both.
#pragma once

#include "kernels/patterns/fused/fused_op.h"

namespace tiletune::optimizer {

using namespace fused;

std::vector<Op> adam_ops();
std::vector<Op> lamb_ops();
std::vector<Op> descent_ops();
std::vector<Op> foreach_ops();

inline Tensor state(std::string name, Data data = {}) {
  return {.name = std::move(name), .role = kWhole, .data = data};
}
// Test data has far larger steps than training, since the rounding of a weight would hide a wrong
// term of a usual one.
inline Tensor setting(std::string name, float tested_at) {
  return {.name = std::move(name), .role = kOne, .data = about(tested_at)};
}
inline Tensor updated(const std::string& input) { return {.name = input + "_out", .like = input}; }

inline Parameter nesterov_switch() {
  Parameter nesterov = switch_of("nesterov", "look ahead along the momentum");
  nesterov.alias = "use_nesterov";
  return nesterov;
}

}  // namespace tiletune::optimizer
