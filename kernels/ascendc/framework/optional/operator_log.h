// The logging of the vendor's library for operators, log/log.h. Its commonest macros are in
// ../logging.h.
#pragma once

#include "kernels/ascendc/framework/optional/system_log.h"

namespace tiletune::framework {

template <class Shape>
std::string shape_text(const Shape& shape) {
  std::string text;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis)
    text += (axis == 0 ? "" : ", ") + std::to_string(shape.GetDim(axis));
  return "[" + text + "]";
}

// The parts are a parameter, its value, and last a reason or else what was expected.
template <class... Parts>
std::string report_text(const char* what, bool ends_in_expected, Parts... parts) {
  std::ostringstream text;
  text << what;
  size_t left = sizeof...(parts);
  ((text << (--left == 0 && ends_in_expected ? ", but must be " : ": ") << printable(parts)), ...);
  return text.str();
}

}  // namespace tiletune::framework

namespace Ops::Base {

inline uint64_t GetTid() { return 0; }
inline const char* GetSafeStr(const char* text) { return text != nullptr ? text : "nil"; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const char* name) { return GetSafeStr(name); }
inline std::string GetOpInfo(const gert::ComputeNodeInfo* context) {
  return context != nullptr ? context->GetNodeName() : "nil";
}

inline std::string ToString(ge::DataType type) {
  return ge::TypeUtils::DataTypeToSerialString(type);
}
inline std::string ToString(ge::Format format) { return ge::GetFormatName(format); }
inline std::string ToString(const gert::Shape& shape) {
  return tiletune::framework::shape_text(shape);
}
inline std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text;
  for (const gert::Shape* shape : shapes) text += (text.empty() ? "" : ", ") + ToString(*shape);
  return "[" + text + "]";
}

}  // namespace Ops::Base

#define likely(holds) (holds)
#define unlikely(holds) (holds)

#define OP_LOGE_WITHOUT_REPORT(who, ...) (TILETUNE_LOG_ERROR(__VA_ARGS__))
#define OP_LOGE_LIBOPAPI_REPORT OP_LOGE_WITHOUT_REPORT
#define D_OP_LOGE OP_LOGE_WITHOUT_REPORT
#define D_OP_LOGW(...) (void)0
#define D_OP_LOGI(...) (void)0
#define D_OP_LOGD(...) (void)0
#define OpLogSub(module, level, who, ...) TILETUNE_LOG_AT(level, __VA_ARGS__)
#define OpLogErrSub OpLogSub

#define TILETUNE_REPORT(...) \
  (TILETUNE_LOG_ERROR("%s", ::tiletune::framework::report_text(__VA_ARGS__)))
// clang-format off
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(who, ...) TILETUNE_REPORT("invalid input shape", true, __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(who, ...) TILETUNE_REPORT("invalid attr", true, __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(who, ...) TILETUNE_REPORT("invalid attr size", true, __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(who, ...) TILETUNE_REPORT("invalid input", false, __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(who, ...) TILETUNE_REPORT("invalid input size", true, __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(who, ...) TILETUNE_REPORT("invalid input format", true, __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(who, ...) TILETUNE_REPORT("invalid input dtype", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(who, ...) TILETUNE_REPORT("invalid shape", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(who, ...) TILETUNE_REPORT("invalid shape", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(who, ...) TILETUNE_REPORT("invalid shapes", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(who, ...) TILETUNE_REPORT("invalid rank", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(who, ...) TILETUNE_REPORT("invalid rank", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(who, ...) TILETUNE_REPORT("invalid ranks", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(who, ...) TILETUNE_REPORT("invalid size", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(who, ...) TILETUNE_REPORT("invalid size", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(who, ...) TILETUNE_REPORT("invalid sizes", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(who, ...) TILETUNE_REPORT("invalid format", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(who, ...) TILETUNE_REPORT("invalid format", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(who, ...) TILETUNE_REPORT("invalid formats", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(who, ...) TILETUNE_REPORT("invalid dtype", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(who, ...) TILETUNE_REPORT("invalid dtype", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(who, ...) TILETUNE_REPORT("invalid dtypes", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(who, ...) TILETUNE_REPORT("invalid tensor count", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(who, ...) TILETUNE_REPORT("invalid tensor counts", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(who, ...) TILETUNE_REPORT("invalid value", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(who, ...) TILETUNE_REPORT("invalid list size", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(who, ...) TILETUNE_REPORT("invalid value", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(who, ...) TILETUNE_REPORT("invalid values", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(who, ...) TILETUNE_REPORT("invalid stride", true, __VA_ARGS__)
#define OP_LOGE_FOR_FILE_PATH(who, ...) TILETUNE_REPORT("bad file path", false, __VA_ARGS__)
#define OP_LOGE_FOR_FILE_OPEN(who, ...) TILETUNE_REPORT("bad file open", false, __VA_ARGS__)
#define OP_LOGE_FOR_FILE_PARSE(who, ...) TILETUNE_REPORT("bad file parse", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG(who, ...) TILETUNE_REPORT("invalid config", true, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(who, ...) TILETUNE_REPORT("invalid config", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(who, ...) TILETUNE_REPORT("invalid configs", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(who, ...) TILETUNE_REPORT("invalid graph node", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, ...) TILETUNE_REPORT("invalid argument", false, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(who, ...) TILETUNE_REPORT("invalid list size", false, __VA_ARGS__)
// clang-format on
