// Sorting on every generation. A record is a score and its index: eight bytes, or on a chip with
// region proposals eight elements.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib::records {

// Fields of a proposal. Of halves, the index takes two.
constexpr int32_t kLowIndexField = 1;
constexpr int32_t kScoreField = 4;
constexpr int32_t kIndexField = 5;

// GatherMask's patterns.
enum Lanes : uint8_t { kEven = 1, kOdd, kFirstOfFour, kSecondOfFour };

template <class T>
uint32_t elements_in(uint32_t records) {
  return records * (chip().region_proposals ? 8 : 8 / uint32_t{sizeof(T)});
}

// The records that one repeat sorts.
inline uint32_t run_length() { return chip().region_proposals ? 16 : 32; }

template <class T>
void pick(Local<T> to, Local<T> from, Lanes lanes, uint32_t source_elements) {
  uint64_t kept = 0;
  GatherMask(to, from, lanes, true, source_elements, {1, 1, 8, 0}, kept);
  barrier();
}

// Where the sorting instruction finds the scores: in place, or in proposals made in `room`.
template <class T>
LocalTensor<T> prepare(Local<T> scores, Local<T> room, int32_t repeats) {
  if (!chip().region_proposals) return scores;
  ProposalConcat(room, scores, repeats, kScoreField);
  return room;
}

// Sorts each run. Proposals may go without indices.
template <class T>
void sort_runs(Local<T> sorted, Local<T> prepared, Local<uint32_t> indices, int32_t repeats) {
  if (!chip().region_proposals) return Sort32(sorted, prepared, indices, repeats);
  const auto words = indices.ReinterpretCast<T>();
  if (indices.GetSize() != 0 && sizeof(T) == 4) {
    ProposalConcat(prepared, words, repeats, kIndexField);
  } else if (indices.GetSize() != 0) {
    for (const Lanes part : {kEven, kOdd}) {
      barrier();
      pick(sorted, words, part, 2 * repeats * run_length());
      ProposalConcat(prepared, sorted, repeats, part == kEven ? kLowIndexField : kIndexField);
    }
  }
  barrier();
  RpSort16(sorted, prepared, repeats);
}

template <class T>
void merge(Local<T> to, const MrgSortSrcList<T>& lists, const MrgSort4Info& info) {
  chip().region_proposals ? MrgSort4(to, lists, info) : MrgSort(to, lists, info);
}

// Merges each of `groups` stretches of `count` records, which are up to four sorted runs.
template <class T>
void merge_group(Local<T> to, Local<T> from, uint32_t run, uint32_t count, uint32_t groups = 1) {
  if (count <= run) return DataCopy(to, from, elements_in<T>(count));
  MrgSort4Info info;
  info.repeatTimes = static_cast<uint8_t>(groups);
  for (uint32_t list = 0; list * run < count; ++list) {
    info.elementLengths[list] = static_cast<uint16_t>(::min(run, count - list * run));
    info.validBit |= 1 << list;
  }
  const uint32_t step = elements_in<T>(run);
  merge<T>(to, {from, from[step], from[2 * step], from[3 * step]}, info);
}

// Merges sorted runs, to and fro, until one is left. Returns whether that is in `spare`.
template <class T>
bool merge_runs(Local<T> runs, Local<T> spare, uint32_t count) {
  bool in_spare = false;
  for (uint32_t run = run_length(); run < count; run *= 4, in_spare = !in_spare) {
    Local<T> from = in_spare ? spare : runs;
    Local<T> to = in_spare ? runs : spare;
    const uint32_t groups = count / (4 * run);
    const uint32_t rest = count % (4 * run);
    const uint32_t rest_at = elements_in<T>(count - rest);
    barrier();
    if (groups != 0) merge_group(to, from, run, 4 * run, groups);
    if (rest != 0) merge_group(to[rest_at], from[rest_at], run, rest);
  }
  barrier();
  return in_spare;
}

// These two take a field of exactly `count` records. Proposals need room for a quarter of them.
template <class T>
void take_scores(Local<T> scores, Local<T> sorted, Local<T> room, uint32_t count) {
  if (!chip().region_proposals)
    return pick(scores, sorted, sizeof(T) == 4 ? kEven : kFirstOfFour, elements_in<T>(count));
  pick(room, sorted, kFirstOfFour, 8 * count);
  pick(scores, room, kOdd, 2 * count);
}

template <class T>
void take_indices(Local<uint32_t> indices, Local<T> sorted, Local<T> room, uint32_t count) {
  if (!chip().region_proposals)
    return pick(indices, sorted.template ReinterpretCast<uint32_t>(), kOdd, 2 * count);
  const auto words = indices.ReinterpretCast<T>();
  pick(sizeof(T) == 2 ? words : room, sorted, kSecondOfFour, 8 * count);
  if (sizeof(T) == 4) pick(words, room, kOdd, 2 * count);
}

// Both fields of whole runs, which needs no room. Proposals may go without indices.
template <class T>
void extract(Local<T> scores, Local<uint32_t> indices, Local<T> sorted, int32_t repeats) {
  const uint32_t count = repeats * run_length();
  if (!chip().region_proposals) {
    take_scores<T>(scores, sorted, {}, count);
    return take_indices<T>(indices, sorted, {}, count);
  }
  ProposalExtract(scores, sorted, repeats, kScoreField);
  if (indices.GetSize() == 0) return;
  barrier();
  sizeof(T) == 2 ? take_indices<T>(indices, sorted, {}, count)
                 : ProposalExtract(indices.ReinterpretCast<T>(), sorted, repeats, kIndexField);
}

}  // namespace tiletune::ascendc::lib::records
