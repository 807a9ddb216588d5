// The accesses of a vector function to UB. They are only noted while it runs, and judged at its
// end, when it is known which of the loaded bytes matter.
#pragma once

#include <vector>

#include "kernels/emulator/isa.h"
#include "kernels/emulator/memory/span.h"
#include "kernels/emulator/registers/access_isa.h"
#include "kernels/emulator/timing/timeline.h"

namespace tiletune::emu {

// The bytes of a register that a load fills, evenly, from its span.
struct LoadedPart {
  std::int16_t offset = 0;
  std::int16_t bytes = kVectorBytes;
  std::int16_t granule_bytes = 1;  // of the span: if one byte matters, so many do
};

struct RegisterAccess {
  enum class Kind : std::uint8_t {
    kPlain,
    kFlush,  // the last bytes of unaligned stores, which reach UB only now
    // Where the data decides what is touched, both depths of run note the first byte that might be,
    // and a value run also notes those that are.
    kNominal,
    kByData,
  };

  Mover mover;
  Kind kind;
  Span span;
  UbView home;  // the buffer that its pointer points into
  Label label;
  Version value;       // that it loads or stores
  std::uint32_t name;  // of the register; 0: of none
  LoadedPart part{};
  // Set at the end. What lies beyond is only perhaps needed, or is not in the buffer.
  std::int32_t needed_end = 0;
  bool rereads = false;  // bytes that this function has stored

  [[nodiscard]] bool writes() const {
    return mover == Mover::kVectorStore || mover == Mover::kScalarStore;
  }
};

struct AccessLog {
  struct Barrier : MemoryBarrier {
    std::size_t accesses_before;
  };

  std::vector<RegisterAccess> accesses;
  std::vector<Barrier> barriers;
};

// The runs of a span that start before `end`, cut there. It may be empty.
constexpr Span cut_at(const Span& span, std::int64_t end) {
  if (span.end <= end) return span;
  if (end <= span.begin) return Span::dense(span.begin, 0);
  if (span.pitch_bytes == 0) return Span::dense(span.begin, end - span.begin);
  return Span::strided(span.begin, span.run_bytes, span.pitch_bytes,
                       ceil_div(end - span.begin, span.pitch_bytes));
}

}  // namespace tiletune::emu
