#include "kernels/patterns/map/map_op.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/judge/element_codec.h"
#include "kernels/npu/sources.h"

namespace tiletune::map {
namespace {

// Every choice of a type for each input, those of one type first.
std::vector<std::vector<DType>> combinations_of(const Parts& op, const Features& chip) {
  const OpInfo& info = op.descriptor.info;
  std::vector<std::vector<DType>> all{{}};
  for (std::uint32_t input = 0; input < op.form.inputs; ++input) {
    for (const std::vector<DType>& start : std::exchange(all, {})) {
      for (const DType type : info.dtypes) {
        if (type == DType::kBf16 && !chip.bf16) continue;
        if (input > 0 && type != start[0] && !info.mixes_dtypes) continue;
        all.emplace_back(start).push_back(type);
      }
    }
  }
  const auto is_uniform = [](const std::vector<DType>& types) {
    return std::ranges::count(types, types[0]) == std::ssize(types);
  };
  std::stable_partition(all.begin(), all.end(), is_uniform);
  for (std::vector<DType>& types : all) {
    const DType promoted_type = is_uniform(types) ? types[0] : DType::kF32;
    for (const Descriptor::Output& output : op.descriptor.outputs)
      types.push_back(output.type == kPromoted ? promoted_type : dtype_of(output.type));
  }
  return all;
}

// It walks the shapes as given, with no axes merged.
class BroadcastReference final : public Reference {
 public:
  BroadcastReference(const Parts& op, const Problem& problem, std::vector<TensorSpec> tensors,
                     InputReader read)
      : op_(op),
        read_(std::move(read)),
        tensors_(std::move(tensors)),
        whole_(tensors_.back().shape),
        input_count_(problem.inputs.size()) {
    for (TensorSpec& tensor : tensors_) {
      tensor.shape.insert(tensor.shape.begin(), whole_.size() - tensor.shape.size(), 1);
      if (tensor.role == TensorSpec::Role::kOutput)
        limit_ =
            std::max(limit_, op.descriptor.tolerance_ulps * unit_in_last_place(tensor.dtype, 1));
    }
    const DType promoted_type = dtype_of(promoted(dims_of(problem)));
    for (const Field& attribute : problem.attrs) {
      const auto value = static_cast<float>(problem.attrs.real(attribute.name));
      const bool is_input = attribute.name == "scalar";
      numbers_.insert(is_input ? numbers_.begin() : numbers_.end(),
                      is_input ? rounded_to(promoted_type, value) : value);
    }
    operands_.resize(input_count_ + numbers_.size());
  }

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      operands_[i].resize(values.size(), i < input_count_ ? 0 : numbers_[i - input_count_]);
      if (i < input_count_) spread(i, first, operands_[i]);
    }
    op_.define(operands_, tensor - input_count_, values, scales);
    const DType type = tensors_[tensor].dtype;
    const double units = op_.descriptor.tolerance_ulps / limit_;
    for (std::size_t i = 0; i < values.size(); ++i)
      scales[i] = units * unit_in_last_place(type, std::max(std::abs(values[i]), scales[i]));
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override { return {limit_}; }

 private:
  // Reads what the result's elements from `first` on take from one input.
  void spread(std::size_t input, std::int64_t first, std::span<float> rest) const {
    const Shape& shape = tensors_[input].shape;
    if (shape == whole_) return read_(input, first, rest);
    while (!rest.empty()) {
      const std::span<float> row =
          rest.first(std::min(std::ssize(rest), whole_.back() - first % whole_.back()));
      read_(input, index_in(shape, first), shape.back() == 1 ? row.first(1) : row);
      if (shape.back() == 1) std::ranges::fill(row, row[0]);
      first += std::ssize(row);
      rest = rest.subspan(row.size());
    }
  }

  [[nodiscard]] std::int64_t index_in(const Shape& shape, std::int64_t element) const {
    std::int64_t index = 0;
    for (std::int64_t axis = std::ssize(shape), stride = 1; axis-- > 0; stride *= shape[axis]) {
      index += element % whole_[axis] % shape[axis] * stride;
      element /= whole_[axis];
    }
    return index;
  }

  const Parts& op_;
  InputReader read_;
  std::vector<TensorSpec> tensors_;  // all at the rank of the result
  Shape whole_;
  std::size_t input_count_;
  double limit_ = 0;
  std::vector<float> numbers_;  // the operands that follow the tensors
  std::vector<std::vector<float>> operands_;
};

class Kernels final : public OpKernels {
 public:
  explicit Kernels(const Parts& op) : op_(op) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    using enum TensorSpec::Role;
    const Dims dims = dims_of(problem);
    const std::int64_t unit = schedule_of(dims) == kFlat ? 1 : i64(dims.extents[0]);
    std::vector<TensorSpec> all;
    for (std::size_t i = 0; i < problem.inputs.size(); ++i)
      all.push_back(
          {problem.inputs[i], op_.descriptor.inputs[i], kInput, dims.repeated[i] == 0 ? unit : 0});
    for (std::uint32_t i = 0; i < op_.form.outputs; ++i) {
      all.push_back({{output_shape(problem), dtype_of(output_type(dims, op_.form, i))},
                     op_.descriptor.outputs[i].name,
                     kOutput,
                     unit});
    }
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    const Tiling& t = tiling_of(candidate);
    op_.run(at.data(), &at[problem.inputs.size()], t, schedule_of(t.dims));
  }

  [[nodiscard]] std::optional<std::size_t> unused_argument(const Problem& problem) const override {
    const std::size_t given = problem.inputs.size();
    return given < op_.form.inputs ? std::optional(given) : std::nullopt;
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& /*problem*/) const override {
    OperatorInterface interface(info);
    for (const std::string& name : op_.descriptor.inputs) interface.inputs.push_back({name});
    interface.inputs.back().is_optional = op_.form.takes_scalar != 0;
    for (const Descriptor::Output& one : op_.descriptor.outputs)
      interface.outputs.push_back(one.name);
    interface.combinations = combinations_of(op_, chip);
    std::vector<std::string> numbers;
    for (const Parameter& attribute : info.attributes) {
      if (attribute.name != "scalar") numbers.push_back(attribute.name);
    }
    return {
        interface,
        {fmt::format("kernels/ops/{0}/{0}.asc.h", info.name),
         "map",
         fmt::format("// The tiling says which types they have.\nGM_ADDR inputs[] = "
                     "{{{}}};\nGM_ADDR outputs[] = {{{}}};",
                     fmt::join(op_.descriptor.inputs, ", "), fmt::join(interface.outputs, ", ")),
         fmt::format("op::run<tiletune::{}::Formula>(inputs, outputs, data, {{}});", info.name),
         {{kFlat, "kFlat"}, {kBroadcast, "kBroadcast"}}},
        {"planner/patterns/map/map_lookup.h", "map"},
        {"planner/patterns/map/map_host.h",
         fmt::format("describe_map(inputs, {}, {{{}}}, /*outputs=*/{})",
                     op_.form.takes_scalar != 0 ? "scalar" : "0", fmt::join(numbers, ", "),
                     op_.form.outputs)}};
  }

  // Hard data has results that overflow f16, and pairs of special values.
  [[nodiscard]] Generator generator(const Problem& /*problem*/, DataKind kind) const override {
    const bool hard = kind == DataKind::kHard;
    const float magnitude = hard ? op_.descriptor.hard_magnitude : 4;
    return [=](std::size_t tensor, std::int64_t first, std::span<float> values) {
      constexpr std::array kSpecial{HUGE_VALF, -HUGE_VALF, NAN, -0.0F, 6e-8F};
      constexpr std::int64_t kPeriod = 64;
      fill_noise(tensor, first, magnitude, values);
      for (std::int64_t at = round_up(first, kPeriod); hard && at < first + std::ssize(values);
           at += kPeriod)
        values[at - first] = kSpecial[scrambled(tensor, at) % kSpecial.size()];
    };
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& candidate,
                                                     InputReader inputs) const override {
    return std::make_unique<BroadcastReference>(op_, problem, tensors(problem, candidate),
                                                std::move(inputs));
  }

 private:
  const Parts& op_;
};

}  // namespace

std::unique_ptr<OpKernels> make_kernels(const Parts& parts) {
  return std::make_unique<Kernels>(parts);
}

}  // namespace tiletune::map
