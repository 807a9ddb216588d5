// TopK: a whole sort of each row, of which the first k records are kept. The least values are the
// greatest of the negated row.
#pragma once

#include "kernels/ascendc/lib/sort/records.h"
#include "kernels/ascendc/lib/sort/top_k_mode.h"

namespace AscendC {

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;  // n, padded to a multiple of 32
  int32_t n;
};

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kTopK{
    "TopK",
    kHalfAndFloat,
    kHalfAndFloat,
    {},
    kHalfAndFloat,
    "Rows are a multiple of 32 up to 4096, or 32 in the small mode. NaN comes first."};

template <class T>
struct TopKCall {
  static constexpr uint32_t kSmallRow = 32;

  LocalTensor<T> values;
  LocalTensor<uint32_t> indices;
  LocalTensor<T> src;
  LocalTensor<uint32_t> src_indices;
  LocalTensor<T> temp;
  uint32_t k;
  const TopkTiling& tiling;
  TopKInfo shape;
  bool has_indices;
  bool is_largest;

  // Each row of the results is padded to whole blocks. `finished` may be null.
  void row_by_row(const LocalTensor<bool>* finished) {
    if (!has_indices) count_up(tiling.srcIndexOffset, shape.inner, 1);
    if (finished != nullptr) order<HardEvent::V_S>();
    const uint32_t value_pitch = sizeof(T) == 4 ? tiling.kAlignFourBytes : tiling.kAlignTwoBytes;
    const LocalTensor<T> halves[2] = {temp, temp[tiling.innerDataSize]};
    for (int32_t row = 0; row < shape.outter; ++row) {
      sort_runs(halves[0], halves[1], src[row * shape.inner], shape.inner, tiling.sortRepeat);
      const bool in_second = records::merge_runs(halves[0], halves[1], shape.inner);
      Local<T> sorted = halves[in_second ? 1 : 0];
      Local<T> room = halves[in_second ? 0 : 1];
      const auto row_indices = indices[row * tiling.kAlignFourBytes];
      records::take_scores(values[row * value_pitch], sorted, room, k);
      if (finished != nullptr && finished->GetValue(row)) {
        Duplicate(row_indices, static_cast<uint32_t>(shape.n), static_cast<int32_t>(k));
      } else {
        records::take_indices(row_indices, sorted, room, k);
      }
      restore_sign(values[row * value_pitch], k);
    }
  }

  // All rows are sorted by one instruction, and the results lie end to end.
  void small_rows() {
    if (uses_registers()) return small_rows_in_less_space();
    const uint32_t count = shape.outter * kSmallRow;
    const bool of_proposals = chip().region_proposals;
    if (!has_indices)
      count_up(of_proposals ? tiling.srcIndexOffset : tiling.topkNSmallSrcIndexOffset, kSmallRow,
               shape.outter);
    const LocalTensor<T> second = temp[tiling.innerDataSize];
    if (of_proposals) {
      sort_runs(second, temp, src, count, tiling.sortRepeat);
      keep_of_proposals(second, count);
    } else {
      sort_runs(temp, second, src, count, shape.outter);
      keep_of_pairs();
    }
    restore_sign(values, tiling.maskOffset);
  }

 private:
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>;

  // The temp buffer holds only the records, and then the indices. So the source is negated in place
  // and put back, and each row's first k records are picked by a count.
  void small_rows_in_less_space() {
    const int32_t count = shape.outter * kSmallRow;
    // At the end, the indices never lie on records that a larger call has left unread.
    const uint32_t index_length = count * sizeof(int32_t) / sizeof(T);
    const uint32_t room = temp.GetSize() / (ONE_BLK_SIZE / sizeof(T)) * (ONE_BLK_SIZE / sizeof(T));
    require(has_indices || room >= tiling.innerDataSize + index_length,
            "the temp buffer is too small; see `tiletune tmp-size top_k`");
    if (!has_indices) count_up(room - index_length, kSmallRow, shape.outter);
    sort_runs(temp, src, src, count, shape.outter);
    restore_sign(src, count);
    const GatherMaskParams rows(1, static_cast<uint16_t>(shape.outter), 8, 0);
    uint64_t kept = 0;
    GatherMask(values, temp, uint8_t{sizeof(T) == 4 ? 1 : 3}, true, k * 8 / sizeof(T), rows, kept);
    GatherMask(indices, temp.template ReinterpretCast<uint32_t>(), uint8_t{2}, true, 2 * k, rows,
               kept);
    restore_sign(values, tiling.maskOffset);
  }

  void count_up(uint32_t temp_offset, uint32_t length, uint32_t rows) {
    const auto counted = temp[temp_offset].template ReinterpretCast<int32_t>();
    CreateVecIndex(counted, 0, length);
    barrier();
    if (rows > 1)
      Adds(counted[length], counted, 0, uint64_t{length}, static_cast<uint8_t>(rows - 1),
           {1, 1, 4, 0});
    src_indices = counted.template ReinterpretCast<uint32_t>();
  }

  void sort_runs(Local<T> sorted, Local<T> room, LocalTensor<T> scores, uint32_t count,
                 int32_t repeats) const {
    barrier();
    if (!is_largest) {
      // Proposals are made in `room`, so their scores must wait elsewhere.
      Local<T> negated = chip().region_proposals ? sorted : room;
      Muls(negated, scores, T(-1), static_cast<int32_t>(count));
      barrier();
      scores = negated;
    }
    records::sort_runs(sorted, records::prepare(scores, room, repeats), src_indices, repeats);
    barrier();
  }

  void restore_sign(Local<T> kept, uint32_t count) const {
    barrier();
    if (!is_largest) Muls(kept, kept, T(-1), static_cast<int32_t>(count));
  }

  // A row is one repeat, of which the tiling's patterns keep the first k scores and indices.
  void keep_of_pairs() const {
    const TopkTiling& t = tiling;
    const auto score_bits = temp[t.topkMrgSrc1MaskSizeOffset].template ReinterpretCast<Bits>();
    const auto index_bits = score_bits.template ReinterpretCast<uint32_t>()[ONE_BLK_FLOAT_NUM];
    const uint32_t of_floats[] = {t.vreduceValMask0, t.vreduceValMask1};
    const uint32_t of_halves[] = {
        t.vreducehalfValMask0, t.vreducehalfValMask1, t.vreducehalfValMask2, t.vreducehalfValMask3,
        t.vreducehalfValMask4, t.vreducehalfValMask5, t.vreducehalfValMask6, t.vreducehalfValMask7};
    order<HardEvent::V_S>();
    for (uint32_t i = 0; i < (sizeof(T) == 4 ? 2 : 8); ++i)
      score_bits.SetValue(i, (sizeof(T) == 4 ? of_floats : of_halves)[i]);
    index_bits.SetValue(0, t.vreduceIdxMask0);
    index_bits.SetValue(1, t.vreduceIdxMask1);
    order<HardEvent::S_V>();
    const GatherMaskParams rows(1, static_cast<uint16_t>(shape.outter), 8, 0);
    uint64_t kept = 0;
    GatherMask(values, temp, score_bits, false, 0, rows, kept);
    GatherMask(indices, temp.template ReinterpretCast<uint32_t>(), index_bits, false, 0, rows,
               kept);
  }

  // A row is two runs. Once they are merged, their place holds the fields and the pattern.
  void keep_of_proposals(Local<T> runs, uint32_t count) const {
    for (uint32_t at = 0; at < 8 * count; at += 8 * kSmallRow)
      records::merge_group(temp[at], runs[at], records::run_length(), kSmallRow);
    barrier();
    const auto all_indices = runs[count].template ReinterpretCast<uint32_t>();
    const auto bits = all_indices[count];
    records::extract(runs, all_indices, temp, tiling.sortRepeat);
    order<HardEvent::V_S>();
    for (uint32_t row = 0; row < 4; ++row) bits.SetValue(row, tiling.vreduceIdxMask0);
    order<HardEvent::S_V>();
    uint64_t kept = 0;
    GatherMask(values, runs, bits.template ReinterpretCast<Bits>(), true, count, {1, 1, 8, 0},
               kept);
    GatherMask(indices, all_indices, bits, true, count, {1, 1, 8, 0}, kept);
  }
};

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex,
          const LocalTensor<T>& src, const LocalTensor<int32_t>& srcIndex,
          const LocalTensor<bool>& finish, const LocalTensor<uint8_t>& tmp, int32_t k,
          const TopkTiling& tiling, const TopKInfo& info, bool isLargest = true,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kTopK, T>(site);
  constexpr bool kIsSmall = topkMode == TopKMode::TOPK_NSMALL;
  lib::require(info.inner > 0 && info.inner % 32 == 0 && info.inner <= (kIsSmall ? 32 : 4096),
               "inner must be a multiple of 32 up to 4096, and 32 in the small mode");
  lib::require(info.outter >= 1 && 1 <= k && k <= info.n && info.n <= info.inner,
               "TopK needs a row, and 1 <= k <= n <= inner");
  lib::require(!kIsSmall || info.outter <= MAX_REPEAT_TIMES,
               "the small mode takes at most 255 rows");
  lib::require(isInitIndex || sizeof(T) == 4 || info.inner <= 2048 ||
                   !tiletune::ascendc::chip().region_proposals,
               "this chip numbers at most 2048 halves");
  lib::TopKCall<T> top{dstValue,
                       dstIndex.ReinterpretCast<uint32_t>(),
                       src,
                       srcIndex.ReinterpretCast<uint32_t>(),
                       tmp.ReinterpretCast<T>(),
                       static_cast<uint32_t>(k),
                       tiling,
                       info,
                       isInitIndex,
                       isLargest};
  kIsSmall ? top.small_rows() : top.row_by_row(isHasfinish ? &finish : nullptr);
  ResetMask();
}

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex,
          const LocalTensor<T>& src, const LocalTensor<int32_t>& srcIndex,
          const LocalTensor<bool>& finish, int32_t k, const TopkTiling& tiling,
          const TopKInfo& info, bool isLargest = true,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode>(dstValue, dstIndex, src, srcIndex, finish,
                                                          tiletune::ascendc::lib::stack_buffer(), k,
                                                          tiling, info, isLargest, site);
}

}  // namespace AscendC
