#include "kernels/ops/mean/kernels.h"

#include <algorithm>

#include "base/embedded.h"
#include "kernels/ops/mean/mean.asc.h"
#include "kernels/ops/mean/reference.h"
#include "planner/mean/mean.h"

namespace tiletune::mean {
namespace {

class Kernels final : public OpKernels {
 public:
  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& candidate) const override {
    using enum TensorSpec::Role;
    const Dims dims = dims_of(problem);
    return {{problem.inputs[0], "x", kInput, i64(dims.length * dims.inner)},
            {{output_shape(problem), problem.dtype()}, "y", kOutput, i64(dims.inner)},
            {{{candidate.workspace_bytes}, DType::kU8}, "workspace", kWorkspace}};
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    const auto entry = problem.dtype() == DType::kF32   ? run_schedule<float>
                       : problem.dtype() == DType::kF16 ? run_schedule<half>
                                                        : run_schedule<bfloat16_t>;
    entry(at[0], at[1], at[2], tiling_of(candidate));
  }

  [[nodiscard]] KernelSources sources(const Problem& /*problem*/) const override {
    return {"planner/mean/mean_lookup.h", "mean",
            std::string(embedded_text("kernels/ops/mean/mean_custom.asc"))};
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    const Dims dims = dims_of(problem);
    const UnitData data{kind, problem.dtype(), i64(dims.length * dims.inner)};
    // One element hardly moves the mean of a long row, so the last one, which tails lose, is large.
    // Hard rows are large throughout, as f16 sums overflow.
    const float last = kind == DataKind::kPlain
                           ? std::clamp(static_cast<float>(dims.length) / 16, 1.0F, 4096.0F)
                           : 1;
    return [=](std::size_t /*tensor*/, std::int64_t first, std::span<float> values) {
      data.fill(first, values);
      for (std::int64_t end = data.unit_elements - first % data.unit_elements;
           end - i64(dims.inner) < std::ssize(values); end += data.unit_elements) {
        for (std::int64_t at = std::max<std::int64_t>(end - i64(dims.inner), 0);
             at < std::min(end, std::ssize(values)); ++at)
          values[at] *= last;
      }
      if (kind == DataKind::kHard)
        std::ranges::for_each(values, [](float& value) { value *= 200; });
    };
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return make_reference(problem, std::move(inputs));
  }
};

}  // namespace

const OpKernels& kernels() {
  static const Kernels kKernels;
  return kKernels;
}

}  // namespace tiletune::mean
