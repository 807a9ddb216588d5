// Where a chip has vector registers, most of its library consists of vector functions. Ours are
// compiled into the program, from kernels/register_library/, so that they cost a kernel's build
// nothing. A function of the library describes its call in one record, and hands that over.
#pragma once

#include "kernels/ascendc/detail/offered.h"
#include "kernels/ascendc/kernel_operator.h"

namespace tiletune::ascendc::lib {

using AscendC::LocalTensor, AscendC::RoundMode;

namespace math {
class Work;
}

inline bool uses_registers() { return chip().vector_registers > 0; }

inline constexpr TypeSet kFloatTypes{DType::kF16, DType::kBf16, DType::kF32};
inline constexpr TypeSet kWholeTypes{DType::kI8,  DType::kU8,  DType::kI16, DType::kU16,
                                     DType::kI32, DType::kU32, DType::kI64, DType::kU64};
inline constexpr TypeSet kNumberTypes{DType::kF16, DType::kBf16, DType::kF32, DType::kI8,
                                      DType::kU8,  DType::kI16,  DType::kU16, DType::kI32,
                                      DType::kU32, DType::kI64,  DType::kU64};

// With the operands of each: its results, and after the colon its inputs.
enum class Function : uint8_t {
  // Element by element.
  kFormula,        // y: x
  kWideSine,       // sine, cosine: x. Of any size. Either result may be left out
  kLog,            // y: x
  kRound,          // y: x
  kSign,           // y: x
  kFmod,           // y: a, b, the steps of a long division or 0
  kPower,          // y: base, exponent
  kHypot,          // y: a, b
  kFma,            // y: a, b, c
  kClamp,          // y: x, least, most
  kWhere,          // y: a, b, condition
  kIsNan,          // y: x
  kIsInf,          // y: x
  kIsFinite,       // y: x
  kBitwiseAnd,     // y: a, b
  kBitwiseOr,      // y: a, b
  kBitwiseXor,     // y: a, b
  kBitwiseNot,     // y: x
  kLogicalAnd,     // y: a, b
  kLogicalOr,      // y: a, b
  kLogicalXor,     // y: a, b
  kLogicalNot,     // y: x
  kSigmoid,        // y: x
  kSwish,          // y: x, beta, a factor or none
  kGelu,           // y: x, a factor or none
  kParabolicGelu,  // y: x
  kRelu,           // y: x, a factor
  // The SoftMax family. Sums and maxima may be left out.
  kSoftmax,        // y, sum, max: x
  kLogSoftmax,     // y, sum, max: x
  kSimpleSoftmax,  // y: sum, max, x
  kFlash,          // y, sum, max, exp_max: x, in_sum, in_max
  kFlashV2,        // y, sum, max, exp_max: x, in_sum, in_max; and the result own_max
  kFlashV3,        // y, sum, max, exp_max: x, in_sum, in_max; mean: in_mean, alpha, parts
  kSoftmaxGrad,    // dx, sums: grad, y. One of the results is left out
  // The norms. Gamma and beta may be left out.
  kRmsNorm,            // y: x, gamma, eps, 1 / columns, the rows of a round
  kLayerNorm,          // y, mean, variance: x, gamma, beta, eps; for DeepNorm gx, alpha
  kLayerNormRstd,      // y, mean, variance, rstd: x, gamma, beta, eps
  kNormalize,          // y: mean, variance; rstd: x, gamma, beta, eps
  kBatchNorm,          // y, mean, variance: x, gamma, beta, eps
  kGroupNorm,          // y, mean, variance: x, gamma, beta, eps, the channels of a sample
  kLayerNormGrad,      // dx, normalised: dy, x, variance, mean, gamma, eps, 1 / length
  kLayerNormGradBeta,  // dgamma, dbeta: normalised, dy
  kWelfordUpdate,      // mean, squares: mean, squares, x, 1 / samples
  kWelfordFinalize,    // mean, variance: means, squares, counts, the tail's count, two factors
  // Reductions.
  kReduceSum,    // y: x
  kReduceProd,   // y: x
  kReduceMax,    // y: x
  kReduceMin,    // y: x
  kTreeSum,      // y: x, a factor or none
  kXorSum,       // y: a, b
  kRunningSums,  // y: x
  // The rest.
  kArange,        // y: first, step
  kBroadcast,     // y: x
  kPad,           // y: x, value, the columns to the left, and to the right
  kSelectBytes,   // y: where the mask is 0, elsewhere, mask, its pitch, a factor or none
  kSelectBits,    // y: x, mask, its pitch, a factor
  kPhilox,        // y: the four words of the counter, the two of the key, the rounds
  kQuantize,      // y: x, scale, offset or none
  kAntiQuantize,  // y: x, scale, offset or none
};

// A tensor, a scalar, or nothing.
struct Argument {
  enum class Kind : uint8_t { kAbsent, kTensor, kScalar };

  Argument() = default;
  Argument(emu::UbView tensor, DType of) : view(tensor), type(of), kind(Kind::kTensor) {}
  template <class T>
  Argument(const LocalTensor<T>& tensor) : Argument(tensor.view(), dtype_of<T>()) {}
  template <class T>
  Argument(T scalar) : bits(bits_of(scalar)), type(dtype_of<T>()), kind(Kind::kScalar) {}

  [[nodiscard]] bool is_given() const { return kind != Kind::kAbsent; }
  [[nodiscard]] bool is_tensor() const { return kind == Kind::kTensor; }

  emu::UbView view;
  uint64_t bits = 0;
  DType type = DType::kF32;
  Kind kind = Kind::kAbsent;
};

// Which elements of a matrix share a scale and an offset. 0: all along that axis.
struct Sharing {
  uint32_t rows = 0, columns = 0;
};

struct Axes {
  static constexpr uint32_t kMost = 9;

  uint32_t rank = 0;
  uint32_t extents[kMost]{}, source_extents[kMost]{};
};

struct FunctionCall {
  static constexpr int kMostOperands = 11;

  Function function;
  Argument operands[kMostOperands];
  uint32_t columns;  // or the count of elements
  uint32_t rows = 1;
  uint32_t pitch = columns;  // of the inputs
  Argument temp{};
  // What the vendor's function writes of the temp buffer, where ours would make do with less.
  uint64_t temp_bytes = 0;

  // Few functions heed each of these.
  uint32_t result_pitch = pitch;
  uint32_t group = 0;       // the channels of a GroupNorm's group, or the lanes of a Welford's head
  uint32_t panel_rows = 0;  // with the format NZ
  bool is_update = false;   // of a running sum and maximum
  bool is_packed = false;   // a row's sum or maximum is one element, and not a block
  bool is_by_column = false;  // of a reduction
  bool reuses_source = false;
  DType work_type = DType::kF32;
  RoundMode rounding = RoundMode::CAST_RINT;
  Sharing sharing{};
  Axes axes{};
  void (*formula)(math::Work&) = nullptr;
};

// The program exports it. It is called within a function of the library, whose line it reports.
extern "C" [[gnu::visibility("default")]] void tiletune_run_in_registers(const FunctionCall& call);

inline void in_registers(const FunctionCall& call) { tiletune_run_in_registers(call); }

}  // namespace tiletune::ascendc::lib
