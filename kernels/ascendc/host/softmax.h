// The host rules of the SoftMax family. The vendor's queries take the padded length of a row.
#pragma once

#include "kernels/ascendc/host/sizes.h"
#include "kernels/ascendc/lib/softmax/split.h"

namespace tiletune::ascendc::host {

using lib::softmax::Extents, lib::softmax::FlashV2Options, lib::softmax::Split;

// For `tmp-size`, whose shapes have no padding.
inline Extents padded_rows(const Query& query, int64_t value_bytes) {
  return {query.rows(), query.pitch(), query.element_bytes, value_bytes, query.in_registers()};
}
inline Extents padded_rows(const Query& query) { return padded_rows(query, query.element_bytes); }

// From one row at a time to all at once.
inline TempNeed floats_by_row(Extents e, int64_t row_floats) {
  return {4 * row_floats, 4 * row_floats * e.rows};
}

// In registers, all rows wait in the temp buffer at once, each with a block.
inline TempNeed all_rows(Extents e, int64_t least_floats = 0) {
  return {4 * std::max(least_floats, e.rows * (e.block_values() + e.pitch)),
          4 * std::max(least_floats, e.rows * softmax_floats(e))};
}
// What the paths for short rows and for NZ take.
inline int64_t tabled_floats(Extents e, int64_t table_floats = 8) {
  return e.rows * (table_floats + e.pitch) + 256 + up(e.rows, 8);
}

// LogSoftMax and SimpleSoftMax have these sizes too.
inline TempNeed softmax_sizes(Extents e) {
  return e.in_registers ? all_rows(e, tabled_floats(e)) : floats_by_row(e, softmax_floats(e));
}

inline TempNeed softmax_need(Extents e) {
  TempNeed need = softmax_sizes(e);
  if (!e.is_narrow() && !e.in_registers)
    need.warnings = {"the vendor asks for a copy of each row, which its f32 kernel never touches"};
  return need;
}

inline TempNeed softmax_flash_need(Extents e, bool is_update) {
  if (e.in_registers) return is_update ? all_rows(e) : softmax_sizes(e);
  return floats_by_row(e, flash_floats(e, is_update));
}

inline TempNeed softmax_grad_need(Extents e, bool is_front) {
  TempNeed need = floats_by_row(e, grad_floats(e, is_front));
  if (e.in_registers) need.min_bytes = (is_front ? 4 : 8) * up(e.rows, 64);
  return need;
}

inline TempNeed flash_v2_register_sizes(Extents e, FlashV2Options options) {
  if (!options.is_update) {
    return {all_rows(e, tabled_floats(e, options.is_basic_block ? 4 : 8)).min_bytes,
            softmax_sizes(e).max_bytes};
  }
  const int64_t tables = e.is_narrow() && e.value_bytes == 4 ? 3 : 2;
  const int64_t least = up(e.rows, 64) * (e.is_narrow() ? 2 : 1) +
                        e.rows * (tables * e.block_values() + (e.is_narrow() ? e.pitch : 0));
  const int64_t row_floats =
      options.is_basic_block && e.is_in_strips() ? lean_floats(e) : flash_v2_floats(e);
  return {4 * least, 4 * (e.rows <= 2 ? least : e.rows * row_floats)};
}

// With a basic block the maximum may lie below the minimum.
inline TempNeed flash_v2_sizes(Extents e, FlashV2Options options) {
  if (e.in_registers) return flash_v2_register_sizes(e, options);
  const bool is_blocked = options.is_basic_block && e.pitch % 64 == 0;
  const int64_t least_rows = options.is_packed ? std::min(32 / e.data_bytes, e.rows)
                             : is_blocked      ? 8
                                               : 1;
  const int64_t block_bytes = 4 * flash_v2_block_floats(e), plain_bytes = 4 * flash_v2_floats(e);
  return {least_rows * (is_blocked ? block_bytes : plain_bytes),
          is_blocked && e.is_in_strips() ? Split(e, e.rows).halved().rows() * block_bytes
                                         : e.rows * plain_bytes};
}

// The vendor's query answers even so.
inline TempNeed softmax_flash_v2_need(Extents e, FlashV2Options options) {
  if (e.value_bytes < e.data_bytes) return refused("f16 statistics need f16 data");
  return flash_v2_sizes(e, options);
}

inline TempNeed softmax_flash_v3_need(Extents e, bool is_update) {
  TempNeed need = e.in_registers
                      ? exactly(4 * e.rows * (64 + e.pitch + (is_update ? e.block_values() : 0)))
                      : floats_by_row(e, flash_v3_floats(e));
  if (!lib::softmax::suits_flash_v3(e.rows, e.pitch)) {
    need.warnings = {
        "the kernel is documented only for rows of 512 or more in multiples of 64, and for a "
        "multiple of 8 rows"};
  }
  return need;
}

// SoftMax, LogSoftMax, SoftmaxFlash and SoftmaxGrad aim at basic blocks unasked.
inline Split usual_split(Extents e, int64_t row_floats, int64_t bytes) {
  return Split::within(e, row_floats, bytes).in_multiples().as_basic_blocks();
}
inline Split softmax_split(Extents e, int64_t bytes) {
  return usual_split(e, softmax_floats(e), bytes);
}
inline Split softmax_flash_split(Extents e, bool is_update, int64_t bytes) {
  return usual_split(e, flash_floats(e, is_update), bytes);
}
inline Split softmax_grad_split(Extents e, bool is_front, int64_t bytes) {
  return usual_split(e, grad_floats(e, is_front), bytes);
}
inline Split softmax_flash_v2_split(Extents e, FlashV2Options options, int64_t bytes) {
  return flash_v2_split(e, options, flash_v2_block_floats(e), bytes);
}
inline Split softmax_flash_v3_split(Extents e, int64_t bytes) {
  return Split::within(e, flash_v3_floats(e), bytes).in_multiples();
}

// A shape as the vendor's functions get it. They answer a bad one with 0, or leave the tiling be.
class GivenRows {
 public:
  GivenRows(const ge::Shape& shape, uint32_t data_bytes, uint32_t value_bytes) {
    const auto is_known = [](uint32_t bytes) { return bytes == 2 || bytes == 4; };
    if (shape.GetShapeSize() <= 0 || !is_known(data_bytes) || !is_known(value_bytes)) return;
    const Query query(shape.GetDims(), data_bytes);
    extents_ = {query.rows(), query.columns(), data_bytes, value_bytes, query.in_registers()};
  }
  GivenRows(const ge::Shape& shape, uint32_t bytes) : GivenRows(shape, bytes, bytes) {}

  template <class Rule, class... Options>
  [[nodiscard]] uint32_t least(Rule rule, Options... options) const {
    return extents_ ? static_cast<uint32_t>(rule(*extents_, options...).min_bytes) : 0;
  }
  template <class Rule, class... Options>
  [[nodiscard]] uint32_t most(Rule rule, Options... options) const {
    return extents_ ? static_cast<uint32_t>(rule(*extents_, options...).max_bytes) : 0;
  }
  template <class Tiling, class Rule, class... Options>
  void tile(Tiling& tiling, Rule rule, Options... options) const {
    if (extents_) tiling = rule(*extents_, options...).template tiling<Tiling>();
  }

 private:
  std::optional<Extents> extents_;
};

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                     bool /*isReuseSource*/) {
  namespace host = tiletune::ascendc::host;
  return host::GivenRows(srcShape, dataTypeSize).least(host::softmax_need);
}
inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                     bool /*isReuseSource*/) {
  namespace host = tiletune::ascendc::host;
  return host::GivenRows(srcShape, dataTypeSize).most(host::softmax_need);
}
inline void SoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize,
                              uint32_t localWorkSpaceSize, tiling::SoftMaxTiling& softmaxTiling) {
  namespace host = tiletune::ascendc::host;
  host::GivenRows(srcShape, dataTypeSize)
      .tile(softmaxTiling, host::softmax_split, localWorkSpaceSize);
}

inline bool IsBasicBlockInSoftMax(tiling::SoftMaxTiling& tiling, uint32_t dataTypeSize = 2) {
  return dataTypeSize != 0 && tiling.tailM == 0 && tiling.srcK % 64 == 0 &&
         tiling.srcK >= 256 / dataTypeSize && tiling.srcK < 2048;
}

inline uint32_t GetLogSoftMaxMinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                        bool isReuseSource) {
  return GetSoftMaxMinTmpSize(srcShape, dataTypeSize, isReuseSource);
}
inline uint32_t GetLogSoftMaxMaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                        bool isReuseSource) {
  return GetSoftMaxMaxTmpSize(srcShape, dataTypeSize, isReuseSource);
}
inline void LogSoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                 uint32_t localWorkSpaceSize,
                                 tiling::LogSoftMaxTiling& softmaxTiling) {
  namespace host = tiletune::ascendc::host;
  host::GivenRows(srcShape, dataTypeSize)
      .tile(softmaxTiling, host::softmax_split, localWorkSpaceSize);
}

inline uint32_t GetSoftMaxFlashMinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                          bool isUpdate, bool /*isReuseSource*/) {
  namespace host = tiletune::ascendc::host;
  return host::GivenRows(srcShape, dataTypeSize).least(host::softmax_flash_need, isUpdate);
}
inline uint32_t GetSoftMaxFlashMaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                          bool isUpdate, bool /*isReuseSource*/) {
  namespace host = tiletune::ascendc::host;
  return host::GivenRows(srcShape, dataTypeSize).most(host::softmax_flash_need, isUpdate);
}
inline void SoftMaxFlashTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                   uint32_t localWorkSpaceSize,
                                   tiling::SoftMaxTiling& softmaxFlashTiling,
                                   bool isUpdate = false) {
  namespace host = tiletune::ascendc::host;
  host::GivenRows(srcShape, dataTypeSize)
      .tile(softmaxFlashTiling, host::softmax_flash_split, isUpdate, localWorkSpaceSize);
}

inline uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                         bool isFront, bool /*isReuseSource*/) {
  namespace host = tiletune::ascendc::host;
  return host::GivenRows(srcShape, dataTypeSize).least(host::softmax_grad_need, isFront);
}
inline uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                         bool isFront, bool /*isReuseSource*/) {
  namespace host = tiletune::ascendc::host;
  return host::GivenRows(srcShape, dataTypeSize).most(host::softmax_grad_need, isFront);
}
inline void SoftMaxGradTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                  uint32_t localWorkSpaceSize,
                                  tiling::SoftMaxTiling& softmaxGradTiling, bool isFront = false) {
  namespace host = tiletune::ascendc::host;
  host::GivenRows(srcShape, dataTypeSize)
      .tile(softmaxGradTiling, host::softmax_grad_split, isFront, localWorkSpaceSize);
}

inline uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize1,
                                            uint32_t dataTypeSize2, bool isUpdate,
                                            bool isBasicBlock = false,
                                            bool isFlashOutputBrc = false) {
  namespace host = tiletune::ascendc::host;
  return host::GivenRows(srcShape, dataTypeSize1, dataTypeSize2)
      .least(host::flash_v2_sizes, host::FlashV2Options{isBasicBlock, isFlashOutputBrc, isUpdate});
}
inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize1,
                                            uint32_t dataTypeSize2, bool isUpdate,
                                            bool isBasicBlock = false,
                                            bool isFlashOutputBrc = false) {
  namespace host = tiletune::ascendc::host;
  return host::GivenRows(srcShape, dataTypeSize1, dataTypeSize2)
      .most(host::flash_v2_sizes, host::FlashV2Options{isBasicBlock, isFlashOutputBrc, isUpdate});
}
inline void SoftMaxFlashV2TilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize1,
                                     uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                     tiling::SoftMaxTiling& softmaxFlashTiling, bool /*isUpdate*/,
                                     bool isBasicBlock = false, bool isFlashOutputBrc = false) {
  namespace host = tiletune::ascendc::host;
  host::GivenRows(srcShape, dataTypeSize1, dataTypeSize2)
      .tile(softmaxFlashTiling, host::softmax_flash_v2_split,
            host::FlashV2Options{isBasicBlock, isFlashOutputBrc}, localWorkSpaceSize);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize1,
                                           uint32_t dataTypeSize2, uint32_t& maxValue,
                                           uint32_t& minValue, bool isUpdate,
                                           bool /*isBasicBlock*/ = false) {
  namespace host = tiletune::ascendc::host;
  if (dataTypeSize1 != 2) return;
  const host::GivenRows rows(srcShape, dataTypeSize1, dataTypeSize2);
  maxValue = rows.most(host::softmax_flash_v3_need, isUpdate);
  minValue = rows.least(host::softmax_flash_v3_need, isUpdate);
}
inline void SoftMaxFlashV3TilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize1,
                                     uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                     tiling::SoftMaxTiling& softmaxFlashV3Tiling, bool /*isUpdate*/,
                                     bool /*isBasicBlock*/ = false) {
  namespace host = tiletune::ascendc::host;
  if (dataTypeSize1 != 2) return;
  host::GivenRows(srcShape, dataTypeSize1, dataTypeSize2)
      .tile(softmaxFlashV3Tiling, host::softmax_flash_v3_split, localWorkSpaceSize);
}

}  // namespace AscendC
