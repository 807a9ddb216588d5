// Whole-number helpers of the vendor's library for operators, util/math_util.h. None traps on a
// divisor of zero.
#pragma once

namespace Ops::Base {

template <class T>
using TiletuneWhole = std::enable_if_t<std::is_integral_v<T>, T>;

template <class T>
TiletuneWhole<T> FloorDiv(T value, T by) {
  return by != 0 ? value / by : value;
}

template <class T>
TiletuneWhole<T> CeilDiv(T value, T by) {
  if (by == 0) return value;
  const T rest = value % by;
  return value / by + (rest != 0 && (rest < 0) == (by < 0));
}

template <class T>
TiletuneWhole<T> FloorAlign(T value, T multiple) {
  return multiple != 0 ? value - value % multiple : 0;
}

// It saturates.
template <class T>
TiletuneWhole<T> CeilAlign(T value, T multiple) {
  T aligned = 0;
  return __builtin_mul_overflow(CeilDiv(value, multiple), multiple, &aligned)
             ? std::numeric_limits<T>::max()
             : aligned;
}

template <class T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
  if (std::isfinite(a) && std::isfinite(b))
    return std::abs(a - b) <= std::numeric_limits<T>::epsilon();
  return !std::isunordered(a, b) && std::signbit(a) == std::signbit(b);
}

inline uint64_t LastPow2(uint64_t value) { return uint64_t{1} << (63 - __builtin_clzl(value | 1)); }

struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0;
  int64_t splitTailFactor = 0;
};

inline SplitResult tiletune_split(int64_t length, int64_t piece) {
  const int64_t pieces = CeilDiv(length, piece);
  return {static_cast<int32_t>(pieces), piece, length - (pieces - 1) * piece};
}

inline bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result) {
  if (length < 1 || parts < 1) return false;
  result = tiletune_split(length, CeilDiv<int64_t>(length, parts));
  return true;
}

// A lone piece counts as the tail.
inline bool SplitIntoEqualByFactor(int64_t length, int32_t piece, SplitResult& result) {
  if (length < 1 || piece < 1) return false;
  result = tiletune_split(length, piece);
  if (result.splitCount == 1) result.splitFactor = 0;
  return true;
}

}  // namespace Ops::Base
