// Which lanes of which repeats an instruction works on, and the bytes those are in an operand.
//
// With B lanes to a block, lane l of repeat r is element
//   (r * repeat_stride + (l / B) * block_stride) * B + l % B.
// Lanes that are off are neither read nor written.
#pragma once

#include <bit>
#include <cstdint>

#include "kernels/emulator/isa.h"
#include "kernels/emulator/memory/span.h"

namespace tiletune::emu {

__extension__ using LaneBits = unsigned __int128;

constexpr LaneBits lowest_lanes(std::int64_t count) {
  if (count < 64) return (std::uint64_t{1} << count) - 1;
  const std::uint64_t high =
      count >= 128 ? ~std::uint64_t{0} : (std::uint64_t{1} << (count - 64)) - 1;
  return LaneBits{high} << 64 | ~std::uint64_t{0};
}

// 128 if no lane is on.
constexpr int first_lane(LaneBits bits) {
  const auto low = static_cast<std::uint64_t>(bits);
  return low != 0 ? std::countr_zero(low)
                  : 64 + std::countr_zero(static_cast<std::uint64_t>(bits >> 64));
}

struct Lanes {
  LaneBits body = 0;  // of every repeat but the last
  LaneBits last = 0;
  std::int64_t repeats = 0;
  std::int64_t prefix = 0;  // n if exactly the first n lanes, counted across repeats, are on
  int per_repeat = 0;

  static constexpr Lanes counted(std::int64_t count, int per_repeat) {
    const int shift = std::countr_zero(static_cast<unsigned>(per_repeat));
    const std::int64_t repeats = (count + per_repeat - 1) >> shift;
    const LaneBits last = count == 0 ? 0 : lowest_lanes(count - (repeats - 1) * per_repeat);
    return {lowest_lanes(per_repeat), last, repeats, count, per_repeat};
  }

  static constexpr Lanes masked(LaneBits bits, std::int64_t repeats, int per_repeat) {
    bits &= lowest_lanes(per_repeat);
    if (bits == 0) repeats = 0;
    const bool from_zero = (bits & (bits + 1)) == 0;
    const int on = first_lane(~bits);
    const bool is_prefix = from_zero && (repeats == 1 || on == per_repeat);
    return {bits, bits, repeats, is_prefix ? repeats * on : 0, per_repeat};
  }

  [[nodiscard]] constexpr LaneBits of(std::int64_t repeat) const {
    return repeat + 1 == repeats ? last : body;
  }
};

// Calls visit(Range of lanes) for each run of lanes that are on.
template <class Visitor>
void for_each_lane_run(LaneBits bits, Visitor visit) {
  while (bits != 0) {
    const int begin = first_lane(bits);
    const int end = first_lane(~(bits | lowest_lanes(begin)));
    visit(Range{begin, end});
    bits &= ~lowest_lanes(end);
  }
}

template <class Visitor>
void for_each_lane(LaneBits bits, Visitor visit) {
  for_each_lane_run(bits, [&](Range run) {
    for (std::int64_t lane = run.begin; lane < run.end; ++lane) visit(lane);
  });
}

// An operand together with the width of its lanes.
struct Strided {
  std::int64_t address = 0;
  std::int32_t block_stride = 1;
  std::int32_t repeat_stride = kBlocksPerRepeat;
  int lane_bytes = 0;

  Strided() = default;
  Strided(const Operand& operand, int lane_bytes)
      : address(operand.view.address),
        block_stride(operand.block_stride),
        repeat_stride(operand.repeat_stride),
        lane_bytes(lane_bytes) {}

  [[nodiscard]] std::int64_t repeat_address(std::int64_t repeat) const {
    return address + repeat * repeat_stride * kBlockBytes;
  }

  // Lanes follow each other without gaps, across repeats too.
  [[nodiscard]] bool is_dense(const Lanes& lanes) const {
    return block_stride == 1 &&
           (lanes.repeats == 1 || repeat_stride * kBlockBytes == lanes.per_repeat * lane_bytes);
  }

  // Calls visit(offset in a packed repeat, offset from the repeat's address, bytes).
  template <class Visitor>
  void for_each_piece(LaneBits bits, Visitor visit) const {
    for_each_lane_run(bits, [&](Range run) {
      const std::int64_t end = run.end * lane_bytes;
      for (std::int64_t at = run.begin * lane_bytes; at < end;) {
        const std::int64_t block = at / kBlockBytes;
        const std::int64_t stop =
            block_stride == 1 ? end : std::min(end, (block + 1) * kBlockBytes);
        visit(at, block * block_stride * kBlockBytes + at % kBlockBytes, stop - at);
        at = stop;
      }
    });
  }

  // The same lanes in `count` repeats from `first`.
  template <class Visitor>
  void for_each_span(LaneBits bits, std::int64_t first, std::int64_t count, Visitor visit) const {
    if (block_stride == 0) {  // all blocks are the same one
      const int per_block = kBlockBytes / lane_bytes;
      for (int half = 64; half >= per_block; half /= 2) {
        bits = (bits | bits >> half) & lowest_lanes(half);
      }
    }
    for_each_piece(bits, [&](std::int64_t /*packed*/, std::int64_t offset, std::int64_t bytes) {
      visit(Span::strided(repeat_address(first) + offset, bytes,
                          std::int64_t{repeat_stride} * kBlockBytes, count));
    });
  }

  template <class Visitor>
  void for_each_span(const Lanes& lanes, Visitor visit) const {
    if (lanes.prefix != 0 && is_dense(lanes)) {
      visit(Span::dense(address, lanes.prefix * lane_bytes));
    } else if (lanes.prefix != 0 && lanes.prefix * lane_bytes % kBlockBytes == 0 &&
               block_stride != 0 &&
               repeat_stride * kBlockBytes == block_stride * lanes.per_repeat * lane_bytes) {
      // Evenly spaced blocks, such as a column of a matrix.
      visit(Span::strided(address, kBlockBytes, std::int64_t{block_stride} * kBlockBytes,
                          lanes.prefix * lane_bytes / kBlockBytes));
    } else if (lanes.last == lanes.body) {
      for_each_span(lanes.body, 0, lanes.repeats, visit);
    } else {
      if (lanes.repeats > 1) for_each_span(lanes.body, 0, lanes.repeats - 1, visit);
      for_each_span(lanes.last, lanes.repeats - 1, 1, visit);
    }
  }
};

}  // namespace tiletune::emu
