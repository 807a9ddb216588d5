// The sorting instructions. lib/sort/ makes whole sorts of them, for every generation.
#pragma once

#include "kernels/ascendc/detail/offered.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = tiletune::emu::Merging::kLists;

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool suspends, uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspends),
        validBit(valid),
        repeatTimes(static_cast<uint8_t>(repeats)) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                 const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

}  // namespace AscendC

namespace tiletune::ascendc {

inline constexpr Interface kSort32{"Sort32", {}, kHalfAndFloat, kHalfAndFloat, kHalfAndFloat};
inline constexpr Interface kMrgSort{
    "MrgSort",     {},
    kHalfAndFloat, kHalfAndFloat,
    kHalfAndFloat, "With GetMrgSortResult. A list has at most 4095 records."};
inline constexpr Interface kMrgSort4{
    "MrgSort4", kHalfAndFloat,
    {},         {},
    {},         "With GetMrgSortResult. A list has at most 4095 proposals."};
inline constexpr Interface kRpSort16{"RpSort16", kHalfAndFloat};
inline constexpr Interface kProposalConcat{"ProposalConcat", kHalfAndFloat};
inline constexpr Interface kProposalExtract{"ProposalExtract", kHalfAndFloat};

template <class T>
void merge_by(const Interface& call, Local<T> dst, const AscendC::MrgSortSrcList<T>& src,
              const AscendC::MrgSort4Info& params, Site site) {
  const uint16_t* lengths = params.elementLengths;
  core().execute(emu::Merging{offered(call, dtype_of<T>(), site),
                              dst.view(),
                              {src.src1.view(), src.src2.view(), src.src3.view(), src.src4.view()},
                              {lengths[0], lengths[1], lengths[2], lengths[3]},
                              params.validBit,
                              params.ifExhaustedSuspension,
                              params.repeatTimes,
                              site});
}

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

template <class T>
void Sort32(Local<T> dst, Local<T> scores, Local<uint32_t> indices, int32_t repeats,
            Site site = emu::caller()) {
  core().execute(emu::Sorting{offered(kSort32, dtype_of<T>(), site), dst.view(), scores.view(),
                              indices.view(), repeats, site});
}

template <class T>
void RpSort16(Local<T> dst, Local<T> src, int32_t repeats, Site site = emu::caller()) {
  core().execute(emu::Sorting{
      offered(kRpSort16, dtype_of<T>(), site), dst.view(), src.view(), {}, repeats, site});
}

template <class T>
void MrgSort(Local<T> dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
             Site site = emu::caller()) {
  merge_by(kMrgSort, dst, src, params, site);
}

template <class T>
void MrgSort4(Local<T> dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
              Site site = emu::caller()) {
  merge_by(kMrgSort4, dst, src, params, site);
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth,
                             Site site = emu::caller()) {
  const uint64_t counts = core().read_result(emu::ResultRegister::kMerged, site);
  first = static_cast<uint16_t>(counts);
  second = static_cast<uint16_t>(counts >> 16);
  third = static_cast<uint16_t>(counts >> 32);
  fourth = static_cast<uint16_t>(counts >> 48);
}

template <class T>
void ProposalConcat(Local<T> dst, Local<T> src, int32_t repeats, int32_t field,
                    Site site = emu::caller()) {
  core().execute(emu::FieldMove{offered(kProposalConcat, dtype_of<T>(), site), dst.view(),
                                emu::Access::kWrite, src.view(), field, repeats, site});
}

template <class T>
void ProposalExtract(Local<T> dst, Local<T> src, int32_t repeats, int32_t field,
                     Site site = emu::caller()) {
  core().execute(emu::FieldMove{offered(kProposalExtract, dtype_of<T>(), site), src.view(),
                                emu::Access::kRead, dst.view(), field, repeats, site});
}

}  // namespace tiletune::ascendc::api
