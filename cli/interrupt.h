// While one of these lives, the first Ctrl-C or SIGTERM only sets a flag. A second ends the
// program.
#pragma once

#include <atomic>
#include <csignal>

namespace tiletune::cli {

class Interrupt {
 public:
  Interrupt() {
    raised_ = false;
    struct sigaction action {};
    action.sa_handler = [](int) { raised_ = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, &earlier_interrupt_);
    sigaction(SIGTERM, &action, &earlier_termination_);
  }
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt() {
    sigaction(SIGINT, &earlier_interrupt_, nullptr);
    sigaction(SIGTERM, &earlier_termination_, nullptr);
  }

  static bool raised() { return raised_; }

 private:
  static inline std::atomic<bool> raised_;
  struct sigaction earlier_interrupt_ {};
  struct sigaction earlier_termination_ {};
};

}  // namespace tiletune::cli
