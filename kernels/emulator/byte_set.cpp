#include "kernels/emulator/byte_set.h"

#include <algorithm>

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

}  // namespace

void ByteSet::clear() { pages_.fill(Page::kEmpty); }

void ByteSet::assign(Range bytes, bool member) {
  const Page wanted = member ? Page::kFull : Page::kEmpty;
  while (bytes.size() > 0) {
    const std::int64_t page = bytes.begin / kPageBytes;
    const Range part{bytes.begin, std::min(bytes.end, (page + 1) * kPageBytes)};
    if (part.size() == kPageBytes) {
      pages_[page] = wanted;
    } else if (pages_[page] != wanted) {
      assign_within_page(part, member);
    }
    bytes.begin = part.end;
  }
}

void ByteSet::assign_within_page(Range bytes, bool member) {
  const std::int64_t page = bytes.begin / kPageBytes;
  if (pages_[page] != Page::kMixed) {
    std::fill_n(&words_[page * kPageBytes / 64], kPageBytes / 64, member ? 0 : ~std::uint64_t{0});
    pages_[page] = Page::kMixed;
  }
  for_each_word(bytes, [&](std::int64_t word, std::uint64_t bits) {
    words_[word] = member ? words_[word] | bits : words_[word] & ~bits;
  });
}

bool ByteSet::contains(Range bytes) {
  std::uint64_t missing = 0;
  while (bytes.size() > 0 && missing == 0) {
    const std::int64_t page = bytes.begin / kPageBytes;
    const Range part{bytes.begin, std::min(bytes.end, (page + 1) * kPageBytes)};
    if (pages_[page] == Page::kEmpty) return false;
    if (pages_[page] == Page::kMixed) {
      for_each_word(
          part, [&](std::int64_t word, std::uint64_t bits) { missing |= bits & ~words_[word]; });
      if (missing == 0 && part.size() == kPageBytes) pages_[page] = Page::kFull;
    }
    bytes.begin = part.end;
  }
  return missing == 0;
}

}  // namespace tiletune::emu
