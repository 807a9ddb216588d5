// The instructions that move lanes to other places, or count them.
#include <bit>
#include <numeric>

#include "kernels/emulator/registers/arithmetic/issue.h"
#include "kernels/emulator/registers/arithmetic/unit.h"

namespace tiletune::emu::arithmetic {
namespace {

using Shuffle = LaneShuffle::Kind;

bool weaves(const LaneShuffle& in) { return in.kind <= Shuffle::kDeInterleave; }
bool counts_values(const LaneShuffle& in) { return in.kind >= Shuffle::kHistogram; }

void weave(const LaneShuffle& in) {
  const int count = lane_count(in.dst);
  const int bytes = count * size_bytes(in.dst.type);
  // Both sources end to end, and both results.
  std::array<std::byte, 2 * sizeof(PackedBytes)> from, to;
  PackedBytes room;
  std::copy_n(bytes_of(in.a, room), bytes, from.data());
  std::copy_n(bytes_of(in.b, room), bytes, from.data() + bytes);
  visit_width(size_bytes(in.dst.type), [&]<class T>(T) {
    if (in.kind == Shuffle::kInterleave) {
      for (int i = 0; i < count; ++i) {
        set_lane(to.data(), 2 * i, lane_at<T>(from.data(), i));
        set_lane(to.data(), 2 * i + 1, lane_at<T>(from.data(), count + i));
      }
    } else {
      for (int i = 0; i < count; ++i) {
        set_lane(to.data(), i, lane_at<T>(from.data(), 2 * i));
        set_lane(to.data(), count + i, lane_at<T>(from.data(), 2 * i + 1));
      }
    }
  });
  write_lanes(in.dst, to.data());
  write_lanes(in.second_dst, to.data() + bytes);
}

void change_width(const LaneShuffle& in, std::byte* to) {
  // A pair has as many lanes as the narrow register.
  const int half = in.high_half && !in.a.is_pair && !in.dst.is_pair ? kVectorBytes / 2 : 0;
  const bool packs = in.kind == Shuffle::kPack;
  const int count = lane_count(packs ? in.a : in.dst);
  PackedBytes room;
  PackedIntegers values;
  extend_integers(in.a.type, bytes_of(in.a, room) + (packs ? 0 : half), count, values);
  cut_integers(in.dst.type, values, count, to + (packs ? half : 0));
}

void pick_lanes(const LaneShuffle& in, std::byte* to) {
  const int count = lane_count(in.dst);
  PackedBytes unused;
  const std::byte* from = bytes_of(in.a, unused);
  visit_width(size_bytes(in.dst.type), [&]<class T>(T) {
    if (in.kind == Shuffle::kGather) {
      const std::byte* indices = bytes_of(in.b, unused);
      for (int i = 0; i < count; ++i)
        set_lane(to, i,
                 lane_at<T>(from,
                            static_cast<int>(lane_at<T>(indices, i) % (kVectorBytes / sizeof(T)))));
    } else {
      for (int i = 0, kept = 0; i < count; ++i) {
        if (in.mask->has(i * static_cast<int>(sizeof(T))))
          set_lane(to, kept++, lane_at<T>(from, i));
      }
    }
  });
}

void count_earlier_lanes(const LaneShuffle& in, std::byte* to) {
  PackedIntegers counts;
  counts[0] = 0;
  for (int i = 1; i < lane_count(in.dst); ++i)
    counts[i] = counts[i - 1] + (in.mask->has((i - 1) * stride_of(in.dst)) ? 1 : 0);
  cut_integers(in.dst.type, counts, lane_count(in.dst), to);
}

void add_to_histogram(const LaneShuffle& in, std::byte* to) {
  std::array<std::uint16_t, 256> counts{};
  for (int i = 0; i < kVectorBytes; ++i)
    counts[in.a.registers->bytes[i]] += in.mask->has(i) ? 1 : 0;
  if (in.kind == Shuffle::kCumulativeHistogram)
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const int bins = lane_count(in.dst);
  PackedBytes unused;
  const std::byte* old = bytes_of(in.dst, unused);
  for (int i = 0; i < bins; ++i)
    set_lane(to, i,
             static_cast<std::uint16_t>(lane_at<std::uint16_t>(old, i) +
                                        counts[(in.high_half ? bins : 0) + i]));
}

RegisterCost row_of(const LaneShuffle& in) {
  if (in.kind <= Shuffle::kUnpack) return RegisterCost::kSpread;
  if (in.kind == Shuffle::kGather || in.kind == Shuffle::kUnsqueeze) return RegisterCost::kPermute;
  return counts_values(in) ? RegisterCost::kHistogram : RegisterCost::kSqueeze;
}

void name_sources(const LaneShuffle& in, Issue& issue) {
  const Flow flow = counts_values(in) ? Flow::kFolded : Flow::kShuffled;
  const int reach = issue.govern(in.mask, stride_of(counts_values(in) ? in.a : in.dst), flow);
  const bool reads_low_half = in.kind == Shuffle::kUnpack && !in.high_half && !in.dst.is_pair;
  reads_low_half ? issue.read(in.a, Flow::kUnpacked, kVectorBytes / 2)
                 : issue.read(in.a, flow, reach);
  issue.read(in.b, in.kind == Shuffle::kGather ? Flow::kLanewise : flow, reach);
  if (counts_values(in)) issue.read(in.dst, Flow::kLanewise, kVectorBytes);
}

}  // namespace

void Unit::check(const LaneShuffle& in) const {
  const int from_bytes = size_bytes(in.a.type);
  const int to_bytes = size_bytes(in.dst.type);
  if (weaves(in) && stride_of(in.dst) == 8)
    refuse(in.call, "needs RegTraitNumTwo for {}", name(in.dst.type));
  if (weaves(in) && in.dst.registers == in.second_dst.registers) {
    function_.core().faults->abort(FaultCode::kOverlap, in.call.site,
                                   "{} has one register for both its results; give it two",
                                   in.call.name);
  }
  if (in.kind == Shuffle::kGather && (!is_unsigned(in.b.type) || size_bytes(in.b.type) != to_bytes))
    refuse(in.call, "needs unsigned indices as wide as its lanes of {}, not {}", name(in.dst.type),
           name(in.b.type));
  bool fits = true;
  if (in.kind == Shuffle::kPack) fits = is_unsigned(in.dst.type) && 2 * to_bytes == from_bytes;
  if (in.kind == Shuffle::kUnpack)
    fits = !is_float(in.dst.type) && is_unsigned(in.dst.type) == is_unsigned(in.a.type) &&
           to_bytes == 2 * from_bytes;
  if (counts_values(in)) fits = in.dst.type == DType::kU16;
  if (!fits) refuse(in.call, "does not go from {} to {}", name(in.a.type), name(in.dst.type));
}

void Unit::execute(const LaneShuffle& in) {
  check(in);
  const int stride = stride_of(in.dst);
  Issue issue(function_, in.call, std::min(stride, 4));
  name_sources(in, issue);
  const bool is_wide = size_bytes(in.dst.type) == 8 || size_bytes(in.a.type) == 8;
  issue.then(row_of(in), is_wide ? 2 : 1).finish(in.dst);
  if (weaves(in)) issue.then(row_of(in), is_wide ? 2 : 1).finish(in.second_dst);

  if (in.kind == Shuffle::kCountedSqueeze) {
    std::int64_t& bytes = function_.squeezed_bytes();
    for (const std::uint64_t word : in.mask->words)
      bytes += std::int64_t{stride} * std::popcount(word & lane_starts(stride));
  }
  if (!function_.computes()) return;
  if (weaves(in)) return weave(in);
  PackedBytes result{};
  if (in.kind <= Shuffle::kUnpack) {
    change_width(in, result.data());
  } else if (in.kind == Shuffle::kUnsqueeze) {
    count_earlier_lanes(in, result.data());
  } else if (counts_values(in)) {
    add_to_histogram(in, result.data());
  } else {
    pick_lanes(in, result.data());
  }
  write_lanes(in.dst, result.data());
}

}  // namespace tiletune::emu::arithmetic
