// Puts values into registers and takes them out, without loads and stores.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <random>

#include "kernels/ascendc/lib/system/registers.h"
#include "tests/support/register_rig.h"

namespace tiletune::test::lanes {

namespace Reg = AscendC::Reg;
using Reg::MaskReg;
using Reg::RegTensor;
using Bytes = std::vector<bool>;  // a mask's bit for each byte

// Runs a vector function, after `before`, and returns the faults.
inline std::vector<std::string> faults_of(
    const std::function<void()>& body, const std::function<void()>& before = [] {}) {
  return RegisterRig().faults([&] {
    before();
    __VEC_SCOPE__ { body(); }
  });
}

inline void in_function(
    const std::function<void()>& body, const std::function<void()>& before = [] {}) {
  EXPECT_THAT(faults_of(body, before), testing::IsEmpty());
}

template <class Register>
inline constexpr int kLanesOf = Register::REG_NUM * 256 /
                                static_cast<int>(sizeof(typename Register::ActualT));
template <class Register>
inline constexpr int kStrideOf = 256 / kLanesOf<Register>;

// The values repeat to fill the register.
template <class T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
RegTensor<T, kTrait> holding(const std::vector<T>& values) {
  using Register = RegTensor<T, kTrait>;
  constexpr int kStride = kStrideOf<Register>;
  Register result;
  for (int part = 0; part < Register::REG_NUM; ++part) {
    RegTensor<uint8_t> bytes;
    Reg::Duplicate(bytes, 0);
    for (int i = 0; i < kLanesOf<Register>; ++i) {
      std::memcpy(bytes.reg[0].bytes + i * kStride,
                  reinterpret_cast<const char*>(&values[i % values.size()]) + part * kStride,
                  kStride);
    }
    result.reg[part] = bytes.reg[0];
  }
  return result;
}

template <class Register, class T = typename Register::ActualT>
std::vector<T> values_in(const Register& tensor, int count = kLanesOf<Register>) {
  constexpr int kStride = kStrideOf<Register>;
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) {
    for (int part = 0; part < Register::REG_NUM; ++part)
      std::memcpy(reinterpret_cast<char*>(&values[i]) + part * kStride,
                  tensor.reg[part].bytes + i * kStride, kStride);
  }
  return values;
}

template <class Register>
std::vector<double> numbers_in(const Register& tensor, int count) {
  const auto values = values_in(tensor, count);
  return {values.begin(), values.end()};
}

inline MaskReg mask_with(const Bytes& bits) {
  MaskReg mask = Reg::CreateMask<uint8_t, Reg::MaskPattern::ALLF>();
  for (int i = 0; i < 256; ++i) {
    if (bits[i]) mask.set(i);
  }
  mask.settle();
  return mask;
}

inline Bytes bits_where(const std::function<bool(int)>& is_set) {
  Bytes bits(256);
  for (int i = 0; i < 256; ++i) bits[i] = is_set(i);
  return bits;
}

inline Bytes bits_in(const MaskReg& mask) {
  return bits_where([&](int i) { return mask.has(i); });
}

inline Bytes random_bits(unsigned seed) {
  std::mt19937 random(seed);
  return bits_where([&](int) { return random() % 3 != 0; });
}

// All lanes, a tail, none, and scattered bits, of which some belong to no lane.
inline std::vector<Bytes> usual_masks() {
  return {Bytes(256, true), bits_where([](int i) { return i < 72; }), Bytes(256, false),
          random_bits(1)};
}

// Floats lie within 8 of zero. Integers have any bits, and every fourth is small.
template <class T>
std::vector<T> random_values(unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(256);
  for (T& value : values) {
    const std::uint64_t bits = random();
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(bits % 4 == 0 ? (bits >> 2) % 7 - 3 : bits >> 2 | bits << 62);
    } else {
      value = static_cast<T>(static_cast<double>(bits >> 11) * 0x1p-49 - 8);
    }
  }
  return values;
}

template <class T>
std::vector<std::uint64_t> bit_patterns(const std::vector<T>& values) {
  std::vector<std::uint64_t> patterns;
  for (const T value : values) {
    const bool is_nan = std::isnan(static_cast<double>(value));
    patterns.push_back(is_nan ? UINT64_MAX : ascendc::bits_of(value));
  }
  return patterns;
}

// To the bit, but any NaN will do for another.
template <class Register, class T = typename Register::ActualT>
void expect_lanes(const Register& actual,
                  const std::function<std::type_identity_t<T>(int)>& expected, const char* what) {
  std::vector<T> values(kLanesOf<Register>);
  for (int i = 0; i < kLanesOf<Register>; ++i) values[i] = expected(i);
  EXPECT_EQ(bit_patterns(values_in(actual)), bit_patterns(values))
      << what << " of " << name(ascendc::dtype_of<T>());
}

}  // namespace tiletune::test::lanes
