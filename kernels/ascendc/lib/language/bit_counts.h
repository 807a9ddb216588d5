// The scalar unit's instructions on the bits of a word. Each counts as one scalar operation.
#pragma once

#include "kernels/ascendc/kernel_operator.h"

namespace tiletune::ascendc::lib {

// With ones wherever `word` has kBit.
template <int kBit>
uint64_t places_of(uint64_t word) {
  static_assert(kBit == 0 || kBit == 1, "a bit is 0 or 1");
  core().count_arithmetic(1, 0);
  return kBit == 1 ? word : ~word;
}

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <int kBit>
int64_t GetBitCount(uint64_t word) {
  return __builtin_popcountll(tiletune::ascendc::lib::places_of<kBit>(word));
}

// The lowest place of such a bit, or -1.
template <int kBit>
int64_t GetSFFValue(uint64_t word) {
  const uint64_t places = tiletune::ascendc::lib::places_of<kBit>(word);
  return places == 0 ? -1 : __builtin_ctzll(places);
}

inline int64_t CountLeadingZero(uint64_t word) {
  const uint64_t places = tiletune::ascendc::lib::places_of<1>(word);
  return places == 0 ? 64 : __builtin_clzll(places);
}

// The sign itself does not count. If all bits are alike, it is -1.
inline int64_t CountBitsCntSameAsSignBit(int64_t word) {
  const int64_t alike = CountLeadingZero(static_cast<uint64_t>(word < 0 ? ~word : word));
  return alike == 64 ? -1 : alike - 1;
}

// The older names.
template <int kBit>
int64_t ScalarGetCountOfValue(uint64_t word) {
  return GetBitCount<kBit>(word);
}
template <int kBit>
int64_t ScalarGetSFFValue(uint64_t word) {
  return GetSFFValue<kBit>(word);
}
inline int64_t ScalarCountLeadingZero(uint64_t word) { return CountLeadingZero(word); }

}  // namespace AscendC
