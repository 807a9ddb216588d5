#include "kernels/emulator/checks/overlap.h"

namespace tiletune::emu {
namespace {

bool same_lanes(const Strided& a, const Strided& b) {
  return a.address == b.address && a.block_stride == b.block_stride &&
         a.repeat_stride == b.repeat_stride && a.lane_bytes == b.lane_bytes;
}

bool repeat_touches(const Strided& operand, const Lanes& lanes, std::int64_t repeat,
                    const Span& bytes) {
  bool touches = false;
  operand.for_each_span(lanes.of(repeat), repeat, 1,
                        [&](const Span& span) { touches = touches || span.overlaps(bytes); });
  return touches;
}

// Writes that trail the reads at both ends do so throughout: both advance evenly.
bool trails(std::int64_t first_end, std::int64_t pitch_bytes, const Strided& src,
            std::int64_t repeats) {
  return first_end <= src.repeat_address(1) &&
         first_end + (repeats - 2) * pitch_bytes <= src.repeat_address(repeats - 1);
}

}  // namespace

bool coincide_or_avoid(const Strided& dst, const Strided& src, const Lanes& lanes) {
  if (same_lanes(dst, src)) return true;
  bool allowed = true;
  for (std::int64_t repeat = 0; repeat < lanes.repeats && allowed; ++repeat) {
    const bool same_start = dst.repeat_address(repeat) == src.repeat_address(repeat);
    const bool one_block = lanes.of(repeat) >> (kBlockBytes / dst.lane_bytes) == 0;
    if (same_start && (dst.block_stride == src.block_stride || one_block)) continue;
    dst.for_each_span(lanes.of(repeat), repeat, 1, [&](const Span& written) {
      allowed = allowed && !repeat_touches(src, lanes, repeat, written);
    });
  }
  return allowed;
}

bool reads_earlier_result(const Strided& dst, const Strided& src, const Lanes& lanes) {
  if (lanes.repeats < 2) return false;
  std::int64_t first_end = 0;
  dst.for_each_span(lanes.body, 0, 1, [&](const Span& span) { first_end = span.end; });
  const std::int64_t pitch_bytes = std::int64_t{dst.repeat_stride} * kBlockBytes;
  if (trails(first_end, pitch_bytes, src, lanes.repeats)) return false;

  // In place, every pair of repeats looks like the first and some later one.
  const bool in_place = same_lanes(dst, src);
  bool found = false;
  for (std::int64_t repeat = 1; repeat < lanes.repeats && !found; ++repeat) {
    if (in_place && src.repeat_address(repeat) >= first_end) break;
    dst.for_each_span(lanes.body, 0, in_place ? 1 : repeat, [&](const Span& written) {
      found = found || repeat_touches(src, lanes, repeat, written);
    });
  }
  return found;
}

bool reads_earlier_result(Range first, std::int64_t pitch_bytes, const Strided& src,
                          const Lanes& lanes) {
  if (lanes.repeats < 2 || trails(first.end, pitch_bytes, src, lanes.repeats)) return false;
  for (std::int64_t repeat = 1; repeat < lanes.repeats; ++repeat) {
    const Span written = Span::strided(first.begin, first.size(), pitch_bytes, repeat);
    if (repeat_touches(src, lanes, repeat, written)) return true;
  }
  return false;
}

bool widens_behind_its_reads(const Strided& dst, const Strided& src, const Lanes& lanes) {
  return dst.lane_bytes > src.lane_bytes && lanes.prefix != 0 && dst.is_dense(lanes) &&
         src.is_dense(lanes) &&
         src.address - dst.address >= (dst.lane_bytes - src.lane_bytes) * lanes.prefix;
}

bool repeats_its_first_row(const Strided& dst, const Strided& src, const Lanes& lanes) {
  bool is_safe =
      src.repeat_stride == 0 && dst.address == src.address && dst.block_stride == src.block_stride;
  for (std::int64_t repeat = 1; repeat < lanes.repeats && is_safe; ++repeat) {
    dst.for_each_span(lanes.of(repeat), repeat, 1, [&](const Span& written) {
      is_safe = is_safe && !repeat_touches(src, lanes, 0, written);
    });
  }
  return is_safe;
}

}  // namespace tiletune::emu
