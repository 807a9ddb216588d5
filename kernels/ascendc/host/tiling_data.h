// Tiling structs as host code sees them: with a setter and a getter for each field.
#pragma once

#include <cstddef>

#include "kernels/ascendc/lib/tilings.h"

#define TILETUNE_ACCESSORS(Type, name)                \
  void set_##name(Type given) { this->name = given; } \
  Type get_##name() const { return this->name; }

namespace tiletune::ascendc::host {

// The vendor's structs are stored as kernels read them, and padded to 8 bytes.
template <class Struct>
struct Storable {
  [[nodiscard]] static constexpr std::size_t GetDataSize() { return (sizeof(Struct) + 7) / 8 * 8; }
  void SaveToBuffer(void* buffer, std::size_t capacity) const {
    __builtin_memcpy(buffer, static_cast<const Struct*>(this),
                     capacity < sizeof(Struct) ? capacity : sizeof(Struct));
  }
};

}  // namespace tiletune::ascendc::host

namespace optiling {
#define TILETUNE_FIELD TILETUNE_ACCESSORS
#define TILETUNE_TILING(Name, fields)                                            \
  struct Name : AscendC::tiling::Name, tiletune::ascendc::host::Storable<Name> { \
    fields                                                                       \
  };
#include "kernels/ascendc/lib/tiling_fields.h"
}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Name) \
  struct alignas(8) Name : tiletune::ascendc::host::Storable<Name> {
#define TILING_DATA_FIELD_DEF(Type, name) \
  Type name{};                            \
  TILETUNE_ACCESSORS(Type, name)
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                 \
  Type name[count]{};                                                                \
  void set_##name(const Type* given) { __builtin_memcpy(name, given, sizeof name); } \
  Type* get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) alignas(8) Type name{};
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(Op, Name)
