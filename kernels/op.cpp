#include "kernels/op.h"

#include "kernels/gpu/subject.h"
#include "kernels/npu/subject.h"

namespace tiletune {

Op add_op();
Op l2norm_op();
Op layernorm_op();
Op mean_op();
Op mul_op();
Op power_op();
Op rmsnorm_op();
Op softmax_op();
Op groupnorm_op();
Op concat_op();
Op reshape_op();

// The calls of the vendor's library, a family at a time.
namespace call {
std::vector<Op> math_ops();
std::vector<Op> reduce_ops();
std::vector<Op> quant_ops();
std::vector<Op> broadcast_ops();
std::vector<Op> norm_ops();
std::vector<Op> activation_ops();
std::vector<Op> softmax_ops();
std::vector<Op> sort_ops();
}  // namespace call

// The ops of whole models, likewise.
std::vector<Op> elementwise_ops();
std::vector<Op> activation_ops();
std::vector<Op> optimizer_ops();
std::vector<Op> formula_ops();
std::vector<Op> reduction_ops();
std::vector<Op> normalization_ops();
std::vector<Op> language_ops();
std::vector<Op> loss_ops();
std::vector<Op> movement_ops();
std::vector<Op> indexing_ops();
std::vector<Op> pooling_ops();
std::vector<Op> routing_ops();

std::span<const Op> all_ops() {
  static const std::vector<Op> kOps = [] {
    std::vector ops{groupnorm_op(), mean_op(),    power_op(),  layernorm_op(),
                    rmsnorm_op(),   softmax_op(), l2norm_op(), add_op(),
                    mul_op(),       concat_op(),  reshape_op()};
    const auto add = [&](const std::vector<Op>& family) {
      for (const Op& op : family) ops.push_back(op);
    };
    add(call::math_ops());
    add(call::reduce_ops());
    add(call::quant_ops());
    add(call::broadcast_ops());
    add(call::norm_ops());
    add(call::activation_ops());
    add(call::softmax_ops());
    add(call::sort_ops());
    add(elementwise_ops());
    add(activation_ops());
    add(optimizer_ops());
    add(formula_ops());
    add(reduction_ops());
    add(normalization_ops());
    add(language_ops());
    add(loss_ops());
    add(movement_ops());
    add(indexing_ops());
    add(pooling_ops());
    add(routing_ops());
    return ops;
  }();
  return kOps;
}

std::unique_ptr<Subject> Op::subject(Problem problem, SharedDevice device) const {
  check_device(planner, problem, *device);
  if (kernels != nullptr)
    return std::make_unique<NpuSubject>(planner, *kernels, std::move(problem), std::move(device));
  return gpu::make_subject(static_cast<const gpu::Planner&>(planner), copy, std::move(problem),
                           std::move(device));
}

}  // namespace tiletune
