// A GPU op as a copy: which element of which source each element of the destination comes from.
// This is the reference, and it shares no code with the kernels.
#pragma once

#include <memory>

#include "planner/gpu/launch.h"

namespace tiletune::gpu {

struct Buffer {
  std::string name;
  DType dtype;
  Shape shape;
  std::int64_t stored_elements;  // with its padding
};

struct Origin {
  static constexpr int kZero = -1;       // padding that must be cleared
  static constexpr int kUntouched = -2;  // padding that must be left alone

  int source;
  std::int64_t at = 0;
};

class Copy {
 public:
  virtual ~Copy() = default;

  [[nodiscard]] virtual Origin origin_of(std::int64_t at) const = 0;
  // The other way; empty for padding, and for an element that is dropped.
  [[nodiscard]] virtual std::optional<std::int64_t> place_of(Origin origin) const = 0;
  // Where an element, counted in plain order, is stored. The destination follows the sources.
  [[nodiscard]] virtual std::int64_t stored_at(std::size_t buffer, std::int64_t element) const = 0;

  [[nodiscard]] std::uint64_t converted(std::uint64_t bits, int source) const;
  // Made up from the place. Padding looks like data, and hard data has the edges of each type.
  [[nodiscard]] std::uint64_t test_bits(Origin origin, bool hard) const;
  // Bit for bit, except that all NaNs count as one.
  [[nodiscard]] bool agree(std::uint64_t got, std::uint64_t expected) const;

  std::vector<Buffer> sources;
  Buffer destination;
  Conversion conversion;
  bool is_raw = true;
  double moved_bytes = 0;  // that must be read and written
};

using CopyMaker = std::unique_ptr<Copy> (*)(const Problem&);

}  // namespace tiletune::gpu
