// Host code's log. Only errors are kept: they are the only account of why it refuses a call.
#pragma once

#include <cstdarg>
#include <cstdio>

#include "kernels/ascendc/framework/registry.h"

namespace tiletune::framework {

inline void remark(Remark::Kind kind, Place place, const char* format, ...) {
  constexpr size_t kMostRemarks = 16;
  char text[512];
  va_list values;
  va_start(values, format);
  std::vsnprintf(text, sizeof text, format, values);
  va_end(values);
  if (registry().remarks.size() < kMostRemarks)
    registry().remarks.push_back({kind, std::move(place), text});
}

}  // namespace tiletune::framework

#define OP_LOGE(who, ...)                                                          \
  ::tiletune::framework::remark(::tiletune::framework::Remark::Kind::kLoggedError, \
                                {__FILE__, __LINE__}, __VA_ARGS__)
#define OP_LOGW(...) (void)0
#define OP_LOGI(...) (void)0
#define OP_LOGD(...) (void)0

#define OP_CHECK_IF(is_bad, log, action) \
  do {                                   \
    if (is_bad) {                        \
      log;                               \
      action;                            \
    }                                    \
  } while (false)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)
