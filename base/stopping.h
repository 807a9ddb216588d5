// How work ends early: at a time limit, or at a signal such as Ctrl-C.
//
// From that moment no new search step begins. What is under way gets a short while, and is then
// given up by an exception, so that the program ends within two seconds. Workers share the moment.
#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <stdexcept>

namespace tiletune {

// Proving the best so far gets longer than timing one more candidate.
enum class Purpose { kSearch, kProof };

struct Stopped : std::runtime_error {
  Stopped() : std::runtime_error("it was stopped") {}
};

// While one of these lives, SIGINT, SIGTERM and SIGHUP stop the work instead of the program.
class StopScope {
 public:
  StopScope();
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};

  std::array<struct sigaction, kSignals.size()> earlier_{};
};

// It holds until the scope ends.
void stop_after(std::chrono::duration<double> limit);

// These take nanoseconds, and are safe from any thread and in signal handlers.
bool must_stop();
double seconds_left();  // infinite if there is no limit
bool was_interrupted();
bool is_too_late_for(Purpose purpose);

inline void give_up_if_late(Purpose purpose) {
  if (is_too_late_for(purpose)) throw Stopped();
}

}  // namespace tiletune
