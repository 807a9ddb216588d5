// The commonest size rule: the temp buffer holds some copies of the input, each of at least one
// repeat. A function's kernel side (copies.h) and its host rule (../host/copies.h) read the same
// counts, so this header needs neither.
#pragma once

#include <cstdint>

namespace tiletune::ascendc {

// In the input's own type, so a slot of floats is two copies of a narrow input.
struct Copies {
  uint32_t narrow;
  uint32_t wide;
  uint32_t wide_reused = wide;  // with isReuseSource

  [[nodiscard]] constexpr uint32_t of(int64_t element_bytes, bool reuses_source = false) const {
    return element_bytes == 2 ? narrow : reuses_source ? wide_reused : wide;
  }
  [[nodiscard]] constexpr int64_t bytes_for(int64_t elements, int64_t element_bytes,
                                            bool reuses_source = false) const {
    constexpr int64_t kRepeatBytes = 256;
    const int64_t bytes = elements * element_bytes;
    return of(element_bytes, reuses_source) * (bytes < kRepeatBytes ? kRepeatBytes : bytes);
  }
};

}  // namespace tiletune::ascendc
