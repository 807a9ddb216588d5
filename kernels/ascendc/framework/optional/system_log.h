// The toolkit's lowest level of logging, on which repositories build their own macros.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 0x10
#define DLOG_TYPE_DEBUG 0
#define MSG_LENGTH 1024

// A repository's build defines these.
#define OPS_UTILS_LOG_SUB_MOD_NAME "OP_TILING"
#define OPS_UTILS_LOG_PACKAGE_TYPE ""

enum { GE = 45, TBE = 57, OP = 63 };  // modules

inline int32_t CheckLogLevel(int32_t /*module*/, int32_t level) { return level == DLOG_ERROR; }
inline int32_t AlogCheckDebugLevel(uint32_t /*module*/, int32_t level) {
  return level == DLOG_ERROR;
}

#define TILETUNE_LOG_AT(level, ...) \
  ((level) == DLOG_ERROR ? TILETUNE_LOG_ERROR(__VA_ARGS__) : (void)0)
#define AlogRecord(module, type, level, ...) TILETUNE_LOG_AT(level, __VA_ARGS__)
#define DlogRecord(module, level, ...) TILETUNE_LOG_AT(level, __VA_ARGS__)
#define DlogSub(module, part, level, ...) TILETUNE_LOG_AT(level, __VA_ARGS__)
#define dlog_error(module, ...) (TILETUNE_LOG_ERROR(__VA_ARGS__))
#define dlog_warn(...) (void)0
#define dlog_info(...) (void)0
#define dlog_debug(...) (void)0
#define dlog_event(...) (void)0

#define REPORT_INNER_ERR_MSG(code, ...) (TILETUNE_LOG_ERROR(__VA_ARGS__))
#define REPORT_INNER_ERROR REPORT_INNER_ERR_MSG
#define REPORT_CALL_ERROR REPORT_INNER_ERR_MSG
#define REPORT_INPUT_ERROR(code, ...) (TILETUNE_LOG_ERROR("error %s", code))
#define REPORT_PREDEFINED_ERR_MSG REPORT_INPUT_ERROR
