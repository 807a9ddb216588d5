// What the steps of a fused kernel are made of. C++11 with no libraries.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace fused {

// Where a value lives, which says how often it is worked out.
enum class Place : uint8_t {
  kNone,
  kConstant,
  kNumber,  // once in a launch, on the scalar unit
  kBlock,   // a number in every lane of a block, for a division
  kGroup,   // one lane for each group of a tile
  kTable,   // the same, in the form that a tile's steps can read
  kTile,
  kInput,  // a tile of f32 where it was loaded, or where it will be stored from
  kOutput,
};

struct Value {
  Place place;
  uint32_t index;
  float number;  // of a constant
};

TILETUNE_SHARED constexpr Value none() { return Value{Place::kNone, 0, 0}; }
TILETUNE_SHARED constexpr Value constant(float x) { return Value{Place::kConstant, 0, x}; }
TILETUNE_SHARED constexpr Value number(uint32_t i) { return Value{Place::kNumber, i, 0}; }
TILETUNE_SHARED constexpr Value block(uint32_t i) { return Value{Place::kBlock, i, 0}; }
TILETUNE_SHARED constexpr Value group(uint32_t i) { return Value{Place::kGroup, i, 0}; }
TILETUNE_SHARED constexpr Value table(uint32_t i) { return Value{Place::kTable, i, 0}; }
TILETUNE_SHARED constexpr Value tile(uint32_t i) { return Value{Place::kTile, i, 0}; }
TILETUNE_SHARED constexpr Value input(uint32_t port) { return Value{Place::kInput, port, 0}; }
TILETUNE_SHARED constexpr Value output(uint32_t port) { return Value{Place::kOutput, port, 0}; }

TILETUNE_SHARED constexpr bool is_number(Place place) {
  return place == Place::kConstant || place == Place::kNumber;
}

// The most values of each place that are live at once.
constexpr uint32_t kMostValues = 48;

// The first six are in the order of asc::RowOp.
enum class Arithmetic : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kFloorDiv,
  kAbs,
  kExp,
  kLn,
  kSqrt
};
enum class Relation : uint8_t { kLess, kLessOrEqual, kGreater, kGreaterOrEqual, kEqual };

template <class Number>
TILETUNE_SHARED constexpr bool holds(Relation relation, Number a, Number b) {
  return relation == Relation::kLess             ? a < b
         : relation == Relation::kLessOrEqual    ? a <= b
         : relation == Relation::kGreater        ? a > b
         : relation == Relation::kGreaterOrEqual ? a >= b
                                                 : a == b;
}

// As on the vector unit, the larger or smaller of NaN and a number is NaN.
template <Arithmetic kOp, class Number>
TILETUNE_SHARED constexpr Number of_numbers(Number a, Number b) {
  return kOp == Arithmetic::kAdd   ? a + b
         : kOp == Arithmetic::kSub ? a - b
         : kOp == Arithmetic::kMul ? a * b
         : kOp == Arithmetic::kDiv ? a / b
         : b != b                  ? b  // NOLINT(misc-redundant-expression): a NaN
         : kOp == Arithmetic::kMax ? (a < b ? b : a)
                                   : (b < a ? b : a);
}

// A step is due in some phases, each of which is a bit. The numbers come first. Then, for each
// group, steps on its statistics take turns with passes over its tiles. A group that fits one tile
// has all of those in one go.
using Phases = uint32_t;
constexpr uint32_t kMostPasses = 8;
constexpr Phases kAtStart = 1;
constexpr Phases kAtEnd = Phases{1} << 31;
TILETUNE_SHARED constexpr Phases before_pass(uint32_t pass) { return Phases{2} << 2 * pass; }
TILETUNE_SHARED constexpr Phases in_pass(uint32_t pass) { return Phases{4} << 2 * pass; }

// What a vector function works on.
enum class Over : uint8_t {
  kTile,
  kTileByGroups,  // it reads or reduces to statistics, so each line must be of the same groups
  kGroups,
};
constexpr uint32_t kMostUnroll = 4;

}  // namespace fused
}  // namespace tiletune
