#include "kernels/ops/rows/kernels.h"

#include <algorithm>
#include <cmath>

#include "base/embedded.h"
#include "kernels/ops/rows/reference.h"
#include "kernels/ops/rows/rows.asc.h"
#include "planner/rows/rows.h"

namespace tiletune::rows {
namespace {

// Beyond the usual hard data, every fourth f16 row lies near the type's limit, and others of a
// Softmax are masked with -inf: at the start, which fills whole chunks, and here and there.
void harden(const UnitData& data, bool masks, std::int64_t first, std::span<float> values) {
  while (!values.empty()) {
    const std::int64_t unit = first / data.unit_elements;
    std::int64_t at = first % data.unit_elements;
    const std::span<float> part =
        values.first(std::min(std::ssize(values), data.unit_elements - at));
    if (unit % 4 == 2 && data.dtype == DType::kF16)
      std::ranges::for_each(part, [](float& value) { value *= 240; });
    const bool is_masked = masks && unit % 4 == 0;
    for (float& value : is_masked ? part : std::span<float>()) {
      if (at < data.unit_elements / 2 || (at % 5 == 3 && at + 1 != data.unit_elements))
        value = -HUGE_VALF;
      ++at;
    }
    first += std::ssize(part);
    values = values.subspan(part.size());
  }
}

class Kernels final : public OpKernels {
 public:
  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& candidate) const override {
    using enum TensorSpec::Role;
    const Kind kind = kind_of(problem);
    const Dims dims = dims_of(problem);
    const Shape& shape = problem.shape();
    auto first_reduced = shape.end();
    while (element_count({first_reduced, shape.end()}) < i64(dims.length) ||
           first_reduced == shape.end())
      --first_reduced;
    const std::int64_t unit = i64(dims.length * dims.inner);
    std::vector<TensorSpec> all{{{shape, problem.dtype()}, "x", kInput, unit}};
    if (kind != kSoftmax)
      all.push_back({{{first_reduced, shape.end()}, problem.dtype()}, "gamma", kInput, 0, 1.0F});
    if (kind == kLayerNorm)
      all.push_back({{{first_reduced, shape.end()}, problem.dtype()}, "beta", kInput, 0, 0.0F});
    all.push_back({{shape, problem.dtype()}, "y", kOutput, unit});
    for (const char* name : {"mean", "variance"}) {
      if (kind == kLayerNorm)
        all.push_back({{{i64(dims.rows)}, problem.dtype()}, name, kOutput, 1});
    }
    all.push_back({{{candidate.workspace_bytes}, DType::kU8}, "workspace", kWorkspace});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    const Tiling& tiling = tiling_of(candidate);
    const Arguments arguments =
        tiling.kind == kLayerNorm ? Arguments{at[0], at[1], at[2], at[3], at[4], at[5], at[6]}
        : tiling.kind == kRmsNorm ? Arguments{at[0], at[1], {}, at[2], {}, {}, at[3]}
                                  : Arguments{at[0], {}, {}, at[1], {}, {}, at[2]};
    const auto entry = problem.dtype() == DType::kF32   ? run_schedule<float>
                       : problem.dtype() == DType::kF16 ? run_schedule<half>
                                                        : run_schedule<bfloat16_t>;
    entry(arguments, tiling);
  }

  [[nodiscard]] KernelSources sources(const Problem& problem) const override {
    return {"planner/rows/rows_lookup.h", "rows",
            std::string(embedded_text("kernels/ops/rows/" + problem.op + "_custom.asc"))};
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    const Dims dims = dims_of(problem);
    const UnitData data{kind, problem.dtype(), i64(dims.length * dims.inner)};
    return [data, masks = kind_of(problem) == kSoftmax](std::size_t tensor, std::int64_t first,
                                                        std::span<float> values) {
      if (tensor != 0) return fill_coefficients(tensor, first, values);
      data.fill(first, values);
      if (data.kind == DataKind::kHard) harden(data, masks, first, values);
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

}  // namespace tiletune::rows
