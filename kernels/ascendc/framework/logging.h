// Host code's log. Only errors are kept: they are the only account of why it refuses a call.
#pragma once

#include <cstdio>

#include "kernels/ascendc/framework/registry.h"

namespace tiletune::framework {

struct Line {
  const char* file;
  int number;
};

// The first few of each kind are kept.
void remark(Remark::Kind kind, Line place, const char* format, ...);

// Strings are often logged without their c_str().
template <class Value>
auto printable(const Value& value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    return value.c_str();
  } else if constexpr (std::is_class_v<Value>) {
    return "?";
  } else {
    return value;
  }
}

struct ErrorLog {
  void operator()() const { (*this)(""); }
  template <class Format, class... Values>
  void operator()(const Format& format, Values... values) const {
    remark(Remark::Kind::kLoggedError, {file, line}, printable(format), printable(values)...);
  }

  const char* file;
  int line;
};

void note_failure(const char* file, int line);

// Ends the process, whose stack then tells the place.
[[noreturn]] inline void give_up(const char* cause, const char* detail = "") {
  std::fprintf(stderr, "%s%s%s\n", kCauseMark, cause, detail);
  __builtin_abort();
}

}  // namespace tiletune::framework

// It marks what the vendor's library for operators exports, and comes with that library's log.
#define OPBASE_API

#define TILETUNE_LOG_ERROR \
  ::tiletune::framework::ErrorLog { __FILE__, __LINE__ }

#define OP_LOGE(who, ...) (TILETUNE_LOG_ERROR(__VA_ARGS__))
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
