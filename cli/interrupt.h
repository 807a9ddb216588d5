// While one of these lives, the first Ctrl-C or SIGTERM only sets a flag. A later one ends the
// program.
#pragma once

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

namespace tiletune::cli {

class Interrupt {
 public:
  Interrupt() {
    raised_at_ = 0;
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, &earlier_interrupt_);
    sigaction(SIGTERM, &action, &earlier_termination_);
  }
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt() {
    sigaction(SIGINT, &earlier_interrupt_, nullptr);
    sigaction(SIGTERM, &earlier_termination_, nullptr);
  }

  static bool raised() { return raised_at_ != 0; }

 private:
  // `timeout` and job schedulers signal both the process and its group, which must count as once.
  static void on_signal(int number) {
    const std::time_t now = std::time(nullptr);
    std::time_t first = 0;
    if (!raised_at_.compare_exchange_strong(first, now) && now > first + 1)
      std::_Exit(128 + number);
  }

  static inline std::atomic<std::time_t> raised_at_;
  struct sigaction earlier_interrupt_ {};
  struct sigaction earlier_termination_ {};
};

}  // namespace tiletune::cli
