// Cast and its kin. A register is cut into slots as wide as the wider type, and the layout says
// where in its slot the narrower lane lies. Two lanes of int4 count as one, with a slot of 4 bytes.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/emulator/registers/arithmetic/floats.h"
#include "kernels/emulator/registers/arithmetic/issue.h"
#include "kernels/emulator/registers/arithmetic/unit.h"
#include "kernels/emulator/values/lane_kernels.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune::emu::arithmetic {
namespace {

using Conversions = LaneConversion::Kind;
using Int4 = LaneConversion::Int4;

struct Slots {
  int bytes;
  int source_bytes;
  int result_bytes;
  int layout;

  [[nodiscard]] int count() const { return kVectorBytes >> __builtin_ctz(bytes); }
  [[nodiscard]] int source_offset() const {
    return source_bytes < bytes ? layout * source_bytes : 0;
  }
};

Slots slots_of(const LaneConversion& in) {
  if (in.int4 == Int4::kSource) return {4, 1, 4, in.layout};
  if (in.int4 == Int4::kResult) return {4, 4, 1, in.layout};
  return {std::max(stride_of(in.a), stride_of(in.dst)), stride_of(in.a), stride_of(in.dst),
          in.layout};
}

// Calls `visit` with unsigned integers as wide as the narrower lane, and as the slot.
template <class Visitor>
void visit_slot(int narrow_bytes, int slot_bytes, Visitor visit) {
  if (slot_bytes == 2) return visit(std::uint8_t{}, std::uint16_t{});
  if (slot_bytes == 8) return visit(std::uint32_t{}, std::uint64_t{});
  if (narrow_bytes == 1) return visit(std::uint8_t{}, std::uint32_t{});
  visit(std::uint16_t{}, std::uint32_t{});
}

const std::byte* out_of_slots(TypedVector source, const Slots& slots, PackedBytes& room) {
  const std::byte* from = bytes_of(source, room);
  if (slots.source_bytes == slots.bytes) return from;
  visit_slot(slots.source_bytes, slots.bytes,
             [&, shift = 8 * slots.source_offset()]<class Narrow, class Slot>(Narrow, Slot) {
               std::array<Narrow, kVectorBytes / sizeof(Slot)> lanes;
               for (int i = 0; i < std::ssize(lanes); ++i)
                 lanes[i] = static_cast<Narrow>(lane_at<Slot>(from, i) >> shift);
               std::memcpy(room.data(), lanes.data(), sizeof lanes);
             });
  return room.data();
}

void into_slots(const Slots& slots, std::byte* lanes) {
  if (slots.result_bytes == slots.bytes) return;
  visit_slot(
      slots.result_bytes, slots.bytes,
      [&, shift = 8 * slots.layout * slots.result_bytes]<class Narrow, class Slot>(Narrow, Slot) {
        std::array<Slot, kVectorBytes / sizeof(Slot)> wide;
        for (int i = 0; i < std::ssize(wide); ++i)
          wide[i] = static_cast<Slot>(Slot{lane_at<Narrow>(lanes, i)} << shift);
        std::memcpy(lanes, wide.data(), sizeof wide);
      });
}

// Turns `count` values into lanes of the result's type, side by side.
class Converter {
 public:
  Converter(const LaneConversion& in, const CoreState& core, int count, std::byte* to)
      : type_(in.dst.type),
        to_int4_(in.int4 == Int4::kResult),
        rounding_(in.rounding == Rounding::kNone ? Rounding::kRint : in.rounding),
        saturates_(saturates(in, core)),
        count_(count),
        to_(to) {}

  void from_floats(const float* values) const {
    if (!is_float(type_)) return floats_to_integers(values);
    if (type_ == DType::kF32) {
      std::memcpy(to_, values, count_ * sizeof(float));
    } else if (rounding_ == Rounding::kRint) {
      narrow_lanes(type_, values, to_, count_, saturates_);
    } else {
      for (int i = 0; i < count_; ++i)
        store_number(type_, values[i], {rounding_, saturates_}, to_ + 2 * i);
    }
  }

  void from_integers(PackedIntegers& values) const {
    if (is_float(type_)) return integers_to_floats(values);
    const auto [least, greatest] = range();
    for (int i = 0; saturates_ && i < count_; ++i)
      values[i] = std::clamp(values[i], least, greatest);
    write_integers(values);
  }

  void make_whole(const float* values, PackedFloats& whole) const {
    if (rounding_ == Rounding::kRound || count_ < static_cast<int>(kLaneGranule)) {
      for (int i = 0; i < count_; ++i)
        whole[i] = rounding_ == Rounding::kRound
                       ? std::round(values[i])
                       : static_cast<float>(round_to_integral(values[i], rounding_));
    } else {
      convert_lanes(DType::kF32, DType::kF32, rounding_,
                    {whole.data(), values, nullptr, 0, static_cast<std::size_t>(count_)});
    }
  }

 private:
  // The control register decides, unless it leaves that to each call.
  static bool saturates(const LaneConversion& in, const CoreState& core) {
    if (in.a.type == DType::kI16 && in.dst.type == DType::kU32) return true;
    if (in.kind != Conversions::kCast) return core.saturation && in.dst.type == DType::kF16;
    if (!core.modes.overrides_traits) return in.overflow == LaneConversion::Overflow::kSaturates;
    return is_float(in.dst.type) ? core.saturation : !core.modes.casts_wrap;
  }

  [[nodiscard]] IntegerRange range() const {
    return to_int4_ ? IntegerRange{-8, 7} : range_of(type_);
  }

  void floats_to_integers(const float* values) const {
    alignas(64) PackedFloats whole;
    make_whole(values, whole);
    const auto [least, greatest] = range();
    PackedIntegers integers;
    for (int i = 0; i < count_; ++i) {
      const float value = whole[i];
      if (std::abs(value) < 0x1p63F) {
        const auto exact = static_cast<std::int64_t>(value);
        integers[i] = saturates_ ? std::clamp(exact, least, greatest) : exact;
      } else if (saturates_ || !std::isfinite(value)) {
        integers[i] = std::isnan(value) ? 0 : value < 0 ? least : greatest;
      } else {
        const auto low_bits = static_cast<std::uint64_t>(std::fmod(std::abs(value), 0x1p64F));
        integers[i] = static_cast<std::int64_t>(value < 0 ? -low_bits : low_bits);
      }
    }
    write_integers(integers);
  }

  void integers_to_floats(const PackedIntegers& values) const {
    if (type_ == DType::kF32 && rounding_ != Rounding::kRint) {
      for (int i = 0; i < count_; ++i)
        store_number(type_, static_cast<Number>(values[i]), {rounding_}, to_ + 4 * i);
      return;
    }
    // What goes on to a 16-bit float has at most 16 bits, so this step is exact for it.
    alignas(64) PackedFloats floats;
    for (int i = 0; i < count_; ++i) floats[i] = static_cast<float>(values[i]);
    from_floats(floats.data());
  }

  void write_integers(const PackedIntegers& values) const {
    if (!to_int4_) return cut_integers(type_, values, count_, to_);
    for (int i = 0; i < count_; i += 2)
      to_[i / 2] = static_cast<std::byte>((values[i] & 15) | (values[i + 1] & 15) << 4);
  }

  DType type_;
  bool to_int4_;
  Rounding rounding_;
  bool saturates_;
  int count_;
  std::byte* to_;
};

void convert_floats(const LaneConversion& in, const Slots& slots, const Converter& converter,
                    int count) {
  alignas(64) PackedBytes packed;
  alignas(64) PackedFloats widened, result;
  const float* values = floats_of(in.a.type, out_of_slots(in.a, slots, packed), count, widened);
  if (in.kind == Conversions::kCast) return converter.from_floats(values);
  if (in.kind == Conversions::kTruncate) {
    converter.make_whole(values, result);
  } else if (in.kind == Conversions::kMulsCast) {
    for (int i = 0; i < count; ++i) result[i] = values[i] * in.scale;
  } else {
    const float* subtrahends =
        floats_of(in.b.type, out_of_slots(in.b, slots, packed), count, result);
    compute_lanes(Opcode::kSub, DType::kF32, Rounding::kNone,
                  {result.data(), values, subtrahends, 0, static_cast<std::size_t>(count)});
    exponentiate(result.data(), count);
  }
  converter.from_floats(result.data());
}

void convert_integers(const LaneConversion& in, const Slots& slots, const Converter& converter,
                      int count) {
  PackedBytes packed;
  const std::byte* lanes = out_of_slots(in.a, slots, packed);
  PackedIntegers values;
  if (in.int4 == Int4::kSource) {
    for (int i = 0; i < count; ++i)
      values[i] = ((std::to_integer<int>(lanes[i / 2]) >> i % 2 * 4 & 15) ^ 8) - 8;
  } else {
    extend_integers(in.a.type, lanes, count, values);
  }
  converter.from_integers(values);
}

void expand(const LaneConversion& in, Issue& issue) {
  const bool among_floats = in.kind == Conversions::kCast && is_float(in.a.type) &&
                            is_float(in.dst.type) &&
                            size_bytes(in.a.type) != size_bytes(in.dst.type);
  if (in.kind == Conversions::kExpSub || in.kind == Conversions::kMulsCast) {
    issue.then(in.kind == Conversions::kExpSub ? RegisterCost::kExp : RegisterCost::kMul);
  } else if (in.a.is_pair || in.dst.is_pair) {  // as two registers of 64-bit lanes
    issue.then(RegisterCost::kSpread, 2)
        .then(RegisterCost::kSlowCast, 2)
        .then(RegisterCost::kSpread, 2);
  } else {
    issue.then(among_floats ? RegisterCost::kCast : RegisterCost::kSlowCast);
  }
  if (in.merges) issue.then(RegisterCost::kSimple, in.dst.is_pair ? 2 : 1);
}

}  // namespace

void Unit::execute(const LaneConversion& in) {
  check(in);
  const Slots slots = slots_of(in);
  Issue issue(function_, in.call, std::min(slots.bytes, 4));
  // The mask is that of the source's lanes.
  const int reach = issue.govern(in.mask, slots.source_bytes);
  issue.read(in.a, Flow::kLanewise, reach);
  issue.read(in.b, Flow::kLanewise, reach);
  if (in.merges) issue.read_merged(in.dst);
  expand(in, issue);
  const Version version = issue.finish(in.dst);
  if (!function_.computes()) return;

  CoreState& core = function_.core();
  const int count = slots.count() * (in.int4 == Int4::kNeither ? 1 : 2);
  alignas(64) PackedBytes result;
  const Converter converter(in, core, count, result.data());
  (is_float(in.a.type) ? convert_floats : convert_integers)(in, slots, converter, count);
  if (in.kind == Conversions::kExpSub || slots.result_bytes < slots.source_bytes)
    jitter_lanes(core, version, in.dst.type, count, result.data());
  into_slots(slots, result.data());

  if (!is_all_on(*in.mask, slots.source_bytes)) {
    alignas(64) PackedBytes kept{};
    copy_lanes(thinned(bits_in(*in.mask), slots.bytes, slots.source_offset()),
               in.dst.is_pair ? 8 : slots.bytes, slots.count(), result.data(), kept.data());
    result = kept;
  }
  write_lanes(in.dst, result.data(), in.merges ? in.mask : nullptr, in.merges);
}

}  // namespace tiletune::emu::arithmetic
