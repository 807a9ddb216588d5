// The instructions of a vector function that touch no memory. Kernels include this, hence C++17 and
// no standard library.
#pragma once

#include <cstdint>

#include "kernels/emulator/isa.h"
#include "kernels/emulator/registers/register.h"

namespace tiletune::emu {

// A RegTensor. A pair holds 64 lanes of 8 bytes: their low halves, and then their high halves.
struct TypedVector {
  VectorRegister* registers = nullptr;
  DType type = DType::kF32;
  bool is_pair = false;
};

// The kernel's call, for messages.
struct RegisterCall {
  const char* name;
  Site site;
};

enum class LaneOp : std::uint8_t {
  // These only move bits.
  kMove,
  kSelect,
  kFill,         // with the scalar
  kSpreadFirst,  // the source's first lane
  kSpreadLast,
  // One source.
  kAbs,
  kNeg,
  kRelu,
  kNot,
  kExp,
  kLn,
  kLog2,
  kLog10,
  kSqrt,
  // Two sources, or one and the scalar.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kPrelu,
  kAbsSub,
  kMulAddDst,  // a x b + dst
  kMulDstAdd,  // dst x a + b
  // The scalar plus each lane's distance from the first lane, or from the last.
  kCountUp,
  kCountDown,
};

// What a kernel may ask of Exp, Div, Sqrt and the logarithms, at the price of more instructions.
struct LanePrecision {
  bool keeps_subnormals = false;
  bool is_exact = false;

  bool is_free = false;  // for the library, whose formulas stand in for the vendor's
};

struct LaneInstruction {
  LaneOp op;
  bool merges;  // the lanes that are off keep their values
  LanePrecision precision;
  TypedVector dst;
  TypedVector a;
  TypedVector b;  // without registers: the scalar
  std::uint64_t scalar_bits;
  const MaskRegister* mask;  // null: all lanes
  RegisterCall call;
};

// Arithmetic on 32-bit integers that has a second result.
struct WideArithmetic {
  enum class Kind : std::uint8_t { kAdd, kSub, kMul };

  Kind kind;
  TypedVector dst;
  TypedVector high;     // of a product
  MaskRegister* carry;  // of a sum; of a difference, it is set where nothing was borrowed
  TypedVector a;
  TypedVector b;
  const MaskRegister* carry_in;  // may be null
  const MaskRegister* mask;
  RegisterCall call;
};

struct LaneComparison {
  Relation relation;
  MaskRegister* dst;
  TypedVector a;
  TypedVector b;  // without registers: the scalar
  std::uint64_t scalar_bits;
  const MaskRegister* mask;
  RegisterCall call;
};

// An instruction whose result may have lanes of another width than its source.
struct LaneConversion {
  enum class Kind : std::uint8_t { kCast, kTruncate, kMulsCast, kExpSub };
  enum class Int4 : std::uint8_t { kNeither, kSource, kResult };  // two in each byte
  enum class Overflow : std::uint8_t { kUnnamed, kWraps, kSaturates };

  Kind kind;
  Int4 int4;
  std::int8_t layout;  // which narrow lane of each wide one is used; -1 if unnamed
  Overflow overflow;
  bool names_rounding;
  Rounding rounding;
  bool merges;
  TypedVector dst;
  TypedVector a;
  TypedVector b;  // of ExpSub
  float scale;    // of MulsCast
  const MaskRegister* mask;
  RegisterCall call;
};

struct LaneReduction {
  Reduction::Over over;  // kRepeat stands for the whole register
  Reduction::Kind kind;
  TypedVector dst;
  TypedVector src;
  const MaskRegister* mask;
  RegisterCall call;
};

struct LaneShuffle {
  enum class Kind : std::uint8_t {
    kInterleave,
    kDeInterleave,
    kPack,
    kUnpack,
    kGather,  // `b` has the indices
    kSqueeze,
    kCountedSqueeze,  // adds its bytes to the register AR
    kUnsqueeze,
    kHistogram,
    kCumulativeHistogram,
  };

  Kind kind;
  bool high_half;  // of the narrow register of Pack or UnPack, or of a histogram's bins
  TypedVector dst;
  TypedVector second_dst;
  TypedVector a;
  TypedVector b;
  const MaskRegister* mask;
  RegisterCall call;
};

// Turns on every `period`th of the first `lanes` lanes.
struct MaskPattern {
  int lane_bytes;
  int lanes;
  int period;
};

struct MaskInstruction {
  enum class Kind : std::uint8_t {
    kMove,
    kNot,
    kAnd,
    kOr,
    kXor,
    kSelect,
    kPack,
    kUnpack,
    kInterleave,
    kDeInterleave,
  };

  Kind kind;
  bool high_half;  // of Pack and UnPack
  int lane_bytes;  // of Interleave and DeInterleave
  MaskRegister* dst;
  MaskRegister* second_dst;
  const MaskRegister* a;
  const MaskRegister* b;
  const MaskRegister* mask;  // null: all bits
  RegisterCall call;
};

class ArithmeticUnit {
 public:
  virtual ~ArithmeticUnit() = default;

  virtual void execute(const LaneInstruction& instruction) = 0;
  virtual void execute(const WideArithmetic& instruction) = 0;
  virtual void execute(const LaneComparison& instruction) = 0;
  virtual void execute(const LaneConversion& instruction) = 0;
  virtual void execute(const LaneReduction& instruction) = 0;
  virtual void execute(const LaneShuffle& instruction) = 0;
  virtual void execute(const MaskInstruction& instruction) = 0;

  virtual MaskRegister make_mask(MaskPattern pattern) = 0;
  // These two take one bit for each lane: from SetVectorMask, or from the nth run of so many bits.
  virtual MaskRegister take_core_mask(int lane_bytes) = 0;
  virtual MaskRegister take_mask(TypedVector bits, int run, RegisterCall call) = 0;
};

}  // namespace tiletune::emu
