// Sort, and the calls that make its records and take them apart.
#pragma once

#include "kernels/ascendc/lib/sort/records.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kSort{
    "Sort",        kHalfAndFloat,
    kHalfAndFloat, kHalfAndFloat,
    kHalfAndFloat, "Downwards, and stable. At most 255 repeats of 32, or of 16 on v200."};
inline constexpr Interface kConcat{"Concat", kHalfAndFloat, kHalfAndFloat, kHalfAndFloat,
                                   kHalfAndFloat};
inline constexpr Interface kExtract{"Extract", kHalfAndFloat, kHalfAndFloat, kHalfAndFloat,
                                    kHalfAndFloat};
inline constexpr Interface kMergeLists{"MrgSort with sortedNum", kHalfAndFloat, kHalfAndFloat,
                                       kHalfAndFloat, kHalfAndFloat};
inline constexpr Interface kGetSortLen{"GetSortLen",  kHalfAndFloat, kHalfAndFloat,
                                       kHalfAndFloat, kHalfAndFloat, "Also GetSortOffset."};

inline void require_sort_repeats(int32_t repeats) {
  require(repeats >= 0 && repeats <= MAX_REPEAT_TIMES, "repeatTime must be 0 to 255");
}

}  // namespace tiletune::ascendc::lib

namespace AscendC {

using tiletune::ascendc::api::MrgSort;

template <class T>
uint32_t GetSortLen(uint32_t elemCount, tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kGetSortLen, T>(site);
  return lib::records::elements_in<T>(elemCount);
}

template <class T>
uint32_t GetSortOffset(uint32_t elemOffset, tiletune::emu::Site site = tiletune::emu::caller()) {
  return GetSortLen<T>(elemOffset, site);
}

template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& tmp,
            int32_t repeatTime, tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kConcat, T>(site);
  concat = lib::records::prepare(src, tmp, repeatTime);
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat,
          const LocalTensor<uint32_t>& index, LocalTensor<T>& tmp, int32_t repeatTime,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kSort, T>(site);
  lib::require_sort_repeats(repeatTime);
  lib::records::sort_runs(dst, concat, index, repeatTime);
  const uint32_t count = repeatTime * lib::records::run_length();
  if (isFullSort && lib::records::merge_runs(dst, tmp, count))
    DataCopy(dst, tmp, lib::records::elements_in<T>(count));
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList,
             const uint16_t elementCountList[4], uint32_t sortedNum[4], uint16_t validBit,
             int32_t repeatTime, tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kMergeLists, T>(site);
  lib::require_sort_repeats(repeatTime);
  lib::records::merge(
      dst, sortList,
      {elementCountList, isExhaustedSuspension, validBit, static_cast<uint16_t>(repeatTime)});
  if (!isExhaustedSuspension) return;
  uint16_t taken[4] = {};
  GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
  for (int list = 0; list < 4; ++list) sortedNum[list] = taken[list];
}

template <class T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
             const LocalTensor<T>& sorted, int32_t repeatTime,
             tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kExtract, T>(site);
  lib::require_sort_repeats(repeatTime);
  lib::records::extract(dstValue, dstIndex, sorted, repeatTime);
}

}  // namespace AscendC
