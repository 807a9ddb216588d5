#include "kernels/patterns/map/map_op.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/judge/element_codec.h"

namespace tiletune::map {
namespace {

constexpr const char* kEntry =
    R"(// The entry of the operator. The tiling says which types its tensors have.
#include "kernels/ops/{0}/{0}.asc.h"

extern "C" __global__ __aicore__ void {0}_custom(
    GM_ADDR {1}, GM_ADDR {2}, GM_ADDR /*workspace*/, GM_ADDR tiling) {{
  GET_TILING_DATA_WITH_STRUCT(tiletune::map::Tiling, data, tiling);
  GM_ADDR inputs[] = {{{3}}};
  GM_ADDR outputs[] = {{{4}}};
  tiletune::map::run<tiletune::{0}::Formula>(inputs, outputs, data);
}}
)";

constexpr const char* kDims = R"(  std::vector<int64_t> shapes[{0}];
  op::Input inputs[{0}];
  for (size_t i = 0; i < {0}; ++i) {{
    shapes[i] = shape_of(i);
    inputs[i] = {{shapes[i].data(), shapes[i].size(),
                 type_of(i) == ge::DT_FLOAT ? op::kF32 : type_of(i) == ge::DT_BF16 ? op::kBf16 : op::kF16}};
  }}
  // Set any scalar with op::with_scalar, and other attributes in dims.attributes, from GetAttrs().
  const op::Dims dims = op::make_dims(inputs, {0});)";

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
    op_.run(at.data(), &at[problem.inputs.size()], tiling_of(candidate));
  }

  [[nodiscard]] std::optional<std::size_t> unused_argument(const Problem& problem) const override {
    const std::size_t given = problem.inputs.size();
    return given < op_.form.inputs ? std::optional(given) : std::nullopt;
  }

  [[nodiscard]] KernelSources sources(const Problem& problem) const override {
    const std::vector<std::string>& inputs = op_.descriptor.inputs;
    std::vector<std::string> outputs;
    for (const Descriptor::Output& output : op_.descriptor.outputs) outputs.push_back(output.name);
    return {"planner/patterns/map/map_lookup.h", "map",
            fmt::format(kEntry, problem.op, fmt::join(inputs, ", GM_ADDR "),
                        fmt::join(outputs, ", GM_ADDR "), fmt::join(inputs, ", "),
                        fmt::join(outputs, ", ")),
            fmt::format(kDims, inputs.size())};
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
