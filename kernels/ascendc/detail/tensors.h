// Tensors are cheap views. A const view still permits writes.
#pragma once

#include "kernels/ascendc/detail/data_format.h"
#include "kernels/ascendc/detail/int4.h"
#include "kernels/ascendc/detail/parameters.h"

namespace tiletune::ascendc {

using emu::Site;

// An operator takes no default argument, but the conversion of its operand can.
template <class Tensor>
struct Located {
  Located(const Tensor& operand, Site at = tiletune::emu::caller()) : tensor(operand), site(at) {}
  Tensor tensor;
  Site site;
};

// The right side of `dst = a + b`.
struct Pending {
  emu::Opcode opcode;
  emu::UbView a, b;
  Site site;
};

// The right side of `bits = a < b`.
template <class T>
struct PendingComparison {
  AscendC::CMPMODE mode;
  emu::UbView a, b;
  Site site;
};

// A base of every tensor, so that argument-dependent lookup finds the calls.
namespace api {
struct TiletuneTensor {};
}  // namespace api

// The pointer or number that GetPhyAddr gave, or a plain offset into UB.
constexpr int64_t ub_offset_of(uint64_t address) { return static_cast<uint32_t>(address); }

}  // namespace tiletune::ascendc

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

constexpr int32_t K_MAX_DIM = 8;
using TTagType = int32_t;
using TBufHandle = uint8_t*;

// On the chip it only spares a tensor its ShapeInfo.
template <class T>
using TensorTrait = T;
template <class T>
using PrimT = T;

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t extents[], uint8_t originalRank,
            const uint32_t originalExtents[], DataFormat format)
      : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format) {
    for (int i = 0; i < K_MAX_DIM; ++i) {
      if (i < rank) shape[i] = extents[i];
      if (i < originalRank) originalShape[i] = originalExtents[i];
    }
  }
  ShapeInfo(uint8_t rank, const uint32_t extents[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, extents, rank, extents, format) {}

  uint8_t shapeDim = 0, originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint8_t reserved = 0;  // so that equal shapes have equal bytes
  uint32_t shape[K_MAX_DIM] = {}, originalShape[K_MAX_DIM] = {};
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t elements = 1;
  for (int i = 0; i < info.shapeDim && i < K_MAX_DIM; ++i) elements *= info.shape[i];
  return elements;
}

struct TBuffAddr {
  uint32_t dataLen;
  uint32_t bufferAddr;
  TBufHandle bufferHandle;
  uint8_t logicPos;
};

}  // namespace AscendC

namespace tiletune::ascendc {

class Shaped {
 public:
  void SetShapeInfo(const AscendC::ShapeInfo& info) {
    shape_ = core().keep_shape(&info, sizeof info);
  }
  AscendC::ShapeInfo GetShapeInfo() const {
    AscendC::ShapeInfo info;
    if (shape_ != 0) __builtin_memcpy(&info, core().kept_shape(shape_), sizeof info);
    return info;
  }

 private:
  uint32_t shape_ = 0;
};

// A handle is a buffer's number, with no memory behind it.
inline AscendC::TBufHandle handle_of(emu::UbView view) {
  return __builtin_bit_cast(AscendC::TBufHandle, int64_t{view.buffer} + 1);
}
inline emu::UbView view_of(AscendC::TBufHandle handle) {
  return {0, 0, static_cast<int32_t>(__builtin_bit_cast(int64_t, handle) - 1)};
}

}  // namespace tiletune::ascendc

namespace AscendC {

template <class T>
class LocalTensor : tiletune::ascendc::api::TiletuneTensor, public tiletune::ascendc::Shaped {
  using Site = tiletune::emu::Site;
  using Use = tiletune::emu::ScalarUse;
  using Opcode = tiletune::emu::Opcode;
  using Pending = tiletune::ascendc::Pending;
  using Compared = tiletune::ascendc::PendingComparison<T>;
  using Other = const tiletune::ascendc::Located<LocalTensor>&;
  static constexpr int64_t kBytes = sizeof(T);
  static constexpr bool kIsInt4 = tiletune::ascendc::kIsInt4<T>;
  static constexpr int64_t bytes(uint32_t size) { return tiletune::ascendc::packed_bytes<T>(size); }

 public:
  using PrimType = T;

  LocalTensor() = default;
  explicit LocalTensor(tiletune::emu::UbView view, TPosition position = TPosition::VECCALC)
      : position_(position), view_(view) {}
  LocalTensor(TPosition position, uint32_t byteAddress, uint32_t size)
      : LocalTensor({byteAddress, byteAddress + bytes(size), tiletune::emu::UbView::kUnpooled},
                    position) {}

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    rest.view_.address += bytes(offset);
    return rest;
  }
  T GetValue(uint32_t index, Site site = tiletune::emu::caller()) const {
    const T* held = element(index, Use::kGet, site);
    if constexpr (kIsInt4) return tiletune::ascendc::nibble_of(*held, index);
    return *held;
  }
  template <class S>
  void SetValue(uint32_t index, S value, Site site = tiletune::emu::caller()) const {
    T* held = element(index, Use::kSet, site);
    if constexpr (kIsInt4) {
      *held = tiletune::ascendc::with_nibble(*held, index, static_cast<T>(value));
    } else {
      *held = static_cast<T>(value);
    }
  }
  T& operator()(uint32_t index, Site site = tiletune::emu::caller()) const {
    return *element(index, Use::kReference, site);
  }

  Pending operator+(Other b) const { return {Opcode::kAdd, view_, b.tensor.view_, b.site}; }
  Pending operator-(Other b) const { return {Opcode::kSub, view_, b.tensor.view_, b.site}; }
  Pending operator*(Other b) const { return {Opcode::kMul, view_, b.tensor.view_, b.site}; }
  Pending operator/(Other b) const { return {Opcode::kDiv, view_, b.tensor.view_, b.site}; }
  Pending operator&(Other b) const { return {Opcode::kAnd, view_, b.tensor.view_, b.site}; }
  Pending operator|(Other b) const { return {Opcode::kOr, view_, b.tensor.view_, b.site}; }
  LocalTensor& operator=(const Pending& right);

  // As members, these would be ambiguous with their mirror images in C++20.
  friend Compared operator<(Other a, Other b) { return compared(CMPMODE::LT, a, b); }
  friend Compared operator>(Other a, Other b) { return compared(CMPMODE::GT, a, b); }
  friend Compared operator<=(Other a, Other b) { return compared(CMPMODE::LE, a, b); }
  friend Compared operator>=(Other a, Other b) { return compared(CMPMODE::GE, a, b); }
  friend Compared operator==(Other a, Other b) { return compared(CMPMODE::EQ, a, b); }
  friend Compared operator!=(Other a, Other b) { return compared(CMPMODE::NE, a, b); }
  template <class S>
  LocalTensor& operator=(const tiletune::ascendc::PendingComparison<S>& right);

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_, position_);
  }
  uint32_t GetSize() const {
    return static_cast<uint32_t>(2 * (view_.end - view_.address) / bytes(2));
  }
  void SetSize(uint32_t size) { view_.end = view_.address + bytes(size); }
  uint64_t GetPhyAddr(uint32_t offset = 0) const {
    return tiletune::emu::running_core.ub_window + (*this)[offset].view_.address;
  }

  uint32_t GetLength() const { return static_cast<uint32_t>(view_.end - view_.address); }
  // The manual counts elements here, while GetLength gives the same number back as bytes. Only the
  // chip's compiler heeds it, so the longer reading bounds the tensor.
  void SetBufferLen(uint32_t size) { SetSize(size); }
  int32_t GetPosition() const { return static_cast<int32_t>(position_); }
  TBufHandle GetBufferHandle() const { return tiletune::ascendc::handle_of(view_); }
  void SetUserTag(TTagType tag, Site site = tiletune::emu::caller()) {
    tiletune::ascendc::core().user_tag(view_, site) = tag;
  }
  TTagType GetUserTag(Site site = tiletune::emu::caller()) const {
    return tiletune::ascendc::core().user_tag(view_, site);
  }
  template <class S>
  void SetAddrWithOffset(LocalTensor<S>& base, uint32_t offset) {
    *this = base[offset].template ReinterpretCast<T>();
  }
  // Kernels often leave the length unset, and then only UB bounds the tensor.
  void SetAddr(const TBuffAddr& address) {
    view_ = {address.bufferAddr, INT32_MAX, tiletune::emu::UbView::kUnpooled};
    if (address.dataLen != 0) view_.end = view_.address + address.dataLen;
    position_ = static_cast<TPosition>(address.logicPos);
  }
  void InitBuffer(uint32_t byteAddress, uint32_t size) { *this = {position_, byteAddress, size}; }

  const tiletune::emu::UbView& view() const { return view_; }

 private:
  static Compared compared(CMPMODE mode, Other a, Other b) {
    return {mode, a.tensor.view_, b.tensor.view_, b.site};
  }
  T* element(uint32_t index, Use use, Site site) const {
    return static_cast<T*>(
        tiletune::ascendc::core().local_element((*this)[index].view_, kBytes, use, site));
  }

  TPosition position_ = TPosition::VECCALC;
  tiletune::emu::UbView view_;
};

template <class T>
class GlobalTensor : tiletune::ascendc::api::TiletuneTensor, public tiletune::ascendc::Shaped {
  using Site = tiletune::emu::Site;
  static constexpr auto kCached = tiletune::emu::ScalarPath::kCached;

 public:
  using PrimType = T;

  // The size is often wrong in working kernels, so bounds are those of the real allocation.
  void SetGlobalBuffer(T* buffer, uint64_t size = 0) {
    address_ = reinterpret_cast<uintptr_t>(buffer);
    size_ = size;
  }
  template <CacheRwMode kMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode, tiletune::emu::Site site = tiletune::emu::caller()) {
    if (__CCE_AICORE__ == 300)
      tiletune::ascendc::core().refuse(tiletune::emu::Refusal::kUnsupported, "SetL2CacheHint",
                                       site);
    if (kMode != CacheRwMode::WRITE) bypasses_l2_ = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  void SetAddr(uint64_t offset) { address_ = address(offset); }

  // The size stays as it is, as on the chip.
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.address_ = address(offset);
    return rest;
  }
  T GetValue(uint64_t index, Site site = tiletune::emu::caller()) const {
    const auto held = tiletune::ascendc::from_bits<T>(
        tiletune::ascendc::core().read_global(address(index), sizeof(T), kCached, site));
    if constexpr (tiletune::ascendc::kIsInt4<T>) return tiletune::ascendc::nibble_of(held, index);
    return held;
  }
  void SetValue(uint64_t index, T value, Site site = tiletune::emu::caller()) {
    if constexpr (tiletune::ascendc::kIsInt4<T>) {
      const auto byte = tiletune::ascendc::core().read_global(address(index), 1, kCached, site);
      value = tiletune::ascendc::with_nibble(tiletune::ascendc::from_bits<T>(byte), index, value);
    }
    tiletune::ascendc::core().write_global(address(index), sizeof(T),
                                           tiletune::ascendc::bits_of(value), kCached, site);
  }
  T& operator()(uint64_t index, Site site = tiletune::emu::caller()) const {
    return *static_cast<T*>(
        tiletune::ascendc::core().global_element(address(index), sizeof(T), site));
  }

  uint64_t GetSize() const { return size_; }
  const T* GetPhyAddr() const { return GetPhyAddr(0); }
  T* GetPhyAddr(uint64_t offset) const { return __builtin_bit_cast(T*, address(offset)); }

  uintptr_t address(uint64_t index = 0) const {
    return address_ + tiletune::ascendc::packed_bytes<T>(index);
  }
  bool bypasses_l2() const { return bypasses_l2_; }

 private:
  uintptr_t address_ = 0;
  uint64_t size_ = 0;
  bool bypasses_l2_ = false;
};

}  // namespace AscendC
