#include "kernels/patterns/copy/copy_op.h"

#include <list>

#include "kernels/patterns/copy/candidates.h"
#include "kernels/patterns/copy/lists.asc.h"
#include "kernels/patterns/copy/space.h"
#include "planner/npu/npu_planner.h"

namespace tiletune::copying {
namespace {

class CopyPlanner final : public NpuPlanner {
 public:
  CopyPlanner(OpInfo info, const Descriptor& op) : NpuPlanner(std::move(info)), op_(op) {
    using enum DType;
    info_.dtypes = {kF16, kBf16, kF32, kI8, kU8, kI16, kU16, kI32, kU32, kI64, kBool};
    info_.knobs = {method_knob(), cores_knob(),   width_knob(),
                   tile_knob(),   buffers_knob(), bypass_knob()};
  }

  [[nodiscard]] operators::DescribedCopy describe(const Problem& problem) const {
    const std::vector<std::string> names(problem.inputs.size(), "x");
    return described(problem, [&] {
      return op_.host.call(operands_of(problem, names), problem, info_.attributes);
    });
  }

  [[nodiscard]] std::vector<std::string> input_names(const Fields& /*attrs*/) const override {
    if (op_.lists == Lists::kOfInputs) return {};
    return {"x"};
  }

  void complete(Problem& problem) const override {
    if (problem.scope == Scope::kCall)
      throw InputError("scope", name() + " is a whole operator", "Leave it at operator");
    if (op_.lists != Lists::kOfInputs) require_one_shape(problem, "8x128x64");
    static_cast<void>(describe(problem));
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    return fields_of(tiling_of(candidate));
  }
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return regions_of(tiling_of(candidate));
  }
  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    return members_of(tiling_of(candidate));
  }

 protected:
  [[nodiscard]] Baseline stock(const Problem& problem, const Device& device,
                               Budget /*budget*/) const override {
    return even_splits(describe(problem).dims, problem, device);
  }

 private:
  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem& problem,
                                               const Device& device) const override {
    return make_space(describe(problem).dims, problem, device);
  }
  [[nodiscard]] Work work(const Problem& problem, const Device& /*device*/) const override {
    return whole_work(describe(problem).dims, problem);
  }

  const Descriptor& op_;
};

void run_with(GM_ADDR const* inputs, GM_ADDR const* outputs, const Tiling& t) {
  if (t.dims.element_bytes == kOneByte) run<kOneByte>(inputs, outputs, t);
  if (t.dims.element_bytes == kTwoBytes) run<kTwoBytes>(inputs, outputs, t);
  if (t.dims.element_bytes == kFourBytes) run<kFourBytes>(inputs, outputs, t);
  if (t.dims.element_bytes == kEightBytes) run<kEightBytes>(inputs, outputs, t);
}

class CopyKernels final : public OpKernels {
 public:
  CopyKernels(const CopyPlanner& planner, const Descriptor& op) : planner_(planner), op_(op) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    std::vector<TensorSpec> all;
    const auto add = [&](const std::vector<Shape>& shapes, const std::string& name,
                         TensorSpec::Role role, bool is_list) {
      for (std::size_t i = 0; i < shapes.size(); ++i) {
        all.push_back(
            {{shapes[i], problem.dtype()}, is_list ? fmt::format("{}_{}", name, i) : name, role});
        if (is_list) all.back().list = name;
      }
    };
    std::vector<Shape> inputs;
    for (const TensorType& input : problem.inputs) inputs.push_back(input.shape);
    add(inputs, "x", TensorSpec::Role::kInput, op_.lists == Lists::kOfInputs);
    add(planner_.describe(problem).outputs, "y", TensorSpec::Role::kOutput,
        op_.lists == Lists::kOfOutputs);
    return all;
  }

  void run(const Problem& /*problem*/, const Candidate& candidate,
           std::span<std::uint8_t* const> arguments) const override {
    GM_ADDR const x = arguments[0];
    GM_ADDR const y = arguments[1];
    if (op_.lists == Lists::kOfInputs) return run_with(Addresses(x).of, &y, tiling_of(candidate));
    if (op_.lists == Lists::kOfOutputs) return run_with(&x, Addresses(y).of, tiling_of(candidate));
    run_with(&x, &y, tiling_of(candidate));
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& /*problem*/) const override {
    OperatorInterface interface(info);
    interface.inputs = {{"x"}};
    interface.outputs = {"y"};
    interface.allow_uniform_types(info, chip);
    std::string call = op_.host.name + "(inputs";
    for (OperatorAttribute& one : interface.attributes) {
      if (one.kind == Parameter::Kind::kText) one.type = OperatorAttribute::Type::kListInt;
      call += ", " + one.name;
    }
    KernelSources::Kernel kernel{
        "kernels/patterns/copy/copy.asc.h",
        "copying",
        "",
        "op::run<{}>(&x, &y, data);",
        {{1, "kOneByte"}, {2, "kTwoBytes"}, {4, "kFourBytes"}, {8, "kEightBytes"}}};
    if (op_.lists != Lists::kNone) {
      const bool of_inputs = op_.lists == Lists::kOfInputs;
      interface.lists = {of_inputs ? "x" : "y"};
      kernel.header = "kernels/patterns/copy/lists.asc.h";
      kernel.setup = fmt::format("const op::Addresses list({});", interface.lists[0]);
      kernel.run =
          of_inputs ? "op::run<{}>(list.of, &y, data);" : "op::run<{}>(&x, list.of, data);";
    }
    return {interface,
            kernel,
            {"kernels/patterns/copy/copy_lookup.h", "copying"},
            {op_.host.header, call + ")"}};
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    return make_generator(problem.dtype(), kind);
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& candidate,
                                                     InputReader inputs) const override {
    return make_reference(problem, tensors(problem, candidate), op_.define(problem),
                          std::move(inputs));
  }

 private:
  const CopyPlanner& planner_;
  const Descriptor& op_;
};

struct Made {
  Made(OpInfo info, Descriptor given)
      : op(std::move(given)), planner(std::move(info), op), kernels(planner, op) {}

  Descriptor op;
  CopyPlanner planner;
  CopyKernels kernels;
};

}  // namespace

Parameter list_attribute(std::string name, std::string meaning) {
  return {.name = std::move(name), .meaning = std::move(meaning), .kind = Parameter::Kind::kText};
}

Parameter optional_list(std::string name, std::string meaning) {
  Parameter list = list_attribute(std::move(name), std::move(meaning));
  list.optional = true;
  return list;
}

Op make_op(OpInfo info, Descriptor descriptor) {
  static std::list<Made> all;
  const Made& made = all.emplace_back(std::move(info), std::move(descriptor));
  return {made.planner, &made.kernels};
}

}  // namespace tiletune::copying
