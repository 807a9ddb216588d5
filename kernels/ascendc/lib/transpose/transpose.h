// The library's Transpose: the changes of layout around attention heads, and the plain 2D one.
//
// In the NZ layout a matrix is cut into strips of 16 columns, which follow each other.
#pragma once

#include "kernels/ascendc/lib/transpose/squares.h"

namespace tiletune::ascendc::lib {

inline constexpr TypeSet kTransposable{DType::kI16, DType::kU16, DType::kF16,
                                       DType::kI32, DType::kU32, DType::kF32};
inline constexpr Interface kTransposeWithTiling{"Transpose with a tiling",
                                                kTransposable,
                                                kTransposable,
                                                {},
                                                kTransposable,
                                                "Also ConfusionTranspose. Types 1 to 7."};

// [B, N, S, D] to [B, S, N, D]. As many rows as the tiling allows go through `temp`, on their side.
template <class T>
void swap_heads_and_rows(Local<T> dst, Local<T> src, Local<T> temp, bool to_nz,
                         const ConfusionTransposeTiling& tiling) {
  using namespace squares;
  const uint32_t batches = tiling.param1, heads = tiling.param2, rows = tiling.param4;
  const uint32_t strips = tiling.param5, dst_pitch = tiling.param13;
  const uint32_t at_once = ::min(tiling.param7, rows);
  require(at_once != 0, "the tiling of Transpose was made for less than the least temp buffer");
  const Rows<T> sideways(temp, at_once, kSide);
  for (uint32_t strip = 0; strip < batches * heads * strips; ++strip) {
    const uint32_t batch = strip / (heads * strips), within = strip % (heads * strips);
    const uint32_t place = to_nz ? within % strips * heads + within / strips : within;
    for (uint32_t row = 0; row < rows; row += at_once) {
      const uint32_t count = ::min(at_once, rows - row) / kSide;
      turn<T>(sideways, {src[(strip * rows + row) * kSide], kSide, kElements}, count);
      turn<T>({dst[batch * tiling.param12 + row * dst_pitch + place * kSide], dst_pitch,
               kSide * dst_pitch},
              sideways, count);
    }
  }
}

// Between [B, S, H], whose heads lie side by side, and [B, N, S, H / N], where each is padded to
// whole strips. On their side columns are rows, which a copy can regroup.
template <class T>
class HeadRegrouping {
 public:
  HeadRegrouping(TransposeType type, const ConfusionTransposeTiling& tiling)
      : splits_(type <= TransposeType::TRANSPOSE_NZ2ND_012_WITH_N),
        to_nz_(type == TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N ||
               type == TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N),
        batches_(tiling.param1),
        heads_(tiling.param2),
        head_columns_(tiling.param3),
        rows_(kSide * (splits_ && to_nz_ ? tiling.param7 : tiling.param6)) {}

  void run(Local<T> dst, Local<T> src, Local<T> temp) const {
    for (uint32_t batch = 0; batch < batches_; ++batch) {
      for (uint32_t row = 0; row < rows_; row += kSide)
        move_rows(dst[batch * rows_ * width(splits_)], src[batch * rows_ * width(!splits_)], temp,
                  row);
    }
  }

 private:
  static constexpr uint32_t kSide = squares::kSide;

  static uint32_t padded(uint32_t columns) { return (columns + kSide - 1) / kSide * kSide; }
  [[nodiscard]] uint32_t width(bool is_split) const {
    return is_split ? heads_ * padded(head_columns_) : padded(heads_ * head_columns_);
  }
  [[nodiscard]] uint32_t place(uint32_t column, bool is_split) const {
    return is_split ? column / head_columns_ * padded(head_columns_) + column % head_columns_
                    : column;
  }

  [[nodiscard]] squares::Rows<T> square_of(Local<T> dst, uint32_t row, uint32_t column) const {
    const uint32_t pitch = to_nz_ ? kSide : splits_ ? padded(head_columns_) : width(false);
    return {dst[(column / pitch * rows_ + row) * pitch + column % pitch], pitch};
  }

  void move_rows(Local<T> dst, Local<T> src, Local<T> temp, uint32_t row) const {
    const LocalTensor<T> regrouped = temp[squares::kElements];
    const uint32_t columns = heads_ * head_columns_;
    for (uint32_t column = 0; column < columns;) {
      const uint32_t from = place(column, !splits_), to = place(column, splits_);
      if (from % kSide == 0)
        squares::turn<T>({temp, kSide}, {src[from * rows_ + row * kSide], kSide});
      const uint32_t run =
          ::min(kSide - ::max(from % kSide, to % kSide), head_columns_ - column % head_columns_);
      barrier();
      DataCopy(regrouped[to % kSide * kSide], temp[from % kSide * kSide], run * kSide);
      column += run;
      if (column < columns && place(column, splits_) % kSide != 0) continue;
      const uint32_t filled = to % kSide + run;
      if (filled < kSide)
        Duplicate(regrouped[filled * kSide], T(0), static_cast<int32_t>((kSide - filled) * kSide));
      squares::turn<T>(square_of(dst, row, to - to % kSide), {regrouped, kSide});
    }
  }

  bool splits_;
  bool to_nz_;
  uint32_t batches_, heads_, head_columns_, rows_;
};

template <class T>
void transpose_matrix(Local<T> dst, Local<T> src, const ConfusionTransposeTiling& tiling) {
  using namespace squares;
  const uint32_t block = tiling.param0, height = tiling.param1, width = tiling.param2;
  require(height % kSide == 0 && width * sizeof(T) % ONE_BLK_SIZE == 0,
          "the sides of a matrix to transpose must be multiples of 16");
  for (uint32_t row = 0; row < tiling.param3 * kSide; row += kSide)
    turn_blocks<T>({dst[row], height, block * height}, {src[row * width], width, block},
                   tiling.param5);
}

}  // namespace tiletune::ascendc::lib

namespace AscendC {

using tiletune::ascendc::api::Transpose;

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& sharedTmpBuffer, TransposeType type,
               ConfusionTransposeTiling& tiling,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kTransposeWithTiling, T>(site);
  lib::require(
      type >= TransposeType::TRANSPOSE_NZ2ND_0213 && type <= TransposeType::TRANSPOSE_ND2ND_ONLY,
      "Transpose with a tiling has only the types from NZ2ND_0213 to ND2ND_ONLY");
  const auto temp = sharedTmpBuffer.ReinterpretCast<T>();
  if (type <= TransposeType::TRANSPOSE_NZ2NZ_0213) {
    lib::swap_heads_and_rows(dst, src, temp, type == TransposeType::TRANSPOSE_NZ2NZ_0213, tiling);
  } else if (type == TransposeType::TRANSPOSE_ND2ND_ONLY) {
    lib::transpose_matrix(dst, src, tiling);
  } else {
    lib::HeadRegrouping<T>(type, tiling).run(dst, src, temp);
  }
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType type,
               ConfusionTransposeTiling& tiling,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  Transpose(dst, src, tiletune::ascendc::lib::stack_buffer(), type, tiling, site);
}

template <class T>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint8_t>& sharedTmpBuffer, TransposeType type,
                        ConfusionTransposeTiling& tiling,
                        tiletune::emu::Site site = tiletune::emu::caller()) {
  Transpose(dst, src, sharedTmpBuffer, type, tiling, site);
}

template <class T>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType type,
                        ConfusionTransposeTiling& tiling,
                        tiletune::emu::Site site = tiletune::emu::caller()) {
  Transpose(dst, src, type, tiling, site);
}

}  // namespace AscendC
