// The host's side of Sort and TopK. Neither gains from more than its least temp buffer.
#pragma once

#include "kernels/ascendc/host/sizes.h"
#include "kernels/ascendc/lib/sort/top_k_mode.h"

namespace tiletune::ascendc::host {

// The vendor sizes records as proposals where the chip has them, and on v300.
inline bool sizes_proposals(const Query& q) {
  return q.chip->region_proposals || q.chip->other_library != nullptr;
}

inline TempNeed concat_need(const Query& q) {
  const int64_t bytes = sizes_proposals(q) ? 8 * q.elements() * q.element_bytes : 0;
  return {bytes, bytes};
}

inline TempNeed sort_need(const Query& q) {
  const int64_t bytes = 8 * q.elements() * (sizes_proposals(q) ? q.element_bytes : 1);
  return {bytes, bytes};
}

// 0 for a type that a radix sort does not take.
inline int64_t sorted_bytes(ge::DataType type) {
  switch (type) {
    case ge::DT_INT8:
    case ge::DT_UINT8:
      return 1;
    case ge::DT_INT16:
    case ge::DT_UINT16:
    case ge::DT_FLOAT16:
    case ge::DT_BF16:
      return 2;
    case ge::DT_INT32:
    case ge::DT_UINT32:
    case ge::DT_FLOAT:
      return 4;
    case ge::DT_INT64:
    case ge::DT_UINT64:
      return 8;
    default:
      return 0;
  }
}

// Buckets, and for each element its place and digit, and copies unless the source may be destroyed.
inline TempNeed radix_sort_need(const Query& q, int64_t given_index_bytes, bool gives_indices) {
  const bool numbers_itself = gives_indices && given_index_bytes == 0;
  const int64_t copies = q.reuses_source ? 0 : q.element_bytes + given_index_bytes;
  const int64_t each =
      q.element_bytes == 1 ? (numbers_itself ? 5 : 7) : (numbers_itself ? 11 : 7) + copies;
  return exactly(512 + each * up(q.elements(), 32));
}

struct TopKChoices {
  bool has_indices = false;
  bool is_small = false;
  bool is_largest = true;
};

inline TempNeed top_k_need(const Query& q, TopKChoices choices) {
  const int64_t sorted_at_once = choices.is_small ? q.elements() : q.columns();
  int64_t bytes = 0;
  if (q.chip->region_proposals) {
    bytes = sorted_at_once * (16 * q.element_bytes + (choices.is_small ? 0 : 4));
  } else if (q.in_registers()) {
    bytes = sorted_at_once * ((choices.is_small ? 8 : 16) + (choices.has_indices ? 0 : 4));
  } else {
    const int64_t record_bytes = !choices.is_small ? 16 : choices.is_largest ? 8 : 12;
    bytes = sorted_at_once * (record_bytes + (choices.has_indices ? 0 : 4)) +
            (choices.is_small ? 64 : 0);
  }
  return {bytes, bytes};
}

// Word `index` of a pattern that keeps lane `lane` of each of the first k records.
inline uint32_t top_k_pattern(int32_t k, int lanes_per_record, int lane, int word_bits, int index) {
  uint32_t word = 0;
  for (int bit = lane; bit < word_bits; bit += lanes_per_record) {
    if ((index * word_bits + bit) / lanes_per_record < k) word |= 1U << bit;
  }
  return word;
}

// Offsets and sizes count elements of the data's type.
class TopKTiler {
 public:
  TopKTiler(const Query& q, int32_t k, TopKChoices choices, AscendC::tiling::TopkTiling& tiling)
      : t_(tiling),
        choices_(choices),
        k_(k),
        rows_(static_cast<int32_t>(q.rows())),
        inner_(static_cast<int32_t>(q.columns())),
        bytes_(static_cast<int32_t>(q.element_bytes)),
        of_proposals_(q.chip->region_proposals),
        in_registers_(q.in_registers()),
        record_(of_proposals_ ? 8 : 8 / bytes_) {}

  void fill() {
    const int32_t sorted_at_once = choices_.is_small ? rows_ * inner_ : inner_;
    t_.innerDataSize = sorted_at_once * record_;
    if (in_registers_) return fill_for_registers(sorted_at_once);
    if (choices_.is_small || !of_proposals_) t_.allDataSize = rows_ * inner_;
    if (!choices_.is_small || !of_proposals_) t_.kAlignFourBytes = static_cast<int32_t>(up(k_, 8));
    if (!choices_.is_small || of_proposals_) {
      t_.sortRepeat = sorted_at_once / (of_proposals_ ? 16 : 32);
      t_.copyUbToUbBlockCount = t_.innerDataSize * bytes_ / 32;
      t_.tmpLocalSize = 2 * t_.innerDataSize;
    }
    if (!choices_.is_small) return fill_normal();
    t_.maskOffset = rows_ * k_;
    of_proposals_ ? fill_small_proposals() : fill_small_pairs();
  }

 private:
  void fill_for_registers(int32_t sorted_at_once) {
    t_.allDataSize = rows_ * inner_;
    const int32_t records = t_.innerDataSize * (choices_.is_small ? 1 : 2);
    t_.tmpLocalSize = records + (choices_.has_indices ? 0 : sorted_at_once * 4 / bytes_);
    t_.maskOffset = rows_ * k_;
    if (choices_.is_small) return;
    t_.sortRepeat = inner_ / 32;
    t_.kAlignFourBytes = static_cast<int32_t>(up(k_, 8));
    t_.kAlignTwoBytes = static_cast<int32_t>(up(k_, 16));
    t_.maskOffset = rows_ * (bytes_ == 2 ? t_.kAlignTwoBytes : t_.kAlignFourBytes);
    t_.maskVreducev2FourBytes = 2 * k_;
    t_.maskVreducev2TwoBytes = 4 * k_;
    if (!choices_.has_indices) t_.srcIndexOffset = records;
  }

  void fill_normal() {
    t_.kAlignTwoBytes = static_cast<int32_t>(up(k_, 16));
    t_.maskOffset = rows_ * (bytes_ == 2 ? t_.kAlignTwoBytes : t_.kAlignFourBytes);
    t_.mrgSortRepeat = inner_ / 4;
    t_.mrgSortSrc1offset = record_;
    t_.mrgSortSrc2offset = 2 * record_;
    t_.mrgSortSrc3offset = 3 * record_;
    if (of_proposals_ || !choices_.has_indices) {
      t_.srcIndexOffset = t_.tmpLocalSize;
      t_.tmpLocalSize += inner_ * 4 / bytes_;
    }
    if (of_proposals_) return;
    t_.maskVreducev2FourBytes = 2 * k_;
    t_.maskVreducev2TwoBytes = 4 * k_;
    t_.mrgSortTwoQueueSrc1Offset = record_;
    t_.mrgFourQueueTailPara1 = 2 * inner_;
    t_.mrgFourQueueTailPara2 = 4 / bytes_;
  }

  void fill_small_proposals() {
    t_.topkNSmallSrcIndexOffset = t_.innerDataSize + t_.allDataSize;
    t_.srcIndexOffset = t_.innerDataSize + t_.allDataSize * (bytes_ == 4 ? 1 : 2);
    t_.mrgSortTwoQueueSrc1Offset = 16 * record_;
    t_.mrgSortSrc1offset = inner_ * record_;
    t_.vreduceIdxMask0 = top_k_pattern(k_, 1, 0, 32, 0);
    t_.vreduceValMask0 = top_k_pattern(k_, 1, 0, 8 * bytes_, 0);
    if (bytes_ == 2) t_.vreduceValMask1 = top_k_pattern(k_, 1, 0, 16, 1);
  }

  void fill_small_pairs() {
    t_.topkMrgSrc1MaskSizeOffset = t_.innerDataSize + (choices_.is_largest ? 0 : t_.allDataSize);
    t_.tmpLocalSize = t_.topkMrgSrc1MaskSizeOffset + 64 / bytes_;
    if (!choices_.has_indices) {
      t_.topkNSmallSrcIndexOffset = t_.tmpLocalSize;
      t_.tmpLocalSize += t_.allDataSize * 4 / bytes_;
    }
    t_.vreduceIdxMask0 = top_k_pattern(k_, 2, 1, 32, 0);
    t_.vreduceIdxMask1 = top_k_pattern(k_, 2, 1, 32, 1);
    if (bytes_ == 4) {
      t_.vreduceValMask0 = top_k_pattern(k_, 2, 0, 32, 0);
      t_.vreduceValMask1 = top_k_pattern(k_, 2, 0, 32, 1);
      return;
    }
    int index = 0;
    for (uint16_t* word :
         {&t_.vreducehalfValMask0, &t_.vreducehalfValMask1, &t_.vreducehalfValMask2,
          &t_.vreducehalfValMask3, &t_.vreducehalfValMask4, &t_.vreducehalfValMask5,
          &t_.vreducehalfValMask6, &t_.vreducehalfValMask7})
      *word = static_cast<uint16_t>(top_k_pattern(k_, 4, 0, 16, index++));
  }

  AscendC::tiling::TopkTiling& t_;
  TopKChoices choices_;
  int32_t k_, rows_, inner_, bytes_;
  bool of_proposals_;
  bool in_registers_;
  int32_t record_;  // its elements
};

}  // namespace tiletune::ascendc::host

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };

struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

// It sizes the Sort that takes a SortConfig. On a chip without that, the vendor's leaves both
// values as they were, and its own sample then reads them.
inline void GetSortMaxMinTmpSize(const ge::Shape& srcShape, ge::DataType valueType,
                                 ge::DataType indexType, bool isReuseSource,
                                 const SortConfig& config, uint32_t& maxValue, uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  maxValue = minValue = 0;
  const Query q(srcShape.GetDims(), sorted_bytes(valueType), isReuseSource);
  if (!q.in_registers() || q.element_bytes == 0) return;
  const int64_t index_bytes = config.hasSrcIndex ? sorted_bytes(indexType) : 0;
  (config.type == SortType::MERGE_SORT ? exactly(8 * q.elements())
                                       : radix_sort_need(q, index_bytes, config.hasDstIndex))
      .give(maxValue, minValue);
}

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                 uint32_t elemCount, uint32_t dataTypeSize) {
  return static_cast<uint32_t>(
      tiletune::ascendc::host::concat_need({{elemCount}, dataTypeSize, false, platform.features()})
          .min_bytes);
}

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform,
                               uint32_t elemCount, uint32_t dataTypeSize) {
  return static_cast<uint32_t>(
      tiletune::ascendc::host::sort_need({{elemCount}, dataTypeSize, false, platform.features()})
          .min_bytes);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner,
                                 int32_t outter, bool isReuseSource, bool isInitIndex,
                                 TopKMode mode, bool isLargest, uint32_t dataTypeSize,
                                 uint32_t& maxValue, uint32_t& minValue) {
  return tiletune::ascendc::host::top_k_need(
             {{outter, inner}, dataTypeSize, isReuseSource, platform.features()},
             {isInitIndex, mode == TopKMode::TOPK_NSMALL, isLargest})
      .give(maxValue, minValue);
}

inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner,
                           int32_t outter, int32_t k, uint32_t dataTypeSize, bool isInitIndex,
                           TopKMode mode, bool isLargest, tiling::TopkTiling& topKTiling) {
  if (dataTypeSize != 2 && dataTypeSize != 4) return false;
  topKTiling = {};
  tiletune::ascendc::host::TopKTiler({{outter, inner}, dataTypeSize, false, platform.features()}, k,
                                     {isInitIndex, mode == TopKMode::TOPK_NSMALL, isLargest},
                                     topKTiling)
      .fill();
  return true;
}

}  // namespace AscendC
