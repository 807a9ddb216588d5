#include "kernels/emulator/unified_buffer.h"

#include <algorithm>
#include <cstring>
#include <memory>

namespace tiletune::emu {
namespace {

constexpr std::uint64_t kOnes = ~std::uint64_t{0};

// A range of bits as whole words with a partial word at each end.
struct WordRange {
  std::size_t first;
  std::size_t last;
  std::uint64_t head;
  std::uint64_t tail;

  explicit WordRange(Range bits)
      : first(static_cast<std::size_t>(bits.begin) / 64),
        last(static_cast<std::size_t>(bits.end - 1) / 64),
        head(kOnes << (bits.begin & 63)),
        tail(kOnes >> (63 - ((bits.end - 1) & 63))) {
    if (first == last) head = tail = head & tail;
  }

  void fill(std::vector<std::uint64_t>& words, bool on) const {
    words[first] = on ? words[first] | head : words[first] & ~head;
    words[last] = on ? words[last] | tail : words[last] & ~tail;
    if (last > first + 1) std::memset(&words[first + 1], on ? 0xff : 0, (last - first - 1) * 8);
  }

  [[nodiscard]] bool all_set(const std::vector<std::uint64_t>& words) const {
    if ((words[first] & head) != head || (words[last] & tail) != tail) return false;
    if (last <= first + 1) return true;
    // If the first inner word is full and each equals the next, all are.
    return words[first + 1] == kOnes &&
           std::memcmp(&words[first + 1], &words[first + 2], (last - first - 2) * 8) == 0;
  }
};

}  // namespace

void UnifiedBuffer::reset(std::int64_t bytes) {
  constexpr std::size_t kCacheLineBytes = 64;
  std::size_t space = bytes + kCacheLineBytes;
  storage_.assign(space, kPoison);
  void* start = storage_.data();
  base_ = static_cast<std::byte*>(std::align(kCacheLineBytes, bytes, start, space));
  defined_.assign(bytes / 64 + 1, 0);
  unread_.assign(bytes / 64 + 1, 0);
}

bool UnifiedBuffer::note_read(const Span& span) {
  bool defined = true;
  span.for_each_run([&](Range run) {
    const WordRange words(run);
    defined = defined && words.all_set(defined_);
    words.fill(unread_, false);
  });
  return defined;
}

bool UnifiedBuffer::note_write(const Span& span) {
  // Overwriting a part is the usual way to pad: fill first, then write the data over it.
  const auto is_unread = [&](std::int64_t byte) {
    return byte >= 0 && WordRange({byte, byte + 1}).all_set(unread_);
  };
  const bool wipes_out = span.pitch_bytes == 0 && WordRange(span.hull()).all_set(unread_) &&
                         !is_unread(span.begin - 1) && !is_unread(span.end);
  span.for_each_run([&](Range run) {
    const WordRange words(run);
    words.fill(defined_, true);
    words.fill(unread_, true);
  });
  return !wipes_out;
}

void UnifiedBuffer::note_filler(Range bytes) { WordRange(bytes).fill(unread_, false); }

void UnifiedBuffer::poison(Range bytes) {
  std::fill_n(at(bytes.begin), bytes.size(), kPoison);
  WordRange(bytes).fill(defined_, false);
  WordRange(bytes).fill(unread_, false);
}

}  // namespace tiletune::emu
