// Tiling structs that also tell their fields, from which the kernel's struct is declared. They take
// the place of the plain ones of host/tiling_data.h.
#pragma once

#include <type_traits>
#include <typeinfo>

#include "kernels/ascendc/framework/logging.h"
#include "kernels/ascendc/host/tiling_data.h"

namespace tiletune::framework {

// As a kernel spells it, whatever alias or enum the host used.
template <class T>
const char* kernels_name() {
  if constexpr (std::is_enum_v<T>) {
    return kernels_name<std::underlying_type_t<T>>();
  } else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, bool>) {
    return sizeof(T) == 1 ? "bool" : sizeof(T) == 4 ? "float" : "double";
  } else {
    constexpr const char* kNames[]{"uint8_t", "uint16_t", "uint32_t", "uint64_t"};
    return kNames[__builtin_ctz(sizeof(T))] + std::is_signed_v<T>;  // without the u
  }
}

// Until all are known, a struct goes by an identity, since two namespaces may share a name.
bool note_struct(const char* identity, const char* name);

bool note_field(const char* owner, const char* name, const char* type, int64_t count = 0,
                bool is_struct = false);

template <class Struct, class = typename Struct::TiletuneSelf>
const char* identity_of(const char* /*spelt*/, int /*preferred*/) {
  return typeid(Struct).name();
}
// One of the library's.
template <class Struct>
const char* identity_of(const char* spelt, long /*otherwise*/) {
  return spelt;
}

bool note_registration(const char* op, const char* identity);

// The argument of a setter. The vendor's takes a T, and so cuts a larger number without a word.
template <class T>
struct Narrowed {
  template <class Given, class = decltype(static_cast<T>(std::declval<const Given&>()))>
  Narrowed(Given given, TILETUNE_CALLER) : value(static_cast<T>(given)) {
    if constexpr (std::is_integral_v<Given> && std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      if (given > 0 && static_cast<long double>(given) != static_cast<long double>(value)) {
        remark(Remark::Kind::kValueCut, {file, line}, "%llu does not fit the field's %s",
               static_cast<unsigned long long>(given), kernels_name<T>());
      }
    }
  }

  T value;
};

// An object of a tiling struct, whose place is a raw buffer until it is released.
void bind(const void* object, size_t bytes, void* buffer);
void release(const void* object, size_t bytes);

template <class Struct>
struct Bindable {
  ~Bindable() { release(this, sizeof(Struct)); }

  static constexpr size_t GetDataSize() { return std::is_empty_v<Struct> ? 0 : sizeof(Struct); }
  void SetDataPtr(void* buffer) {
    if (buffer == nullptr) return;
    release(this, sizeof(Struct));
    // What was set before is lost, as with the vendor's.
    __builtin_memset(static_cast<void*>(this), 0, GetDataSize());
    framework::bind(this, sizeof(Struct), buffer);
  }
  // Like the vendor's, it saves nothing to a buffer that is too small.
  void SaveToBuffer(void* buffer, size_t capacity, TILETUNE_CALLER) const {
    if (capacity >= GetDataSize()) {
      __builtin_memcpy(buffer, this, GetDataSize());
    } else {
      remark(Remark::Kind::kValueCut, {file, line},
             "SaveToBuffer saves nothing, since %zu bytes do not fit %zu", GetDataSize(), capacity);
    }
  }
};

}  // namespace tiletune::framework

namespace optiling {
class TilingDef {};
}  // namespace optiling

#undef BEGIN_TILING_DATA_DEF
#undef TILING_DATA_FIELD_DEF
#undef TILING_DATA_FIELD_DEF_ARR
#undef TILING_DATA_FIELD_DEF_STRUCT
#undef END_TILING_DATA_DEF
#undef REGISTER_TILING_DATA_CLASS

#define TILETUNE_NOTE_FIELD(field, ...)       \
  static inline const bool tiletune_##field = \
      ::tiletune::framework::note_field(typeid(TiletuneSelf*).name() + 1, __VA_ARGS__);

// The struct is not complete yet, so its identity is that of a pointer to it, less the leading P.
#define BEGIN_TILING_DATA_DEF(Name)                                      \
  class alignas(8) Name : public ::tiletune::framework::Bindable<Name> { \
   public:                                                               \
    using TiletuneSelf = Name;                                           \
    Name() = default;                                                    \
    explicit Name(void* buffer) { this->SetDataPtr(buffer); }            \
    static const char* GetTilingClassName() { return #Name; }            \
    static inline const bool kTiletuneNoted =                            \
        ::tiletune::framework::note_struct(typeid(Name*).name() + 1, #Name);
#define TILING_DATA_FIELD_DEF(Type, name)                                                 \
  Type name##_{};                                                                         \
  void set_##name(::tiletune::framework::Narrowed<Type> given) { name##_ = given.value; } \
  Type get_##name() const { return name##_; }                                             \
  TILETUNE_NOTE_FIELD(name, #name, ::tiletune::framework::kernels_name<Type>())
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                        \
  Type name##_[count]{};                                                                    \
  void set_##name(const Type* given) { __builtin_memmove(name##_, given, sizeof name##_); } \
  Type* get_##name() { return name##_; }                                                    \
  TILETUNE_NOTE_FIELD(name, #name, ::tiletune::framework::kernels_name<Type>(), count)
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  alignas(8) Type name{};                        \
  TILETUNE_NOTE_FIELD(name, #name, ::tiletune::framework::identity_of<Type>(#Type, 0), 0, true)
#define END_TILING_DATA_DEF \
  }                         \
  ;
#define REGISTER_TILING_DATA_CLASS(Op, Name)                                        \
  static const bool TILETUNE_FRESH_NAME = ::tiletune::framework::note_registration( \
      #Op, ::tiletune::framework::identity_of<Name>(#Name, 0));
