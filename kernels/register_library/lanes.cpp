#include "kernels/register_library/lanes.h"

#include <bit>

#include "kernels/emulator/values/numbers.h"

namespace tiletune::register_library {
namespace {

using Conversion = emu::LaneConversion;

thread_local Invariants* running_invariants = nullptr;

emu::ArithmeticUnit& arithmetic() { return emu::running_core.vector_function->arithmetic(); }
emu::RegisterCall library_call() {
  return {"the library's vector function", running_invariants->site()};
}
const emu::MaskRegister* all_on() { return &running_invariants->all_lanes().bits; }

// The instructions only read their sources.
emu::TypedVector typed(const Lanes& lanes) {
  return {const_cast<emu::VectorRegister*>(&lanes.vector), lanes.type};
}

Lanes unwritten(DType type) {
  Lanes lanes;
  lanes.type = type;
  return lanes;
}

std::uint64_t encoded(double number, DType type) {
  if (type == DType::kF32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  std::uint64_t bits = 0;
  emu::store_number(type, number, {emu::Rounding::kRint}, reinterpret_cast<std::byte*>(&bits));
  return bits;
}

// A source as a register.
class Held {
 public:
  Held(Source source, DType type) : lanes_(source.lanes) {
    if (lanes_ != nullptr) return;
    filled_ = constant(source.number, type);
    lanes_ = &filled_;
  }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

  operator emu::TypedVector() const { return typed(*lanes_); }

 private:
  const Lanes* lanes_;
  Lanes filled_;
};

DType type_of(Source a, Source b) { return a.lanes != nullptr ? a.lanes->type : b.lanes->type; }

struct Operands {
  emu::TypedVector a{}, b{};
  std::uint64_t scalar_bits = 0;
  const Mask* mask = nullptr;
};

void issue(LaneOp op, Lanes& result, const Operands& from) {
  // The library gives what IEEE arithmetic gives on every chip, although these instructions flush.
  const bool keeps_subnormals = is_float(result.type);
  arithmetic().execute(emu::LaneInstruction{op,
                                            from.mask != nullptr && op != LaneOp::kSelect,
                                            {.keeps_subnormals = keeps_subnormals, .is_free = true},
                                            typed(result),
                                            from.a,
                                            from.b,
                                            from.scalar_bits,
                                            from.mask != nullptr ? &from.mask->bits : nullptr,
                                            library_call()});
}

Lanes issued(LaneOp op, DType type, const Operands& from) {
  Lanes result = unwritten(type);
  issue(op, result, from);
  return result;
}

Lanes convert(Conversion::Kind kind, const Lanes& x, DType type, RoundMode mode,
              emu::TypedVector second = {}) {
  Lanes result = unwritten(type);
  const auto overflow =
      is_float(type) ? Conversion::Overflow::kWraps : Conversion::Overflow::kSaturates;
  const RoundMode named = mode == RoundMode::CAST_NONE ? RoundMode::CAST_RINT : mode;
  arithmetic().execute(Conversion{kind, Conversion::Int4::kNeither, 0, overflow, true,
                                  static_cast<emu::Rounding>(named), false, typed(result), typed(x),
                                  second, 0, all_on(), library_call()});
  return result;
}

Lanes cast(const Lanes& x, DType type, RoundMode mode = RoundMode::CAST_RINT) {
  return x.type == type ? x : convert(Conversion::Kind::kCast, x, type, mode);
}

Mask combine(emu::MaskInstruction::Kind kind, const Mask& a, const Mask& b) {
  Mask result;
  arithmetic().execute(emu::MaskInstruction{kind, false, 1, &result.bits, nullptr, &a.bits, &b.bits,
                                            nullptr, library_call()});
  return result;
}

std::pair<Lanes, Lanes> shuffle(emu::LaneShuffle::Kind kind, const Lanes& a, const Lanes& b) {
  std::pair results{unwritten(a.type), unwritten(a.type)};
  arithmetic().execute(emu::LaneShuffle{kind, false, typed(results.first), typed(results.second),
                                        typed(a), typed(b), nullptr, library_call()});
  return results;
}

Lanes fold(emu::Reduction::Over over, emu::Reduction::Kind kind, const Lanes& x, const Mask& mask) {
  const bool widens =
      kind == emu::Reduction::Kind::kSum && !is_float(x.type) && size_bytes(x.type) == 2;
  Lanes result = unwritten(!widens ? x.type : x.type == DType::kI16 ? DType::kI32 : DType::kU32);
  arithmetic().execute(
      emu::LaneReduction{over, kind, typed(result), typed(x), &mask.bits, library_call()});
  return result;
}

// No instruction multiplies lanes, so neighbours are paired until one is left.
Lanes product_of_lanes(const Lanes& x, const Mask& mask) {
  const Lanes ones = constant(1, x.type);
  Lanes rest = choose(mask, x, ones);
  for (int bytes = mask.bits.reach_bytes; bytes > size_bytes(x.type); bytes = (bytes + 1) / 2) {
    const auto [even, odd] = shuffle(emu::LaneShuffle::Kind::kDeInterleave, rest, ones);
    rest = even * odd;
  }
  return rest;
}

}  // namespace

Invariants::Invariants(emu::Site site) : site_(site), all_(first_lanes(emu::kVectorBytes, 1)) {
  running_invariants = this;
}

Invariants::~Invariants() { running_invariants = nullptr; }

Invariants& Invariants::running() { return *running_invariants; }

Lanes Invariants::filled(std::uint64_t bits, DType type) {
  const auto known = std::ranges::find_if(
      constants_, [&](const Constant& one) { return one.bits == bits && one.lanes.type == type; });
  if (known != constants_.end()) return known->lanes;
  const Lanes lanes = issued(LaneOp::kFill, type, {.scalar_bits = bits});
  if (constants_.size() < constants_.capacity()) constants_.push_back({bits, lanes});
  return lanes;
}

Lanes constant(double number, DType type) {
  return running_invariants->filled(encoded(number, type), type);
}
Lanes constant(const Argument& scalar) {
  return running_invariants->filled(scalar.bits, scalar.type);
}
Lanes counting(DType type) { return issued(LaneOp::kCountUp, type, {}); }

double number_of(const Argument& scalar) {
  return static_cast<double>(
      emu::load_number(scalar.type, reinterpret_cast<const std::byte*>(&scalar.bits)));
}

Lanes apply(LaneOp op, Source a, Source b, const Mask* mask) {
  const DType type = type_of(a, b);
  if (mask != nullptr) {
    Lanes result = *a.lanes;
    issue(op, result, {typed(*a.lanes), Held(b, type), 0, mask});
    return result;
  }
  if (op >= LaneOp::kAnd && is_float(type)) {
    emu::TypedVector first = typed(*a.lanes);
    const Held held(b, type);
    emu::TypedVector second = held;
    first.type = second.type = unsigned_type(size_bytes(type));
    return reinterpreted(issued(op, first.type, {first, second}), type);
  }
  if (op == LaneOp::kSub && b.lanes == nullptr && is_float(type))
    return issued(LaneOp::kAdd, type,
                  {.a = typed(*a.lanes), .scalar_bits = encoded(-b.number, type)});
  const bool takes_scalar =
      op == LaneOp::kAdd || op == LaneOp::kMul || op == LaneOp::kMax || op == LaneOp::kMin;
  if (takes_scalar && a.lanes == nullptr) std::swap(a, b);
  if (takes_scalar && b.lanes == nullptr)
    return issued(op, type, {.a = typed(*a.lanes), .scalar_bits = encoded(b.number, type)});
  return issued(op, type, {Held(a, type), Held(b, type)});
}

Lanes apply(LaneOp op, const Lanes& x) { return issued(op, x.type, {typed(x)}); }

Lanes multiply_add(const Lanes& a, Source b, Source c) {
  Lanes result = c.lanes != nullptr ? *c.lanes : constant(c.number, a.type);
  issue(LaneOp::kMulAddDst, result, {typed(a), Held(b, a.type)});
  return result;
}

std::pair<Lanes, Lanes> wide_product(const Lanes& a, Source b) {
  std::pair words{unwritten(a.type), unwritten(a.type)};
  arithmetic().execute(emu::WideArithmetic{emu::WideArithmetic::Kind::kMul, typed(words.first),
                                           typed(words.second), nullptr, typed(a), Held(b, a.type),
                                           nullptr, all_on(), library_call()});
  return words;
}

Lanes e_to_the_difference(const Lanes& a, const Lanes& b) {
  return convert(Conversion::Kind::kExpSub, a, DType::kF32, RoundMode::CAST_RINT, typed(b));
}

Lanes whole(const Lanes& x, RoundMode mode) {
  return convert(Conversion::Kind::kTruncate, x, x.type, mode);
}

Mask compare(emu::Relation relation, const Lanes& a, Source b) {
  Mask result;
  const bool has_scalar = b.lanes == nullptr;
  arithmetic().execute(emu::LaneComparison{
      relation, &result.bits, typed(a), has_scalar ? emu::TypedVector{} : typed(*b.lanes),
      has_scalar ? encoded(b.number, a.type) : 0, all_on(), library_call()});
  return result;
}

Mask operator&(const Mask& a, const Mask& b) {
  return combine(emu::MaskInstruction::Kind::kAnd, a, b);
}
Mask operator|(const Mask& a, const Mask& b) {
  return combine(emu::MaskInstruction::Kind::kOr, a, b);
}
Mask operator^(const Mask& a, const Mask& b) {
  return combine(emu::MaskInstruction::Kind::kXor, a, b);
}

Lanes choose(const Mask& mask, Source where_on, Source where_off) {
  const DType type = type_of(where_on, where_off);
  return issued(LaneOp::kSelect, type, {Held(where_on, type), Held(where_off, type), 0, &mask});
}

Mask first_lanes(std::uint32_t count, int lane_bytes) {
  return {arithmetic().make_mask({lane_bytes, static_cast<int>(count), 1})};
}

Mask mask_of_bits(const Lanes& bits, int run, int lane_bytes) {
  return {arithmetic().take_mask(typed(reinterpreted(bits, unsigned_type(lane_bytes))), run,
                                 library_call())};
}

Lanes converted(const Lanes& x, DType type, RoundMode mode) {
  using enum DType;
  if (!is_float(x.type) && !is_float(type))
    return size_bytes(type) <= size_bytes(x.type) ? reinterpreted(x, type) : cast(x, type);
  // Bytes meet floats only as f16, which holds them all.
  if (size_bytes(x.type) == 1) return cast(cast(x, kF16), type);
  if (size_bytes(type) == 1 && x.type != kF16) return cast(cast(whole(x, mode), kF16), type);
  return cast(x, type, mode);
}

DType unsigned_type(int bytes) {
  return bytes == 1   ? DType::kU8
         : bytes == 2 ? DType::kU16
         : bytes == 4 ? DType::kU32
                      : DType::kU64;
}

Lanes reduced(LaneOp op, const Lanes& x, const Mask& mask) {
  using Kind = emu::Reduction::Kind;
  if (op == LaneOp::kMul) return product_of_lanes(x, mask);
  return fold(emu::Reduction::Over::kRepeat,
              op == LaneOp::kAdd   ? Kind::kSum
              : op == LaneOp::kMax ? Kind::kMax
                                   : Kind::kMin,
              x, mask);
}

Lanes sums_of_blocks(const Lanes& x) {
  return fold(emu::Reduction::Over::kBlock, emu::Reduction::Kind::kSum, x,
              running_invariants->all_lanes());
}
Lanes first_everywhere(const Lanes& x) { return apply(LaneOp::kSpreadFirst, x); }
Lanes even_lanes(const Lanes& a, const Lanes& b) {
  return shuffle(emu::LaneShuffle::Kind::kDeInterleave, a, b).first;
}
std::pair<Lanes, Lanes> interleaved(const Lanes& a, const Lanes& b) {
  return shuffle(emu::LaneShuffle::Kind::kInterleave, a, b);
}
Lanes gathered(const Lanes& x, const Lanes& indices) {
  return shuffle(emu::LaneShuffle::Kind::kGather, x, indices).first;
}

Strip::Strip(std::uint32_t first, std::uint32_t elements, int bytes)
    : at(first),
      count(elements),
      lane_bytes(bytes),
      mask(running_invariants->first(elements, bytes)) {}

Mask Invariants::first(std::uint32_t count, int lane_bytes) {
  const auto known = std::ranges::find_if(masks_, [&](const Leading& one) {
    return one.count == count && one.lane_bytes == lane_bytes;
  });
  if (known != masks_.end()) return known->mask;
  const Mask mask = first_lanes(count, lane_bytes);
  if (masks_.size() < masks_.capacity()) masks_.push_back({count, lane_bytes, mask});
  return mask;
}

void enter_loop() { emu::running_core.vector_function->enter_loop(1); }

Lanes identity_of(LaneOp op, DType type) {
  if (op == LaneOp::kAdd || op == LaneOp::kMul) return constant(op == LaneOp::kMul ? 1 : 0, type);
  const bool is_max = op == LaneOp::kMax;
  if (is_float(type)) return constant(is_max ? -kInfinity : kInfinity, type);
  const std::uint64_t ones = UINT64_MAX >> (64 - 8 * size_bytes(type));
  const std::uint64_t least = type == unsigned_type(size_bytes(type)) ? 0 : ones / 2 + 1;
  return running_invariants->filled(is_max ? least : least ^ ones, type);
}

}  // namespace tiletune::register_library
