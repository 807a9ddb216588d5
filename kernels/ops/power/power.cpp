// Power's test data, reference and tensors.
#include <bit>
#include <cfloat>
#include <cmath>

#include "kernels/ascendc/lib/math/power.h"
#include "kernels/npu/sources.h"
#include "kernels/op.h"
#include "kernels/ops/power/plan/planner.h"
#include "kernels/ops/power/power.asc.h"

namespace tiletune::power {
namespace {

// Hard data starts with every pair of these, and then has one in every few elements.
constexpr auto kSpecialReals = std::to_array<float>(
    {-2,    -0.0F, -HUGE_VALF, NAN, 1e-9F, 0,       1,         -1,       HUGE_VALF, 0.5F,
     -0.5F, 2,     3,          -3,  2.5F,  0x1p32F, 0x1p-149F, -FLT_MAX, 16777215,  1e-20F});
constexpr auto kSpecialIntegers = std::to_array<std::int32_t>(
    {INT32_MAX, -2, 0, 1, -1, 2, 3, -3, 31, 32, 1023, (1 << 26) - 2, INT32_MIN});

template <class T, std::size_t kSize>
std::optional<T> special(const std::array<T, kSize>& table, bool is_exponent, std::uint64_t index) {
  constexpr std::uint64_t kPairs = kSize * kSize;
  if (index >= kPairs && index % 7 != 0) return std::nullopt;
  const std::uint64_t pair = index < kPairs ? index : index / 7;
  return table[(is_exponent ? pair + pair / kSize + 1 : pair) % kSize];
}

struct TestData {
  Dims dims;
  Exponents exponents;
  bool hard;

  [[nodiscard]] float real(bool is_exponent, std::uint64_t index) const {
    const float random = noise(is_exponent ? 1 : 2, index);
    if (const auto value = hard ? special(kSpecialReals, is_exponent, index) : std::nullopt)
      return *value;
    if (is_exponent) return hard && index % 2 == 0 ? std::round(20 * random) : 3 * random;
    return hard ? 40 * random : 1.75F + 1.5F * random;
  }

  // Every pass starts with the exponents that cost the most.
  [[nodiscard]] std::int32_t integer(bool is_exponent, std::uint64_t index) const {
    const double random = noise(is_exponent ? 1 : 2, index);
    if (const auto value = hard ? special(kSpecialIntegers, is_exponent, index) : std::nullopt)
      return *value;
    if (!is_exponent) return static_cast<std::int32_t>(random * (hard ? 2e9 : 10));
    const std::array costliest{exponents.most, exponents.longest(),
                               exponents.furthest_from_a_power_of_two()};
    const auto within = static_cast<std::int64_t>(
        (random + 1) / 2 * static_cast<double>(exponents.most - exponents.least));
    return static_cast<std::int32_t>(index % 8 < costliest.size() ? costliest[index % 8]
                                                                  : exponents.least + within);
  }

  void operator()(std::size_t tensor, std::int64_t first, std::span<float> values) const {
    const bool is_exponent = tensor == 1 || dims.mode == kScalarTensor;
    for (float& value : values) {
      value = dims.is_integer != 0 ? std::bit_cast<float>(integer(is_exponent, first++))
                                   : real(is_exponent, first++);
    }
  }
};

std::int32_t wrapping_power(std::int32_t base, std::int32_t exponent) {
  if (exponent < 0) return base == 1 || base == -1 ? (exponent % 2 == 0 ? 1 : base) : 0;
  std::uint32_t result = 1;
  for (auto square = static_cast<std::uint32_t>(base); exponent != 0;
       exponent /= 2, square *= square) {
    if (exponent % 2 != 0) result *= square;
  }
  return static_cast<std::int32_t>(result);
}

class Definition final : public Reference {
 public:
  Definition(const Problem& problem, InputReader inputs)
      : inputs_(std::move(inputs)), dtype_(problem.dtype()), dims_(dims_of(problem)) {}

  void expect(std::size_t /*tensor*/, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const bool integers = dtype_ == DType::kI32;
    const float scalar = integers ? std::bit_cast<float>(dims_.integer) : dims_.real;
    x_.assign(values.size(), scalar);
    y_.assign(values.size(), scalar);
    inputs_(0, first, dims_.mode == kScalarTensor ? y_ : x_);
    if (dims_.mode == kTensorTensor) inputs_(1, first, y_);
    // Below the normal numbers even the nearest one is a whole step off.
    const double least = integers ? 1 : unit_in_last_place(dtype_, 0) / limit();
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = integers ? wrapping_power(std::bit_cast<std::int32_t>(x_[i]),
                                            std::bit_cast<std::int32_t>(y_[i]))
                           : std::pow(double{x_[i]}, double{y_[i]});
      scales[i] = least + (integers ? 0 : std::abs(values[i]));
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override {
    return {limit(), dtype_ != DType::kI32, dtype_ != DType::kI32};
  }

 private:
  [[nodiscard]] double limit() const {
    return dtype_ == DType::kI32 ? 0 : dtype_ == DType::kF32 ? 0x1p-13 : 0x1p-10;
  }

  InputReader inputs_;
  DType dtype_;
  Dims dims_;
  std::vector<float> x_, y_;
};

class Kernels final : public OpKernels {
 public:
  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    using enum TensorSpec::Role;
    const std::string& mode = problem.attrs.text("mode");
    std::vector<TensorSpec> all;
    if (mode != "st") all.push_back({problem.inputs[0], "x", kInput, 1});
    if (mode != "ts") all.push_back({problem.inputs[0], "y", kInput, 1});
    all.push_back({problem.inputs[0], "z", kOutput, 1});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    const auto entry = problem.dtype() == DType::kF32   ? run_schedule<float>
                       : problem.dtype() == DType::kF16 ? run_schedule<half>
                                                        : run_schedule<std::int32_t>;
    entry(at[0], at[at.size() - 2], at.back(), tiling_of(candidate), tiling_of(candidate).method);
  }

  [[nodiscard]] std::optional<std::size_t> unused_argument(const Problem& problem) const override {
    const std::string& mode = problem.attrs.text("mode");
    return mode == "tt" ? std::nullopt : std::optional<std::size_t>(mode == "ts" ? 1 : 0);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& /*problem*/) const override {
    OperatorInterface interface(info);
    interface.inputs = {{"x", true}, {"y", true}};
    interface.outputs = {"z"};
    interface.allow_uniform_types(info, chip);
    interface.attribute("reuse_source").is_option = true;
    return {
        interface,
        {"kernels/ops/power/power.asc.h",
         "power",
         "GM_ADDR first = data.dims.mode == op::kScalarTensor ? y : x;",
         "op::run_schedule<DTYPE_Z>(first, y, z, data, {});",
         {{kGeneral, "kGeneral"},
          {kOnes, "kOnes"},
          {kChain, "kChain"},
          {kRoot, "kRoot"},
          {kLog, "kLog"},
          {kExp, "kExp"},
          {kBits, "kBits"},
          {kUnits, "kUnits"},
          {kApi, "kApi"},
          {kShortcut, "kShortcut"}}},
        {"kernels/ops/power/plan/power_lookup.h", "power"},
        {"kernels/ops/power/plan/power_host.h", "describe_power(inputs, exponent, base, mode)"}};
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    return TestData{dims_of(problem), exponents_of(problem), kind == DataKind::kHard};
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return std::make_unique<Definition>(problem, std::move(inputs));
  }
};

}  // namespace
}  // namespace tiletune::power

namespace tiletune {

Op power_op() {
  static const power::Kernels kKernels;
  return {power::planner(), &kKernels};
}

}  // namespace tiletune
