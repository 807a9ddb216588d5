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
std::string kernels_name() {
  if constexpr (std::is_enum_v<T>) {
    return kernels_name<std::underlying_type_t<T>>();
  } else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, bool>) {
    return sizeof(T) == 1 ? "bool" : sizeof(T) == 4 ? "float" : "double";
  } else {
    return (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T)) + "_t";
  }
}

// Until all are known, a struct goes by an identity, since two namespaces may share a name.
inline bool note_struct(const char* identity, const char* name) {
  registry().description.structs.push_back({identity});
  registry().struct_names[identity] = name;
  return true;
}

inline bool note_field(const char* owner, const TilingStruct::Field& field) {
  for (TilingStruct& one : registry().description.structs) {
    if (one.name == owner) one.fields.push_back(field);
  }
  return true;
}

template <class Struct, class = typename Struct::TiletuneSelf>
const char* identity_of(const char* /*spelt*/, int /*preferred*/) {
  return typeid(Struct).name();
}
// One of the library's.
template <class Struct>
const char* identity_of(const char* spelt, long /*otherwise*/) {
  return spelt;
}

inline bool note_registration(const char* op, const char* identity) {
  registry().description.registrations.push_back({op, identity});
  return true;
}

// The argument of a setter. The vendor's takes a T, and so cuts a larger number without a word.
template <class T>
struct Narrowed {
  template <class Given, class = decltype(static_cast<T>(std::declval<const Given&>()))>
  Narrowed(Given given, TILETUNE_CALLER) : value(static_cast<T>(given)) {
    if constexpr (std::is_integral_v<Given> && std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      if (given > 0 && static_cast<long double>(given) != static_cast<long double>(value)) {
        remark(Remark::Kind::kValueCut, {file, line}, "%llu does not fit the field's %s",
               static_cast<unsigned long long>(given), kernels_name<T>().c_str());
      }
    }
  }

  T value;
};

// The vendor's struct writes through at once. This one writes when it goes away, and then only the
// bytes that are not zero, so that one that was never filled undoes nothing of another.
inline void write_out(const Binding& binding) {
  for (size_t i = 0; i < binding.bytes; ++i) {
    const char byte = static_cast<const char*>(binding.object)[i];
    if (byte != 0) static_cast<char*>(binding.buffer)[i] = byte;
  }
}

inline void release(const void* object, size_t bytes) {
  for (Binding& binding : registry().bindings) {
    if (binding.object != object || binding.bytes != bytes) continue;
    write_out(binding);
    binding.bytes = 0;
  }
}

template <class Struct>
struct Bindable {
  ~Bindable() { release(this, sizeof(Struct)); }

  static constexpr size_t GetDataSize() { return std::is_empty_v<Struct> ? 0 : sizeof(Struct); }
  void SetDataPtr(void* buffer) {
    if (buffer == nullptr) return;
    release(this, sizeof(Struct));
    // What was set before is lost, as with the vendor's.
    __builtin_memset(static_cast<void*>(this), 0, GetDataSize());
    registry().bindings.push_back({this, sizeof(Struct), buffer});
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
      ::tiletune::framework::note_field(typeid(TiletuneSelf*).name() + 1, {__VA_ARGS__});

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
