#include "kernels/ops/elementwise/families.h"

namespace tiletune {

std::vector<Op> elementwise_ops() {
  using namespace elementwise;
  std::vector<Op> all;
  for (const auto family :
       {arithmetic_ops, comparison_ops, selection_ops, dropout_ops, creation_ops}) {
    for (const Op& op : family()) all.push_back(op);
  }
  return all;
}

}  // namespace tiletune
