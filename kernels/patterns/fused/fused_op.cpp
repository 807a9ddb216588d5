#include "kernels/patterns/fused/fused_op.h"

#include <list>

#include "kernels/patterns/fused/body.h"
#include "kernels/patterns/fused/reference.h"
#include "kernels/patterns/fused/sources.h"

namespace tiletune::fused {
namespace {

class FusedKernels final : public OpKernels {
 public:
  FusedKernels(const Planner& planner, MeaningFor meaning_for)
      : planner_(planner), meaning_for_(std::move(meaning_for)) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& candidate) const override {
    using enum TensorSpec::Role;
    const auto plan =
        candidate.tiling.has_value() ? tiling_of(candidate).plan : planner_.plan(problem);
    std::vector<TensorSpec> all;
    for (const Tensor& input : plan->recipe.inputs)
      all.push_back({plan->tensors[all.size()], input.name, kInput});
    for (const Tensor& output : plan->recipe.outputs)
      all.push_back({plan->tensors[all.size()], output.name, kOutput});
    all.push_back({{{candidate.workspace_bytes}, DType::kU8}, "workspace", kWorkspace});
    return all;
  }

  void run(const Problem& /*problem*/, const Candidate& candidate,
           std::span<std::uint8_t* const> arguments) const override {
    run_program(*tiling_of(candidate).plan, arguments, tiling_of(candidate));
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& problem) const override {
    return sources_of(info, *plan_on(chip, planner_.plan(problem)), problem);
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    return make_generator(*planner_.plan(problem), kind);
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& candidate,
                                                     InputReader inputs) const override {
    return make_reference(tiling_of(candidate).plan, meaning_for_(problem.attrs).definition,
                          std::move(inputs));
  }

 private:
  const Planner& planner_;
  MeaningFor meaning_for_;
};

struct Made {
  Made(OpInfo info, bool has_groups, const MeaningFor& meaning_for)
      : planner(std::move(info), has_groups,
                [=](const Fields& attrs) { return meaning_for(attrs).recipe; }),
        kernels(planner, meaning_for) {}

  Planner planner;
  FusedKernels kernels;
};

Op keep(OpInfo info, bool has_groups, const MeaningFor& meaning_for) {
  static std::list<Made> all;
  const Made& made = all.emplace_back(std::move(info), has_groups, meaning_for);
  return {made.planner, &made.kernels};
}

}  // namespace

Parameter number_attribute(std::string name, std::string meaning, double fallback) {
  return {.name = std::move(name),
          .meaning = std::move(meaning),
          .kind = Parameter::Kind::kReal,
          .fallback = fallback};
}

Op make_op(OpInfo info, Meaning meaning) {
  const bool has_groups = meaning.recipe.axes != UsualAxes::kNoGroups;
  return keep(std::move(info), has_groups,
              [fixed = std::move(meaning)](const Fields&) { return fixed; });
}

Op make_op(OpInfo info, const MeaningFor& meaning_for) {
  Fields usual;
  for (const Parameter& attribute : info.attributes) {
    if (attribute.fallback) usual.set(attribute.name, *attribute.fallback);
  }
  const bool has_groups = meaning_for(usual).recipe.axes != UsualAxes::kNoGroups;
  return keep(std::move(info), has_groups, meaning_for);
}

std::unique_ptr<OpKernels> make_kernels(const Planner& planner, MeaningFor meaning_for) {
  return std::make_unique<FusedKernels>(planner, std::move(meaning_for));
}

}  // namespace tiletune::fused
