#include "kernels/emulator/core/fiber.h"

#include <boost/context/protected_fixedsize_stack.hpp>
#include <vector>

#ifdef TILETUNE_SANITIZE_ADDRESS
#include <sanitizer/asan_interface.h>
#define TILETUNE_IF_ASAN(...) __VA_ARGS__
#else
#define TILETUNE_IF_ASAN(...)
#endif
#ifdef TILETUNE_SANITIZE_THREAD
#include <sanitizer/tsan_interface.h>
#define TILETUNE_IF_TSAN(...) __VA_ARGS__
#else
#define TILETUNE_IF_TSAN(...)
#endif

namespace tiletune::emu {
namespace {

namespace context = boost::context;

constexpr std::size_t kFiberStackBytes = std::size_t{256} << 10;

// A fresh stack costs a page fault for each page, so they are kept. Each has a guard page, so that
// a kernel that overflows it crashes at once.
struct IdleStacks {
  ~IdleStacks() {
    for (context::stack_context& stack : stacks) allocator.deallocate(stack);
  }

  context::protected_fixedsize_stack allocator{kFiberStackBytes};
  std::vector<context::stack_context> stacks;
};
thread_local IdleStacks idle;

struct LentStack {
  context::stack_context stack;

  [[nodiscard]] context::stack_context allocate() const { return stack; }
  static void deallocate(context::stack_context& /*stack*/) {}
};

[[maybe_unused]] std::byte* bottom_of(const context::stack_context& stack) {
  return static_cast<std::byte*>(stack.sp) - kFiberStackBytes;
}

}  // namespace

Fiber::Fiber(std::function<void()> body) {
  if (idle.stacks.empty()) idle.stacks.push_back(idle.allocator.allocate());
  stack_ = idle.stacks.back();
  idle.stacks.pop_back();
  TILETUNE_IF_ASAN(__asan_unpoison_memory_region(bottom_of(stack_), kFiberStackBytes));
  TILETUNE_IF_TSAN(thread_state_ = __tsan_create_fiber(0); void* outer = __tsan_get_current_fiber();
                   __tsan_switch_to_fiber(thread_state_, 0));
  inside_ = context::fiber(
      std::allocator_arg, LentStack{stack_},
      [this, body = std::move(body)](context::fiber&& outside) {
        TILETUNE_IF_ASAN(__sanitizer_finish_switch_fiber(nullptr, &outer_stack_, &outer_bytes_));
        outside_ = std::move(outside);
        body();
        TILETUNE_IF_ASAN(
            __sanitizer_start_switch_fiber(&thread_state_, outer_stack_, outer_bytes_));
        return std::move(outside_);
      });
  TILETUNE_IF_TSAN(__tsan_switch_to_fiber(outer, 0));
}

Fiber::~Fiber() {
  TILETUNE_IF_TSAN(__tsan_destroy_fiber(thread_state_));
  idle.stacks.push_back(stack_);
}

void Fiber::resume() {
  TILETUNE_IF_ASAN(void* saved = nullptr;
                   __sanitizer_start_switch_fiber(&saved, bottom_of(stack_), kFiberStackBytes));
  TILETUNE_IF_TSAN(void* outer = __tsan_get_current_fiber();
                   __tsan_switch_to_fiber(thread_state_, 0));
  inside_ = std::move(inside_).resume();
  TILETUNE_IF_TSAN(__tsan_switch_to_fiber(outer, 0));
  TILETUNE_IF_ASAN(__sanitizer_finish_switch_fiber(saved, nullptr, nullptr));
}

void Fiber::suspend() {
  TILETUNE_IF_ASAN(__sanitizer_start_switch_fiber(&thread_state_, outer_stack_, outer_bytes_));
  outside_ = std::move(outside_).resume();
  TILETUNE_IF_ASAN(__sanitizer_finish_switch_fiber(thread_state_, &outer_stack_, &outer_bytes_));
}

}  // namespace tiletune::emu
