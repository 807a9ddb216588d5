// The reductions that take a pattern: ReduceSum, Mean, Max, Min, Prod, Any and All.
#pragma once

#include "kernels/ascendc/lib/reduce/reduce_tiling.h"
#include "kernels/ascendc/lib/reduce/row_sums.h"

namespace AscendC {
namespace Pattern {
namespace Reduce {
struct AR {};  // along each row
struct RA {};  // down each column
}  // namespace Reduce
}  // namespace Pattern
}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kReduceSum{
    "ReduceSum",
    {},
    {DType::kF32},
    {},
    {DType::kF32, DType::kI32, DType::kU32, DType::kI64, DType::kU64},
    "With pattern AR or RA. On v350 rows are packed, whatever srcInnerPad says"};
inline constexpr Interface kReduceMean{"ReduceMean",      {}, {DType::kF32}, {}, {DType::kF32},
                                       "Pattern AR or RA"};
inline constexpr Interface kReduceProd{"ReduceProd",      {}, {DType::kF32}, {}, {DType::kF32},
                                       "Pattern AR or RA"};
inline constexpr Interface kReduceMax{"ReduceMax", {},           kHalfAndFloat,
                                      {},          kNumberTypes, "With pattern AR or RA"};
inline constexpr Interface kReduceMin{"ReduceMin", {},           kHalfAndFloat,
                                      {},          kNumberTypes, "With pattern AR or RA"};
inline constexpr Interface kReduceAny{"ReduceAny",
                                      {},
                                      {DType::kU8, DType::kF32},
                                      {},
                                      {DType::kU8, DType::kF32},
                                      "Pattern AR or RA, on values of 0 and 1"};
inline constexpr Interface kReduceAll{"ReduceAll",
                                      {},
                                      {DType::kU8, DType::kF32},
                                      {},
                                      {DType::kU8, DType::kF32},
                                      "Pattern AR or RA, on values of 0 and 1"};

namespace tiles {

template <class T>
struct Reduction {
  LocalTensor<T> y, x;
  LocalTensor<uint8_t> temp;
  Matrix m;
  bool along_rows, in_place;

  [[nodiscard]] FunctionCall as_call(Op op) const {
    const Function function = op == Op::kAdd   ? Function::kReduceSum
                              : op == Op::kMul ? Function::kReduceProd
                              : op == Op::kMax ? Function::kReduceMax
                                               : Function::kReduceMin;
    FunctionCall call{function, {y, x}, m.columns, m.rows, m.columns, temp};
    call.temp_bytes = folded_bytes(m.rows, m.columns, sizeof(T), along_rows, in_place);
    call.is_by_column = !along_rows;
    return call;
  }

  void run(Op op) const {
    if (uses_registers()) return in_registers(as_call(op));
    const LocalTensor<T> work = in_place ? x : as<T>(temp);
    if constexpr (sizeof(T) == 1) {
      if (along_rows)
        return extremes_of_byte_rows(op, as<uint8_t>(y), as<uint8_t>(x), m, as<half>(temp));
      fold_columns(op == Op::kMax ? Op::kOr : Op::kAnd, as<int16_t>(y), as<int16_t>(x),
                   {m.rows, pieces(m.columns, 2), m.pitch / 2}, as<int16_t>(work));
    } else if (!along_rows) {
      fold_columns(op, y, x, m, work);
    } else if (op == Op::kAdd) {
      matrix::sum_along_rows(as<float>(y), as<float>(x), m, as<float>(work), in_place);
    } else if (op == Op::kMul) {
      products_of_rows(as<float>(y), as<float>(x), m, as<float>(temp), in_place);
    } else {
      extremes_of_rows(op, y, x, m, work);
    }
  }

  void average() const {
    run(Op::kAdd);
    Muls(y, y, T(1.0F / static_cast<float>(along_rows ? m.columns : m.rows)),
         along_rows ? m.rows : m.columns);
    barrier();
  }
};

template <class T, class pattern>
Reduction<T> reduction_of(const LocalTensor<T>& y, const LocalTensor<T>& x,
                          const LocalTensor<uint8_t>& temp, const uint32_t shape[], bool is_padded,
                          bool in_place, bool takes_any_length) {
  constexpr bool kAlongRows = std::is_same_v<pattern, Pattern::Reduce::AR>;
  static_assert(kAlongRows || std::is_same_v<pattern, Pattern::Reduce::RA>,
                "the pattern must be AR or RA");
  const Matrix m{shape[0], shape[1], padded(shape[1], kBlockOf<T>)};
  require(m.rows > 0 && m.columns > 0, "both extents must be positive");
  if (uses_registers()) {
    require(
        takes_any_length || m.pitch == m.columns || (kAlongRows && m.columns == 1) || m.rows == 1,
        "on this chip rows are packed, whatever srcInnerPad says, and must be multiples of 32 B");
  } else {
    require(is_padded || m.pitch == m.columns,
            "rows must be padded to 32 B, with srcInnerPad true");
  }
  return {y, x, temp, m, kAlongRows, in_place};
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

#define TILETUNE_REDUCTION(Name, takes_any_length, work)                                          \
  template <class T, class pattern, bool isReuseSource = false>                                   \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                     \
            const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[],               \
            bool srcInnerPad, tiletune::emu::Site site = tiletune::emu::caller()) {               \
    namespace lib = tiletune::ascendc::lib;                                                       \
    const auto call = lib::enter<lib::k##Name, T>(site);                                          \
    lib::tiles::reduction_of<T, pattern>(dstTensor, srcTensor, sharedTmpBuffer, srcShape,         \
                                         srcInnerPad, isReuseSource, takes_any_length)            \
        .work;                                                                                    \
  }                                                                                               \
  template <class T, class pattern, bool isReuseSource = false>                                   \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                     \
            const uint32_t srcShape[], bool srcInnerPad,                                          \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                 \
    Name<T, pattern, isReuseSource>(dstTensor, srcTensor, tiletune::ascendc::lib::stack_buffer(), \
                                    srcShape, srcInnerPad, site);                                 \
  }

// Beside the basic calls of these names, which ones in AscendC itself would hide. A kernel gets
// this header for naming a Pattern, so the basic calls alone do not bring it.
namespace tiletune::ascendc::api {
TILETUNE_REDUCTION(ReduceSum, true, run(emu::Opcode::kAdd))
TILETUNE_REDUCTION(ReduceMax, true, run(emu::Opcode::kMax))
TILETUNE_REDUCTION(ReduceMin, true, run(emu::Opcode::kMin))
}  // namespace tiletune::ascendc::api

namespace AscendC {
TILETUNE_REDUCTION(ReduceMean, true, average())
TILETUNE_REDUCTION(ReduceProd, false, run(tiletune::emu::Opcode::kMul))
TILETUNE_REDUCTION(ReduceAny, false, run(tiletune::emu::Opcode::kMax))
TILETUNE_REDUCTION(ReduceAll, false, run(tiletune::emu::Opcode::kMin))
}  // namespace AscendC

#undef TILETUNE_REDUCTION
