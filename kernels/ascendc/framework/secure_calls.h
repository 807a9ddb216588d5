// The bounds-checked calls of securec.h. Each refuses what does not fit its destination.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#define EOK 0
#define ERANGE_AND_RESET 162
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL
using errno_t = int;

inline errno_t memmove_s(void* to, size_t room, const void* from, size_t bytes) {
  if (room == 0 || room > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (to == nullptr || from == nullptr) return EINVAL;
  if (bytes > room) {
    std::memset(to, 0, room);
    return ERANGE_AND_RESET;
  }
  std::memmove(to, from, bytes);
  return EOK;
}

inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
  return memmove_s(to, room, from, bytes);
}

inline errno_t memset_s(void* to, size_t room, int byte, size_t bytes) {
  if (room == 0 || room > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (to == nullptr) return EINVAL;
  std::memset(to, byte, bytes < room ? bytes : room);
  return bytes > room ? ERANGE_AND_RESET : EOK;
}

inline errno_t strncpy_s(char* to, size_t room, const char* from, size_t most) {
  if (to == nullptr || from == nullptr) return EINVAL;
  if (room == 0) return ERANGE;
  const size_t length = strnlen(from, most);
  const bool fits = length < room;
  if (fits) std::memmove(to, from, length);
  to[fits ? length : 0] = '\0';
  return fits ? EOK : ERANGE_AND_RESET;
}

inline errno_t strcpy_s(char* to, size_t room, const char* from) {
  return strncpy_s(to, room, from, room);
}

inline errno_t strncat_s(char* to, size_t room, const char* from, size_t most) {
  if (to == nullptr) return EINVAL;
  const size_t used = strnlen(to, room);
  return strncpy_s(to + used, room - used, from, most);
}

inline errno_t strcat_s(char* to, size_t room, const char* from) {
  return strncat_s(to, room, from, room);
}

inline int vsnprintf_s(char* to, size_t room, size_t most, const char* format, va_list values) {
  if (most < room) room = most + 1;
  const int length = std::vsnprintf(to, room, format, values);
  return static_cast<size_t>(length) < room ? length : -1;
}

inline int snprintf_s(char* to, size_t room, size_t most, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf_s(to, room, most, format, values);
  va_end(values);
  return length;
}

template <class... Values>
int sprintf_s(char* to, size_t room, const char* format, Values... values) {
  return snprintf_s(to, room, room, format, values...);
}
