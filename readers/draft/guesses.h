// What a name suggests, for values that the sources do not show.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/document.h"

namespace tiletune::draft {

// Whether one of the name's words, as in tileLength or TILE_LENGTH, is among `words`.
bool has_word(std::string_view name, std::string_view words);

// The size of the problem that guesses are made for.
struct Scale {
  std::int64_t n;  // elements
  std::int64_t cores;
  std::int64_t row;    // elements
  std::int64_t other;  // where a name suggests nothing
  std::int64_t tile = 128;

  // A number, or an expression of n, cores and tile. Null if the name suggests nothing.
  [[nodiscard]] Json suggested_by(std::string_view name) const;
  [[nodiscard]] Json guess(std::string_view name, bool is_real) const;
  [[nodiscard]] double number_of(const Json& guess) const;
};

}  // namespace tiletune::draft
