// Shows tiletune what a user's kernel does through plain pointers.
//
// The kernel is compiled with -fsanitize=thread, which puts a call before every load and store. The
// functions below stand in for the sanitizer's runtime, which is not linked.
#pragma once

#include "kernels/emulator/isa.h"

namespace tiletune::ascendc {

struct PointerWatch {
  // Global memory. Nothing else is reported.
  std::uintptr_t first = 0;
  std::uintptr_t bytes = 0;
  void (*on_access)(std::uintptr_t address, std::size_t bytes, emu::Access access,
                    void* return_address) = nullptr;
};

inline PointerWatch pointer_watch;

}  // namespace tiletune::ascendc

#ifdef TILETUNE_DEFINES_POINTER_HOOKS

#define TILETUNE_HOOK \
  extern "C" [[gnu::visibility("hidden"), gnu::no_sanitize_thread, gnu::noinline]]

#define TILETUNE_WATCH(pointer, size, access)                                                 \
  if (reinterpret_cast<std::uintptr_t>(pointer) - tiletune::ascendc::pointer_watch.first <    \
      tiletune::ascendc::pointer_watch.bytes)                                                 \
  tiletune::ascendc::pointer_watch.on_access(reinterpret_cast<std::uintptr_t>(pointer), size, \
                                             tiletune::emu::Access::access,                   \
                                             __builtin_return_address(0))

#define TILETUNE_HOOKS(kind, size)                                                            \
  TILETUNE_HOOK void __tsan_##kind##read##size(void* at) { TILETUNE_WATCH(at, size, kRead); } \
  TILETUNE_HOOK void __tsan_##kind##write##size(void* at) { TILETUNE_WATCH(at, size, kWrite); }

TILETUNE_HOOKS(, 1)
TILETUNE_HOOKS(, 2)
TILETUNE_HOOKS(, 4)
TILETUNE_HOOKS(, 8)
TILETUNE_HOOKS(, 16)
TILETUNE_HOOKS(unaligned_, 2)
TILETUNE_HOOKS(unaligned_, 4)
TILETUNE_HOOKS(unaligned_, 8)
TILETUNE_HOOKS(unaligned_, 16)

TILETUNE_HOOK void __tsan_read_range(void* at, long size) { TILETUNE_WATCH(at, size, kRead); }
TILETUNE_HOOK void __tsan_write_range(void* at, long size) { TILETUNE_WATCH(at, size, kWrite); }
TILETUNE_HOOK void __tsan_init() {}
TILETUNE_HOOK void __tsan_func_entry(void* /*caller*/) {}
TILETUNE_HOOK void __tsan_func_exit() {}
TILETUNE_HOOK void __tsan_vptr_read(void* /*at*/) {}
TILETUNE_HOOK void __tsan_vptr_update(void* /*at*/, void* /*table*/) {}

// The linker sends the C library's three to __wrap_; newer compilers call __tsan_ themselves.
extern "C" [[gnu::visibility("default")]] void* __real_memmove(void*, const void*, std::size_t);
extern "C" [[gnu::visibility("default")]] void* __real_memset(void*, int, std::size_t);

#define TILETUNE_COPY_HOOK(name)                                           \
  TILETUNE_HOOK void* name(void* to, const void* from, std::size_t size) { \
    TILETUNE_WATCH(from, size, kRead);                                     \
    TILETUNE_WATCH(to, size, kWrite);                                      \
    return __real_memmove(to, from, size);                                 \
  }
#define TILETUNE_FILL_HOOK(name)                                    \
  TILETUNE_HOOK void* name(void* to, int value, std::size_t size) { \
    TILETUNE_WATCH(to, size, kWrite);                               \
    return __real_memset(to, value, size);                          \
  }

TILETUNE_COPY_HOOK(__wrap_memcpy)
TILETUNE_COPY_HOOK(__wrap_memmove)
TILETUNE_COPY_HOOK(__tsan_memcpy)
TILETUNE_COPY_HOOK(__tsan_memmove)
TILETUNE_FILL_HOOK(__wrap_memset)
TILETUNE_FILL_HOOK(__tsan_memset)

#endif
