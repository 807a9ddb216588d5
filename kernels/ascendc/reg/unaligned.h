// Loads and stores at any element. Their older names start with DataCopyUnAlign.
#pragma once

#include "kernels/ascendc/reg/addresses.h"

namespace tiletune::ascendc::reg {

template <class T, int kMostRegisters = 2, class Tensor>
emu::UnalignedMove unaligned(Tensor& tensor, emu::UnalignedRegister& state, std::int64_t address,
                             std::int64_t bytes, Site site) {
  return {&state,
          sizeof(T) / Tensor::REG_NUM,
          registers_for<T, kMostRegisters>(tensor),
          second_of(tensor),
          address,
          bytes,
          site};
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

#define TILETUNE_UNALIGNED_LOADS(Pre, Name)                                                        \
  template <class T>                                                                               \
  void Pre(UnalignReg& ureg, T* srcAddr, TILETUNE_CALLER) {                                        \
    TiletuneReg::accesses(site).prepare_load(ureg, TiletuneReg::address_in_ub(srcAddr), site);     \
  }                                                                                                \
  template <class T>                                                                               \
  void Pre(UnalignReg& ureg, T* srcAddr, AddrReg& areg, TILETUNE_CALLER) {                         \
    TiletuneReg::accesses(site).prepare_load(ureg, TiletuneReg::address_in_ub(srcAddr, areg),      \
                                             site);                                                \
  }                                                                                                \
  template <class T = DefaultType, class U>                                                        \
  void Name(U& dstReg, UnalignReg& ureg, T* srcAddr, TILETUNE_CALLER) {                            \
    TiletuneReg::accesses(site).load(TiletuneReg::unaligned<T, 1>(                                 \
        dstReg, ureg, TiletuneReg::address_in_ub(srcAddr), tiletune::emu::kVectorBytes, site));    \
  }                                                                                                \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>  \
  void Name(U& dstReg, UnalignReg& ureg, T*& srcAddr, uint32_t postUpdateStride,                   \
            TILETUNE_CALLER) {                                                                     \
    const int64_t bytes = static_cast<int32_t>(postUpdateStride) * TiletuneReg::kBytesOf<T>;       \
    TiletuneReg::accesses(site).load(TiletuneReg::unaligned<T>(                                    \
        dstReg, ureg, TiletuneReg::post_update<postMode>(srcAddr, bytes, site), bytes, site));     \
  }                                                                                                \
  template <class T = DefaultType, class U>                                                        \
  void Name(U& dstReg, UnalignReg& ureg, T*& srcAddr, AddrReg& areg, uint32_t inc,                 \
            TILETUNE_CALLER) {                                                                     \
    const int64_t bytes = inc == 0 ? tiletune::emu::kVectorBytes : inc * TiletuneReg::kBytesOf<T>; \
    TiletuneReg::accesses(site).load(TiletuneReg::unaligned<T, 1>(                                 \
        dstReg, ureg, TiletuneReg::address_in_ub(srcAddr, areg), bytes, site));                    \
  }

#define TILETUNE_UNALIGNED_STORES(Name, Post)                                                      \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>  \
  void Name(T*& dstAddr, U& srcReg, UnalignReg& ureg, uint32_t postUpdateStride,                   \
            TILETUNE_CALLER) {                                                                     \
    const int64_t bytes = postUpdateStride * TiletuneReg::kBytesOf<T>;                             \
    TiletuneReg::accesses(site).store(TiletuneReg::unaligned<T>(                                   \
        srcReg, ureg, TiletuneReg::post_update<postMode>(dstAddr, bytes, site), bytes, site));     \
  }                                                                                                \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>  \
  void Name(T*& dstAddr, U& srcReg, UnalignReg& ureg, AddrReg& areg, TILETUNE_CALLER) {            \
    TiletuneReg::accesses(site).store(                                                             \
        TiletuneReg::unaligned<T, 1>(srcReg, ureg, TiletuneReg::address_in_ub(dstAddr, areg),      \
                                     tiletune::emu::kVectorBytes, site));                          \
  }                                                                                                \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>  \
  void Name(T* dstAddr, U& srcReg, UnalignReg& ureg, TILETUNE_CALLER) {                            \
    TiletuneReg::accesses(site).store_squeezed(                                                    \
        TiletuneReg::unaligned<T, 1>(srcReg, ureg, TiletuneReg::address_in_ub(dstAddr), 0, site)); \
  }                                                                                                \
  template <class T>                                                                               \
  void Name(T*& dstAddr, MaskReg& mask, UnalignReg& ureg, TILETUNE_CALLER) {                       \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4,                                                \
                  "a mask is stored unaligned for 16 or 32 bits");                                 \
    TiletuneReg::accesses(site).store(                                                             \
        {&mask, sizeof(T), 1, TiletuneReg::address_in_ub(dstAddr), site}, ureg);                   \
    TiletuneReg::advance_by_bytes(dstAddr, tiletune::emu::kBlockBytes / sizeof(T));                \
  }                                                                                                \
                                                                                                   \
  template <class T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>                         \
  void Post(T*& dstAddr, UnalignReg& ureg, int32_t postUpdateStride, TILETUNE_CALLER) {            \
    const int64_t bytes = postUpdateStride * TiletuneReg::kBytesOf<T>;                             \
    TiletuneReg::accesses(site).finish_stores(                                                     \
        ureg, TiletuneReg::offset_or_post_update<postMode>(dstAddr, bytes, site), site);           \
  }                                                                                                \
  template <class T>                                                                               \
  void Post(T*& /*dstAddr*/, UnalignReg& ureg, AddrReg& /*areg*/, TILETUNE_CALLER) {               \
    TiletuneReg::accesses(site).finish_stores(ureg, tiletune::emu::AccessUnit::kWhereItEnded,      \
                                              site);                                               \
  }                                                                                                \
  template <class T>                                                                               \
  void Post(T* /*dstAddr*/, UnalignReg& ureg, TILETUNE_CALLER) {                                   \
    TiletuneReg::accesses(site).finish_stores(ureg, tiletune::emu::AccessUnit::kWhereItEnded,      \
                                              site);                                               \
  }

TILETUNE_UNALIGNED_LOADS(LoadUnAlignPre, LoadUnAlign)
TILETUNE_UNALIGNED_LOADS(DataCopyUnAlignPre, DataCopyUnAlign)
TILETUNE_UNALIGNED_STORES(StoreUnAlign, StoreUnAlignPost)
TILETUNE_UNALIGNED_STORES(DataCopyUnAlign, DataCopyUnAlignPost)
#undef TILETUNE_UNALIGNED_LOADS
#undef TILETUNE_UNALIGNED_STORES

template <class T = DefaultType, class U>
void Load(U& dstReg, T* srcAddr, TILETUNE_CALLER) {
  UnalignReg ureg;
  LoadUnAlignPre(ureg, srcAddr, site);
  LoadUnAlign(dstReg, ureg, srcAddr, site);
}

template <class T = DefaultType, class U>
void Store(T* dstAddr, U& srcReg, uint32_t count = tiletune::emu::kVectorBytes / sizeof(T),
           TILETUNE_CALLER) {
  UnalignReg ureg;
  StoreUnAlign(dstAddr, srcReg, ureg, count, site);
  StoreUnAlignPost(dstAddr, ureg, 0, site);
}

}  // namespace AscendC::Reg

namespace AscendC {

enum class SpecialPurposeReg { AR };

// AR counts the bytes that Squeeze has kept.
template <SpecialPurposeReg spr>
int64_t GetSpr(TILETUNE_CALLER) {
  return tiletune::ascendc::core().registers(site).access().read_squeezed(site);
}

template <SpecialPurposeReg spr>
void ClearSpr(TILETUNE_CALLER) {
  tiletune::ascendc::core().registers(site).access().clear_squeezed(site);
}

namespace Reg {
using AscendC::ClearSpr, AscendC::GetSpr;
}

}  // namespace AscendC
