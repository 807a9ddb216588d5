// Template tiling keys as host code makes them. The kernel's side, which takes them apart again, is
// lib/language/template_keys.h.
#pragma once

#include "kernels/ascendc/lib/language/key_fields.h"

namespace tiletune::framework {

// The vendor's name for a key that stands for nothing.
inline constexpr uint64_t kInvalidKey = ~uint64_t{0};

struct KeyField {
  KeyField(const ascendc::keys::Field& field)
      : name(field.name), bits(field.bits), is_indexed(field.is_indexed), numbers(field.numbers) {}

  const char* name;
  int bits;
  bool is_indexed;
  std::vector<uint64_t> numbers;
};

// As with the vendor's, a value that is no UINT is not checked, nor is the number of values.
inline uint64_t encode_key(const std::vector<KeyField>& fields,
                           std::initializer_list<uint64_t> values, TILETUNE_CALLER) {
  uint64_t key = 0;
  int used_bits = 0;
  for (size_t i = 0; i < fields.size() && i < values.size(); ++i) {
    const KeyField& field = fields[i];
    const uint64_t value = values.begin()[i];
    const ascendc::keys::Values listed{true, field.numbers.data(),
                                       field.numbers.data() + field.numbers.size()};
    const uint64_t code = field.is_indexed ? listed.position_of(value) : value;
    if (field.is_indexed && code == ascendc::keys::kNoValue) {
      remark(Remark::Kind::kValueCut, {file, line},
             "ASCENDC_TPL_UINT_DECL does not list %lu for %s, so the key is invalid", value,
             field.name);
      return kInvalidKey;
    }
    if (used_bits + field.bits > ascendc::keys::kKeyBits) return kInvalidKey;
    key |= code << used_bits;
    used_bits += field.bits;
  }
  return key;
}

}  // namespace tiletune::framework

inline constexpr uint64_t INVALID_TILING_KEY = tiletune::framework::kInvalidKey;

#define ASCENDC_TPL_ARGS_DECL(op, ...) \
  static const std::vector<::tiletune::framework::KeyField> g_tilingDeclareParams{__VA_ARGS__};
#define ASCENDC_TPL_SEL(...)
#define GET_TPL_TILING_KEY(...) \
  ::tiletune::framework::encode_key(g_tilingDeclareParams, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
