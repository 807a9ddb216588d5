// Statuses, formats, element types and strings, as the graph engine names them.
#pragma once

#include <string>

#include "kernels/ascendc/host/graph_types.h"

// clang-format off
#define TILETUNE_FORMATS(X) \
  X(NCHW) X(NHWC) X(ND) X(NC1HWC0) X(FRACTAL_Z) X(NC1C0HWPAD) X(NHWC1C0) X(FSR_NCHW) \
  X(FRACTAL_DECONV) X(C1HWNC0) X(FRACTAL_DECONV_TRANSPOSE) X(FRACTAL_DECONV_SP_STRIDE_TRANS) \
  X(NC1HWC0_C04) X(FRACTAL_Z_C04) X(CHWN) X(FRACTAL_DECONV_SP_STRIDE8_TRANS) X(HWCN) \
  X(NC1KHKWHWC0) X(BN_WEIGHT) X(FILTER_HWCK) X(HASHTABLE_LOOKUP_LOOKUPS) \
  X(HASHTABLE_LOOKUP_KEYS) X(HASHTABLE_LOOKUP_VALUE) X(HASHTABLE_LOOKUP_OUTPUT) \
  X(HASHTABLE_LOOKUP_HITS) X(C1HWNCoC0) X(MD) X(NDHWC) X(FRACTAL_ZZ) X(FRACTAL_NZ) X(NCDHW) \
  X(DHWCN) X(NDC1HWC0) X(FRACTAL_Z_3D) X(CN) X(NC) X(DHWNC) X(FRACTAL_Z_3D_TRANSPOSE) \
  X(FRACTAL_ZN_LSTM) X(FRACTAL_Z_G) X(RESERVED) X(ALL) X(NULL) X(ND_RNN_BIAS) X(FRACTAL_ZN_RNN) \
  X(NYUV) X(NYUV_A) X(NCL) X(FRACTAL_Z_WINO) X(C1HWC0) X(FRACTAL_NZ_C0_16) X(FRACTAL_NZ_C0_32) \
  X(FRACTAL_NZ_C0_2) X(FRACTAL_NZ_C0_4) X(FRACTAL_NZ_C0_8) X(END)
#define TILETUNE_DATA_TYPES(X) \
  X(FLOAT) X(FLOAT16) X(INT8) X(INT32) X(UINT8) X(INT16) X(UINT16) X(UINT32) X(INT64) X(UINT64) \
  X(DOUBLE) X(BOOL) X(STRING) X(DUAL_SUB_INT8) X(DUAL_SUB_UINT8) X(COMPLEX64) X(COMPLEX128) \
  X(QINT8) X(QINT16) X(QINT32) X(QUINT8) X(QUINT16) X(RESOURCE) X(STRING_REF) X(DUAL) X(VARIANT) \
  X(BF16) X(UNDEFINED) X(INT4) X(UINT1) X(INT2) X(UINT2) X(COMPLEX32) X(HIFLOAT8) X(FLOAT8_E5M2) \
  X(FLOAT8_E4M3FN) X(FLOAT8_E8M0) X(FLOAT6_E3M2) X(FLOAT6_E2M3) X(FLOAT4_E2M1) X(FLOAT4_E1M2) \
  X(HIFLOAT4)
// clang-format on

#define TILETUNE_C_FORMAT(name) C_FORMAT_##name,
#define TILETUNE_C_TYPE(name) C_DT_##name = ge::DT_##name,
enum C_Format { TILETUNE_FORMATS(TILETUNE_C_FORMAT) };
enum C_DataType { TILETUNE_DATA_TYPES(TILETUNE_C_TYPE) C_DT_MAX };

using UINT32 = uint32_t;

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
using Status = uint32_t;
inline constexpr Status SUCCESS = 0;
inline constexpr Status FAILED = 0xFFFFFFFF;
inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
inline constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
inline constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
inline constexpr graphStatus GRAPH_NULL_PTR = 50331538;
inline constexpr graphStatus GRAPH_ADD_OVERFLOW = 50331428;
inline constexpr graphStatus GRAPH_MUL_OVERFLOW = 50331427;

inline constexpr int64_t UNKNOWN_DIM = -1;
inline constexpr int64_t UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE{UNKNOWN_DIM};
inline const std::vector<int64_t> UNKNOWN_RANK{UNKNOWN_DIM_NUM};

#define TILETUNE_FORMAT(name) FORMAT_##name,
enum Format { TILETUNE_FORMATS(TILETUNE_FORMAT) FORMAT_MAX = 0xff };

// A format's number may carry two more in its higher bits.
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xffff; }
inline int32_t GetC0Format(int32_t format) { return format >> 24 & 0xf; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
inline bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
inline int64_t GetC0Value(int32_t format) {
  return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1;
}

inline const char* GetFormatName(Format format) {
#define TILETUNE_FORMAT_NAME(name) #name,
  static const char* const kNames[]{TILETUNE_FORMATS(TILETUNE_FORMAT_NAME)};
  return GetPrimaryFormat(format) < FORMAT_END ? kNames[GetPrimaryFormat(format)] : "UNKNOWN";
}

// The size of a type below a byte is this plus its bits.
inline constexpr int32_t kDataTypeSizeBitOffset = 1000;
inline constexpr uint32_t kBitNumOfOneByte = 8;

inline int GetSizeByDataType(DataType type) {
  const auto is_any = [&](auto... types) { return ((type == types) || ...); };
  if (is_any(DT_INT8, DT_UINT8, DT_BOOL, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8, DT_QINT8, DT_QUINT8,
             DT_HIFLOAT8, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0))
    return 1;
  if (is_any(DT_FLOAT16, DT_BF16, DT_INT16, DT_UINT16, DT_QINT16, DT_QUINT16)) return 2;
  if (is_any(DT_FLOAT, DT_INT32, DT_UINT32, DT_QINT32, DT_COMPLEX32)) return 4;
  if (is_any(DT_INT64, DT_UINT64, DT_DOUBLE, DT_COMPLEX64, DT_RESOURCE, DT_VARIANT)) return 8;
  if (is_any(DT_INT4, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2, DT_HIFLOAT4))
    return kDataTypeSizeBitOffset + 4;
  if (is_any(DT_FLOAT6_E3M2, DT_FLOAT6_E2M3)) return kDataTypeSizeBitOffset + 6;
  if (is_any(DT_INT2, DT_UINT2)) return kDataTypeSizeBitOffset + 2;
  if (type == DT_UINT1) return kDataTypeSizeBitOffset + 1;
  return type == DT_COMPLEX128 ? 16 : type == DT_DUAL ? 5 : -1;
}

inline int64_t GetSizeInBytes(int64_t elements, DataType type) {
  const int size = GetSizeByDataType(type);
  if (elements < 0 || size < 0) return -1;
  return size > kDataTypeSizeBitOffset ? (elements * (size - kDataTypeSizeBitOffset) + 7) / 8
                                       : elements * size;
}

template <class A, class B, class Result>
bool AddOverflow(A a, B b, Result& result) {
  return __builtin_add_overflow(a, b, &result);
}
template <class A, class B, class Result>
bool MulOverflow(A a, B b, Result& result) {
  return __builtin_mul_overflow(a, b, &result);
}

class AscendString {
 public:
  AscendString(const char* text = nullptr) : text_(text != nullptr ? text : "") {}
  AscendString(const char* text, size_t length) : text_(text, length) {}

  const char* GetString() const { return text_.c_str(); }
  size_t GetLength() const { return text_.size(); }
  size_t Find(const AscendString& part) const { return text_.find(part.text_); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }

 private:
  std::string text_;
};

struct TypeUtils {
  static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
    const int size = type == DT_STRING || type == DT_STRING_REF ? 16 : GetSizeByDataType(type);
    if (size > 0) bytes = static_cast<uint32_t>(size);
    return size > 0;
  }

  static AscendString DataTypeToAscendString(DataType type) {
    if (type == DT_BF16) return "DT_BFLOAT16";
#define TILETUNE_TYPE_NAME(name) \
  if (type == DT_##name) return "DT_" #name;
    TILETUNE_DATA_TYPES(TILETUNE_TYPE_NAME)
    return "UNDEFINED";
  }
  static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
  static std::string DataTypeToSerialString(DataType type) {
    return DataTypeToAscendString(type).GetString();
  }
  static std::string FormatToSerialString(Format format) { return GetFormatName(format); }

  static DataType AscendStringToDataType(const AscendString& name) {
    for (int type = 0; type < DT_MAX; ++type) {
      if (DataTypeToAscendString(DataType(type)) == name) return DataType(type);
    }
    return DT_UNDEFINED;
  }
  static Format AscendStringToFormat(const AscendString& name) {
    for (int format = 0; format < FORMAT_END; ++format) {
      if (name == GetFormatName(Format(format))) return Format(format);
    }
    return FORMAT_RESERVED;
  }
  static DataType SerialStringToDataType(const std::string& name) {
    return AscendStringToDataType(name.c_str());
  }
  static Format SerialStringToFormat(const std::string& name) {
    return AscendStringToFormat(name.c_str());
  }
  static Format DataFormatToFormat(const std::string& name) { return SerialStringToFormat(name); }
};

class Operator;  // optional/operators.h

}  // namespace ge
