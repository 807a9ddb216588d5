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

struct Query {
  Query(std::vector<int64_t> shape, int64_t type_bytes, bool reuse = false,
        const Features& features = *platform.features)
      : dims(std::move(shape)), element_bytes(type_bytes), reuses_source(reuse), chip(&features) {}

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

  std::vector<int64_t> dims;
  int64_t element_bytes;
  bool reuses_source;  // the call may destroy its input
  const Features* chip;
};

using tiletune::TempNeed;

inline TempNeed refused(const char* why) { return {0, 0, std::nullopt, why}; }

}  // namespace tiletune::ascendc::host
