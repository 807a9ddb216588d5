// DataCopy of evenly spaced slices of a tensor.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace AscendC {

// One axis, the innermost first. There a slice is burstLen blocks; on the others it is one index.
struct SliceInfo {
  SliceInfo() = default;
  SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t extent = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(extent) {}

  uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kSlicedCopy{
    "DataCopy with SliceInfo",
    kMovable,
    {DType::kF16, DType::kBf16, DType::kF32, DType::kI8, DType::kU8, DType::kI16, DType::kU16,
     DType::kI32, DType::kU32},
    {},
    kEveryType};

// The slices of one operand, as rows of equal runs.
class Slices {
 public:
  Slices(const SliceInfo* axes, uint32_t rank, const ShapeInfo& shape, uint32_t element_bytes)
      : axes_(axes),
        rank_(rank),
        run_(uint64_t{axes[0].burstLen} * emu::kBlockBytes / element_bytes) {
    require(rank >= 1 && rank <= K_MAX_DIM, "dimValue must be 1 to 8");
    require(run_ != 0, "burstLen must be positive");
    for (uint32_t axis = 0; axis < rank; ++axis) {
      const SliceInfo& slice = axes[axis];
      extents_[axis] = axes[0].shapeValue != 0 ? slice.shapeValue : shape.shape[axis];
      require(axis == 0 || slice.burstLen == 1, "burstLen must be 1 on all axes but the first");
      require(slice.startIndex <= slice.endIndex && (rank == 1 || slice.endIndex <= extents_[axis]),
              "a slice must have startIndex <= endIndex <= shapeValue");
    }
    require((reach(0) % pitch(0)) == 0,
            "startIndex to endIndex must hold whole slices of burstLen blocks");
  }

  uint64_t runs_in_row() const { return reach(0) / pitch(0); }
  uint64_t rows() const {
    uint64_t all = 1;
    for (uint32_t axis = 1; axis < rank_; ++axis) all *= reach(axis) / pitch(axis);
    return all;
  }
  // In elements.
  uint64_t start_of(uint64_t row, uint64_t run) const {
    uint64_t start = axes_[0].startIndex + run * pitch(0);
    uint64_t below = 1;
    for (uint32_t axis = 1; axis < rank_; ++axis) {
      const uint64_t count = reach(axis) / pitch(axis);
      below *= extents_[axis - 1];
      start += (axes_[axis].startIndex + row % count * pitch(axis)) * below;
      row /= count;
    }
    return start;
  }

 private:
  uint64_t pitch(uint32_t axis) const { return (axis == 0 ? run_ : 1) + axes_[axis].stride; }
  // With a gap after the last slice too.
  uint64_t reach(uint32_t axis) const {
    return uint64_t{axes_[axis].endIndex} - axes_[axis].startIndex + 1 + axes_[axis].stride;
  }

  const SliceInfo* axes_;
  uint32_t rank_;
  uint64_t run_;
  uint64_t extents_[K_MAX_DIM] = {};
};

// A row is one copy if its gaps are whole blocks, and otherwise one for each run.
template <class T, class To, class From>
void copy_slices(const To& dst, const From& src, const SliceInfo* dst_axes,
                 const SliceInfo* src_axes, uint32_t rank, Site site) {
  constexpr uint32_t kPerBlock = emu::kBlockBytes / sizeof(T);
  const auto call = enter<kSlicedCopy, T>(site);
  const Slices to(dst_axes, rank, dst.GetShapeInfo(), sizeof(T));
  const Slices from(src_axes, rank, src.GetShapeInfo(), sizeof(T));
  const uint64_t runs = from.runs_in_row();
  require(dst_axes[0].burstLen == src_axes[0].burstLen && to.runs_in_row() == runs &&
              to.rows() == from.rows(),
          "both operands must have the same burstLen and as many slices");
  const uint32_t src_gap = src_axes[0].stride, dst_gap = dst_axes[0].stride;
  const bool is_one_copy = src_gap % kPerBlock == 0 && dst_gap % kPerBlock == 0 && runs <= 4095 &&
                           max(src_gap, dst_gap) / kPerBlock <= UINT16_MAX;
  DataCopyParams bursts(1, static_cast<uint16_t>(src_axes[0].burstLen), 0, 0);
  if (is_one_copy) {
    bursts = {static_cast<uint16_t>(runs), bursts.blockLen,
              static_cast<uint16_t>(src_gap / kPerBlock),
              static_cast<uint16_t>(dst_gap / kPerBlock)};
  }
  for (uint64_t row = 0; row < from.rows(); ++row) {
    for (uint64_t run = 0; run < runs; run += bursts.blockCount)
      DataCopy(dst[to.start_of(row, run)], src[from.start_of(row, run)], bursts);
  }
}

}  // namespace tiletune::ascendc::lib

// Beside the other forms, so that only a mention of SliceInfo brings this header in.
namespace tiletune::ascendc::api {

template <class T>
void DataCopy(Local<T> dst, Global<T> src, const SliceInfo dstSlices[], const SliceInfo srcSlices[],
              uint32_t rank = 1, Site site = emu::caller()) {
  lib::copy_slices<T>(dst, src, dstSlices, srcSlices, rank, site);
}

template <class T>
void DataCopy(Global<T> dst, Local<T> src, const SliceInfo dstSlices[], const SliceInfo srcSlices[],
              uint32_t rank = 1, Site site = emu::caller()) {
  lib::copy_slices<T>(dst, src, dstSlices, srcSlices, rank, site);
}

}  // namespace tiletune::ascendc::api
