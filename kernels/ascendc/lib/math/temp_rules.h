// The temp space that the vendor asks for each mathematical function. The kernel side and the host
// side (../../host/math_sizes.h) both read it here.
#pragma once

#include "kernels/ascendc/lib/copy_counts.h"

namespace tiletune::ascendc {

inline constexpr Copies kNoCopies{0, 0};

inline constexpr Copies kAcosCopies{6, 2};
inline constexpr Copies kAsinCopies{6, 2};
inline constexpr Copies kAsinhCopies{3, 3};
inline constexpr Copies kAtanCopies{12, 5};
inline constexpr Copies kAtanhCopies{4, 1};
inline constexpr Copies kAxpyCopies{4, 0};
inline constexpr Copies kCeilCopies{2, 1};
inline constexpr Copies kCosCopies{8, 3, 2};
inline constexpr Copies kCoshCopies{6, 2};
inline constexpr Copies kDigammaCopies{16, 7, 6};
inline constexpr Copies kErfCopies{8, 3};
inline constexpr Copies kErfcCopies{16, 7};
inline constexpr Copies kFloorCopies{2, 0};
inline constexpr Copies kFmodCopies{8, 1};
inline constexpr Copies kFracCopies{4, 0};
inline constexpr Copies kLgammaCopies{26, 8, 7};
inline constexpr Copies kSignCopies{3, 3};
inline constexpr Copies kSinCopies{8, 3, 2};
inline constexpr Copies kSinhCopies{4, 1};
inline constexpr Copies kTanCopies{10, 4};
inline constexpr Copies kTanhCopies{4, 1};
inline constexpr Copies kTruncCopies{2, 1};
inline constexpr Copies kXorCopies{1, 1};

constexpr Copies round_copies(bool has_all_casts) {
  return has_all_casts ? Copies{1, 0} : Copies{2, 1};
}

// In bytes. The maximum grows by asked_each for an element, and a pass takes used_each, which is
// more where the vendor's query counts floats as halves.
struct TempRule {
  constexpr TempRule(uint32_t least, uint32_t each)
      : min_bytes(least), least_max_bytes(least), asked_each(each), used_each(each) {}
  constexpr TempRule(const Copies& copies, uint32_t element_bytes, bool reuses_source = false)
      : TempRule(static_cast<uint32_t>(copies.bytes_for(0, element_bytes, reuses_source)),
                 copies.of(element_bytes, reuses_source) * element_bytes) {}

  [[nodiscard]] constexpr TempRule with_floats(uint32_t slots) const {
    TempRule rule = *this;
    rule.used_each = slots * 4;
    return rule;
  }
  [[nodiscard]] constexpr int64_t most_bytes(int64_t elements) const {
    return elements * asked_each < least_max_bytes ? least_max_bytes : elements * asked_each;
  }

  uint32_t min_bytes;
  uint32_t least_max_bytes;
  uint32_t asked_each;
  uint32_t used_each;
};

constexpr TempRule acosh_rule(bool is_half) {
  TempRule rule(is_half ? 512 : 256, 4);
  if (!is_half) rule.least_max_bytes = 1024;
  return rule.with_floats(is_half ? 2 : 1);
}

constexpr TempRule exp_rule(bool is_half, bool reuses_source) {
  const uint32_t each = is_half ? 16 : reuses_source ? 8 : 12;
  return {64 * each, each};
}

constexpr TempRule log2_rule(bool is_half) { return is_half ? TempRule(256, 4) : TempRule(0, 0); }

}  // namespace tiletune::ascendc
