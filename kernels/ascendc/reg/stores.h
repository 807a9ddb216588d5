// StoreAlign, whose older name is DataCopy.
#pragma once

#include "kernels/ascendc/reg/loads.h"

namespace tiletune::ascendc::reg {

using AscendC::Reg::StoreDist;

struct StoreLayout {
  emu::StoreForm form;
  int lane_bytes;  // 0: the chip lacks it
};

constexpr StoreLayout layout_of(StoreDist dist, int type_bytes) {
  using Form = emu::StoreForm;
  switch (dist) {
    case StoreDist::DIST_NORM:
      return {Form::kWhole, type_bytes};
    case StoreDist::DIST_NORM_B8:
      return {Form::kWhole, 1};
    case StoreDist::DIST_NORM_B16:
      return {Form::kWhole, 2};
    case StoreDist::DIST_NORM_B32:
      return {Form::kWhole, type_bytes == 8 ? 8 : 4};
    case StoreDist::DIST_FIRST_ELEMENT_B8:
      return {Form::kFirst, 1};
    case StoreDist::DIST_FIRST_ELEMENT_B16:
      return {Form::kFirst, 2};
    case StoreDist::DIST_FIRST_ELEMENT_B32:
      return {Form::kFirst, 4};
    case StoreDist::DIST_PACK_B16:
      return {Form::kNarrowed, 2};
    case StoreDist::DIST_PACK_B32:
      return {Form::kNarrowed, 4};
    case StoreDist::DIST_PACK_B64:
      return {Form::kNarrowed, 8};
    case StoreDist::DIST_PACK4_B32:
      return {Form::kNarrowedTwice, 4};
    case StoreDist::DIST_INTLV_B8:
      return {Form::kInterleaved, 1};
    case StoreDist::DIST_INTLV_B16:
      return {Form::kInterleaved, 2};
    case StoreDist::DIST_INTLV_B32:
      return {Form::kInterleaved, 4};
    default:
      return {Form::kWhole, 0};
  }
}

template <class T, StoreDist kDist, int kMostRegisters = 2, class Tensor>
void store_one(std::int64_t address, Tensor& src, const MaskRegister& mask, Site site) {
  constexpr StoreLayout kAsked = layout_of(kDist, sizeof(T));
  static_assert(kAsked.lane_bytes != 0 && kAsked.form != emu::StoreForm::kInterleaved,
                "a store of one RegTensor has no such StoreDist");
  if (Tensor::REG_NUM == 2 && kAsked.form != emu::StoreForm::kWhole)
    core().refuse(emu::Refusal::kUnsupported, "StoreDist but DIST_NORM for RegTraitNumTwo", site);
  constexpr StoreLayout kLayout =
      Tensor::REG_NUM == 1 ? kAsked : StoreLayout{emu::StoreForm::kPaired, sizeof(T) / 2};
  accesses(site).store(emu::VectorStore{kLayout.form, kLayout.lane_bytes,
                                        registers_for<T, kMostRegisters>(src), second_of(src),
                                        &mask, address, site});
}

template <class T, StoreDist kDist, class Tensor>
void store_two(std::int64_t address, Tensor& even, Tensor& odd, Site site) {
  constexpr StoreLayout kLayout = layout_of(kDist, sizeof(T));
  static_assert(kLayout.form == emu::StoreForm::kInterleaved,
                "a store of two RegTensors takes a DIST_INTLV");
  accesses(site).store(emu::VectorStore{kLayout.form, kLayout.lane_bytes, registers_for<T, 1>(even),
                                        odd.reg, nullptr, address, site});
}

template <MaskDist kDist>
void store_mask(std::int64_t address, MaskRegister& mask, Site site) {
  static_assert(kDist != MaskDist::DIST_DS, "a mask is stored with DIST_NORM or DIST_PACK");
  accesses(site).store(
      emu::MaskMove{&mask, kDist == MaskDist::DIST_PACK ? 2 : 1, 1, address, site});
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

#define TILETUNE_ALIGNED_STORES(Name)                                                              \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                 \
  void Name(T* dstAddr, U& srcReg, MaskReg& mask, TILETUNE_CALLER) {                               \
    TiletuneReg::store_one<T, dist>(TiletuneReg::address_in_ub(dstAddr), srcReg, mask, site);      \
  }                                                                                                \
  template <class T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM,    \
            class U>                                                                               \
  void Name(T*& dstAddr, U& srcReg, int32_t postUpdateStride, MaskReg& mask, TILETUNE_CALLER) {    \
    const int64_t bytes = postUpdateStride * TiletuneReg::kBytesOf<T>;                             \
    TiletuneReg::store_one<T, dist>(TiletuneReg::post_update<postMode>(dstAddr, bytes, site),      \
                                    srcReg, mask, site);                                           \
  }                                                                                                \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                 \
  void Name(T* dstAddr, U& srcReg, AddrReg offset, MaskReg& mask, TILETUNE_CALLER) {               \
    TiletuneReg::store_one<T, dist, 1>(TiletuneReg::address_in_ub(dstAddr, offset), srcReg, mask,  \
                                       site);                                                      \
  }                                                                                                \
                                                                                                   \
  template <class T = DefaultType, StoreDist dist, class U>                                        \
  void Name(T* dstAddr, U& srcReg0, U& srcReg1, MaskReg& /*ignored*/, TILETUNE_CALLER) {           \
    TiletuneReg::store_two<T, dist>(TiletuneReg::address_in_ub(dstAddr), srcReg0, srcReg1, site);  \
  }                                                                                                \
  template <class T = DefaultType, StoreDist dist, class U>                                        \
  void Name(T* dstAddr, U& srcReg0, U& srcReg1, AddrReg offset, MaskReg& /*ignored*/,              \
            TILETUNE_CALLER) {                                                                     \
    TiletuneReg::store_two<T, dist>(TiletuneReg::address_in_ub(dstAddr, offset), srcReg0, srcReg1, \
                                    site);                                                         \
  }                                                                                                \
                                                                                                   \
  template <class T = DefaultType, DataCopyMode dataMode, class U>                                 \
  void Name(T* dstAddr, U& srcReg, uint32_t dataBlockStride, MaskReg& mask, TILETUNE_CALLER) {     \
    TiletuneReg::move_blocks<T>(tiletune::emu::Access::kWrite, srcReg,                             \
                                TiletuneReg::address_in_ub(dstAddr), dataBlockStride, mask, site); \
  }                                                                                                \
  template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>           \
  void Name(T*& dstAddr, U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride,               \
            MaskReg& mask, TILETUNE_CALLER) {                                                      \
    const int64_t bytes = TiletuneReg::stride_field(repeatStride) * tiletune::emu::kBlockBytes;    \
    TiletuneReg::move_blocks<T>(                                                                   \
        tiletune::emu::Access::kWrite, srcReg,                                                     \
        TiletuneReg::offset_or_post_update<postMode>(dstAddr, bytes, site), dataBlockStride, mask, \
        site);                                                                                     \
  }                                                                                                \
                                                                                                   \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                          \
  void Name(T* dstAddr, MaskReg& mask, TILETUNE_CALLER) {                                          \
    TiletuneReg::store_mask<dist>(TiletuneReg::address_in_ub(dstAddr), mask, site);                \
  }                                                                                                \
  template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                    \
  void Name(T*& dstAddr, MaskReg& mask, int32_t offsetBytes, TILETUNE_CALLER) {                    \
    TiletuneReg::store_mask<dist>(TiletuneReg::post_update<postMode>(dstAddr, offsetBytes, site),  \
                                  mask, site);                                                     \
  }                                                                                                \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                          \
  void Name(T* dstAddr, MaskReg& mask, AddrReg offset, TILETUNE_CALLER) {                          \
    TiletuneReg::store_mask<dist>(TiletuneReg::address_in_ub(dstAddr, offset), mask, site);        \
  }

TILETUNE_ALIGNED_STORES(StoreAlign)
TILETUNE_ALIGNED_STORES(DataCopy)
#undef TILETUNE_ALIGNED_STORES

}  // namespace AscendC::Reg
