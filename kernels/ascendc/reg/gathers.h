// Loads and stores by a register of indices. Their older names start with DataCopy.
#pragma once

#include "kernels/ascendc/reg/addresses.h"

namespace tiletune::ascendc::reg {

// The indices count elements of T. One byte wide, those go with lanes of two.
template <class T, class Tensor, class Indices>
void move_indexed(emu::Access access, Tensor& tensor, const T* base, Indices& indices,
                  const MaskRegister& mask, Site site) {
  using Index = typename Indices::ActualT;
  constexpr int kLaneBytes = sizeof(T) == 1 ? 2 : sizeof(T) / Tensor::REG_NUM;
  constexpr int kIndexBytes = sizeof(Index) / Indices::REG_NUM;
  static_assert(sizeof(T) <= 2   ? kIsOneOf<Index, std::uint16_t>
                : sizeof(T) == 4 ? kIsOneOf<Index, std::uint32_t>
                                 : kIsOneOf<Index, std::uint32_t, std::uint64_t>,
                "the indices must be unsigned and as wide as the lanes, or uint32_t for 64 bits");
  static_assert(kIndexBytes <= kLaneBytes, "64 elements need 64 indices");
  accesses(site).move(emu::IndexedLanes{access, sizeof(T), kLaneBytes, kIndexBytes, tensor.reg,
                                        second_of(tensor), indices.reg, &mask, address_in_ub(base),
                                        site});
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

#define TILETUNE_INDEXED_MOVES(GatherName, GatherBName, ScatterName)                               \
  template <class T0 = DefaultType, class T1, class T2 = DefaultType, class T3, class T4>          \
  void GatherName(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask, TILETUNE_CALLER) {           \
    static_assert(sizeof(typename T3::ActualT) == (sizeof(T1) == 1 ? 2 : sizeof(T1)),              \
                  "the lanes must be as wide as the elements, or 16 bits for bytes");              \
    TiletuneReg::move_indexed(tiletune::emu::Access::kRead, dstReg, baseAddr, index, mask, site);  \
  }                                                                                                \
  template <class T = DefaultType, class U, class S>                                               \
  void GatherBName(U& dstReg, T* baseAddr, S& index, MaskReg& mask, TILETUNE_CALLER) {             \
    constexpr int kBytes = tiletune::emu::kBlockBytes;                                             \
    TiletuneReg::accesses(site).move(tiletune::emu::IndexedLanes{                                  \
        tiletune::emu::Access::kRead, kBytes, kBytes, 4, TiletuneReg::registers_for<T, 1>(dstReg), \
        nullptr, TiletuneReg::registers_for<uint32_t, 1>(index), &mask,                            \
        TiletuneReg::address_in_ub(baseAddr), site});                                              \
  }                                                                                                \
  template <class T = DefaultType, class U = DefaultType, class S, class V>                        \
  void ScatterName(T* baseAddr, S& srcReg, V& index, MaskReg& mask, TILETUNE_CALLER) {             \
    static_assert(std::is_same_v<T, typename S::ActualT>,                                          \
                  "the pointer and the RegTensor must have one element type");                     \
    TiletuneReg::move_indexed(tiletune::emu::Access::kWrite, srcReg, baseAddr, index, mask, site); \
  }

TILETUNE_INDEXED_MOVES(Gather, GatherB, Scatter)
TILETUNE_INDEXED_MOVES(DataCopyGather, DataCopyGatherB, DataCopyScatter)
#undef TILETUNE_INDEXED_MOVES

}  // namespace AscendC::Reg
