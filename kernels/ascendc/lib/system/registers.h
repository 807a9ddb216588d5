// Mode registers, preloads, and the rarer facts about a core.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kControlRegister{
    "SetCtrlSpr, GetCtrlSpr, SetSaturationFlag, GetSaturationFlag",
    {},
    kEveryType,
    {},
    kEveryType,
    "v220 has only bit 48, the saturation of floats"};
inline constexpr Interface kStoreAtomicConfig{"SetStoreAtomicConfig, GetStoreAtomicConfig",
                                              {},
                                              kEveryType,
                                              kEveryType,
                                              kEveryType,
                                              "It does not change copies"};
inline constexpr Interface kICachePreLoad{"ICachePreLoad", kEveryType,     kEveryType, {},
                                          kEveryType,      "Earns no time"};
inline constexpr Interface kICacheStatus{"GetICachePreloadStatus", {}, kEveryType, {}, kEveryType};
inline constexpr Interface kDataCachePreload{"DataCachePreload", kEveryType, kEveryType,
                                             kEveryType,         kEveryType, "Earns no time"};

inline emu::ControlBit control_bit_of(int first, int last, Site site) {
  offered(kControlRegister, site);
  if (!chip().extended_calls)
    require(first == 48 && last == 48, "of the control register, this chip offers only bit 48",
            site);
  if (first != last || (first != 48 && first != 50 && first != 53 && first != 59 && first != 60))
    core().refuse(emu::Refusal::kUnemulated, "other control bits than 48, 50, 53, 59 and 60", site);
  return static_cast<emu::ControlBit>(first);
}

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <int8_t kFirst, int8_t kLast>
void SetCtrlSpr(int64_t value, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  core().set_control_bit(lib::control_bit_of(kFirst, kLast, site), value != 0, site);
}

template <int8_t kFirst, int8_t kLast>
int64_t GetCtrlSpr(tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  return core().control_bit(lib::control_bit_of(kFirst, kLast, site)) ? 1 : 0;
}

template <int8_t kFirst, int8_t kLast>
void ResetCtrlSpr(tiletune::emu::Site site = tiletune::emu::caller()) {
  SetCtrlSpr<kFirst, kLast>(kFirst == 60 ? 1 : 0, site);
}

enum class SaturationMode : uint8_t { FLOAT, CAST, FLOAT8, INT };

template <SaturationMode kMode>
void SetSaturationFlag(bool on, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  if (kMode == SaturationMode::FLOAT) return SetCtrlSpr<48, 48>(on ? 0 : 1, site);
  if (kMode == SaturationMode::FLOAT8) return SetCtrlSpr<50, 50>(on ? 0 : 1, site);
  if (kMode == SaturationMode::INT) return SetCtrlSpr<53, 53>(on ? 1 : 0, site);
  if (chip().extended_calls) return SetCtrlSpr<59, 59>(on ? 0 : 1, site);
  offered(lib::kControlRegister, site);
  if (!on)
    core().refuse(tiletune::emu::Refusal::kUnsupported, "emulation of casts that wrap around",
                  site);
}

template <SaturationMode kMode>
bool GetSaturationFlag(tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  if (kMode == SaturationMode::FLOAT) return GetCtrlSpr<48, 48>(site) == 0;
  if (kMode == SaturationMode::FLOAT8) return GetCtrlSpr<50, 50>(site) == 0;
  if (kMode == SaturationMode::INT) return GetCtrlSpr<53, 53>(site) != 0;
  offered(lib::kControlRegister, site);
  return !core().control_bit(tiletune::emu::ControlBit::kCastsWrap);
}

enum class AtomicDtype {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype kType, AtomicOp kOperation>
void SetStoreAtomicConfig(tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::offered(tiletune::ascendc::lib::kStoreAtomicConfig, site);
  tiletune::emu::running_core.store_atomic_type = static_cast<uint16_t>(kType);
}

inline void GetStoreAtomicConfig(uint16_t& type, uint16_t& operation,
                                 tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::offered(tiletune::ascendc::lib::kStoreAtomicConfig, site);
  type = tiletune::emu::running_core.store_atomic_type;
  operation = static_cast<uint16_t>(AtomicOp::ATOMIC_SUM);
}

// The chip may drop a preload, so it costs its instruction and promises nothing.
template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, T /*byteOffset*/) {
  tiletune::ascendc::core().count_arithmetic(1, 0);
}

inline void ICachePreLoad(int64_t /*length*/, tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::offered(tiletune::ascendc::lib::kICachePreLoad, site);
  tiletune::ascendc::core().count_arithmetic(1, 0);
}

inline int64_t GetICachePreloadStatus(tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::offered(tiletune::ascendc::lib::kICacheStatus, site);
  return 0;  // none is under way
}

constexpr int16_t GetDataBlockSizeInBytes() { return tiletune::emu::kBlockBytes; }
inline void GetArchVersion(uint32_t& version) { version = tiletune::ascendc::chip().aicore; }

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType kEngine, auto kFunction, class... Arguments>
void Async(Arguments... arguments) {
  if constexpr (kEngine == EngineType::AIV) kFunction(arguments...);
}

}  // namespace AscendC
