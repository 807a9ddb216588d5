#include "kernels/patterns/rows/kernels.h"

#include "kernels/npu/sources.h"

#include <fmt/format.h>

#include <algorithm>

namespace tiletune::rows {
namespace {

std::vector<KernelSources::Key> keys_of(const Descriptor& op) {
  std::vector<KernelSources::Key> keys{{kBatch, "kBatch"}, {kStream, "kStream", op.applies}};
  if (op.takes_columns) keys.push_back({kColumns, "kColumns"});
  if (op.call != nullptr) keys.push_back({kApi, "kApi"});
  keys.push_back({kBatchCall, "kBatchCall"});
  if (op.call != nullptr) keys.push_back({kApiCall, "kApiCall"});
  if (!op.applies) keys.push_back({kSplit, "kSplit", true});
  if (!op.applies && op.call != nullptr) keys.push_back({kApiChunks, "kApiChunks"});
  return keys;
}

OperatorInterface interface_of(const Descriptor& op, const Features& chip) {
  using enum OperatorAttribute::Type;
  OperatorInterface interface(op.info);
  interface.inputs = {{"x"}};
  for (const ColumnParameter& one : op.parameters) interface.inputs.push_back({one.name});
  if (op.applies) interface.outputs = {"y"};
  interface.outputs.insert(interface.outputs.end(), op.results.begin(), op.results.end());
  interface.allow_uniform_types(op.info, chip);
  for (OperatorAttribute& one : interface.attributes)
    one.is_option = one.name != "keepdims" && (one.type == kBool || !one.choices.empty());
  interface.attributes[0].type = op.takes_columns ? kListInt : kInt;
  return interface;
}

std::string describing(const Descriptor& op) {
  const auto named_or = [&](const char* name, const std::string& absent) {
    return std::ranges::count(op.info.attributes, name, &Parameter::name) != 0 ? name : absent;
  };
  const std::string axes =
      fmt::format("{}(inputs[0], {})", op.takes_columns ? "listed_axes" : "axes_from",
                  op.info.attributes[0].name);
  if (!op.applies)
    return fmt::format("describe_sums(inputs, {}, {})", axes, named_or("keepdims", "false"));
  return fmt::format("describe_rows(inputs, {}, {}, /*results=*/{})", axes,
                     named_or("eps", float_literal(op.absent_eps)), op.results.size());
}

class Kernels final : public OpKernels {
 public:
  Kernels(const Descriptor& op, const Code& code) : op_(op), code_(code) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& candidate) const override {
    using enum TensorSpec::Role;
    const Dims dims = dims_of(op_, problem);
    const Shape& shape = problem.shape();
    const DType dtype = problem.dtype();
    auto first_reduced = shape.end() - 1;
    while (element_count({first_reduced, shape.end()}) < i64(dims.length)) --first_reduced;
    const std::int64_t slab = i64(dims.length * dims.inner);
    std::vector<TensorSpec> all{{{shape, dtype}, "x", kInput, slab}};
    for (const ColumnParameter& one : op_.parameters)
      all.push_back({{{first_reduced, shape.end()}, dtype}, one.name, kInput, 0, one.neutral});
    if (op_.applies) all.push_back({{shape, dtype}, "y", kOutput, slab});
    const Shape each_row =
        op_.applies ? Shape{i64(dims.rows * dims.inner)} : reduced_shape(problem);
    for (const std::string& name : op_.results)
      all.push_back({{each_row, dtype}, name, kOutput, i64(dims.inner)});
    all.push_back({{{candidate.workspace_bytes}, DType::kU8}, "workspace", kWorkspace});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    Arguments arguments{};
    std::ranges::copy(at.first(std::min(at.size(), std::size(arguments.at))), arguments.at);
    code_.entries.at(static_cast<std::size_t>(problem.dtype()))(arguments, tiling_of(candidate),
                                                                tiling_of(candidate).schedule);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& /*problem*/) const override {
    const OperatorInterface interface = interface_of(op_, chip);
    return {
        interface,
        {fmt::format("kernels/ops/{0}/{0}.asc.h", info.name), "rows",
         fmt::format("const op::Arguments arguments{{\n    {{{}, {}, "
                     "AscendC::GetUserWorkspace(workspace)}}}};",
                     fmt::join(interface.input_names(), ", "), fmt::join(interface.outputs, ", ")),
         fmt::format("op::run_schedule<tiletune::{}::Arithmetic, DTYPE_X>(arguments, "
                     "data, {{}});",
                     info.name),
         keys_of(op_)},
        {"planner/patterns/rows/rows_lookup.h", !op_.applies          ? "rows::sums"
                                                : op_.absent_eps == 0 ? "rows::optional_eps"
                                                                      : "rows::with_eps"},
        {"planner/patterns/rows/rows_host.h", describing(op_)}};
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    const Dims dims = dims_of(op_, problem);
    const UnitData data{kind, problem.dtype(), i64(dims.length * dims.inner)};
    const bool nears_limit = op_.applies && kind == DataKind::kHard && data.dtype == DType::kF16;
    return [=, this](std::size_t tensor, std::int64_t first, std::span<float> values) {
      if (tensor != 0) return fill_coefficients(tensor, first, values);
      data.fill(first, values);
      const std::int64_t size = data.unit_elements;
      for (TestData part{kind, data.dtype, dims, first / size, first % size, {}}; !values.empty();
           ++part.slab, part.at = 0) {
        part.values = values.first(std::min(std::ssize(values), size - part.at));
        values = values.subspan(part.values.size());
        // Every fourth hard f16 row lies near the type's limit.
        if (nears_limit && part.slab % 4 == 2) part.scale(240);
        if (code_.harden != nullptr) code_.harden(part);
      }
    };
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return code_.reference(op_, problem, std::move(inputs));
  }

 private:
  [[nodiscard]] Shape reduced_shape(const Problem& problem) const {
    const Range axes = reduced_axes(op_, problem);
    Shape shape = problem.shape();
    const auto gap = shape.erase(shape.begin() + axes.begin, shape.begin() + axes.end);
    if (problem.attrs.find("keepdims") != nullptr)
      shape.insert(gap, problem.attrs.integer("keepdims") * axes.size(), 1);
    return shape;
  }

  const Descriptor& op_;
  Code code_;
};

}  // namespace

std::unique_ptr<OpKernels> make_kernels(const Descriptor& op, const Code& code) {
  return std::make_unique<Kernels>(op, code);
}

}  // namespace tiletune::rows
