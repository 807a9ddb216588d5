// AscendC::AscendAntiQuant: scale * (x + offset), from small integers to f16 or bf16.
#pragma once

#include "kernels/ascendc/lib/quant/scaling.h"
#include "kernels/ascendc/lib/tiles.h"

namespace AscendC {
struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};
}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kAscendAntiQuant{
    "AscendAntiQuant",           {DType::kF16},
    {DType::kF16, DType::kBf16}, {},
    {DType::kF16, DType::kBf16}, "From i8, or on v220 and v350 from int4b_t"};

namespace tiles {

// An offset or a scale: a scalar or a tensor, and how it is applied.
template <class Values>
struct Term {
  Op op;
  Values values;
};

// The source is first cast to f16 in y, where the terms are applied: in place for f16, and through
// f32 in the temp buffer for bf16.
template <class T, std::size_t kTerms>
class AntiQuantCall {
 public:
  AntiQuantCall(const LocalTensor<T>& y, uint32_t count, const LocalTensor<uint8_t>& temp)
      : y_(y), count_(count), temp_(as<Work>(temp)) {}

  void by_scalars(const Term<T> (&terms)[kTerms]) const {
    require_temp(!kWidens || temp_.GetSize() >= 256);
    const uint32_t room = kWidens ? whole(temp_.GetSize(), kBlockOf<T>) : count_;
    for (uint32_t first = 0; first < count_; first += room)
      apply(terms, {1, least(room, count_ - first)}, {y_[first]}, {temp_});
  }

  // y is k x n, and a group of rows shares a row of each term.
  void by_columns(const Term<LocalTensor<T>> (&terms)[kTerms], uint32_t k, uint32_t groups) const {
    const uint32_t n = count_ / k, values = groups * n, rows = k / groups;
    require(n % kBlockOf<T> == 0, "the rows must be multiples of 32 B");
    require_temp(!kWidens || 2 * values + k * kRepeatOf<float> <= temp_.GetSize());
    Rows<Work> each[kTerms];
    for (std::size_t i = 0; i < kTerms; ++i)
      each[i] = {as_work(terms[i].values, values, temp_[i * values])};
    constexpr uint32_t kWidth = kRepeatOf<Work>;
    for (uint32_t column = 0; column < n; column += kWidth) {
      const Extent strip{k, least(kWidth, n - column)};
      in_work(strip, {y_[column], n}, {temp_[2 * values], kWidth}, [&](const Rows<Work>& work) {
        for (std::size_t i = 0; i < kTerms; ++i) {
          for (uint32_t group = 0; group < groups; ++group) {
            const Rows<Work> part = work.from(group * rows, 0);
            on_rows(terms[i].op, {rows, strip.columns}, part, part,
                    each[i].from(0, group * n + column));
          }
          barrier();
        }
      });
    }
  }

  // Each value of a term is for a run of `length` elements.
  void by_runs(const Term<LocalTensor<T>> (&terms)[kTerms], uint32_t length) const {
    require(length % kBlockOf<T> == 0, "a group must be a multiple of 32 B");
    const uint32_t runs = count_ / length, blocks = padded(runs, DEFAULT_BLK_NUM) * kBlockOf<Work>;
    require_temp(!kWidens || 80 * runs <= temp_.GetSize());
    const uint32_t taken = kTerms * blocks, width = kWidens ? kRepeatOf<float> : length;
    if (taken + (kWidens ? runs * width : kBlockOf<T>) > temp_.GetSize())
      return run_by_run(terms, length);
    const LocalTensor<Work> rest = temp_[taken];
    for (std::size_t i = 0; i < kTerms; ++i) {
      spread_to_blocks(temp_[i * blocks], as_work(terms[i].values, runs, rest[kBlockOf<Work>]),
                       runs, rest);
      barrier();
    }
    for (uint32_t column = 0; column < length; column += width) {
      const Extent strip{runs, least(width, length - column)};
      in_work(strip, {y_[column], length}, {rest, width}, [&](const Rows<Work>& work) {
        for (std::size_t i = 0; i < kTerms; ++i) {
          on_rows(terms[i].op, strip, work, work, {temp_[i * blocks], kBlockOf<Work>, true});
          barrier();
        }
      });
    }
  }

 private:
  static constexpr bool kWidens = !std::is_same_v<T, half>;
  using Work = std::conditional_t<kWidens, float, half>;

  static LocalTensor<Work> as_work(const LocalTensor<T>& values, uint32_t count,
                                   const LocalTensor<Work>& spare) {
    if constexpr (kWidens) {
      return matrix::as_floats(spare, values, count);
    } else {
      return values;
    }
  }

  template <class Body>
  static void in_work(Extent e, const Rows<T>& y, const Rows<Work>& spare, Body body) {
    if constexpr (kWidens) {
      cast_rows(e, spare, Rows<half>{as<half>(y.first), y.pitch});
      barrier();
      body(spare);
      cast_rows(e, y, spare);
      barrier();
    } else {
      body(y);
    }
  }

  static void apply(const Term<T> (&terms)[kTerms], Extent e, const Rows<T>& y,
                    const Rows<Work>& spare) {
    in_work(e, y, spare, [&](const Rows<Work>& work) {
      for (const Term<T>& term : terms) {
        on_rows(term.op == Op::kAdd ? Op::kAdds : Op::kMuls, e, work, work, work,
                bits_of(static_cast<Work>(term.values)));
        barrier();
      }
    });
  }

  // With no room for blocks of the terms, the scalar unit reads them.
  void run_by_run(const Term<LocalTensor<T>> (&terms)[kTerms], uint32_t length) const {
    order<HardEvent::V_S>();
    const uint32_t room = kWidens ? kRepeatOf<float> : length;
    in_tiles({count_ / length, length}, room + 1, room, [&](Tile tile) {
      Term<T> scalars[kTerms];
      for (std::size_t i = 0; i < kTerms; ++i)
        scalars[i] = {terms[i].op, terms[i].values.GetValue(tile.row)};
      order<HardEvent::S_V>();
      apply(scalars, tile, {y_[tile.row * length + tile.column]}, {temp_});
    });
  }

  LocalTensor<T> y_;
  uint32_t count_;
  LocalTensor<Work> temp_;
};

// Along k, from the first source that says: the argument, or the term's shape or size.
template <class T>
uint32_t groups_of(const LocalTensor<T>& term, const AntiQuantShapeInfo& info, bool is_transposed,
                   uint32_t n) {
  const ShapeInfo own = term.GetShapeInfo();
  for (const uint32_t given : {is_transposed ? info.scaleWidth : info.scaleHeight,
                               is_transposed ? info.offsetWidth : info.offsetHeight,
                               own.shapeDim == 2 ? own.shape[is_transposed ? 1 : 0] : 0}) {
    if (given != 0) return given;
  }
  return term.GetSize() / n;
}

template <bool kTransposed, class T, class Small, class Values, std::size_t kTerms>
void antiquantize(const LocalTensor<T>& y, const LocalTensor<Small>& x,
                  const Term<Values> (&terms)[kTerms], const LocalTensor<uint8_t>& temp, uint32_t k,
                  const AntiQuantShapeInfo& info, Site site) {
  const auto call = enter<kAscendAntiQuant, T>(site);
  static_assert(std::is_same_v<Small, int8_t> || kIsInt4<Small>,
                "the source must be int8_t or int4b_t");
  const uint32_t count = x.GetSize();
  uint32_t groups = 1;
  if constexpr (!std::is_same_v<Values, T>) {
    require(k > 0 && count >= k && count % k == 0, "the source's size must be a multiple of k");
    groups = groups_of(terms[0].values, info, kTransposed, count / k);
    require(groups > 0 && k % groups == 0, "k must be a multiple of the number of groups");
  }
  if (uses_registers()) {
    Scaling scaling{terms[kTerms - 1].values, kTerms == 2 ? terms[0].values : Argument(),
                    kPerTensor, std::is_same_v<T, half> ? DType::kF16 : DType::kF32};
    uint32_t rows = 1;
    if (scaling.scale.is_tensor()) {
      scaling.sharing = kTransposed ? kPerToken : Sharing{k / groups, 1};
      rows = kTransposed ? count / (k / groups) : k;
    }
    // Vector functions take no halves of bytes, so those are first widened in y.
    if (kIsInt4<Small>) Cast(as<half>(y), x, RoundMode::CAST_NONE, count);
    const Argument source = kIsInt4<Small> ? Argument(as<half>(y)) : Argument(x.view(), DType::kI8);
    return in_registers(scaling.call_of(Function::kAntiQuantize, y, source, rows, count / rows));
  }
  Cast(as<half>(y), x, RoundMode::CAST_NONE, count);
  barrier();
  const AntiQuantCall<T, kTerms> steps(y, count, temp);
  if constexpr (std::is_same_v<Values, T>) {
    steps.by_scalars(terms);
  } else {
    kTransposed ? steps.by_runs(terms, k / groups) : steps.by_columns(terms, k, groups);
  }
  ResetMask();
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

// The forms for terms of type `Values`, which is a scalar or a tensor.
#define TILETUNE_ANTIQUANT(Name, Values, Parameter)                                           \
  template <class InputDataType, class OutputDataType, bool isTranspose>                      \
  void Name(const LocalTensor<OutputDataType>& dst, const LocalTensor<InputDataType>& src,    \
            Parameter offset, Parameter scale, const LocalTensor<uint8_t>& sharedTmpBuffer,   \
            const uint32_t k, const AntiQuantShapeInfo& shapeInfo = {},                       \
            tiletune::emu::Site site = tiletune::emu::caller()) {                             \
    using namespace tiletune::ascendc::lib::tiles;                                            \
    const Term<Values> terms[]{{Op::kAdd, offset}, {Op::kMul, scale}};                        \
    antiquantize<isTranspose>(dst, src, terms, sharedTmpBuffer, k, shapeInfo, site);          \
  }                                                                                           \
  template <class InputDataType, class OutputDataType, bool isTranspose>                      \
  void Name(const LocalTensor<OutputDataType>& dst, const LocalTensor<InputDataType>& src,    \
            Parameter scale, const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t k,   \
            const AntiQuantShapeInfo& shapeInfo = {},                                         \
            tiletune::emu::Site site = tiletune::emu::caller()) {                             \
    using namespace tiletune::ascendc::lib::tiles;                                            \
    const Term<Values> terms[]{{Op::kMul, scale}};                                            \
    antiquantize<isTranspose>(dst, src, terms, sharedTmpBuffer, k, shapeInfo, site);          \
  }                                                                                           \
  template <class InputDataType, class OutputDataType, bool isTranspose>                      \
  void Name(const LocalTensor<OutputDataType>& dst, const LocalTensor<InputDataType>& src,    \
            Parameter offset, Parameter scale, const uint32_t k,                              \
            const AntiQuantShapeInfo& shapeInfo = {},                                         \
            tiletune::emu::Site site = tiletune::emu::caller()) {                             \
    Name<InputDataType, OutputDataType, isTranspose>(                                         \
        dst, src, offset, scale, tiletune::ascendc::lib::stack_buffer(), k, shapeInfo, site); \
  }

namespace AscendC {
TILETUNE_ANTIQUANT(AscendAntiQuant, LocalTensor<OutputDataType>, const LocalTensor<OutputDataType>&)
TILETUNE_ANTIQUANT(AscendAntiQuant, OutputDataType, const OutputDataType)
}  // namespace AscendC

#undef TILETUNE_ANTIQUANT
