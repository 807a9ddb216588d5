// Sorts rows only as far as their first few elements need it.
//
// Short runs are sorted, and then merged four at a time. Each merge takes just the head of each
// list. Equal keys keep their order throughout.
#pragma once

#include "kernels/ops/routing/top_k_tiling.h"
#include "kernels/patterns/indexed/offsets.asc.h"

namespace tiletune::top_k {

using namespace asc;

// A record holds a key and its position. On v200 it is a region proposal.
__aicore__ inline uint32_t record_floats() { return pads_copies() ? 2 : 8; }
__aicore__ inline uint32_t key_field() { return pads_copies() ? 0 : 4; }
__aicore__ inline uint32_t position_field() { return pads_copies() ? 1 : 0; }
__aicore__ inline uint32_t run_records() { return pads_copies() ? 32 : 16; }

__aicore__ inline void sort_runs(const Floats& to, const Floats& spare, const Floats& keys,
                                 const Integers& positions, uint32_t count) {
  for (uint32_t at = 0; at < count; at += kMostRepeats * run_records()) {
    const int32_t repeats = least(kMostRepeats, (count - at) / run_records());
    const Floats records = to[at * record_floats()];
    if (pads_copies()) {
      Sort32(records, keys[at], positions[at].ReinterpretCast<uint32_t>(), repeats);
      continue;
    }
    const Floats unsorted = spare[at * record_floats()];
    ProposalConcat(unsorted, keys[at], repeats, key_field());
    barrier();
    ProposalConcat(unsorted, positions[at].ReinterpretCast<float>(), repeats, position_field());
    barrier();
    RpSort16(records, unsorted, repeats);
  }
  barrier();
}

__aicore__ inline void copy_records(const Floats& to, const Floats& from, uint32_t count) {
  Adds(to.ReinterpretCast<int32_t>(), from.ReinterpretCast<int32_t>(), 0, count * record_floats());
}

// Of two to four lists. All but the last have one length.
__aicore__ inline void merge(const Floats& to, const MrgSortSrcList<float>& from, uint32_t lists,
                             uint32_t length, uint32_t last_length) {
  uint16_t lengths[4] = {};
  for (uint32_t i = 0; i < lists; ++i) lengths[i] = i + 1 == lists ? last_length : length;
  const MrgSort4Info how(lengths, false, (1 << lists) - 1, 1);
  if (pads_copies()) {
    MrgSort(to, from, how);
  } else {
    MrgSort4(to, from, how);
  }
}

// The sorted lists of one row, counted in records.
struct Lists {
  uint32_t count;
  uint32_t length;  // and the distance between two
  uint32_t last_length;

  __aicore__ Lists merged(uint32_t kept) const {
    const uint32_t head = least(length, kept);
    return {DivCeil(count, 4U), 4 * head, (count - 1) % 4 * head + least(last_length, kept)};
  }
};

__aicore__ inline void merge_heads(const Floats& to, const Floats& from, Lists lists,
                                   uint32_t kept) {
  const uint32_t head = least(lists.length, kept);
  for (uint32_t first = 0; first < lists.count; first += 4) {
    const uint32_t count = least(4, lists.count - first);
    const uint32_t last = first + count == lists.count ? least(lists.last_length, kept) : head;
    const auto list = [&](uint32_t i) __aicore__ {
      return from[(first + least(i, count - 1)) * lists.length * record_floats()];
    };
    const Floats target = to[first * head * record_floats()];
    if (count == 1) {
      copy_records(target, list(0), last);
    } else {
      merge(target, MrgSortSrcList<float>(list(0), list(1), list(2), list(3)), count, head, last);
    }
  }
}

// Returns the half of `room` in which each row, `pitch` records from the next, starts with its
// `kept` largest keys.
__aicore__ inline Floats sort_heads(const Floats& room, const Floats& keys,
                                    const Integers& positions, Matrix m, uint32_t kept) {
  const Floats halves[2] = {room, room[room.GetSize() / 2]};
  sort_runs(halves[0], halves[1], keys, positions, m.rows * m.pitch);
  uint32_t turn = 0;
  for (Lists lists{m.pitch / run_records(), run_records(), run_records()}; lists.count > 1;
       lists = lists.merged(kept), turn = 1 - turn) {
    for (uint32_t row = 0; row < m.rows; ++row) {
      const uint32_t at = row * m.pitch * record_floats();
      merge_heads(halves[1 - turn][at], halves[turn][at], lists, kept);
    }
    barrier();
  }
  return halves[turn];
}

}  // namespace tiletune::top_k
