#include "kernels/emulator/registers/arithmetic/expansions.h"

namespace tiletune::emu::arithmetic {
namespace {

using Row = RegisterCost;

void expand_logarithm(const LaneInstruction& in, Issue& issue) {
  // A subnormal is scaled up first, and the result corrected.
  const bool keeps_subnormals = in.precision.keeps_subnormals && !in.precision.is_free;
  if (keeps_subnormals) issue.then(Row::kMul).then(Row::kSimple, 2);
  if (in.op == LaneOp::kLn) {
    issue.then(Row::kLn);
  } else if (in.dst.type == DType::kF32) {
    issue.then(Row::kLn).then(Row::kMul);
  } else {  // as two vectors of floats
    issue.then(Row::kSpread, 2).then(Row::kCast, 2).then(Row::kLn, 2).then(Row::kMul, 2);
    issue.then(Row::kCast, 2).then(Row::kSpread, 4).then(Row::kSimple);
  }
  if (keeps_subnormals) issue.then(Row::kAdd).then(Row::kSimple);
}

void expand_floats(const LaneInstruction& in, Issue& issue) {
  const bool keeps_subnormals = in.precision.keeps_subnormals && !in.precision.is_free;
  const bool is_exact = in.precision.is_exact;
  switch (in.op) {
    case LaneOp::kAdd:
    case LaneOp::kSub:
    case LaneOp::kAbsSub:
    case LaneOp::kCountUp:
    case LaneOp::kCountDown:
      issue.then(Row::kAdd);
      break;
    case LaneOp::kMul:
    case LaneOp::kPrelu:
    case LaneOp::kMulAddDst:
    case LaneOp::kMulDstAdd:
      issue.then(Row::kMul);
      break;
    case LaneOp::kExp:
      issue.then(Row::kExp);
      if (keeps_subnormals)
        issue.then(Row::kSimple, 2)
            .then(Row::kDiv)
            .then(Row::kExp)
            .then(Row::kMul)
            .then(Row::kSimple);
      break;
    case LaneOp::kLn:
    case LaneOp::kLog2:
    case LaneOp::kLog10:
      expand_logarithm(in, issue);
      break;
    case LaneOp::kSqrt:
      issue.then(Row::kLn);
      if (keeps_subnormals) issue.then(Row::kMul, 2).then(Row::kSimple, 3);
      if (is_exact) issue.then(Row::kDiv).then(Row::kMul, 10).then(Row::kSimple, 7);
      break;
    case LaneOp::kDiv:
      issue.then(Row::kDiv);
      if (is_exact) issue.then(Row::kMul, 6).then(Row::kInteger, 5).then(Row::kSimple, 24);
      if (keeps_subnormals) issue.then(Row::kMul, 7).then(Row::kInteger, 10).then(Row::kSimple, 70);
      break;
    default:
      issue.then(Row::kSimple);
  }
}

Row row_of_integers(LaneOp op) {
  using enum LaneOp;
  const bool is_sum = op == kAbs || op == kNeg || op == kAdd || op == kSub || op >= kCountUp;
  return is_sum || op == kMul || op == kMulAddDst ? Row::kInteger : Row::kSimple;
}

// On a pair of registers.
struct WideCost {
  int simple;
  int integer;
};

WideCost wide_cost(const LaneInstruction& in) {
  const bool of_scalar = in.b.registers == nullptr;
  const int fill = of_scalar ? 2 : 0;
  switch (in.op) {
    case LaneOp::kAdd:
    case LaneOp::kSub:
    case LaneOp::kNeg:
      return {fill, 2};
    case LaneOp::kMul:
      return {fill, 4};
    case LaneOp::kMulAddDst:
      return {fill, 6};
    case LaneOp::kAbs:
      return {4, 2};
    case LaneOp::kAbsSub:
      return {4, 4};
    case LaneOp::kMax:
    case LaneOp::kMin:
    case LaneOp::kRelu:
      return {fill + 10, 0};
    case LaneOp::kShiftLeft:
    case LaneOp::kShiftRight:
      return of_scalar ? WideCost{6, 0} : WideCost{7, 2};
    case LaneOp::kDiv:
      // Some 145 instructions, which overlap. These chains take as long as they do in the vendor's
      // sample on RegTrait.
      return {0, in.dst.is_pair ? 107 : 72};
    case LaneOp::kCountUp:
    case LaneOp::kCountDown:
      return {3, 3};
    default:
      return {2, 0};
  }
}

}  // namespace

void expand(const LaneInstruction& in, Issue& issue) {
  const bool is_wide = size_bytes(in.dst.type) == 8;
  if (in.op == LaneOp::kMove) {
    issue.then(Row::kSimple, in.dst.is_pair ? 2 : 1);
  } else if (is_wide) {
    const WideCost cost = wide_cost(in);
    issue.then_split(in.a).then_split(in.b);
    issue.then(Row::kSimple, cost.simple).then(Row::kInteger, cost.integer).then_join(in.dst);
  } else if (in.op == LaneOp::kSpreadFirst || in.op == LaneOp::kSpreadLast) {
    issue.then(Row::kSpread);
  } else if (is_float(in.dst.type)) {
    expand_floats(in, issue);
  } else if (in.op == LaneOp::kDiv) {
    issue.then(Row::kSlowCast, 2).then(Row::kDiv).then(Row::kInteger, 12).then(Row::kSimple, 10);
  } else {
    issue.then(row_of_integers(in.op));
  }
  // Only moves and fills merge by themselves.
  if (in.merges && in.op > LaneOp::kSpreadLast) issue.then(Row::kSimple, in.dst.is_pair ? 2 : 1);
}

}  // namespace tiletune::emu::arithmetic
