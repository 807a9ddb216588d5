// A function on a stack of its own, which can stop half-way and be taken up again.
#pragma once

#include <boost/context/fiber.hpp>
#include <functional>

namespace tiletune::emu {

// It must have ended before it is destroyed, and its body must not throw.
class Fiber {
 public:
  explicit Fiber(std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // From outside: runs until the body suspends or ends.
  void resume();
  // From the body.
  void suspend();
  [[nodiscard]] bool has_ended() const { return !inside_; }

 private:
  boost::context::stack_context stack_;
  boost::context::fiber inside_;
  boost::context::fiber outside_;
  // The sanitizers must be told of each change of stacks.
  [[maybe_unused]] const void* outer_stack_ = nullptr;
  [[maybe_unused]] std::size_t outer_bytes_ = 0;
  [[maybe_unused]] void* thread_state_ = nullptr;
};

}  // namespace tiletune::emu
