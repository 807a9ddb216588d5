#include "kernels/patterns/windows/windows_op.h"

#include <list>

#include "kernels/npu/sources.h"
#include "kernels/patterns/windows/planner.h"
#include "kernels/patterns/windows/reference.h"
#include "kernels/patterns/windows/windows.asc.h"

namespace tiletune::windows {
namespace {

// Among the kernel's arguments.
struct Places {
  std::size_t source, result, marks;
};

Places places_of(const Dims& d) {
  if (d.marks == kNoMarks) return {0, 1, 0};
  return d.is_gradient != 0 ? Places{1, 3, 2} : Places{0, 1, 2};
}

std::string describing(const Call& call, const OperatorInterface& interface) {
  constexpr std::array kMethods{"Max", "Argmax", "Average", "Adaptive", "Resize"};
  std::string attributes;
  for (const std::string name : {"format", "kernel", "stride", "pads", "ceil_mode",
                                 "count_include_pad", "size", "mode", "align_corners"})
    attributes +=
        ", " +
        (std::ranges::count(interface.attributes, name, &Parameter::name) != 0 ? name : "{}");
  return fmt::format("windows::describe(inputs, {{\n    windows::Method::k{}, {}{}}})",
                     kMethods.at(static_cast<std::size_t>(call.method)), call.is_gradient,
                     attributes);
}

class WindowsKernels final : public OpKernels {
 public:
  explicit WindowsKernels(const Planner& planner) : planner_(planner) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    using enum TensorSpec::Role;
    const Shapes shapes = planner_.shapes(problem);
    std::vector<TensorSpec> all;
    for (const std::string& name : planner_.input_names({}))
      all.push_back({problem.inputs[all.size()], name, kInput});
    if (shapes.dims.is_gradient != 0) {
      all.push_back({{shapes.source, problem.dtype()}, "dx", kOutput});
      return all;
    }
    all.push_back({{shapes.result, problem.dtype()}, "y", kOutput});
    if (shapes.dims.marks != kNoMarks)
      all.push_back({{shapes.marks, marks_dtype(shapes.dims)}, "argmax", kOutput});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> arguments) const override {
    const Tiling& t = tiling_of(candidate);
    const Places at = places_of(t.dims);
    const auto entry = problem.dtype() == DType::kF32   ? windows::run<float>
                       : problem.dtype() == DType::kF16 ? windows::run<half>
                                                        : windows::run<bfloat16_t>;
    entry(arguments[at.source], arguments[at.result], arguments[at.marks], t);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& problem) const override {
    const Dims d = planner_.shapes(problem).dims;
    const std::vector<TensorSpec> all = tensors(problem, {});
    OperatorInterface interface(info);
    for (OperatorAttribute& one : interface.attributes) {
      if (one.kind == Parameter::Kind::kText) one.type = OperatorAttribute::Type::kListInt;
    }
    for (const TensorSpec& one : all) {
      if (one.role == TensorSpec::Role::kInput) {
        interface.inputs.push_back({one.name});
      } else {
        interface.outputs.push_back(one.name);
      }
    }
    const Places at = places_of(d);
    interface.allow_uniform_types({.name = "", .summary = ""}, chip);
    // The format decides the type of argmax, so an operator serves masks or else indices.
    std::string checks;
    if (d.marks != kNoMarks) {
      for (std::vector<DType>& types : interface.combinations) types[at.marks] = marks_dtype(d);
      checks =
          fmt::format("    require(format {} \"nc1hwc0\", \"it was not exported for \", format);\n",
                      d.marks == kMask ? "==" : "!=");
    }
    return {interface,
            {"kernels/patterns/windows/windows.asc.h", "windows", "",
             fmt::format("op::run<DTYPE_{}>({}, {}, {}, data);", d.is_gradient != 0 ? "DY" : "X",
                         all[at.source].name, all[at.result].name, all[at.marks].name)},
            {"kernels/patterns/windows/windows_lookup.h", "windows"},
            {"kernels/patterns/windows/windows_host.h",
             describing(planner_.call_of(problem), interface), checks},
            d.marks == kNoMarks ? ""
            : d.marks == kMask  ? "mask"
                                : "indices"};
  }

  [[nodiscard]] bool loads_spare_data() const override { return true; }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    return make_generator(planner_.call_of(problem), planner_.shapes(problem), kind);
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return make_reference(planner_.call_of(problem), planner_.shapes(problem), problem.dtype(),
                          std::move(inputs));
  }

 private:
  const Planner& planner_;
};

struct Made {
  Made(OpInfo info, Method method, Direction direction)
      : planner(std::move(info), method, direction == Direction::kGradient), kernels(planner) {}

  Planner planner;
  WindowsKernels kernels;
};

}  // namespace

Op make_op(Method method, Direction direction, OpInfo info) {
  static std::list<Made> all;
  const Made& made = all.emplace_back(std::move(info), method, direction);
  return {made.planner, &made.kernels};
}

}  // namespace tiletune::windows
