// The library's tiling structs, as `plan` prints them.
#pragma once

#include <concepts>

#include "base/fields.h"
#include "base/text.h"
#include "kernels/ascendc/lib/tilings.h"

namespace tiletune::library_fields {

inline Value value_of(float field) { return to_decimal(field); }
template <std::integral T>
Value value_of(T field) {
  return std::int64_t{field};
}

// fields_of(tiling), in the struct's order and spelling.
#define TILETUNE_FIELD(Type, name) {#name, value_of(t.name)},
#define TILETUNE_TILING(Name, fields) \
  inline Fields fields_of(const AscendC::tiling::Name& t) { return {fields}; }
#include "kernels/ascendc/lib/tiling_fields.h"

}  // namespace tiletune::library_fields
