// The Twice pattern does an element-wise fused op on two tensors of different shapes in one launch,
// as attention turns its queries and its keys. The op's other inputs serve both.
#pragma once

#include "kernels/patterns/fused/fused_op.h"

namespace tiletune::twice {

// The meaning has one output and no groups. Its first input stands for each of the two tensors,
// which are named `first` and `second`, and their results NAME_out. `prepare` sees the problem of
// the first alone, and may fill in inputs.
struct Both {
  std::string first;
  std::string second;
  fused::MeaningFor meaning_for;
  void (*prepare)(Problem&);
};

Op make_op(OpInfo info, Both both);

}  // namespace tiletune::twice
