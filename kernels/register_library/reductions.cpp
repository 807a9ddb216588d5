// Reductions of a matrix along its rows or down its columns, and running sums.
#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

// The vendor's add up trees, which keep the units about as busy as so many running results do.
constexpr int kReductionWays = 4;

// No instruction reduces bytes or bf16.
DType reducible_type(DType type) {
  return type == DType::kBf16 ? DType::kF32
         : type == DType::kI8 ? DType::kI16
         : type == DType::kU8 ? DType::kU16
                              : type;
}

void reduce_rows(const FunctionCall& call, LaneOp op) {
  const Argument &y = call.operands[0], &x = call.operands[1];
  const DType work = reducible_type(x.type);
  repeat(call.rows, [&](std::uint32_t row) {
    store_first(y, row,
                total<kReductionWays>(op, {call.columns, size_bytes(work)}, [&](const Strip& s) {
                  return converted(load(x, std::int64_t{row} * call.pitch + s.at, s), work);
                }));
  });
}

void reduce_columns(const FunctionCall& call, LaneOp op) {
  const Argument &y = call.operands[0], &x = call.operands[1];
  in_strips({call.columns, size_bytes(x.type)}, [&](const Strip& s) {
    Lanes partials[kReductionWays];
    repeat(call.rows, [&](std::uint32_t row) {
      const Lanes values = load(x, std::int64_t{row} * call.pitch + s.at, s);
      Lanes& partial = partials[row % kReductionWays];
      partial = row < kReductionWays ? values : apply(op, partial, values);
    });
    for (std::uint32_t way = 1; way < kReductionWays && way < call.rows; ++way)
      partials[0] = apply(op, partials[0], partials[way]);
    store(y, s.at, partials[0], s);
  });
}

// Each vector becomes one partial sum, level by level, as the manual defines it.
void sum_by_levels(const FunctionCall& call) {
  const Argument partials = part_of(call.temp, call.work_type);
  const Argument& factor = call.operands[2];
  Argument from = call.operands[1];
  Run run{call.columns, size_bytes(call.work_type)};
  const std::int64_t partials_pitch =
      (std::int64_t{Run{call.pitch, run.lane_bytes}.strips()} + 31) / 32 * 32;
  std::int64_t pitch = call.pitch;
  const auto sum_of = [&](std::uint32_t row, const Strip& s) {
    return reduced(LaneOp::kAdd, converted(load(from, row * pitch + s.at, s), call.work_type),
                   s.mask);
  };
  for (; run.strips() > 1; run.count = run.strips(), from = partials, pitch = partials_pitch) {
    repeat(call.rows, [&](std::uint32_t row) {
      in_strips(run, [&](const Strip& s) {
        store_first(partials, row * partials_pitch + s.at / run.piece, sum_of(row, s));
      });
    });
    await_stores();
  }
  repeat(call.rows, [&](std::uint32_t row) {
    const Lanes sum = sum_of(row, run.strip(0));
    store_first(call.operands[0], row, factor.is_given() ? sum * number_of(factor) : sum);
  });
}

void sum_exclusive_ors(const FunctionCall& call) {
  const Lanes sum = total(LaneOp::kAdd, {call.columns}, [&](const Strip& s) {
    return converted(load(call.operands[1], s.at, s) ^ load(call.operands[2], s.at, s),
                     DType::kI32);
  });
  store_first(call.operands[0], 0, lesser(greater(sum, INT16_MIN), INT16_MAX));
}

void run_sums_down(const FunctionCall& call) {
  in_strips({call.columns}, [&](const Strip& s) {
    Lanes sum;
    repeat(call.rows, [&](std::uint32_t row) {
      const std::int64_t at = std::int64_t{row} * call.pitch + s.at;
      sum = row == 0 ? load(call.operands[1], at, s) : sum + load(call.operands[1], at, s);
      store(call.operands[0], at, sum, s);
    });
  });
}

}  // namespace

void run_reduction(const FunctionCall& call) {
  const auto reduce = call.is_by_column ? reduce_columns : reduce_rows;
  switch (call.function) {
    case Function::kReduceSum:
      return reduce(call, LaneOp::kAdd);
    case Function::kReduceProd:
      return reduce(call, LaneOp::kMul);
    case Function::kReduceMax:
      return reduce(call, LaneOp::kMax);
    case Function::kReduceMin:
      return reduce(call, LaneOp::kMin);
    case Function::kTreeSum:
      return sum_by_levels(call);
    case Function::kXorSum:
      return sum_exclusive_ors(call);
    default:
      return run_sums_down(call);
  }
}

}  // namespace tiletune::register_library
