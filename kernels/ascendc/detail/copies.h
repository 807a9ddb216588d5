// DataCopy and DataCopyPad.
#pragma once

#include "kernels/ascendc/detail/offered.h"

namespace tiletune::ascendc {

template <class T>
using Global = const AscendC::GlobalTensor<T>&;

inline constexpr Interface kDataCopy{"DataCopy", kEveryType, kEveryType,
                                     kEveryType, kEveryType, "Moves whole blocks of 32 B"};
inline constexpr Interface kDataCopyPad{
    "DataCopyPad, SetPadValue", {}, kEveryType, kMovable, kEveryType};

// A count or DataCopyParams, as bursts of whole blocks.
template <class T>
emu::Bursts whole_blocks(uint32_t count) {
  return {1, static_cast<int64_t>(packed_bytes<T>(count)), 0, 0, false};
}

template <class T>
emu::Bursts whole_blocks(const AscendC::DataCopyParams& params) {
  constexpr int64_t kBlock = emu::kBlockBytes;
  return {params.blockCount, params.blockLen * kBlock, params.srcStride * kBlock,
          params.dstStride * kBlock, false};
}

// Gaps count bytes in global memory and blocks in UB.
template <class T, class Params, class Value>
void load_exactly(Local<T> dst, Global<T> src, const Params& params,
                  const AscendC::DataCopyPadExtParams<Value>& pad, Site site,
                  bool is_compact = false) {
  if constexpr (sizeof(T) == 8) offered(kDataCopyPad, dtype_of<T>(), site);
  core().execute(
      emu::Load{dtype_of<T>(),
                dst.view(),
                src.address(),
                {params.blockCount, params.blockLen, params.srcStride,
                 params.dstStride * int64_t{emu::kBlockBytes}, true, is_compact},
                {pad.isPad, pad.leftPadding, pad.rightPadding, bits_of(pad.paddingValue)},
                src.bypasses_l2(),
                site});
}

template <class T, class Params>
void store_exactly(Global<T> dst, Local<T> src, const Params& params, Site site,
                   bool is_compact = false) {
  if constexpr (sizeof(T) == 8) offered(kDataCopyPad, dtype_of<T>(), site);
  core().execute(
      emu::Store{dtype_of<T>(),
                 dst.address(),
                 src.view(),
                 {params.blockCount, params.blockLen, params.srcStride * int64_t{emu::kBlockBytes},
                  params.dstStride, true, is_compact},
                 site});
}

}  // namespace tiletune::ascendc

#define TILETUNE_DATA_COPIES(Amount)                                                          \
  template <class T>                                                                          \
  void DataCopy(Local<T> dst, Global<T> src, Amount amount, Site site = emu::caller()) {      \
    core().execute(emu::Load{dtype_of<T>(),                                                   \
                             dst.view(),                                                      \
                             src.address(),                                                   \
                             whole_blocks<T>(amount),                                         \
                             {},                                                              \
                             src.bypasses_l2(),                                               \
                             site});                                                          \
  }                                                                                           \
  template <class T>                                                                          \
  void DataCopy(Global<T> dst, Local<T> src, Amount amount, Site site = emu::caller()) {      \
    core().execute(                                                                           \
        emu::Store{dtype_of<T>(), dst.address(), src.view(), whole_blocks<T>(amount), site}); \
  }                                                                                           \
  template <class T>                                                                          \
  void DataCopy(Local<T> dst, Local<T> src, Amount amount, Site site = emu::caller()) {       \
    core().execute(emu::LocalMove{dst.view(), src.view(), whole_blocks<T>(amount), site});    \
  }

namespace tiletune::ascendc::api {

TILETUNE_DATA_COPIES(uint32_t)
TILETUNE_DATA_COPIES(const DataCopyParams&)

template <class T>
void DataCopyPad(Local<T> dst, Global<T> src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& pad, Site site = emu::caller()) {
  load_exactly(dst, src, params, pad, site);
}

template <class T>
void DataCopyPad(Local<T> dst, Global<T> src, const DataCopyParams& params,
                 const DataCopyPadParams& pad, Site site = emu::caller()) {
  load_exactly(dst, src, params, pad, site);
}

template <class T>
void DataCopyPad(Global<T> dst, Local<T> src, const DataCopyExtParams& params,
                 Site site = emu::caller()) {
  store_exactly(dst, src, params, site);
}

template <class T>
void DataCopyPad(Global<T> dst, Local<T> src, const DataCopyParams& params,
                 Site site = emu::caller()) {
  store_exactly(dst, src, params, site);
}

template <class T, TPosition kPosition = TPosition::VECIN>
void SetPadValue(T value, Site site = emu::caller()) {
  core().set_pad_value(bits_of(value), site);
}

}  // namespace tiletune::ascendc::api

#undef TILETUNE_DATA_COPIES
