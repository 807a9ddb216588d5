#include "kernels/ops/reduction/reductions.h"

namespace tiletune {
namespace rowwise {

Parameter keepdims_switch() {
  Parameter keepdims = switch_of("keepdims", "keep the reduced axes, with extent 1");
  keepdims.alias = "keepdim";
  return keepdims;
}

std::vector<ProfilerType> reducing_types(const std::vector<std::string>& names) {
  std::vector<ProfilerType> types;
  for (const std::string& name : names) {
    types.push_back({name, "ti", {}, read_reduction});
    types.push_back({name + "D", "t", {}, read_reduction});
  }
  return types;
}

}  // namespace rowwise

std::vector<Op> reduction_ops() {
  std::vector<Op> ops;
  for (const auto family : {rowwise::sum_ops, rowwise::size_ops, rowwise::extreme_ops})
    std::ranges::copy(family(), std::back_inserter(ops));
  return ops;
}

}  // namespace tiletune
