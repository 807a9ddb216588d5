#include "base/stopping.h"

#include <sys/mman.h>

#include <atomic>
#include <cmath>
#include <ctime>

namespace tiletune {
namespace {

constexpr std::int64_t kNever = INT64_MAX;
constexpr std::int64_t kSearchGraceMs = 300;
constexpr std::int64_t kProofGraceMs = 1400;
// `timeout` and job schedulers signal both the process and its group, which must count as once.
constexpr std::int64_t kImpatienceMs = 3000;

struct Moments {
  std::atomic<std::int64_t> stop_ms = kNever;
  std::atomic<std::int64_t> interrupt_ms = kNever;
};

// Shared memory, so that a worker learns of a signal that comes after its fork.
Moments& moments =
    *new (mmap(nullptr, sizeof(Moments), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
        Moments;

std::int64_t now_ms() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

bool has_passed(std::int64_t moment_ms, std::int64_t grace_ms) {
  return moment_ms != kNever && now_ms() >= moment_ms + grace_ms;
}

void stop_at(std::int64_t moment_ms) {
  moments.stop_ms = std::min(moments.stop_ms.load(), moment_ms);
}

void on_stop_signal(int number) {
  if (has_passed(moments.interrupt_ms, kImpatienceMs)) std::_Exit(128 + number);
  if (!was_interrupted()) moments.interrupt_ms = now_ms();
  stop_at(now_ms());
}

}  // namespace

StopScope::StopScope() {
  struct sigaction action {};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &earlier_[i]);
    const bool under_nohup = kSignals[i] == SIGHUP && earlier_[i].sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(kSignals[i], &action, nullptr);
  }
}

StopScope::~StopScope() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &earlier_[i], nullptr);
  moments.stop_ms = moments.interrupt_ms = kNever;
}

void stop_after(std::chrono::duration<double> limit) {
  stop_at(now_ms() + static_cast<std::int64_t>(std::min(limit.count(), 1e12) * 1e3));
}

bool must_stop() { return has_passed(moments.stop_ms, 0); }

double seconds_left() {
  const std::int64_t stop_ms = moments.stop_ms;
  return stop_ms == kNever ? HUGE_VAL : static_cast<double>(stop_ms - now_ms()) / 1e3;
}

bool was_interrupted() { return moments.interrupt_ms != kNever; }

bool is_too_late_for(Purpose purpose) {
  return has_passed(moments.stop_ms, purpose == Purpose::kSearch ? kSearchGraceMs : kProofGraceMs);
}

}  // namespace tiletune
