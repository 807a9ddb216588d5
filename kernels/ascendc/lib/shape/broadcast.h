// AscendC::Broadcast, which used to be spelt BroadCast.
#pragma once

#include "kernels/ascendc/lib/tiles.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kBroadcast{
    "Broadcast",
    {DType::kI8, DType::kU8, DType::kF16, DType::kF32, DType::kI16, DType::kU16, DType::kI32,
     DType::kU32},
    {DType::kI8, DType::kU8, DType::kF16, DType::kBf16, DType::kF32, DType::kI16, DType::kU16,
     DType::kI32, DType::kU32},
    {},
    kNumberTypes,
    "Also BroadCast. Rank 1 or 2. A row that is repeated must be whole blocks, except on v350"};

inline constexpr Interface kBroadcastWithTiling{
    "Broadcast with a BroadcastTiling", {}, {}, {}, kNumberTypes, "Of rank 1 to 9"};

inline void broadcast_in_registers(Argument y, Argument x, uint32_t rank, const uint32_t* extents,
                                   const uint32_t* source_extents) {
  require(rank >= 1 && rank <= Axes::kMost, "the rank must be 1 to 9");
  FunctionCall call{Function::kBroadcast, {y, x}, 0};
  call.axes.rank = rank;
  for (uint32_t axis = 0; axis < rank; ++axis) {
    require(source_extents[axis] == 1 || source_extents[axis] == extents[axis],
            "each extent of the source must be 1 or that of the result");
    call.axes.extents[axis] = extents[axis];
    call.axes.source_extents[axis] = source_extents[axis];
  }
  in_registers(call);
}

namespace tiles {

// Fills each row from its own block. In counter mode, each repeat of a Copy is a whole row.
template <class T>
void repeat_blocks(Extent e, const Rows<T>& to, const LocalTensor<T>& blocks) {
  if (!chip().vector_copy) return copy_rows(e, to, {blocks, kBlockOf<T>, true});
  matrix::set_count(e.columns);
  for (uint32_t row = 0; row < e.rows; row += MAX_REPEAT_TIMES)
    Copy<T, false>(to.at(row, 0), blocks[row * kBlockOf<T>], MASK_PLACEHOLDER,
                   least(MAX_REPEAT_TIMES, e.rows - row),
                   CopyRepeatParams(1, 0, to.row_stride(), 1));
  SetMaskNorm();
}

// A repeat copies one block to eight rows, where the strides allow it.
template <class T>
void repeat_row(const Rows<T>& to, const LocalTensor<T>& row, uint32_t rows) {
  if (!to.has_short_stride()) return copy_rows<T>({rows, to.pitch}, to, {row});
  for (uint32_t first = 0; first < rows; first += DEFAULT_BLK_NUM) {
    Adds(to.at(first, 0), row, T(0), uint64_t{least(DEFAULT_BLK_NUM, rows - first) * kBlockOf<T>},
         to.row_stride(), UnaryRepeatParams(to.row_stride(), 0, 1, 1));
  }
}

// Each fill starts at a block, within the row before, which is therefore filled later.
template <class T>
void fill_row_by_row(const LocalTensor<T>& y, const LocalTensor<T>& x, Extent e) {
  order<HardEvent::V_S>();
  for (uint32_t row = e.rows; row-- > 0;) {
    const uint32_t start = whole(row * e.columns, kBlockOf<T>);
    const T value = x.GetValue(row);
    order<HardEvent::S_V>();
    Duplicate(y[start], value, (row + 1) * e.columns - start);
    if (start != row * e.columns) barrier();
  }
}

// A round turns values into blocks and blocks into rows, and packs rows that end inside a block.
// The last rows go first, so that y may be x.
template <class T>
void repeat_column(const LocalTensor<T>& y, const LocalTensor<T>& x, Extent e,
                   const LocalTensor<T>& temp) {
  constexpr uint32_t kBlock = kBlockOf<T>;
  const uint32_t pitch = padded(e.columns, kBlock), loose = pitch == e.columns ? 0 : pitch;
  const bool all_fit = padded(e.rows, DEFAULT_BLK_NUM) * kBlock + e.rows * loose <= temp.GetSize();
  const uint32_t most = all_fit ? e.rows : whole(temp.GetSize() / (kBlock + loose), kBlock);
  if (!chip().gather_mask_rows) {
    require(e.rows % kBlock == 0, "on this chip, the column that is repeated must be whole blocks");
    if (loose != 0 || most == 0) return fill_row_by_row(y, x, e);
  }
  require_temp(kBlock * (kBlock + loose) <= temp.GetSize());
  const LocalTensor<T> unpacked = temp[padded(most, DEFAULT_BLK_NUM) * kBlock];
  for (uint32_t round = pieces(e.rows, most); round-- > 0;) {
    const uint32_t first = round * most, rows = least(most, e.rows - first);
    const LocalTensor<T> to = loose == 0 ? y[first * pitch] : unpacked;
    spread_to_blocks(temp, x[first], rows, to[whole(rows - 1, kBlock) * pitch]);
    barrier();
    repeat_blocks<T>({rows, e.columns}, {to, pitch}, temp);
    barrier();
    if (loose == 0) continue;
    uint64_t kept = 0;
    GatherMask(y[first * e.columns], to, uint8_t{7}, true, e.columns,
               GatherMaskParams(1, rows, pitch / kBlock, 0), kept);
    barrier();
  }
}

template <class T>
void broadcast(const LocalTensor<T>& y, const LocalTensor<T>& x, Extent to, Extent from,
               int32_t axis, const LocalTensor<T>& temp) {
  const uint32_t count = to.rows * to.columns, given = from.rows * from.columns;
  if (count == 0) return;
  SetMaskNorm();
  if (given == count) {
    copy_run(y, x, count);
  } else if (given == 1) {
    fill_row_by_row(y, x, {1, count});
  } else if (axis == 1) {
    require(from.rows == to.rows && from.columns == 1, "axis 1 repeats a shape (m, 1) to (m, n)");
    repeat_column(y, x, to, temp);
  } else {
    require(from.columns == to.columns && from.rows == 1,
            "axis 0 repeats a shape (1, n) to (m, n)");
    require(to.columns % kBlockOf<T> == 0, "the row that is repeated must be a multiple of 32 B");
    require_temp(temp.GetSize() >= kBlockOf<T>);  // which the vendor's call fills with zeros
    const uint32_t there = same_place(y, x) ? 1 : 0;
    repeat_row<T>({y[there * to.columns], to.columns}, x, to.rows - there);
  }
  barrier();
  ResetMask();
}

// Nothing moves single bytes, so they travel as f16.
template <class T>
void broadcast_bytes(const LocalTensor<T>& y, const LocalTensor<T>& x, Extent to, Extent from,
                     int32_t axis, const LocalTensor<half>& temp) {
  const uint32_t count = to.rows * to.columns, given = from.rows * from.columns;
  const uint32_t result = padded(given, kBlockOf<half>);
  const uint32_t rest = result + padded(count, kBlockOf<half>);
  require_temp(rest <= temp.GetSize());
  Cast(temp, x, RoundMode::CAST_NONE, given);
  barrier();
  const LocalTensor<int16_t> bits = as<int16_t>(temp);
  broadcast(bits[result], bits, to, from, axis, bits[rest]);
  Cast(y, temp[result], RoundMode::CAST_NONE, count);
  barrier();
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

#define TILETUNE_BROADCAST(Name)                                                             \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                  \
  void Name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,                  \
            const uint32_t dstShape[dim], const uint32_t srcShape[dim],                      \
            LocalTensor<uint8_t>& sharedTmpBuffer,                                           \
            tiletune::emu::Site site = tiletune::emu::caller()) {                            \
    using namespace tiletune::ascendc::lib;                                                  \
    using tiles::as;                                                                         \
    const auto call = enter<kBroadcast, T>(site);                                            \
    require((dim == 1 || dim == 2) && (axis == 0 || axis == 1),                              \
            "the rank must be 1 or 2, and the axis 0 or 1");                                 \
    if (uses_registers())                                                                    \
      return broadcast_in_registers(dstLocal, srcLocal, dim, dstShape, srcShape);            \
    const tiles::Extent to{dim == 2 ? dstShape[0] : 1, dstShape[dim - 1]};                   \
    const tiles::Extent from{dim == 2 ? srcShape[0] : 1, srcShape[dim - 1]};                 \
    if constexpr (sizeof(T) == 1) {                                                          \
      tiles::broadcast_bytes(dstLocal, srcLocal, to, from, axis, as<half>(sharedTmpBuffer)); \
    } else {                                                                                 \
      using Bits = tiles::Bits<T>;                                                           \
      tiles::broadcast(as<Bits>(dstLocal), as<Bits>(srcLocal), to, from, axis,               \
                       as<Bits>(sharedTmpBuffer));                                           \
    }                                                                                        \
  }                                                                                          \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                  \
  void Name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,                  \
            const uint32_t dstShape[dim], const uint32_t srcShape[dim],                      \
            tiletune::emu::Site site = tiletune::emu::caller()) {                            \
    LocalTensor<uint8_t> rest = tiletune::ascendc::lib::stack_buffer();                      \
    Name<T, dim, axis>(dstLocal, srcLocal, dstShape, srcShape, rest, site);                  \
  }

namespace AscendC {

TILETUNE_BROADCAST(Broadcast)
TILETUNE_BROADCAST(BroadCast)

// The vendor's also holds merged axes and their strides, which are no part of its manual.
struct BroadcastTiling {
  uint32_t oriRank;
  uint32_t oriSrcShape[9], oriDstShape[9];
};

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape,
                            bool srcInnerPad, BroadcastTiling& tiling,
                            tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kBroadcastWithTiling, T>(site);
  require(rank >= 1 && rank <= Axes::kMost && (constRank == -1 || constRank == int64_t{rank}),
          "the rank must be 1 to 9, and that of constRank");
  require(!srcInnerPad, "srcInnerPad must be false");
  tiling.oriRank = rank;
  for (uint32_t axis = 0; axis < rank; ++axis) {
    tiling.oriSrcShape[axis] = srcShape[axis];
    tiling.oriDstShape[axis] = dstShape[axis];
  }
}

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr, bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* /*dstShape*/,
               const uint32_t* /*srcShape*/, BroadcastTiling* tiling,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kBroadcastWithTiling, T>(site);
  broadcast_in_registers(dst, src, tiling->oriRank, tiling->oriDstShape, tiling->oriSrcShape);
}

}  // namespace AscendC

#undef TILETUNE_BROADCAST
