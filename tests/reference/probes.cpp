#include "tests/reference/probes.h"

#include <algorithm>

#include "kernels/emulator/vector/opcodes.h"
#include "tests/support/rig.h"

namespace tiletune::reference {
namespace {

using ascendc::core;

constexpr emu::UbView kTo{0, 4096, emu::UbView::kUnpooled};
constexpr emu::UbView kFrom{4096, 8192, emu::UbView::kUnpooled};
constexpr emu::UbView kThird{8192, 12288, emu::UbView::kUnpooled};
constexpr emu::MaskArgument kEightLanes{emu::MaskArgument::Form::kCount, 8, 0};

std::vector<DType> types_on(const char* device, const std::function<void(DType)>& issue) {
  test::Rig rig(device);
  rig.launch.depth = emu::Depth::kTiming;
  std::vector<DType> taken;
  for (const DType type : kDTypes) {
    if (type > DType::kF64) break;  // no kernel can name those
    const std::vector<std::string> faults = rig.faults([&] { issue(type); });
    if (std::ranges::count(faults, "UNSUPPORTED") == 0) taken.push_back(type);
  }
  return taken;
}

Row probe(const char* name, const char* note, const std::function<void(DType)>& issue) {
  return {name,
          {types_on("ascend310p3", issue), types_on("ascend910b1", issue), types_on("310B", issue),
           types_on("ascend950pr", issue)},
          note};
}

const char* note_for(emu::Opcode opcode) {
  using enum emu::Opcode;
  if (opcode == kAnd || opcode == kOr)
    return "Before v350, the count form also takes 32-bit types, and counts 16-bit lanes.";
  if (opcode == kMulAddDst || opcode == kAxpy) return "Also from f16 into f32.";
  if (opcode == kExpSub) return "Also FusedExpSub, and from f16 into f32.";
  if (opcode == kAbsSub) return "Also FusedAbsSub.";
  if (opcode == kMulsCast) return "Also FusedMulsCast. From f32.";
  if (opcode == kShiftLeft || opcode == kShiftRight) return "On v350 also by a tensor of counts.";
  return opcode == kMulAddRelu ? "Also FusedMulAddRelu." : "";
}

void add_reductions(std::vector<Row>& calls) {
  using Over = emu::Reduction::Over;
  for (const auto& [name, over] :
       {std::pair{"PairReduceSum, ReducePairElem", Over::kPair},
        {"BlockReduceSum, BlockReduceMax, BlockReduceMin, ReduceDataBlock", Over::kBlock},
        {"WholeReduceSum, WholeReduceMax, WholeReduceMin, RepeatReduceSum, ReduceRepeat",
         Over::kRepeat},
        {"ReduceSum, ReduceMax, ReduceMin", Over::kAll}}) {
    const bool is_whole = over == Over::kAll;
    calls.push_back(probe(name,
                          is_whole ? "Of integers, ReduceSum takes only those of 64 bits." : "",
                          [over = over, is_whole](DType type) {
                            core().execute(emu::Reduction{
                                over,
                                is_whole ? emu::Reduction::Kind::kMax : emu::Reduction::Kind::kSum,
                                type,
                                emu::SlotOrder::kOnlyValue,
                                kTo,
                                1,
                                {kFrom},
                                kThird,
                                kEightLanes,
                                1,
                                {}});
                          }));
  }
}

void add_comparisons(std::vector<Row>& calls) {
  for (const auto& [name, relation] :
       {std::pair{"Compare, Compares, CompareScalar", emu::Relation::kLt},
        {"Compare, Compares, CompareScalar with EQ", emu::Relation::kEq}}) {
    calls.push_back(probe(name, "", [relation = relation](DType type) {
      core().execute(
          emu::Comparison{relation, type, kTo, {kFrom}, {kThird}, 0, kEightLanes, 1, {}});
    }));
  }
  calls.push_back(probe("Select", "", [](DType type) {
    core().execute(emu::Selection{emu::SelectMode::kTensor,
                                  type,
                                  false,
                                  {kTo},
                                  kThird,
                                  {kFrom},
                                  {kFrom},
                                  0,
                                  kEightLanes,
                                  1,
                                  {}});
  }));
}

void add_shuffles(std::vector<Row>& calls) {
  calls.push_back(probe("Brcb", "", [](DType type) {
    core().execute(emu::BlockBroadcast{type, {kTo}, kFrom, 1, {}});
  }));
  calls.push_back(probe("Gather", "", [](DType type) {
    core().execute(emu::Gathering{type, {kTo}, kFrom, kThird, 0, kEightLanes, 1, {}});
  }));
  calls.push_back(probe("GatherMask", "", [](DType type) {
    core().execute(emu::Packing{type, kTo, {kFrom}, 1, {}, false, 0, 1, {}});
  }));
  calls.push_back(probe("Transpose", "Of 16 x 16 elements.", [](DType type) {
    core().execute(emu::Transposition{type, kTo, kFrom, {}});
  }));
}

}  // namespace

std::vector<Row> probed_calls() {
  std::vector<Row> calls;
  for (int number = 0; number <= static_cast<int>(emu::Opcode::kDuplicate); ++number) {
    const auto opcode = static_cast<emu::Opcode>(number);
    using enum emu::Opcode;
    constexpr std::array kUnderOtherRows{kCast, kShiftLeftByLane, kShiftRightByLane, kScalarSub,
                                         kScalarDiv};
    if (std::ranges::count(kUnderOtherRows, opcode) != 0) continue;
    calls.push_back(probe(emu::info(opcode).name, note_for(opcode), [opcode](DType type) {
      core().execute(
          emu::Elementwise{opcode,
                           type,
                           opcode == kMulsCast ? DType::kF32 : type,
                           {kTo},
                           {kFrom},
                           {kThird},
                           kEightLanes,
                           1,
                           0,
                           opcode == kTruncate ? emu::Rounding::kRint : emu::Rounding::kNone,
                           {}});
    }));
  }
  add_reductions(calls);
  add_comparisons(calls);
  add_shuffles(calls);
  return calls;
}

}  // namespace tiletune::reference
