// How a kernel of an operator project reads its tiling struct and its tiling key.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/emulator/isa.h"

#define REGISTER_TILING_DEFAULT(Struct) using TiletuneDefaultTiling = Struct
// These tell the vendor's framework how many bytes to pass. Here the spec names the struct.
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...)
#define REGISTER_NONE_TILING

#define TILETUNE_COPY_OF(Type, name, address) \
  Type name;                                  \
  __builtin_memcpy(static_cast<void*>(&(name)), address, sizeof name)

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, address) TILETUNE_COPY_OF(Struct, name, address)
#define GET_TILING_DATA(name, address) TILETUNE_COPY_OF(TiletuneDefaultTiling, name, address)
#define GET_TILING_DATA_MEMBER(Struct, member, name, address) \
  TILETUNE_COPY_OF(decltype(Struct::member), name, &((const Struct*)(address))->member)

#define __tiling_data_ptr__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, pointer, address) \
  Struct* pointer = (Struct*)(address)

// The source is a member of what such a pointer shows, or the member's address.
#define COPY_TILING_WITH_STRUCT(Struct, source, pointer)                                 \
  TILETUNE_COPY_OF(Struct, tiletune_##pointer, tiletune::ascendc::bytes_behind(source)); \
  const Struct* pointer = &tiletune_##pointer
#define COPY_TILING_WITH_ARRAY(Element, count, source, pointer)                 \
  Element tiletune_##pointer[count];                                            \
  __builtin_memcpy(tiletune_##pointer, tiletune::ascendc::bytes_behind(source), \
                   sizeof tiletune_##pointer);                                  \
  const auto* pointer = &tiletune_##pointer

// A kernel that needs a constant here is built once for each key, with its own definition.
#define TILING_KEY_VAR (tiletune::emu::running_core.tiling_key)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(...) tiletune::ascendc::is_among(TILING_KEY_VAR, __VA_ARGS__)

namespace tiletune::ascendc {

template <class T>
const void* bytes_behind(const T& source) {
  if constexpr (std::is_pointer_v<T>) {
    return source;
  } else {
    return &source;
  }
}

template <class... Keys>
constexpr bool is_among(std::uint64_t key, Keys... keys) {
  return ((key == static_cast<std::uint64_t>(keys)) || ...);
}

}  // namespace tiletune::ascendc
