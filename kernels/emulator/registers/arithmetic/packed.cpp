#include "kernels/emulator/registers/arithmetic/packed.h"

#include <cmath>
#include <cstring>

#include "kernels/emulator/core/core_state.h"
#include "kernels/emulator/values/float_formats.h"
#include "kernels/emulator/values/lane_kernels.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/judge/test_data.h"

namespace tiletune::emu::arithmetic {
namespace {

constexpr int kPairLanes = kVectorBytes / 4;

std::byte* bytes_in(VectorRegister& vector) { return reinterpret_cast<std::byte*>(vector.bytes); }

}  // namespace

const std::byte* bytes_of(TypedVector vector, PackedBytes& room) {
  if (!vector.is_pair) return bytes_in(vector.registers[0]);
  for (int i = 0; i < 2 * kPairLanes; ++i)
    set_lane(room.data(), i, lane_at<std::uint32_t>(bytes_in(vector.registers[i % 2]), i / 2));
  return room.data();
}

const float* floats_of(DType type, const std::byte* lanes, int count, PackedFloats& room) {
  if (type == DType::kF32) return reinterpret_cast<const float*>(lanes);
  widen_lanes(type, lanes, room.data(), count);
  return room.data();
}

float float_of(DType type, std::uint64_t bits) {
  if (type == DType::kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const auto narrow = static_cast<std::uint16_t>(bits);
  return type == DType::kF16 ? HalfFormat::decode(narrow) : Bfloat16Format::decode(narrow);
}

void extend_integers(DType type, const std::byte* from, int count, PackedIntegers& to) {
  visit_width(size_bytes(type), [&]<class T>(T) {
    const std::uint64_t sign = is_unsigned(type) ? 0 : std::uint64_t{1} << (8 * sizeof(T) - 1);
    for (int i = 0; i < count; ++i)
      to[i] = static_cast<std::int64_t>((lane_at<T>(from, i) ^ sign) - sign);
  });
}

void extend_integers(TypedVector vector, PackedIntegers& to) {
  PackedBytes room;
  extend_integers(vector.type, bytes_of(vector, room), lane_count(vector), to);
}

void cut_integers(DType type, const PackedIntegers& from, int count, std::byte* to) {
  visit_width(size_bytes(type), [&]<class T>(T) {
    for (int i = 0; i < count; ++i) set_lane(to, i, static_cast<T>(from[i]));
  });
}

IntegerRange range_of(DType type) {
  const int unused_bits = 64 - 8 * size_bytes(type);
  if (is_unsigned(type)) return {0, static_cast<std::int64_t>(UINT64_MAX >> unused_bits)};
  return {INT64_MIN >> unused_bits, INT64_MAX >> unused_bits};
}

void fill_lanes(int lane_bytes, std::uint64_t bits, int count, std::byte* to) {
  for (int width = 8 * lane_bytes; width < 64; width *= 2)
    bits = (bits & ((std::uint64_t{1} << width) - 1)) | bits << width;
  for (int i = 0; i < count * lane_bytes / 8; ++i) set_lane(to, i, bits);
}

void copy_lanes(const Bits& on, int lane_bytes, int count, const std::byte* from, std::byte* to) {
  if (lane_bytes == 2 || lane_bytes == 4) {
    for (int i = 0; i < count; i += kWordBits)
      choose_lanes(lane_bytes, on[i / kWordBits], from + i * lane_bytes, to + i * lane_bytes);
    return;
  }
  visit_width(lane_bytes, [&]<class T>(T) {
    for (int i = 0; i < count; ++i) set_lane(to, i, lane_at<T>(has_bit(on, i) ? from : to, i));
  });
}

void write_lanes(TypedVector dst, const std::byte* from) {
  if (!dst.is_pair) {
    std::memmove(dst.registers->bytes, from, kVectorBytes);
    return;
  }
  for (int i = 0; i < 2 * kPairLanes; ++i)
    set_lane(bytes_in(dst.registers[i % 2]), i / 2, lane_at<std::uint32_t>(from, i));
}

void write_lanes(TypedVector dst, const std::byte* from, const MaskRegister* mask, bool merges) {
  if (mask == nullptr || is_all_on(*mask, stride_of(dst))) return write_lanes(dst, from);
  alignas(64) PackedBytes result;
  const std::size_t bytes = dst.is_pair ? 2 * kVectorBytes : kVectorBytes;
  if (merges) {
    std::memmove(result.data(), bytes_of(dst, result), bytes);
  } else {
    std::memset(result.data(), 0, bytes);
  }
  copy_lanes(thinned(bits_in(*mask), stride_of(dst)), size_bytes(dst.type), lane_count(dst), from,
             result.data());
  write_lanes(dst, result.data());
}

void jitter_lanes(CoreState& core, Version instruction, DType type, int count, std::byte* lanes) {
  if (core.jitter_seed == 0 || !is_float(type)) return;
  const std::uint64_t seed =
      scrambled(scrambled(scrambled(core.jitter_seed, core.index), core.clock.counts().vector),
                instruction.instruction);
  for (int i = 0; i < count; ++i) {
    std::byte* lane = lanes + i * size_bytes(type);
    const Number value = load_number(type, lane);
    if (value != 0 && std::isfinite(value) && noise(seed, i) > 0) *lane ^= std::byte{1};
  }
}

}  // namespace tiletune::emu::arithmetic
