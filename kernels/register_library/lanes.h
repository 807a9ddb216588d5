// What the library's vector functions are written in. Registers are values, and each operator is
// one instruction, so a function reads like its mathematics:
//
//   in_strips({count}, [&](const Strip& s) { store(y, s.at, 1 / root(load(x, s.at, s)), s); });
//
// Types are known only at run time, so nothing is compiled once for each. All elements of a loop
// lie equally far apart, at the start of lanes as wide as its widest type. Loads and stores unpack
// and pack accordingly, and take the slower unaligned way where they must.
#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <optional>

#include "kernels/ascendc/lib/helpers.h"
#include "kernels/emulator/registers/arithmetic_isa.h"
#include "kernels/emulator/registers/unit.h"

namespace tiletune::register_library {

using AscendC::RoundMode;
using ascendc::lib::Argument, ascendc::lib::Function, ascendc::lib::FunctionCall;
using emu::LaneOp;

inline constexpr double kInfinity = __builtin_huge_val();

struct Lanes {
  emu::VectorRegister vector;
  DType type = DType::kF32;
};

struct Mask {
  emu::MaskRegister bits;
};

// An operand: a register, or a number that takes the type of the other operand.
struct Source {
  Source(const Lanes& given) : lanes(&given) {}
  Source(double given) : number(given) {}

  const Lanes* lanes = nullptr;
  double number = 0;
};

// Unaligned accesses are cheaper if each starts where the last one ended.
struct Streams {
  emu::UnalignedRegister loads, stores;
  std::optional<std::int64_t> stored_to;
};

// Lasts for a vector function, and keeps what a compiler would move out of its loops.
class Invariants {
 public:
  explicit Invariants(emu::Site site);
  Invariants(const Invariants&) = delete;
  Invariants& operator=(const Invariants&) = delete;
  ~Invariants();

  static Invariants& running();

  Lanes filled(std::uint64_t bits, DType type);
  Mask first(std::uint32_t count, int lane_bytes);
  Streams& streams() { return streams_; }
  [[nodiscard]] const Mask& all_lanes() const { return all_; }
  [[nodiscard]] emu::Site site() const { return site_; }

 private:
  struct Constant {
    std::uint64_t bits;
    Lanes lanes;
  };

  struct Leading {
    std::uint32_t count;
    int lane_bytes;
    Mask mask;
  };

  emu::Site site_;
  Mask all_;
  Streams streams_;
  // As many as leave enough registers for the rest.
  boost::container::static_vector<Constant, 20> constants_;
  boost::container::static_vector<Leading, 4> masks_;
};

Lanes constant(double number, DType type = DType::kF32);
Lanes constant(const Argument& scalar);
Lanes counting(DType type);  // 0, 1, 2 and so on
double number_of(const Argument& scalar);

// With a mask, the lanes that are off keep the value of `a`.
Lanes apply(LaneOp op, Source a, Source b, const Mask* mask = nullptr);
Lanes apply(LaneOp op, const Lanes& x);

inline Lanes operator+(Source a, Source b) { return apply(LaneOp::kAdd, a, b); }
inline Lanes operator-(Source a, Source b) { return apply(LaneOp::kSub, a, b); }
inline Lanes operator*(Source a, Source b) { return apply(LaneOp::kMul, a, b); }
inline Lanes operator/(Source a, Source b) { return apply(LaneOp::kDiv, a, b); }
inline Lanes operator&(Source a, Source b) { return apply(LaneOp::kAnd, a, b); }
inline Lanes operator|(Source a, Source b) { return apply(LaneOp::kOr, a, b); }
inline Lanes operator^(Source a, Source b) { return apply(LaneOp::kXor, a, b); }
inline Lanes operator-(const Lanes& x) { return apply(LaneOp::kNeg, x); }
inline Lanes greater(Source a, Source b) { return apply(LaneOp::kMax, a, b); }
inline Lanes lesser(Source a, Source b) { return apply(LaneOp::kMin, a, b); }
inline Lanes magnitude(const Lanes& x) { return apply(LaneOp::kAbs, x); }
inline Lanes e_to_the(const Lanes& x) { return apply(LaneOp::kExp, x); }
inline Lanes ln(const Lanes& x) { return apply(LaneOp::kLn, x); }
inline Lanes root(const Lanes& x) { return apply(LaneOp::kSqrt, x); }
Lanes multiply_add(const Lanes& a, Source b, Source c);          // rounds once
std::pair<Lanes, Lanes> wide_product(const Lanes& a, Source b);  // the low words, and the high
Lanes e_to_the_difference(const Lanes& a, const Lanes& b);
Lanes whole(const Lanes& x, RoundMode mode);

Mask compare(emu::Relation relation, const Lanes& a, Source b);
inline Mask operator<(const Lanes& a, Source b) { return compare(emu::Relation::kLt, a, b); }
inline Mask operator>(const Lanes& a, Source b) { return compare(emu::Relation::kGt, a, b); }
inline Mask equals(const Lanes& a, Source b) { return compare(emu::Relation::kEq, a, b); }
inline Mask differs(const Lanes& a, Source b) { return compare(emu::Relation::kNe, a, b); }
Mask operator&(const Mask& a, const Mask& b);
Mask operator|(const Mask& a, const Mask& b);
Mask operator^(const Mask& a, const Mask& b);
Lanes choose(const Mask& mask, Source where_on, Source where_off);
Mask first_lanes(std::uint32_t count, int lane_bytes);
// One bit for each lane, from the nth run of so many.
Mask mask_of_bits(const Lanes& bits, int run, int lane_bytes);

// Integers wrap, and floats that become integers saturate.
Lanes converted(const Lanes& x, DType type, RoundMode mode = RoundMode::CAST_RINT);
inline Lanes reinterpreted(Lanes x, DType type) {
  x.type = type;
  return x;
}
DType unsigned_type(int bytes);

// These two leave their results in the first lanes.
Lanes reduced(LaneOp op, const Lanes& x, const Mask& mask);
Lanes sums_of_blocks(const Lanes& x);
Lanes first_everywhere(const Lanes& x);
Lanes even_lanes(const Lanes& a, const Lanes& b);

std::pair<Lanes, Lanes> interleaved(const Lanes& a, const Lanes& b);
Lanes gathered(const Lanes& x, const Lanes& indices);

// The elements of one turn of a loop.
struct Strip {
  Strip(std::uint32_t first, std::uint32_t elements, int bytes);

  [[nodiscard]] bool is_full() const { return count * lane_bytes == emu::kVectorBytes; }

  std::uint32_t at;
  std::uint32_t count;
  int lane_bytes;
  Mask mask;
};

// Of a scalar, each lane gets its value.
Lanes load(const Argument& from, std::int64_t index, const Strip& strip);
inline Lanes load_floats(const Argument& from, std::int64_t index, const Strip& strip) {
  return converted(load(from, index, strip), DType::kF32);
}
Lanes load_everywhere(const Argument& from, std::int64_t index);
inline Lanes load_float_everywhere(const Argument& from, std::int64_t index) {
  return converted(load_everywhere(from, index), DType::kF32);
}
// Both convert to the tensor's type, and do nothing if it was left out.
void store(const Argument& to, std::int64_t index, const Lanes& values, const Strip& strip);
void store_first(const Argument& to, std::int64_t index, const Lanes& values);
// Brings the end of the last unaligned store to UB.
void finish_stores();
// Later loads wait for earlier stores, or the other way round.
void await_stores();
void await_loads();

// A part of a tensor, from so many elements of `type` on.
inline Argument part_of(Argument tensor, DType type, std::int64_t skipped = 0) {
  tensor.view.address += skipped * size_bytes(type);
  tensor.type = type;
  return tensor;
}

void enter_loop();

template <class Body>
void repeat(std::uint32_t turns, Body body) {
  if (turns > 1) enter_loop();
  for (std::uint32_t turn = 0; turn < turns; ++turn) body(turn);
}

// A run of elements. It may lie in pieces that are `piece_stride` apart.
struct Run {
  std::uint32_t count;
  int lane_bytes = 4;
  std::uint32_t piece = emu::kVectorBytes / lane_bytes;
  std::uint32_t piece_stride = piece;

  [[nodiscard]] std::uint32_t strips() const { return (count + piece - 1) / piece; }
  [[nodiscard]] Strip strip(std::uint32_t index) const {
    return {index * piece_stride, std::min(piece, count - index * piece), lane_bytes};
  }
};

template <class Body>
void in_strips(Run run, Body body) {
  repeat(run.strips(), [&](std::uint32_t index) { body(run.strip(index)); });
}

Lanes identity_of(LaneOp op, DType type);

// The sum, product, maximum or minimum of term(strip) over a run, in the first lane. More ways
// keep more results in flight.
template <int kWays = 1, class Term>
Lanes total(LaneOp op, Run run, Term term) {
  if (run.strips() == 1) {
    const Strip only = run.strip(0);
    return reduced(op, term(only), only.mask);
  }
  Lanes partials[kWays];
  repeat(run.strips(), [&](std::uint32_t index) {
    const Strip strip = run.strip(index);
    const Lanes terms = term(strip);
    Lanes& partial = partials[index % kWays];
    if (index < kWays) partial = identity_of(op, terms.type);
    partial = apply(op, partial, terms, strip.is_full() ? nullptr : &strip.mask);
  });
  for (std::uint32_t way = 1; way < kWays && way < run.strips(); ++way)
    partials[0] = apply(op, partials[0], partials[way]);
  return reduced(op, partials[0], Strip(0, run.piece, run.lane_bytes).mask);
}

// The same, in every lane.
template <class Term>
Lanes total_everywhere(LaneOp op, Run run, Term term) {
  return first_everywhere(total(op, run, term));
}

}  // namespace tiletune::register_library
