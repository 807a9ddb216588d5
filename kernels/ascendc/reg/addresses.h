// What loads and stores share: from a pointer to an address in UB, and address registers.
#pragma once

#include "kernels/ascendc/reg/operands.h"
#include "kernels/emulator/registers/access_isa.h"

namespace tiletune::ascendc::reg {

// For the reference page. These calls only move bits, so they refuse no type.
inline constexpr Interface kAlignedAccess{"Reg::LoadAlign, Reg::StoreAlign",
                                          {},
                                          {},
                                          {},
                                          kEveryType,
                                          "Also of masks. `DATA_BLOCK_COPY`: up to 32 bits"};
inline constexpr Interface kUnalignedAccess{
    "Reg::Load, Reg::Store, Reg::LoadUnAlign, Reg::StoreUnAlign",
    {},
    {},
    {},
    kEveryType,
    "With `LoadUnAlignPre` and `StoreUnAlignPost`"};
inline constexpr Interface kIndexedAccess{
    "Reg::Gather, Reg::GatherB, Reg::Scatter", {}, {}, {}, kEveryType, "From and to UB"};
inline constexpr Interface kLocalMemBar{"Reg::LocalMemBar", {}, {}, {}, kEveryType};

inline emu::AccessUnit& accesses(Site site) { return register_unit(site).access(); }

// The chip's pointers have 32 bits.
inline std::int64_t address_in_ub(const volatile void* pointer, emu::AddressRegister offset = {}) {
  return static_cast<std::int32_t>(reinterpret_cast<std::uintptr_t>(pointer) + offset.offset_bytes);
}

template <class T>
void advance_by_bytes(T*& pointer, std::int64_t bytes) {
  pointer = reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(pointer) + bytes);
}

// Returns the address from before.
template <AscendC::Reg::PostLiteral kMode, class T>
std::int64_t post_update(T*& pointer, std::int64_t bytes, Site site) {
  if (kMode != AscendC::Reg::PostLiteral::POST_MODE_UPDATE)
    core().refuse(emu::Refusal::kUnsupported, "POST_MODE_NORMAL for this call", site);
  const std::int64_t address = address_in_ub(pointer);
  advance_by_bytes(pointer, bytes);
  return address;
}

// Without the update, the stride is an offset.
template <AscendC::Reg::PostLiteral kMode, class T>
std::int64_t offset_or_post_update(T*& pointer, std::int64_t bytes, Site site) {
  return kMode == AscendC::Reg::PostLiteral::POST_MODE_UPDATE
             ? post_update<kMode>(pointer, bytes, site)
             : address_in_ub(pointer) + bytes;
}

template <class T>
inline constexpr std::int64_t kBytesOf = sizeof(T);

// The strides of blocks have 16 bits.
constexpr std::int64_t stride_field(std::uint32_t blocks) { return blocks & UINT16_MAX; }

// The registers of a RegTensor that goes with a pointer to T.
template <class T, int kMostRegisters = 2, class Tensor>
emu::VectorRegister* registers_for(Tensor& tensor) {
  static_assert(std::is_same_v<std::remove_cv_t<T>, typename Tensor::ActualT>,
                "the pointer and the RegTensor must have one element type");
  static_assert(Tensor::REG_NUM <= kMostRegisters, "this form takes only RegTraitNumOne");
  static_assert(Tensor::REG_NUM == 1 || sizeof(T) >= 4, "RegTraitNumTwo is for 64-bit types");
  return tensor.reg;
}

template <class Tensor>
emu::VectorRegister* second_of(Tensor& tensor) {
  return Tensor::REG_NUM == 2 ? tensor.reg + 1 : nullptr;
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

// Indices are those of the loops around the call, and strides count elements.
template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                      uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0,
                      uint32_t stride3 = 0) {
  const uint32_t elements =
      index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  return {static_cast<int32_t>(elements) * TiletuneReg::kBytesOf<T>};
}

}  // namespace AscendC::Reg
