// What the library's host rules share. A rule is a function of a Query, in 64 bits. `tmp-size`
// calls it directly, and the function of the vendor's name cuts its answer to 32 bits, as theirs
// does.
//
// Users' host code includes these headers, so they are C++17 and need nothing else of tiletune.
#pragma once

#include <algorithm>
#include <optional>

#include "kernels/ascendc/host/graph_types.h"
#include "kernels/ascendc/host/platform.h"
#include "kernels/ascendc/host/tiling_data.h"
#include "planner/temp_sizes/temp_need.h"

namespace tiletune::ascendc::host {

constexpr int64_t divide_up(int64_t value, int64_t by) { return (value + by - 1) / by; }
constexpr int64_t up(int64_t value, int64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

// The largest power of two that is not above `count`, or 1.
constexpr int64_t power_of_two_within(int64_t count) {
  int64_t power = 1;
  while (power <= count / 2) power *= 2;
  return power;
}

struct Query {
  Query(std::vector<int64_t> shape, int64_t type_bytes, bool reuse = false,
        const Features& features = *platform.features)
      : dims(std::move(shape)),
        element_bytes(type_bytes),
        reuses_source(reuse),
        chip(&features),
        has_registers(features.vector_registers > 0) {}

  [[nodiscard]] int64_t columns() const { return dims.empty() ? 1 : dims.back(); }
  [[nodiscard]] int64_t rows() const {
    int64_t product = 1;
    for (std::size_t axis = 0; axis + 1 < dims.size(); ++axis) product *= dims[axis];
    return product;
  }
  [[nodiscard]] int64_t elements() const { return rows() * columns(); }
  [[nodiscard]] int64_t block_elements() const { return 32 / element_bytes; }
  // A row, padded to whole blocks.
  [[nodiscard]] int64_t pitch() const { return up(columns(), block_elements()); }
  [[nodiscard]] bool is_narrow() const { return element_bytes == 2; }
  // Then the library is another, and has some rules of its own.
  [[nodiscard]] bool in_registers() const { return has_registers; }
  // For those who know no more of the chip than this.
  [[nodiscard]] Query with_registers(bool has_them) const {
    Query query = *this;
    query.has_registers = has_them;
    return query;
  }

  std::vector<int64_t> dims;
  int64_t element_bytes;
  bool reuses_source;  // the call may destroy its input
  const Features* chip;
  bool has_registers;
};

using tiletune::TempNeed;

inline TempNeed refused(const char* why) { return {0, 0, std::nullopt, why}; }
inline TempNeed exactly(int64_t bytes) { return {bytes, bytes}; }

// For the vendor's functions that are not told a chip.
inline bool platform_has_registers() { return platform.features->vector_registers > 0; }

}  // namespace tiletune::ascendc::host
