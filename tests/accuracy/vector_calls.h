// One vector instruction, by its name in the published tables.
#pragma once

#include <string>

namespace tiletune::accuracy {

struct VectorCall {
  std::string op;
  std::string dtype;  // of a cast: "fp16_to_fp32"
  int repeats;
  bool staggered;  // the second source lies half a bank cycle off the first
};

// Inside a kernel. It leaves the last block of UB alone.
void issue_vector_call(const VectorCall& call);

}  // namespace tiletune::accuracy
