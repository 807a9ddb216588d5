// Element types of the chips with registers whose arithmetic is not emulated. A kernel may name
// them and move their bytes, since a file that serves many types mostly runs with another.
#pragma once

#include "kernels/ascendc/detail/language.h"

namespace tiletune::ascendc {

// A float of 8 bits, or two of 4. Only zero has a known value.
template <class Format>
class NarrowFloat {
 public:
  static constexpr const char* kUnemulatedName = Format::kName;

  NarrowFloat() = default;
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, float>>>
  constexpr NarrowFloat(T value, emu::Site site = emu::caller()) : bits_(0) {
    if (static_cast<float>(value) != 0)
      core().refuse(emu::Refusal::kUnemulated, kUnemulatedName, site);
  }
  template <class T, class = std::enable_if_t<std::is_convertible_v<float, T>>>
  explicit operator T() const {
    core().refuse(emu::Refusal::kUnemulated, kUnemulatedName, {});
  }

 private:
  std::uint8_t bits_;
};

#define TILETUNE_NARROW_FORMAT(Format, name)   \
  struct Format {                              \
    static constexpr const char* kName = name; \
  }
TILETUNE_NARROW_FORMAT(Fp8E4M3, "fp8 (fp8_e4m3fn_t)");
TILETUNE_NARROW_FORMAT(Fp8E5M2, "fp8 (fp8_e5m2_t)");
TILETUNE_NARROW_FORMAT(Fp8E8M0, "fp8 (fp8_e8m0_t)");
TILETUNE_NARROW_FORMAT(HiFloat8, "hifloat8 (hifloat8_t)");
TILETUNE_NARROW_FORMAT(Fp4E2M1, "fp4 (fp4x2_e2m1_t)");
TILETUNE_NARROW_FORMAT(Fp4E1M2, "fp4 (fp4x2_e1m2_t)");
#undef TILETUNE_NARROW_FORMAT

template <class T, class = void>
inline constexpr const char* kNameIfUnemulated = nullptr;
template <class T>
inline constexpr const char* kNameIfUnemulated<T, std::void_t<decltype(T::kUnemulatedName)>> =
    T::kUnemulatedName;

// For a call that computes with elements of these types. It returns if all are emulated.
template <class... Types>
void refuse_unemulated(emu::Site site) {
  const char* const names[]{kNameIfUnemulated<Types>...};
  for (const char* name : names) {
    if (name != nullptr) core().refuse(emu::Refusal::kUnemulated, name, site);
  }
}

}  // namespace tiletune::ascendc

// Kernels for other chips may define these names themselves.
#if __NPU_ARCH__ == 3510 || defined(TILETUNE_EVERY_GENERATION)
using float8_e4m3_t = tiletune::ascendc::NarrowFloat<tiletune::ascendc::Fp8E4M3>;
using float8_e5m2_t = tiletune::ascendc::NarrowFloat<tiletune::ascendc::Fp8E5M2>;
using float8_e8m0_t = tiletune::ascendc::NarrowFloat<tiletune::ascendc::Fp8E8M0>;
using float4_e2m1x2_t = tiletune::ascendc::NarrowFloat<tiletune::ascendc::Fp4E2M1>;
using float4_e1m2x2_t = tiletune::ascendc::NarrowFloat<tiletune::ascendc::Fp4E1M2>;
using hifloat8_t = tiletune::ascendc::NarrowFloat<tiletune::ascendc::HiFloat8>;
using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

namespace tiletune::ascendc::api {
using ::fp8_e4m3fn_t, ::fp8_e5m2_t, ::fp8_e8m0_t, ::fp4x2_e2m1_t, ::fp4x2_e1m2_t, ::hifloat8_t;
}
#endif
