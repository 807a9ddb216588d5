#include "kernels/ops/add/kernels.h"

#include <cmath>

#include "base/embedded.h"
#include "kernels/ops/add/add.asc.h"
#include "kernels/ops/add/reference.h"
#include "planner/add/add.h"

namespace tiletune::add {
namespace {

class Kernels final : public OpKernels {
 public:
  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    using enum TensorSpec::Role;
    const Dims dims = dims_of(problem);
    const std::int64_t unit = schedule_of(dims) == kFlat ? 1 : i64(dims.extents[0]);
    std::vector<TensorSpec> all;
    for (const TensorType& input : problem.inputs)
      all.push_back(
          {input, all.empty() ? "x" : "y", kInput, dims.repeated[all.size()] == 0 ? unit : 0});
    all.push_back({{output_shape(problem), problem.dtype()}, "z", kOutput, unit});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    const auto entry = problem.dtype() == DType::kF32   ? run_schedule<float>
                       : problem.dtype() == DType::kF16 ? run_schedule<half>
                                                        : run_schedule<bfloat16_t>;
    entry(at[0], at[at.size() - 2], at.back(), tiling_of(candidate));
  }

  [[nodiscard]] std::optional<std::size_t> unused_argument(const Problem& problem) const override {
    return problem.inputs.size() == 1 ? std::optional<std::size_t>(1) : std::nullopt;
  }

  [[nodiscard]] KernelSources sources(const Problem& /*problem*/) const override {
    return {"planner/add/add_lookup.h", "add",
            std::string(embedded_text("kernels/ops/add/add_custom.asc"))};
  }

  // Hard data has sums that overflow f16, and pairs of special values.
  [[nodiscard]] Generator generator(const Problem& /*problem*/, DataKind kind) const override {
    return [hard = kind == DataKind::kHard](std::size_t tensor, std::int64_t first,
                                            std::span<float> values) {
      constexpr std::array kSpecial{HUGE_VALF, -HUGE_VALF, NAN, -0.0F, 6e-8F};
      constexpr std::int64_t kPeriod = 64;
      fill_noise(tensor, first, hard ? 65000 : 4, values);
      for (std::int64_t at = round_up(first, kPeriod); hard && at < first + std::ssize(values);
           at += kPeriod)
        values[at - first] = kSpecial[scrambled(tensor, at) % kSpecial.size()];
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

}  // namespace tiletune::add
