// LoadAlign, whose older name is DataCopy.
#pragma once

#include "kernels/ascendc/reg/addresses.h"

namespace tiletune::ascendc::reg {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;

struct LoadLayout {
  emu::LoadForm form;
  int element_bytes;  // 0: the chip lacks it
};

constexpr LoadLayout layout_of(LoadDist dist, int type_bytes) {
  using Form = emu::LoadForm;
  switch (dist) {
    case LoadDist::DIST_NORM:
      return {Form::kWhole, type_bytes};
    case LoadDist::DIST_BLK:
      return {Form::kBlock, type_bytes};
    case LoadDist::DIST_BRC_B8:
      return {Form::kBroadcast, 1};
    case LoadDist::DIST_BRC_B16:
      return {Form::kBroadcast, 2};
    case LoadDist::DIST_BRC_B32:
      return {Form::kBroadcast, 4};
    case LoadDist::DIST_US_B8:
      return {Form::kDoubled, 1};
    case LoadDist::DIST_US_B16:
      return {Form::kDoubled, 2};
    case LoadDist::DIST_DS_B8:
      return {Form::kHalved, 1};
    case LoadDist::DIST_DS_B16:
      return {Form::kHalved, 2};
    case LoadDist::DIST_UNPACK_B8:
      return {Form::kWidened, 1};
    case LoadDist::DIST_UNPACK_B16:
      return {Form::kWidened, 2};
    case LoadDist::DIST_UNPACK_B32:
      return {Form::kWidened, 4};
    case LoadDist::DIST_UNPACK4_B8:
      return {Form::kWidenedTwice, 1};
    case LoadDist::DIST_E2B_B16:
      return {Form::kToBlocks, 2};
    case LoadDist::DIST_E2B_B32:
      return {Form::kToBlocks, 4};
    case LoadDist::DIST_DINTLV_B8:
      return {Form::kDeinterleaved, 1};
    case LoadDist::DIST_DINTLV_B16:
      return {Form::kDeinterleaved, 2};
    case LoadDist::DIST_DINTLV_B32:
      return {Form::kDeinterleaved, 4};
    default:
      return {Form::kWhole, 0};
  }
}

template <class T, LoadDist kDist, int kMostRegisters = 2, class Tensor>
void load_one(Tensor& dst, std::int64_t address, Site site) {
  constexpr LoadLayout kAsked = layout_of(kDist, sizeof(T));
  static_assert(kAsked.element_bytes != 0 && kAsked.form != emu::LoadForm::kDeinterleaved,
                "a load of one RegTensor has no such LoadDist");
  constexpr LoadLayout kLayout =
      Tensor::REG_NUM == 1 ? kAsked : LoadLayout{emu::LoadForm::kDeinterleaved, sizeof(T) / 2};
  accesses(site).load(emu::VectorLoad{kLayout.form, kLayout.element_bytes,
                                      registers_for<T, kMostRegisters>(dst), second_of(dst),
                                      address, site});
}

template <class T, LoadDist kDist, class Tensor>
void load_two(Tensor& even, Tensor& odd, std::int64_t address, Site site) {
  constexpr LoadLayout kLayout = layout_of(kDist, sizeof(T));
  static_assert(kLayout.form == emu::LoadForm::kDeinterleaved,
                "a load of two RegTensors takes a DIST_DINTLV");
  accesses(site).load(emu::VectorLoad{kLayout.form, kLayout.element_bytes,
                                      registers_for<T, 1>(even), odd.reg, address, site});
}

template <class T, class Tensor>
void move_blocks(emu::Access access, Tensor& tensor, std::int64_t address,
                 std::uint32_t block_stride, const MaskRegister& mask, Site site) {
  static_assert(sizeof(T) <= 4, "DATA_BLOCK_COPY takes types of up to 32 bits");
  accesses(site).move(emu::StridedBlocks{access, sizeof(T), registers_for<T, 1>(tensor), &mask,
                                         address, stride_field(block_stride), site});
}

inline void load_mask(MaskDist dist, MaskRegister& mask, std::int64_t address, Site site) {
  accesses(site).load(emu::MaskMove{&mask, dist == MaskDist::DIST_US ? 2 : 1,
                                    dist == MaskDist::DIST_DS ? 2 : 1, address, site});
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

#define TILETUNE_ALIGNED_LOADS(Name)                                                               \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>                   \
  void Name(U& dstReg, T* srcAddr, TILETUNE_CALLER) {                                              \
    TiletuneReg::load_one<T, dist>(dstReg, TiletuneReg::address_in_ub(srcAddr), site);             \
  }                                                                                                \
  template <class T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM,      \
            class U>                                                                               \
  void Name(U& dstReg, T*& srcAddr, int32_t postUpdateStride, TILETUNE_CALLER) {                   \
    const int64_t bytes = postUpdateStride * TiletuneReg::kBytesOf<T>;                             \
    TiletuneReg::load_one<T, dist>(                                                                \
        dstReg, TiletuneReg::post_update<postMode>(srcAddr, bytes, site), site);                   \
  }                                                                                                \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>                   \
  void Name(U& dstReg, T* srcAddr, AddrReg offset, TILETUNE_CALLER) {                              \
    TiletuneReg::load_one<T, dist, 1>(dstReg, TiletuneReg::address_in_ub(srcAddr, offset), site);  \
  }                                                                                                \
                                                                                                   \
  template <class T = DefaultType, LoadDist dist, class U>                                         \
  void Name(U& dstReg0, U& dstReg1, T* srcAddr, TILETUNE_CALLER) {                                 \
    TiletuneReg::load_two<T, dist>(dstReg0, dstReg1, TiletuneReg::address_in_ub(srcAddr), site);   \
  }                                                                                                \
  template <class T = DefaultType, PostLiteral postMode, LoadDist dist, class U>                   \
  void Name(U& dstReg0, U& dstReg1, T*& srcAddr, int32_t postUpdateStride, TILETUNE_CALLER) {      \
    const int64_t bytes = postUpdateStride * TiletuneReg::kBytesOf<T>;                             \
    TiletuneReg::load_two<T, dist>(                                                                \
        dstReg0, dstReg1, TiletuneReg::post_update<postMode>(srcAddr, bytes, site), site);         \
  }                                                                                                \
  template <class T = DefaultType, LoadDist dist, class U>                                         \
  void Name(U& dstReg0, U& dstReg1, T* srcAddr, AddrReg offset, TILETUNE_CALLER) {                 \
    TiletuneReg::load_two<T, dist>(dstReg0, dstReg1, TiletuneReg::address_in_ub(srcAddr, offset),  \
                                   site);                                                          \
  }                                                                                                \
                                                                                                   \
  template <class T = DefaultType, DataCopyMode dataMode, class U>                                 \
  void Name(U& dstReg, T* srcAddr, uint32_t dataBlockStride, MaskReg& mask, TILETUNE_CALLER) {     \
    TiletuneReg::move_blocks<T>(tiletune::emu::Access::kRead, dstReg,                              \
                                TiletuneReg::address_in_ub(srcAddr), dataBlockStride, mask, site); \
  }                                                                                                \
  template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>           \
  void Name(U& dstReg, T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride,               \
            MaskReg& mask, TILETUNE_CALLER) {                                                      \
    const int64_t bytes = TiletuneReg::stride_field(repeatStride) * tiletune::emu::kBlockBytes;    \
    TiletuneReg::move_blocks<T>(                                                                   \
        tiletune::emu::Access::kRead, dstReg,                                                      \
        TiletuneReg::offset_or_post_update<postMode>(srcAddr, bytes, site), dataBlockStride, mask, \
        site);                                                                                     \
  }                                                                                                \
                                                                                                   \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                          \
  void Name(MaskReg& mask, T* srcAddr, TILETUNE_CALLER) {                                          \
    TiletuneReg::load_mask(dist, mask, TiletuneReg::address_in_ub(srcAddr), site);                 \
  }                                                                                                \
  template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                    \
  void Name(MaskReg& mask, T*& srcAddr, int32_t offsetBytes, TILETUNE_CALLER) {                    \
    TiletuneReg::load_mask(dist, mask,                                                             \
                           TiletuneReg::post_update<postMode>(srcAddr, offsetBytes, site), site);  \
  }                                                                                                \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                          \
  void Name(MaskReg& mask, T* srcAddr, AddrReg offset, TILETUNE_CALLER) {                          \
    TiletuneReg::load_mask(dist, mask, TiletuneReg::address_in_ub(srcAddr, offset), site);         \
  }

TILETUNE_ALIGNED_LOADS(LoadAlign)
TILETUNE_ALIGNED_LOADS(DataCopy)
#undef TILETUNE_ALIGNED_LOADS

}  // namespace AscendC::Reg
