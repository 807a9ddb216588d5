// Which conversions exist, and which traits each needs: the tables of the manual's page on Cast.
#include "kernels/emulator/registers/arithmetic/packed.h"
#include "kernels/emulator/registers/arithmetic/unit.h"

namespace tiletune::emu::arithmetic {
namespace {

TypeSet results_from(DType source) {
  using enum DType;
  switch (source) {
    case kI8:
      return {kI16, kF16, kI32};
    case kU8:
      return {kU16, kF16, kU32};
    case kI16:
      return {kU8, kF16, kI32, kU32, kF32};
    case kU16:
      return {kU8, kU32};
    case kF16:
      return {kI8, kU8, kI16, kBf16, kI32, kF32};
    case kBf16:
      return {kF16, kI32, kF32};
    case kI32:
      return {kU8, kI16, kU16, kF32, kI64};
    case kU32:
      return {kU8, kI16, kU16};
    case kF32:
      return {kI16, kF16, kBf16, kI32, kI64};
    case kI64:
      return {kI32, kF32};
    default:
      return {};
  }
}

bool exists(const LaneConversion& in) {
  using enum DType;
  using enum LaneConversion::Kind;
  if (in.kind == kTruncate) return true;
  if (in.kind != kCast) return in.dst.type == (in.kind == kMulsCast ? kF16 : kF32);
  if (in.int4 == LaneConversion::Int4::kSource) return TypeSet{kI16, kF16, kBf16}.has(in.dst.type);
  if (in.int4 == LaneConversion::Int4::kResult) return in.a.type == kI16 || in.a.type == kF16;
  return results_from(in.a.type).has(in.dst.type);
}

// Of the trait, what the manual wants and it lacks; null if nothing.
const char* missing_from_trait(const LaneConversion& in) {
  using enum DType;
  const DType from = in.a.type;
  const DType to = in.dst.type;
  const bool narrows = size_bytes(to) < size_bytes(from);
  const bool is_float_to_half = from == kF32 && to == kF16;
  const bool rounds =
      is_float(from) ? to != kF32 : is_float(to) && size_bytes(to) <= size_bytes(from);
  const bool takes_none = is_float_to_half || size_bytes(to) == 1 || from == kI16 || from == kI32;
  if (rounds && (!in.names_rounding || (in.rounding == Rounding::kNone && !takes_none) ||
                 (in.rounding == Rounding::kOdd && !is_float_to_half)))
    return "CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL or CAST_TRUNC";
  const bool overflows = is_float(from)
                             ? to != kF32 && !(from == kF16 && (to == kI32 || to == kBf16))
                             : narrows && !is_float(to);
  return overflows && in.overflow == LaneConversion::Overflow::kUnnamed ? "SatMode::SAT or NO_SAT"
                                                                        : nullptr;
}

}  // namespace

void Unit::check(const LaneConversion& in) const {
  const auto from = [&] {
    return in.int4 == LaneConversion::Int4::kSource ? "int4" : name(in.a.type);
  };
  const auto to = [&] {
    return in.int4 == LaneConversion::Int4::kResult ? "int4" : name(in.dst.type);
  };
  if (!exists(in))
    refuse(in.call, "does not go from {} to {}; go by way of another type", from(), to());

  const bool has_int4 = in.int4 != LaneConversion::Int4::kNeither;
  const auto [narrow, wide] = std::minmax({stride_of(in.a), stride_of(in.dst)});
  const int places = has_int4 ? 4 : wide >> __builtin_ctz(narrow);
  if (places > 1 && (in.layout < 0 || in.layout >= places))
    refuse(in.call, "from {} to {} needs a RegLayout {}", from(), to(),
           places == 2 ? "of ZERO or ONE" : "from ZERO to THREE");
  if (in.merges && (has_int4 || in.layout > 0))
    refuse(in.call, "merges only with RegLayout::ZERO, and not with int4");

  const char* missing = in.kind == LaneConversion::Kind::kCast ? missing_from_trait(in) : nullptr;
  if (missing == nullptr) return;
  // Only the vendor's compiler can say whether it takes such a trait, and a user's kernel has met
  // it.
  const CoreState& core = function_.core();
  if (!core.is_users) refuse(in.call, "from {} to {} needs {} in its trait", from(), to(), missing);
  core.faults->warn(FaultCode::kUnsupported, in.call.site,
                    "by the vendor's manual, {} from {} to {} needs {} in its trait", in.call.name,
                    from(), to(), missing);
}

}  // namespace tiletune::emu::arithmetic
