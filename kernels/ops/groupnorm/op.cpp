#include "kernels/op.h"
#include "kernels/ascendc/lib/norm/groupnorm.h"
#include "kernels/npu/sources.h"
#include "kernels/ops/groupnorm/groupnorm.asc.h"
#include "kernels/ops/groupnorm/plan/planner.h"
#include "kernels/ops/groupnorm/reference.h"

namespace tiletune::groupnorm {
namespace {

class Kernels final : public OpKernels {
 public:
  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& candidate) const override {
    using enum TensorSpec::Role;
    const Shape& shape = problem.shape();
    const Shape groups{shape[0], problem.attrs.integer("groups")};
    const std::int64_t group_size = element_count(shape) / element_count(groups);
    const DType type = problem.dtype();
    return {{{shape, type}, "x", kInput, group_size},
            {{{shape[1]}, type}, "gamma", kInput, 0, 1.0F},
            {{{shape[1]}, type}, "beta", kInput, 0, 0.0F},
            {{shape, type}, "y", kOutput, group_size},
            {{groups, type}, "mean", kOutput, 1},
            {{groups, type}, "variance", kOutput, 1},
            {{{candidate.workspace_bytes}, DType::kU8}, "workspace", kWorkspace}};
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    const Arguments arguments{at[kX],    at[kGammaTensor], at[kBetaTensor], at[kY],
                              at[kMean], at[kSpread],      at[kPartialSums]};
    const Tiling& tiling = tiling_of(candidate);
    const std::uint32_t schedule = u32(candidate.tiling_key);
    if (problem.dtype() == DType::kF16) run_schedule<half>(arguments, tiling, schedule);
    if (problem.dtype() == DType::kBf16) run_schedule<bfloat16_t>(arguments, tiling, schedule);
    if (problem.dtype() == DType::kF32) run_schedule<float>(arguments, tiling, schedule);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& /*problem*/) const override {
    OperatorInterface interface(info);
    interface.inputs = {{"x"}, {"gamma"}, {"beta"}};
    interface.outputs = {"y", "mean", "variance"};
    interface.allow_uniform_types(info, chip);
    interface.attribute("reuse_source").is_option = true;
    return {interface,
            {"kernels/ops/groupnorm/groupnorm.asc.h",
             "groupnorm",
             "const op::Arguments arguments{\n"
             "    x, gamma, beta, y, mean, variance, AscendC::GetUserWorkspace(workspace)};",
             "op::run_schedule<DTYPE_X>(arguments, data, {});",
             {{kStream, "kStream", true},
              {kBatch, "kBatch"},
              {kBatchCall, "kBatchCall"},
              {kApi, "kApi"},
              {kApiCall, "kApiCall"},
              {kStockOperator, "kStockOperator"}}},
            {"kernels/ops/groupnorm/groupnorm_lookup.h", "groupnorm"},
            {"kernels/ops/groupnorm/groupnorm_host.h", "describe_groupnorm(inputs, groups, eps)"}};
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    const UnitData x{kind, problem.dtype(), i64(group_elements(dims_of(problem)))};
    return [x](std::size_t tensor, std::int64_t first, std::span<float> values) {
      tensor == kX ? x.fill(first, values) : fill_coefficients(tensor, first, values);
    };
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return make_reference(problem, std::move(inputs));
  }
};

}  // namespace
}  // namespace tiletune::groupnorm

namespace tiletune {

Op groupnorm_op() {
  static const groupnorm::Kernels kKernels;
  return {groupnorm::planner(), &kKernels};
}

}  // namespace tiletune
