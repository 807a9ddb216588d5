// The logging macros that operator repositories define for themselves, in every generation. They
// serve an operator that was copied out of its repository.
#pragma once

#include "kernels/ascendc/framework/optional/operator_log.h"

// Callers often leave out the semicolon.
#define TILETUNE_CHECK(is_bad, log, action) \
  if (is_bad) {                             \
    log;                                    \
    action;                                 \
  }
#define OP_CHECK TILETUNE_CHECK
#define OPS_CHECK TILETUNE_CHECK
#define OPS_ERR_IF TILETUNE_CHECK
#define OP_TILING_CHECK TILETUNE_CHECK

#define OPS_LOG_E OP_LOGE_WITHOUT_REPORT
#define OPS_LOG_E_WITHOUT_REPORT OP_LOGE_WITHOUT_REPORT
#define OPS_REPORT_VECTOR_INNER_ERR OP_LOGE_WITHOUT_REPORT
#define OPS_REPORT_CUBE_INNER_ERR OP_LOGE_WITHOUT_REPORT
#define CUBE_INNER_ERR_REPORT OP_LOGE_WITHOUT_REPORT
#define VECTOR_INNER_ERR_REPORT_TILIING OP_LOGE_WITHOUT_REPORT
#define VECTOR_INFER_SHAPE_INNER_ERR_REPORT OP_LOGE_WITHOUT_REPORT
#define OPS_LOG_W(...) (void)0
#define OPS_LOG_I(...) (void)0
#define OPS_LOG_D(...) (void)0
#define OPS_LOG_EVENT(...) (void)0
#define OPS_LOG_FULL(...) (void)0
#define OPS_LOG_D_FULL(...) (void)0
#define OPS_LOG_I_FULL(...) (void)0
#define OPS_LOG_W_FULL(...) (void)0
#define OP_LOG_FULL(...) (void)0
#define OP_EVENT(...) (void)0
#define OP_LOGW_IF(...) (void)0

#define OPS_LOG_E_IF(is_bad, who, action, ...) \
  TILETUNE_CHECK(is_bad, OP_LOGE(who, __VA_ARGS__), action)
#define OPS_LOG_W_IF(holds, who, action, ...) TILETUNE_CHECK(holds, , action)
#define OPS_LOG_I_IF OPS_LOG_W_IF
#define OPS_LOG_D_IF OPS_LOG_W_IF
#define OP_LOGE_IF(is_bad, result, who, ...) \
  TILETUNE_CHECK(is_bad, OP_LOGE(who, __VA_ARGS__), return result)
#define OP_LOGI_IF_RETURN(holds, result, ...) TILETUNE_CHECK(holds, , return result)
#define OPS_LOG_E_IF_NULL(who, pointer, action) \
  TILETUNE_CHECK((pointer) == nullptr, OP_LOGE(who, "%s is null", #pointer), action)
#define OPS_CHECK_NULL_WITH_CONTEXT_RET(context, pointer, result) \
  OPS_LOG_E_IF_NULL(context, pointer, return result)
#define OPS_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OPS_LOG_E_IF_NULL(context, pointer, return ge::GRAPH_FAILED)

namespace tiletune::framework::texts {

// Where a project has its own, overloading prefers that.
template <class Shape, class... None>
std::string Shape2String(const Shape& shape, None... /*none*/) {
  return shape_text(shape);
}

template <class Element, class... None>
std::string DebugString(const std::vector<Element>& elements, None... /*none*/) {
  return shape_text(ge::Shape(std::vector<int64_t>(elements.begin(), elements.end())));
}

template <class... Parts>
std::string ConcatString(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

}  // namespace tiletune::framework::texts

using namespace tiletune::framework::texts;
namespace ge {
using namespace tiletune::framework::texts;
}  // namespace ge
namespace ops {
using namespace tiletune::framework::texts;
}  // namespace ops
namespace optiling {
using namespace tiletune::framework::texts;
}  // namespace optiling
