// Tiling structs that also tell their fields, from which the kernel's struct is declared. They take
// the place of the plain ones of host/tiling_data.h.
#pragma once

#include <type_traits>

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

inline bool note_field(const char* owner, const TilingStruct::Field& field) {
  std::vector<TilingStruct>& structs = registry().description.structs;
  if (structs.empty() || structs.back().name != owner) structs.push_back({owner});
  if (!field.name.empty()) structs.back().fields.push_back(field);
  return true;
}

// The argument of a setter. The vendor's takes a T, and so cuts a larger number without a word.
template <class T>
struct Narrowed {
  template <class Given, class = decltype(static_cast<T>(std::declval<const Given&>()))>
  Narrowed(const Given& given, TILETUNE_CALLER) : value(static_cast<T>(given)) {
    if constexpr (std::is_integral_v<Given> && std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      if (given > 0 && static_cast<long double>(given) != static_cast<long double>(value)) {
        remark(Remark::Kind::kValueCut, {file, line}, "%llu does not fit the field's %s",
               static_cast<unsigned long long>(given), kernels_name<T>().c_str());
      }
    }
  }

  T value;
};

}  // namespace tiletune::framework

#undef BEGIN_TILING_DATA_DEF
#undef TILING_DATA_FIELD_DEF
#undef TILING_DATA_FIELD_DEF_ARR
#undef TILING_DATA_FIELD_DEF_STRUCT
#undef END_TILING_DATA_DEF
#undef REGISTER_TILING_DATA_CLASS

#define TILETUNE_NOTE_FIELD(name, ...)       \
  static inline const bool tiletune_##name = \
      ::tiletune::framework::note_field(kTiletuneName, {__VA_ARGS__});

#define BEGIN_TILING_DATA_DEF(Name)                                    \
  struct alignas(8) Name : ::tiletune::ascendc::host::Storable<Name> { \
    static constexpr const char* kTiletuneName = #Name;                \
    TILETUNE_NOTE_FIELD(, )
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
  TILETUNE_NOTE_FIELD(name, #name, #Type, 0, true)
#define END_TILING_DATA_DEF \
  }                         \
  ;
#define REGISTER_TILING_DATA_CLASS(Op, Name) \
  static const bool TILETUNE_FRESH_NAME =    \
      (::tiletune::framework::registry().description.registrations.push_back({#Op, #Name}), true);
