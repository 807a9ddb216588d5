// DataCopy between rows in global memory (ND) and columns of blocks in UB (NZ).
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace AscendC {

struct Nd2NzParams {
  Nd2NzParams() = default;
  Nd2NzParams(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrix,
              uint16_t srcRow, uint16_t dstColumn, uint16_t dstRow, uint16_t dstMatrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(srcMatrix),
        srcDValue(srcRow),
        dstNzC0Stride(dstColumn),
        dstNzNStride(dstRow),
        dstNzMatrixStride(dstMatrix) {}

  uint16_t ndNum = 0, nValue = 0, dValue = 0, srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;  // in blocks
  uint16_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrix,
                  uint16_t srcColumn, uint16_t dstRow, uint16_t dstMatrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(srcMatrix),
        srcNStride(srcColumn),
        dstDStride(dstRow),
        dstNdMatrixStride(dstMatrix) {}

  uint16_t ndNum = 1, nValue = 0, dValue = 0;
  uint16_t srcNdMatrixStride = 1;  // in 256 elements
  uint16_t srcNStride = 0;         // in 16 elements
  uint16_t dstDStride = 0, dstNdMatrixStride = 1;
};

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kNdToNz{"DataCopy with Nd2NzParams",
                                   kMovable,
                                   {DType::kF16, DType::kBf16, DType::kF32, DType::kI8, DType::kU8,
                                    DType::kI16, DType::kU16, DType::kI32, DType::kU32},
                                   {},
                                   kAnyUpTo32,
                                   "From global memory to UB"};
inline constexpr Interface kNzToNd{
    "DataCopy with Nz2NdParamsFull",
    {DType::kF16, DType::kF32, DType::kI16, DType::kU16, DType::kI32, DType::kU32},
    kAny16Or32,
    {},
    kEveryType};

// The same run of each of many rows. Pitches count elements.
struct ColumnOfRuns {
  uint32_t rows;
  uint32_t run;
  uint32_t dst_pitch;
  uint32_t src_pitch;
};

template <class T, class To, class From>
void copy_column(const To& dst, const From& src, ColumnOfRuns column) {
  constexpr uint32_t kPerBlock = emu::kBlockBytes / sizeof(T);
  const auto is_even = [&](uint32_t pitch) {
    return pitch >= column.run && pitch % kPerBlock == 0;
  };
  const auto blocks = [](uint32_t elements) { return static_cast<uint16_t>(elements / kPerBlock); };
  const uint32_t at_once = is_even(column.dst_pitch) && is_even(column.src_pitch) ? 4095 : 1;
  for (uint32_t row = 0; row < column.rows; row += at_once) {
    DataCopy(dst[row * column.dst_pitch], src[row * column.src_pitch],
             DataCopyParams(static_cast<uint16_t>(min(at_once, column.rows - row)),
                            blocks(column.run), blocks(column.src_pitch - column.run),
                            blocks(column.dst_pitch - column.run)));
  }
}

// The last column, where the rows end within a block. The rest of each block becomes zero.
template <class T>
void load_short_column(Local<T> dst, Global<T> src, ColumnOfRuns column) {
  constexpr uint32_t kPerBlock = emu::kBlockBytes / sizeof(T);
  if (chip().padded_copies) {
    const uint32_t at_once = column.src_pitch >= column.run ? 4095 : 1;
    const uint32_t run_bytes = column.run * sizeof(T);
    const uint32_t gap_bytes = at_once == 1 ? 0 : (column.src_pitch - column.run) * sizeof(T);
    for (uint32_t row = 0; row < column.rows; row += at_once) {
      DataCopyPad(
          dst[row * column.dst_pitch], src[row * column.src_pitch],
          DataCopyExtParams(static_cast<uint16_t>(min(at_once, column.rows - row)), run_bytes,
                            gap_bytes, column.dst_pitch / kPerBlock - 1, 0),
          DataCopyPadExtParams<T>(true, 0, static_cast<uint8_t>(kPerBlock - column.run), T(0)));
    }
    return;
  }
  // A whole block would reach beyond the matrix, so the scalar unit moves these.
  PipeBarrier<PIPE_ALL>();
  for (uint32_t row = 0; row < column.rows; ++row) {
    for (uint32_t i = 0; i < kPerBlock; ++i)
      dst.SetValue(row * column.dst_pitch + i,
                   i < column.run ? src.GetValue(row * column.src_pitch + i) : T(0));
  }
  PipeBarrier<PIPE_ALL>();
}

}  // namespace tiletune::ascendc::lib

// Beside the other forms, so that only a mention of their parameters brings this header in.
namespace tiletune::ascendc::api {

template <class T>
void DataCopy(Local<T> dst, Global<T> src, const Nd2NzParams& p, Site site = emu::caller()) {
  constexpr uint32_t kPerBlock = emu::kBlockBytes / sizeof(T);
  const auto call = lib::enter<lib::kNdToNz, T>(site);
  lib::require(p.ndNum <= 4095 && p.nValue <= 16384, "ndNum may be 4095 at most, and nValue 16384");
  lib::require(p.dstNzNStride >= 1 && p.dstNzNStride <= 16384 && p.dstNzC0Stride <= 16384,
               "dstNzNStride and dstNzC0Stride must be 1 to 16384");
  for (uint32_t matrix = 0; matrix < p.ndNum; ++matrix) {
    for (uint32_t at = 0; at < p.dValue; at += kPerBlock) {
      const auto to = dst[matrix * p.dstNzMatrixStride + at * p.dstNzC0Stride];
      const auto from = src[matrix * p.srcNdMatrixStride + at];
      const lib::ColumnOfRuns column{p.nValue, min(kPerBlock, p.dValue - at),
                                     p.dstNzNStride * kPerBlock, p.srcDValue};
      if (column.run == kPerBlock) {
        lib::copy_column<T>(to, from, column);
      } else {
        lib::load_short_column(to, from, column);
      }
    }
  }
}

template <class T>
void DataCopy(Global<T> dst, Local<T> src, const Nz2NdParamsFull& p, Site site = emu::caller()) {
  constexpr uint32_t kWidth = 16;  // of a column, whatever the type
  const auto call = lib::enter<lib::kNzToNd, T>(site);
  lib::require(p.ndNum <= 4095 && p.nValue <= 8192 && p.srcNStride <= 4096,
               "ndNum may be 4095 at most, nValue 8192 and srcNStride 4096");
  lib::require(p.dValue % kWidth == 0 && p.dValue <= 8192,
               "dValue must be a multiple of 16, and 8192 at most");
  for (uint32_t matrix = 0; matrix < p.ndNum; ++matrix) {
    for (uint32_t at = 0; at < p.dValue; at += kWidth) {
      lib::copy_column<T>(dst[matrix * p.dstNdMatrixStride + at],
                          src[matrix * p.srcNdMatrixStride * kWidth * kWidth + at * p.srcNStride],
                          {p.nValue, kWidth, p.dstDStride, kWidth});
    }
  }
}

}  // namespace tiletune::ascendc::api
