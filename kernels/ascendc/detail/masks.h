// The ways in which a call names its lanes, and the calls that set the mask state.
#pragma once

#include "kernels/ascendc/detail/tensors.h"

namespace tiletune::ascendc {

using MaskForm = emu::MaskArgument::Form;

// A mask parameter: a lane count, or {low, high} bits.
class Mask {
 public:
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
  Mask(T lanes) : argument_{MaskForm::kLanes, static_cast<uint64_t>(lanes), 0} {}
  // The high word of a 32-bit type is ignored, and some callers leave it out.
  template <int kWords>
  Mask(const uint64_t (&bits)[kWords])
      : argument_{MaskForm::kBits, bits[0], kWords > 1 ? bits[kWords > 1 ? 1 : 0] : 0} {}
  template <class P, std::enable_if_t<std::is_pointer_v<P>, int> = 0>
  Mask(const P& bits) : argument_{MaskForm::kBits, bits[0], bits[1]} {}

  // The vendor's calls for v300 take a lane count as it is, whatever isSetMask says.
  emu::MaskArgument argument(bool is_set_mask = true) const {
    const bool ignores_register = argument_.form == MaskForm::kLanes && __CCE_AICORE__ == 300;
    return is_set_mask || ignores_register ? argument_ : emu::MaskArgument{};
  }

 private:
  emu::MaskArgument argument_;
};

// The lanes of a call and the strides of its operands.
struct Sweep {
  emu::MaskArgument mask;
  int32_t repeats;
  int32_t block_stride[3];  // dst, src0, src1
  int32_t repeat_stride[3];

  template <class T>
  emu::Operand operand(int index, const AscendC::LocalTensor<T>& tensor) const {
    return {tensor.view(), block_stride[index], repeat_stride[index]};
  }
};

// The count form: dense, with the wider type filling a repeat. Made of registers, it takes its
// count whatever isSetMask says.
template <class Dst, class Src = Dst>
Sweep counted(int64_t count, bool is_set_mask = true) {
  constexpr int32_t kWidest = sizeof(Dst) > sizeof(Src) ? sizeof(Dst) : sizeof(Src);
  constexpr int32_t kDst = 8 * int32_t{sizeof(Dst)} / kWidest;
  constexpr int32_t kSrc = 8 * int32_t{sizeof(Src)} / kWidest;
  const bool takes_count = is_set_mask || chip().calls_use_registers();
  return {{takes_count ? MaskForm::kCount : MaskForm::kCurrent, static_cast<uint64_t>(count), 0},
          1,
          {1, 1, 1},
          {kDst, kSrc, kSrc}};
}

inline Sweep repeated(emu::MaskArgument mask, uint8_t repeats,
                      const AscendC::UnaryRepeatParams& p) {
  return {mask, repeats, {p.dstBlkStride, p.srcBlkStride, 1}, {p.dstRepStride, p.srcRepStride, 8}};
}

inline Sweep repeated(emu::MaskArgument mask, uint8_t repeats,
                      const AscendC::BinaryRepeatParams& p) {
  return {mask,
          repeats,
          {p.dstBlkStride, p.src0BlkStride, p.src1BlkStride},
          {p.dstRepStride, p.src0RepStride, p.src1RepStride}};
}

template <class T>
using Local = const AscendC::LocalTensor<T>&;

}  // namespace tiletune::ascendc

// Calls are declared in an inner namespace so that its helper names stay out of AscendC, which
// most kernels import whole.
namespace tiletune::ascendc::api {

using namespace AscendC;

inline void SetMaskCount(Site site = emu::caller()) { core().set_counter_mode(true, site); }
inline void SetMaskNorm(Site site = emu::caller()) { core().set_counter_mode(false, site); }

inline void ResetMask(Site site = emu::caller()) {
  core().set_mask({MaskForm::kBits, FULL_MASK, FULL_MASK}, 2, site);
}

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, Site site = emu::caller()) {
  core().set_mask({MaskForm::kBits, low, high}, sizeof(T), site);
}

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int32_t lanes, Site site = emu::caller()) {
  const MaskForm form = kMode == MaskMode::COUNTER ? MaskForm::kCount : MaskForm::kLanes;
  core().set_mask({form, static_cast<uint64_t>(lanes), 0}, sizeof(T), site);
}

constexpr uint64_t MASK_PLACEHOLDER_LIST[2]{};

struct AscendCUtils {
  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low, Site site = emu::caller()) {
    if (isSetMask) SetVectorMask<T>(high, low, site);
  }
  template <class T, bool isSetMask = true>
  static void SetMask(int32_t lanes, Site site = emu::caller()) {
    if (isSetMask) SetVectorMask<T>(lanes, site);
  }
  template <class T>
  static void SetMaskCount(Site site = emu::caller()) {
    api::SetMaskCount(site);
  }
  template <class T>
  static void SetMaskNorm(Site site = emu::caller()) {
    api::SetMaskNorm(site);
  }
  static void ResetMask(Site site = emu::caller()) { api::ResetMask(site); }
  // With 0, floats saturate. With 1 they overflow to infinity.
  static void SetOverflow(uint64_t mode, Site site = emu::caller()) {
    core().set_control_bit(emu::ControlBit::kFloatsOverflow, mode != 0, site);
  }
  static constexpr int32_t GetBitSize(int32_t bytes) { return 8 * bytes; }
  static constexpr int32_t GetC0Size() { return emu::kBlockBytes; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return GetC0Size() / element_bytes; }
  static constexpr int32_t GetDefaultBlockNum() { return emu::kBlocksPerRepeat; }
};

}  // namespace tiletune::ascendc::api

namespace AscendC {
using namespace tiletune::ascendc::api;
}  // namespace AscendC
