#include "kernels/patterns/lists/lists_op.h"

#include <list>

#include "kernel_operator.h"
#include "kernels/npu/sources.h"
#include "kernels/patterns/fused/body.h"
#include "kernels/patterns/fused/reference.h"
#include "kernels/patterns/lists/list_planner.h"
#include "kernels/patterns/lists/lists.asc.h"

namespace tiletune::lists {
namespace {

// Each member is judged as a fused op of its own. The kernel's tensors are the members of each list
// in turn, any scalars, and the results.
class MemberReferences final : public Reference {
 public:
  MemberReferences(const ListPlanner& planner, const Problem& problem, InputReader read)
      : planner_(planner),
        problem_(problem),
        read_(std::move(read)),
        each_(problem.inputs.size()) {}

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const Foreach& op = planner_.op();
    const std::size_t scalars = op.scalars == Scalars::kNoScalar ? 0 : 1;
    of_member((tensor - scalars) % each_.size())
        .expect(op.lists.size() + scalars, first, values, scales);
  }

  [[nodiscard]] Tolerance tolerance(DataKind kind) const override {
    return of_member(0).tolerance(kind);
  }

 private:
  Reference& of_member(std::size_t member) const {
    if (each_[member]) return *each_[member];
    const Foreach& op = planner_.op();
    const auto read = [this, &op, member](std::size_t input, std::int64_t first,
                                          std::span<float> values) {
      if (input < op.lists.size()) return read_(input * each_.size() + member, first, values);
      read_(input * each_.size(), op.scalars == Scalars::kOneScalar ? 0 : i64(member), values);
    };
    each_[member] = fused::make_reference(
        planner_.plan(problem_.dtype(), element_count(problem_.inputs[member].shape)),
        op.definition, read);
    return *each_[member];
  }

  const ListPlanner& planner_;
  const Problem& problem_;
  InputReader read_;
  mutable std::vector<std::unique_ptr<Reference>> each_;  // made when first needed
};

class ListKernels final : public OpKernels {
 public:
  explicit ListKernels(const ListPlanner& planner) : planner_(planner), op_(planner.op()) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& candidate) const override {
    using enum TensorSpec::Role;
    std::vector<TensorSpec> all;
    const auto add_list = [&](const std::string& list, TensorSpec::Role role) {
      for (std::size_t index = 0; const TensorType& member : problem.inputs) {
        all.push_back({member, fmt::format("{}_{}", list, index++), role, 0, {}, list});
        if (role == kOutput && planner_.reduces()) all.back().shape = {1};
      }
    };
    for (const fused::Tensor& list : op_.lists) add_list(list.name, kInput);
    if (op_.scalars != Scalars::kNoScalar) {
      const std::int64_t count =
          op_.scalars == Scalars::kOneScalar ? 1 : std::ssize(problem.inputs);
      all.push_back({{{count}, DType::kF32}, "scalar", kInput});
    }
    add_list("y", kOutput);
    all.push_back({{{candidate.workspace_bytes}, DType::kU8}, "workspace", kWorkspace});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> arguments) const override {
    const PlannedTiling& t = planned(candidate);
    const auto body = [&](fused::InFloats& machine) { call_steps(*t.plan, machine); };
    // The kernel changes one of them.
    std::array<std::uint8_t*, kMostLists + 2> own{};
    std::ranges::copy(arguments, own.begin());
    size_bytes(problem.dtype()) == 2
        ? lists::run<std::uint16_t>(body, own.data(), arguments.back(), t)
        : lists::run<std::uint32_t>(body, own.data(), arguments.back(), t);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& problem) const override {
    constexpr std::array kScalars{"kNoScalar", "kOneScalar", "kScalarForEach"};
    const auto plan = fused::plan_on(chip, planner_.plan(problem));
    OperatorInterface interface(info);
    for (const fused::Tensor& input : plan->recipe.inputs) interface.inputs.push_back({input.name});
    interface.outputs = interface.lists = {"y"};
    for (const fused::Tensor& list : op_.lists) interface.lists.push_back(list.name);
    std::vector<DType>& types = interface.combinations.emplace_back();
    for (const TensorType& tensor : plan->tensors) types.push_back(tensor.dtype);
    std::vector<KernelSources::Key> keys{{kApart, "kApart"}};
    if (planner_.reduces()) keys.push_back({kTogether, "kTogether", true});
    return {
        interface,
        {"kernels/patterns/lists/lists.asc.h", "lists",
         fmt::format("GM_ADDR arguments[] = {{{}, y}};", fmt::join(interface.input_names(), ", ")),
         fmt::format("op::run<uint{}_t>(tiletune::fused::Body(), arguments, "
                     "AscendC::GetUserWorkspace(workspace), data);",
                     8 * size_bytes(problem.dtype())),
         std::move(keys), body_source(*plan, "Body")},
        {"kernels/patterns/lists/lists_lookup.h", "lists"},
        {"kernels/patterns/lists/lists_host.h",
         fmt::format("describe_lists(inputs, Scalars::{}, /*reduces=*/{})",
                     kScalars.at(static_cast<std::size_t>(op_.scalars)), planner_.reduces())},
        name(problem.dtype())};
  }

  // The members are pieces of one tensor, so that no two are alike.
  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    std::vector<std::int64_t> starts{0};
    for (const TensorType& member : problem.inputs)
      starts.push_back(starts.back() + element_count(member.shape));
    return [whole = make_generator(*planner_.plan(problem), kind), starts](
               std::size_t tensor, std::int64_t first, std::span<float> values) {
      const std::size_t members = starts.size() - 1;
      whole(tensor / members, starts[tensor % members] + first, values);
    };
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return std::make_unique<MemberReferences>(planner_, problem, std::move(inputs));
  }

 private:
  const ListPlanner& planner_;
  const Foreach& op_;
};

struct MadeOp {
  MadeOp(OpInfo info, Foreach op) : planner(std::move(info), std::move(op)), kernels(planner) {}

  ListPlanner planner;
  ListKernels kernels;
};

}  // namespace

Op make_op(OpInfo info, Foreach op) {
  static std::list<MadeOp> all;
  const MadeOp& made = all.emplace_back(std::move(info), std::move(op));
  return {made.planner, &made.kernels};
}

}  // namespace tiletune::lists
