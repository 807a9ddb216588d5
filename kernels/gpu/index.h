// The emulator's index_t: an integer that counts what its arithmetic would cost a GPU. Work on
// values that the compiler knows is free, and so are terms that those make vanish.
#pragma once

#include <compare>
#include <cstdint>

namespace tiletune::gpu {

struct Arithmetic {
  std::int64_t operations = 0;
  bool wide = false;  // otherwise results wrap at 32 bits
  std::int64_t last_dividend = 0;
  std::int64_t last_divisor = 0;
};
// Of the work item that this thread is running.
inline constinit thread_local Arithmetic arithmetic;

class Index {
 public:
  Index() = default;
  Index(std::int64_t constant) : value_(constant), known_(true) {}
  static Index varying(std::int64_t value) { return result(value, false, 0); }

  explicit operator int() const { return static_cast<int>(value_); }
  [[nodiscard]] std::int64_t value() const { return value_; }

  friend Index operator+(Index a, Index b) {
    return result(a.value_ + b.value_, both(a, b), a.is(0) || b.is(0) ? 0 : 1);
  }
  friend Index operator-(Index a, Index b) {
    return result(a.value_ - b.value_, both(a, b), b.is(0) ? 0 : 1);
  }
  friend Index operator*(Index a, Index b) {
    if (a.is(0) || b.is(0)) return 0;
    return result(a.value_ * b.value_, both(a, b), a.is(1) || b.is(1) ? 0 : 1);
  }
  friend Index operator/(Index a, Index b) {
    if (b.is(1) || a.is(0)) return a;
    arithmetic.last_dividend = a.value_;
    arithmetic.last_divisor = b.value_;
    return result(quotient(a.value_, b.value_), both(a, b), b.division_cost());
  }
  friend Index operator%(Index a, Index b) {
    if (b.is(1) || a.is(0)) return 0;
    const bool has_quotient =
        arithmetic.last_dividend == a.value_ && arithmetic.last_divisor == b.value_;
    const int cost = has_quotient && b.division_cost() > 2 ? 2 : b.division_cost();
    return result(a.value_ - quotient(a.value_, b.value_) * b.value_, both(a, b), cost);
  }
  friend std::strong_ordering operator<=>(Index a, Index b) {
    arithmetic.operations += both(a, b) ? 0 : 1;
    return a.value_ <=> b.value_;
  }
  friend bool operator==(Index a, Index b) { return std::is_eq(a <=> b); }

 private:
  static bool both(Index a, Index b) { return a.known_ && b.known_; }
  [[nodiscard]] bool is(std::int64_t constant) const { return known_ && value_ == constant; }
  [[nodiscard]] int division_cost() const {
    return !known_ ? 20 : (value_ & (value_ - 1)) == 0 ? 1 : 4;
  }

  // Hosts divide 32-bit numbers several times as fast. A zero divisor comes only from an overflow.
  static std::int64_t quotient(std::int64_t a, std::int64_t b) {
    if (b == 0) return -1;
    return (a | b) >> 32 == 0 ? static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b)
                              : a / b;
  }

  static Index result(std::int64_t value, bool known, int cost) {
    Index index(arithmetic.wide ? value : static_cast<std::int32_t>(value));
    index.known_ = known;
    arithmetic.operations += known ? 0 : cost;
    return index;
  }

  std::int64_t value_;
  bool known_;
};

}  // namespace tiletune::gpu
