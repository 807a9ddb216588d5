#include "kernels/op.h"
#include "base/embedded.h"
#include "kernels/ascendc/lib/norm/groupnorm.h"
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
    if (problem.dtype() == DType::kF16) run_schedule<half>(arguments, tiling);
    if (problem.dtype() == DType::kBf16) run_schedule<bfloat16_t>(arguments, tiling);
    if (problem.dtype() == DType::kF32) run_schedule<float>(arguments, tiling);
  }

  [[nodiscard]] KernelSources sources(const Problem& /*problem*/) const override {
    return {"kernels/ops/groupnorm/groupnorm_lookup.h", "groupnorm",
            std::string(embedded_text("kernels/ops/groupnorm/groupnorm_custom.asc"))};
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
