#include "kernels/user/compile/call_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/emulator/vector/opcodes.h"

namespace tiletune::user {
namespace {

struct TypedCall {
  std::string_view name;
  TypeSet taken;
};

// Those that dav_m200 and dav_c220 of asc-devkit stop with a static_assert, or hand to an intrinsic
// that has no other types. Cast, Copy, the shuffles and the comparisons are checked only as they
// run.
std::vector<TypedCall> typed_call_table() {
  using enum emu::Opcode;
  std::vector<TypedCall> calls;
  for (const emu::Opcode opcode :
       {kExp,  kLn,        kAbs,       kSqrt,        kRsqrt,     kReciprocal,
        kRelu, kNot,       kAdd,       kSub,         kMul,       kDiv,
        kMax,  kMin,       kAnd,       kOr,          kAdds,      kMuls,
        kMaxs, kMins,      kAddRelu,   kSubRelu,     kMulAddDst, kMulAddRelu,
        kAxpy, kLeakyRelu, kShiftLeft, kFusedMulAdd, kDuplicate})
    calls.push_back({emu::info(opcode).name, emu::info(opcode).types});
  for (const char* name :
       {"ReduceSum", "ReduceMax", "ReduceMin", "WholeReduceSum", "WholeReduceMax", "WholeReduceMin",
        "BlockReduceSum", "BlockReduceMax", "BlockReduceMin", "PairReduceSum"})
    calls.push_back({name, kHalfAndFloat});
  return calls;
}

// As clang prints them, in the order of DType.
constexpr auto kPrintedTypes = std::to_array<std::string_view>(
    {"half", "bfloat16_t", "float", "signed char", "unsigned char", "short", "unsigned short",
     "int", "unsigned int", "long", "unsigned long", "bool", "double"});

bool builds_anyway(std::string_view call, DType type, const Features& chip) {
  // Its table of types is the emulator's, which checks each call as it runs.
  if (chip.extended_calls) return true;
  if (call == "Duplicate") return false;
  // The headers of v300 have a form for any type, which does nothing.
  if (chip.aicore == 300) return true;
  if (call == "ShiftLeft") return !chip.shifts;
  // The intrinsic has this type too, and the count form does not look.
  if (call == "Abs") return type == DType::kI16;
  return (call == "And" || call == "Or") && chip.aicore == 220;
}

}  // namespace

std::vector<std::string_view> typed_calls() {
  std::vector<std::string_view> names;
  for (const TypedCall& call : typed_call_table()) names.push_back(call.name);
  return names;
}

std::optional<std::string> type_refused_when_built(std::string_view call, std::string_view element,
                                                   const Features& chip) {
  static const std::vector<TypedCall> kCalls = typed_call_table();
  const auto known = std::ranges::find(kCalls, call, &TypedCall::name);
  const auto* printed = std::ranges::find(kPrintedTypes, element);
  if (known == kCalls.end() || printed == kPrintedTypes.end()) return std::nullopt;
  const auto type = static_cast<DType>(printed - kPrintedTypes.begin());
  const auto takes = [&](DType one) {
    return known->taken.has(one) && (one != DType::kBf16 || chip.bf16);
  };
  if (takes(type) || builds_anyway(call, type, chip)) return std::nullopt;
  std::vector<const char*> names;
  for (const DType one : kDTypes) {
    if (takes(one)) names.push_back(name(one));
  }
  return fmt::format(
      "{} has no {} for {}; it takes {}. Cast first, or put the call under `if constexpr`",
      chip.name, call, name(type), fmt::join(names, ", "));
}

}  // namespace tiletune::user
