// Tensors are cheap views. A const view still permits writes.
#pragma once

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

// A base of every tensor, so that argument-dependent lookup finds the calls.
namespace api {
struct TiletuneTensor {};
}  // namespace api

}  // namespace tiletune::ascendc

namespace AscendC {

template <class T>
class LocalTensor : tiletune::ascendc::api::TiletuneTensor {
  using Site = tiletune::emu::Site;
  using Use = tiletune::emu::ScalarUse;
  using Opcode = tiletune::emu::Opcode;
  using Pending = tiletune::ascendc::Pending;
  using Other = const tiletune::ascendc::Located<LocalTensor>&;
  static constexpr int64_t kBytes = sizeof(T);
  static constexpr bool kIsInt4 = tiletune::ascendc::kIsInt4<T>;
  static constexpr int64_t bytes(uint32_t size) { return tiletune::ascendc::packed_bytes<T>(size); }

 public:
  using PrimType = T;

  LocalTensor() = default;
  explicit LocalTensor(tiletune::emu::UbView view) : view_(view) {}
  LocalTensor(TPosition /*position*/, uint32_t byteAddress, uint32_t size)
      : view_{byteAddress, byteAddress + bytes(size), tiletune::emu::UbView::kUnpooled} {}

  LocalTensor operator[](uint32_t offset) const {
    return LocalTensor({view_.address + bytes(offset), view_.end, view_.buffer});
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

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_);
  }
  uint32_t GetSize() const {
    return static_cast<uint32_t>(2 * (view_.end - view_.address) / bytes(2));
  }
  void SetSize(uint32_t size) { view_.end = view_.address + bytes(size); }
  uint64_t GetPhyAddr(uint32_t offset = 0) const { return view_.address + bytes(offset); }

  const tiletune::emu::UbView& view() const { return view_; }

 private:
  T* element(uint32_t index, Use use, Site site) const {
    return static_cast<T*>(
        tiletune::ascendc::core().local_element((*this)[index].view_, kBytes, use, site));
  }

  tiletune::emu::UbView view_;
};

template <class T>
class GlobalTensor : tiletune::ascendc::api::TiletuneTensor {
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

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.address_ = address(offset);
    rest.size_ = size_ > offset ? size_ - offset : 0;
    return rest;
  }
  T GetValue(uint64_t index, Site site = tiletune::emu::caller()) const {
    const auto held = tiletune::ascendc::from_bits<T>(
        tiletune::ascendc::core().read_global(address(index), sizeof(T), kCached, site));
    if constexpr (tiletune::ascendc::kIsInt4<T>) return tiletune::ascendc::nibble_of(held, index);
    return held;
  }
  void SetValue(uint64_t index, T value, Site site = tiletune::emu::caller()) const {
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
