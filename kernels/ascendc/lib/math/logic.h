// The functions on bits and on truths, and the tests of floats. All are in registers only.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kBitwise{
    "BitwiseAnd, BitwiseOr, BitwiseXor, BitwiseNot", {}, {}, {}, kWholeTypes};
inline constexpr Interface kLogical{
    "LogicalAnd, LogicalOr, LogicalXor, LogicalNot, LogicalAnds, LogicalOrs",
    {},
    {},
    {},
    kNumberTypes,
    "Also from bool. To bool"};
inline constexpr Interface kIsNan{
    "IsNan, IsInf", {}, {}, {}, kHalfAndFloat, "To bool, or to the same type"};
inline constexpr Interface kIsFinite{"IsFinite", {},          {},
                                     {},         kFloatTypes, "To bool, or to the same type"};

// Under the name of one function of the interface. The type is that of the first input.
inline void map_as(Interface function, const char* name, const FunctionCall& call, Site site) {
  function.name = name;
  const Entered entered(function, call.operands[1].type, site);
  in_registers(call);
}

// The operand of LogicalAnds that stands for all elements may be a tensor of one.
template <bool kIsSingle, class Operand>
auto single_or_all(const Operand& operand, Site site) {
  if constexpr (kIsSingle && sizeof(Operand) > sizeof(uint64_t)) {
    return operand.GetValue(0, site);
  } else {
    return operand;
  }
}

}  // namespace tiletune::ascendc::lib

#define TILETUNE_OF_ONE(Name, Config, fallback, interface, Result)                              \
  template <const Config& config = fallback, class T, class U>                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count,               \
            tiletune::emu::Site site = tiletune::emu::caller()) {                               \
    using namespace tiletune::ascendc::lib;                                                     \
    static_assert(std::is_same_v<T, U> || std::is_same_v<T, Result>, "dst has the wrong type"); \
    map_as(interface, #Name, {Function::k##Name, {dst, src}, count}, site);                     \
  }

#define TILETUNE_OF_TWO(Name, fallback, interface, Result)                                     \
  template <const Name##Config& config = fallback, class T, class U>                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
            uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {              \
    using namespace tiletune::ascendc::lib;                                                    \
    static_assert(std::is_same_v<T, Result>, "dst has the wrong type");                        \
    map_as(interface, #Name, {Function::k##Name, {dst, src0, src1}, count}, site);             \
  }

#define TILETUNE_WITH_SCALAR(Name, fallback, function)                                          \
  template <const Name##Config& config = fallback, class U, class S>                            \
  void Name(const LocalTensor<bool>& dst, const U& src0, const S& src1, uint32_t count,         \
            tiletune::emu::Site site = tiletune::emu::caller()) {                               \
    using namespace tiletune::ascendc::lib;                                                     \
    constexpr bool kBothTensors = sizeof(U) > sizeof(uint64_t) && sizeof(S) > sizeof(uint64_t); \
    map_as(kLogical, #Name,                                                                     \
           {Function::function,                                                                 \
            {dst, single_or_all < kBothTensors && config.scalarTensorIndex == 0 > (src0, site), \
             single_or_all < kBothTensors && config.scalarTensorIndex == 1 > (src1, site)},     \
            count},                                                                             \
           site);                                                                               \
  }

#define TILETUNE_TEST_WITH_TEMP(Name, fallback)                              \
  template <const Name##Config& config = fallback, class T, class U>         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src,            \
            const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, uint32_t count, \
            tiletune::emu::Site site = tiletune::emu::caller()) {            \
    Name(dst, src, count, site);                                             \
  }

namespace AscendC {

// clang-format off
struct BitwiseAndConfig { bool isReuseSource; };
struct BitwiseOrConfig { bool isReuseSource; };
struct BitwiseXorConfig { bool isReuseSource; };
struct BitwiseNotConfig { bool isReuseSource; };
struct LogicalAndConfig { bool isReuseSource; };
struct LogicalOrConfig { bool isReuseSource; };
struct LogicalXorConfig { bool isReuseSource; };
struct LogicalNotConfig { bool isReuseSource; };
struct LogicalAndsConfig { bool isReuseSource; int8_t scalarTensorIndex; };
struct LogicalOrsConfig { bool isReuseSource; int8_t scalarTensorIndex; };
struct IsNanConfig { bool isReuseSource; };
struct IsInfConfig { bool isReuseSource; };
// clang-format on

inline constexpr BitwiseAndConfig DEFAULT_BITWISE_AND_CONFIG{false};
inline constexpr BitwiseOrConfig DEFAULT_BITWISE_OR_CONFIG{false};
inline constexpr BitwiseXorConfig DEFAULT_BITWISE_XOR_CONFIG{false};
inline constexpr BitwiseNotConfig DEFAULT_BITWISE_NOT_CONFIG{false};
inline constexpr LogicalAndConfig DEFAULT_LOGICAL_AND_CONFIG{false};
inline constexpr LogicalOrConfig DEFAULT_LOGICAL_OR_CONFIG{false};
inline constexpr LogicalXorConfig DEFAULT_LOGICAL_XOR_CONFIG{false};
inline constexpr LogicalNotConfig DEFAULT_LOGICAL_NOT_CONFIG{false};
inline constexpr LogicalAndsConfig DEFAULT_LOGICAL_ANDS_CONFIG{false, 1};
inline constexpr LogicalOrsConfig DEFAULT_LOGICAL_ORS_CONFIG{false, 1};
inline constexpr IsNanConfig DEFAULT_IS_NAN_CONFIG{false};
inline constexpr IsInfConfig DEFAULT_IS_INF_CONFIG{false};

TILETUNE_OF_TWO(BitwiseAnd, DEFAULT_BITWISE_AND_CONFIG, kBitwise, U)
TILETUNE_OF_TWO(BitwiseOr, DEFAULT_BITWISE_OR_CONFIG, kBitwise, U)
TILETUNE_OF_TWO(BitwiseXor, DEFAULT_BITWISE_XOR_CONFIG, kBitwise, U)
TILETUNE_OF_ONE(BitwiseNot, BitwiseNotConfig, DEFAULT_BITWISE_NOT_CONFIG, kBitwise, U)
TILETUNE_OF_TWO(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG, kLogical, bool)
TILETUNE_OF_TWO(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG, kLogical, bool)
TILETUNE_OF_TWO(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG, kLogical, bool)
TILETUNE_OF_ONE(LogicalNot, LogicalNotConfig, DEFAULT_LOGICAL_NOT_CONFIG, kLogical, bool)
TILETUNE_WITH_SCALAR(LogicalAnds, DEFAULT_LOGICAL_ANDS_CONFIG, kLogicalAnd)
TILETUNE_WITH_SCALAR(LogicalOrs, DEFAULT_LOGICAL_ORS_CONFIG, kLogicalOr)
TILETUNE_OF_ONE(IsNan, IsNanConfig, DEFAULT_IS_NAN_CONFIG, kIsNan, bool)
TILETUNE_TEST_WITH_TEMP(IsNan, DEFAULT_IS_NAN_CONFIG)
TILETUNE_OF_ONE(IsInf, IsInfConfig, DEFAULT_IS_INF_CONFIG, kIsNan, bool)
TILETUNE_TEST_WITH_TEMP(IsInf, DEFAULT_IS_INF_CONFIG)

template <class T, class U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count,
              tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  static_assert(std::is_same_v<U, T> || std::is_same_v<U, bool>, "dst has the wrong type");
  const auto call = enter<kIsFinite, T>(site);
  in_registers({Function::kIsFinite, {dst, src}, count});
}

}  // namespace AscendC

#undef TILETUNE_OF_ONE
#undef TILETUNE_OF_TWO
#undef TILETUNE_WITH_SCALAR
#undef TILETUNE_TEST_WITH_TEMP
