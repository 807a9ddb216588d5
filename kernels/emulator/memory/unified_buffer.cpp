#include "kernels/emulator/memory/unified_buffer.h"

#include <algorithm>
#include <memory>

#include "kernels/emulator/values/lane_kernels.h"

namespace tiletune::emu {

void UnifiedBuffer::reset(std::int64_t bytes, std::byte garbage, std::span<std::byte> place) {
  constexpr std::size_t kCacheLineBytes = 64;
  std::size_t space = bytes + kCacheLineBytes + kTreeSlackBytes;
  garbage_ = garbage;
  storage_.assign(space, garbage);
  std::ranges::fill(place, garbage);
  void* start = place.empty() ? storage_.data() : place.data();
  base_ = static_cast<std::byte*>(std::align(kCacheLineBytes, bytes, start, space));
  defined_.clear();
  unread_.clear();
}

bool UnifiedBuffer::note_read(const Span& span) {
  bool defined = true;
  span.for_each_run([&](Range run) {
    defined = defined && defined_.contains(run);
    unread_.assign(run, false);
  });
  return defined;
}

bool UnifiedBuffer::note_write(const Span& span) {
  // Overwriting a part is the usual way to pad: fill first, then write the data over it.
  const auto is_unread = [&](std::int64_t byte) {
    return byte >= 0 && byte < ByteSet::kBytes && unread_.contains({byte, byte + 1});
  };
  const bool wipes_out = span.pitch_bytes == 0 && unread_.contains(span.hull()) &&
                         !is_unread(span.begin - 1) && !is_unread(span.end);
  span.for_each_run([&](Range run) {
    defined_.assign(run, true);
    unread_.assign(run, true);
  });
  return !wipes_out;
}

void UnifiedBuffer::note_filler(Range bytes) { unread_.assign(bytes, false); }

void UnifiedBuffer::poison(Range bytes) {
  std::fill_n(at(bytes.begin), bytes.size(), garbage_);
  defined_.assign(bytes, false);
  unread_.assign(bytes, false);
}

}  // namespace tiletune::emu
