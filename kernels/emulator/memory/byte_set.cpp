#include "kernels/emulator/memory/byte_set.h"

#include <algorithm>
#include <bit>

namespace tiletune::emu {
namespace {

// Calls visit(index, bits) for each word with bits in the range.
template <class Visitor>
void for_each_word(Range bits, Visitor visit) {
  constexpr std::uint64_t kOnes = ~std::uint64_t{0};
  const std::int64_t last = (bits.end - 1) >> 6;
  std::uint64_t head = kOnes << (bits.begin & 63);
  for (std::int64_t word = bits.begin >> 6; word < last; ++word, head = kOnes) visit(word, head);
  visit(last, head & kOnes >> (63 - ((bits.end - 1) & 63)));
}

// Bits `first` to `last`, both included.
std::uint64_t bits_between(std::int64_t first, std::int64_t last) {
  return ~std::uint64_t{0} << first & ~std::uint64_t{0} >> (63 - last);
}

}  // namespace

void ByteSet::assign(Range bytes, bool member) {
  const Range whole{std::min(round_up(bytes.begin, kPageBytes), bytes.end),
                    round_down(bytes.end, kPageBytes)};
  assign_within_page({bytes.begin, whole.begin}, member);
  assign_within_page({std::max(whole.begin, whole.end), bytes.end}, member);
  if (whole.size() <= 0) return;
  const std::uint64_t pages = bits_between(whole.begin / kPageBytes, whole.end / kPageBytes - 1);
  mixed_ &= ~pages;
  full_ = member ? full_ | pages : full_ & ~pages;
}

void ByteSet::assign_within_page(Range bytes, bool member) {
  if (bytes.size() <= 0) return;
  const std::int64_t page = bytes.begin / kPageBytes;
  const std::uint64_t bit = std::uint64_t{1} << page;
  if ((mixed_ & bit) == 0) {
    if (((full_ & bit) != 0) == member) return;
    std::fill_n(&words_[page * kPageBytes / 64], kPageBytes / 64, member ? 0 : ~std::uint64_t{0});
    full_ &= ~bit;
    mixed_ |= bit;
  }
  for_each_word(bytes, [&](std::int64_t word, std::uint64_t bits) {
    words_[word] = member ? words_[word] | bits : words_[word] & ~bits;
  });
}

bool ByteSet::contains(Range bytes) {
  if (bytes.size() <= 0) return true;
  std::uint64_t doubtful =
      bits_between(bytes.begin / kPageBytes, (bytes.end - 1) / kPageBytes) & ~full_;
  if ((doubtful & ~mixed_) != 0) return false;
  for (; doubtful != 0; doubtful &= doubtful - 1) {
    const std::int64_t start = std::countr_zero(doubtful) * kPageBytes;
    const Range part{std::max(bytes.begin, start), std::min(bytes.end, start + kPageBytes)};
    std::uint64_t missing = 0;
    for_each_word(part,
                  [&](std::int64_t word, std::uint64_t bits) { missing |= bits & ~words_[word]; });
    if (missing != 0) return false;
    if (part.size() == kPageBytes) assign(part, true);
  }
  return true;
}

}  // namespace tiletune::emu
