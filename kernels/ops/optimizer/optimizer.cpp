#include "kernels/ops/optimizer/updates.h"

namespace tiletune {

std::vector<Op> optimizer_ops() {
  using namespace optimizer;
  std::vector<Op> all;
  for (const auto family : {adam_ops, lamb_ops, descent_ops, foreach_ops}) {
    for (const Op& op : family()) all.push_back(op);
  }
  return all;
}

}  // namespace tiletune
