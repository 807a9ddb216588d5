#include "kernels/patterns/twice/twice_op.h"

#include <list>

#include "kernel_operator.h"
#include "kernels/patterns/fused/body.h"
#include "kernels/patterns/fused/reference.h"
#include "kernels/patterns/fused/sources.h"
#include "kernels/patterns/twice/twice.asc.h"
#include "kernels/patterns/twice/twice_planner.h"

namespace tiletune::twice {
namespace {

// The kernel's tensors are both first inputs, the shared ones and both results. This is the place
// among those of what is `tensor` for the op on `which` of the two alone.
std::size_t place_of(std::size_t tensor, std::size_t which, std::size_t inputs_alone) {
  return tensor == 0 ? which : tensor < inputs_alone ? tensor + 1 : tensor + 1 + which;
}

class BothReferences final : public Reference {
 public:
  BothReferences(const PlannedTiling& t, const fused::Definition& definition,
                 const InputReader& read)
      : inputs_alone_(t.plans[0]->recipe.inputs.size()) {
    for (const std::size_t which : {0, 1}) {
      each_.at(which) = fused::make_reference(
          t.plans.at(which), definition,
          [read, which, this](std::size_t tensor, std::int64_t first, std::span<float> values) {
            read(place_of(tensor, which, inputs_alone_), first, values);
          });
    }
  }

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    each_.at(tensor - inputs_alone_ - 1)->expect(inputs_alone_, first, values, scales);
  }
  [[nodiscard]] Tolerance tolerance(DataKind kind) const override {
    return each_[0]->tolerance(kind);
  }

 private:
  std::size_t inputs_alone_;
  std::array<std::unique_ptr<Reference>, 2> each_;
};

class TwiceKernels final : public OpKernels {
 public:
  explicit TwiceKernels(const TwicePlanner& planner) : planner_(planner) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    using enum TensorSpec::Role;
    std::vector<TensorSpec> all;
    for (const std::string& name : planner_.input_names(problem.attrs))
      all.push_back({problem.inputs[all.size()], name, kInput});
    for (const std::size_t which : {0, 1})
      all.push_back({problem.inputs[which], all[which].name + "_out", kOutput});
    all.push_back({{{0}, DType::kU8}, "workspace", kWorkspace});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> arguments) const override {
    const PlannedTiling& t = planned(candidate);
    const std::size_t inputs_alone = problem.inputs.size() - 1;
    std::array<std::array<std::uint8_t*, fused::kMostPorts>, 2> lists{};
    for (const std::size_t which : {0, 1}) {
      for (std::size_t tensor = 0; tensor <= inputs_alone; ++tensor)
        lists.at(which).at(tensor) = arguments[place_of(tensor, which, inputs_alone)];
    }
    twice::run([&](fused::InFloats& machine) { call_steps(*t.plans[0], machine); }, lists[0].data(),
               lists[1].data(), t);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& problem) const override {
    const Problem first = problem_for(problem, 0);
    KernelSources made =
        fused::sources_of(info, *fused::plan_on(chip, planner_.single().plan(first)), first);
    const Both& both = planner_.both();
    OperatorInterface& interface = made.interface;
    const std::vector<std::string> names = interface.input_names();
    const auto list_for = [&](const std::string& name) {
      return fmt::format("{{{0}, {1}, {0}_out}}", name,
                         fmt::join(std::span(names).subspan(1), ", "));
    };
    interface.inputs[0].name = both.second;
    interface.inputs.insert(interface.inputs.begin(), {both.first});
    interface.outputs = {both.first + "_out", both.second + "_out"};
    std::vector<DType>& types = interface.combinations[0];
    types.insert(types.begin(), problem.dtype());
    types.push_back(problem.dtype());
    made.kernel.header = "kernels/patterns/twice/twice.asc.h";
    made.kernel.family = "twice";
    made.kernel.setup =
        fmt::format("GM_ADDR tiletune_first[] = {};\n  GM_ADDR tiletune_second[] = {};",
                    list_for(both.first), list_for(both.second));
    made.kernel.run = "op::run(tiletune::fused::Body(), tiletune_first, tiletune_second, data);";
    made.lookup = {"kernels/patterns/twice/twice_lookup.h", "twice"};
    made.host.header = "kernels/patterns/twice/twice_host.h";
    made.host.describe.replace(0, made.host.describe.find('('), "describe_twice");
    return made;
  }

  // The second goes on where the first ends, so that they are not alike.
  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    return [alone = make_generator(*planner_.single().plan(problem_for(problem, 0)), kind),
            end = element_count(problem.shape())](std::size_t tensor, std::int64_t first,
                                                  std::span<float> values) {
      alone(tensor == 0 ? 0 : tensor - 1, tensor == 1 ? end + first : first, values);
    };
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& candidate,
                                                     InputReader inputs) const override {
    return std::make_unique<BothReferences>(
        planned(candidate), planner_.both().meaning_for(problem.attrs).definition, inputs);
  }

 private:
  const TwicePlanner& planner_;
};

struct MadeOp {
  MadeOp(OpInfo info, Both both) : planner(std::move(info), std::move(both)), kernels(planner) {}

  TwicePlanner planner;
  TwiceKernels kernels;
};

}  // namespace

Op make_op(OpInfo info, Both both) {
  static std::list<MadeOp> all;
  const MadeOp& made = all.emplace_back(std::move(info), std::move(both));
  return {made.planner, &made.kernels};
}

}  // namespace tiletune::twice
