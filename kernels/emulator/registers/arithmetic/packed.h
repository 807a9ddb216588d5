// The lanes of a RegTensor side by side: as bytes, as floats, or as integers of 64 bits. Values are
// computed in one of these forms, for all lanes, and the mask is applied as they are written back.
#pragma once

#include <cstddef>

#include "kernels/emulator/registers/arithmetic/bits.h"
#include "kernels/emulator/registers/arithmetic_isa.h"

namespace tiletune::emu {
struct CoreState;
}

namespace tiletune::emu::arithmetic {

using PackedBytes = std::array<std::byte, 2 * kVectorBytes>;
using PackedFloats = std::array<float, kVectorBytes / 2>;
using PackedIntegers = std::array<std::int64_t, kVectorBytes>;

// What a lane takes of one register, and so of a mask.
constexpr int stride_of(TypedVector vector) { return vector.is_pair ? 4 : size_bytes(vector.type); }
constexpr int lane_count(TypedVector vector) {
  return kVectorBytes >> __builtin_ctz(stride_of(vector));
}

constexpr bool is_unsigned(DType type) {
  return TypeSet{DType::kU8, DType::kU16, DType::kU32, DType::kU64}.has(type);
}

// Calls `visit` with an unsigned integer of that size.
template <class Visitor>
void visit_width(int bytes, Visitor visit) {
  if (bytes == 1) return visit(std::uint8_t{});
  if (bytes == 2) return visit(std::uint16_t{});
  if (bytes == 4) return visit(std::uint32_t{});
  visit(std::uint64_t{});
}

template <class T>
T lane_at(const std::byte* lanes, int index) {
  T value;
  __builtin_memcpy(&value, lanes + index * sizeof value, sizeof value);
  return value;
}
template <class T>
void set_lane(std::byte* lanes, int index, T value) {
  __builtin_memcpy(lanes + index * sizeof value, &value, sizeof value);
}

// These two use `room` only if the lanes are not in that form already.
const std::byte* bytes_of(TypedVector vector, PackedBytes& room);
const float* floats_of(DType type, const std::byte* lanes, int count, PackedFloats& room);
float float_of(DType type, std::uint64_t bits);

// With the sign of a signed type. A u64 keeps its bits.
void extend_integers(DType type, const std::byte* from, int count, PackedIntegers& to);
void extend_integers(TypedVector vector, PackedIntegers& to);
// Keeps the low bits.
void cut_integers(DType type, const PackedIntegers& from, int count, std::byte* to);

struct IntegerRange {
  std::int64_t least;
  std::int64_t greatest;
};
IntegerRange range_of(DType type);  // not of u64

void fill_lanes(int lane_bytes, std::uint64_t bits, int count, std::byte* to);
// Copies the lanes that are on.
void copy_lanes(const Bits& on, int lane_bytes, int count, const std::byte* from, std::byte* to);

void write_lanes(TypedVector dst, const std::byte* from);
// Lanes that are off become zero, unless it merges. No mask stands for all lanes.
void write_lanes(TypedVector dst, const std::byte* from, const MaskRegister* mask, bool merges);

// Flips the last bit of half the floats that an instruction has rounded, if the run asks for that.
void jitter_lanes(CoreState& core, Version instruction, DType type, int count, std::byte* lanes);

}  // namespace tiletune::emu::arithmetic
