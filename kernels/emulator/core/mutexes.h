// The locks with which pipes hand a buffer to each other. They are granted in the order of the
// program, so a pipe that locks one waits for the work that the last holder did before unlocking.
#pragma once

#include <array>
#include <optional>

#include "kernels/emulator/checks/hazards.h"
#include "kernels/emulator/timing/clock.h"

namespace tiletune::emu {

class Mutexes {
 public:
  Mutexes(CoreClock& clock, HazardTracker& hazards) : clock_(clock), hazards_(hazards) {}
  // The chip may have more than `offered`, which the system keeps for itself.
  void reset(FaultLog& faults, int offered);

  void lock(Pipe pipe, int id, Site site);
  void unlock(Pipe pipe, int id, Site site);

  [[nodiscard]] int allocate(Site site);
  void release(int id, Site site);

  // At the kernel's end.
  void report_locked();

 private:
  struct Mutex {
    std::optional<Pipe> holder;  // the present one, or the last
    bool is_locked = false;
    bool is_allocated = false;
    Knowledge knowledge{};
    Site site;
  };

  Mutex& find(int id, Site site);

  CoreClock& clock_;
  HazardTracker& hazards_;
  FaultLog* faults_ = nullptr;
  int offered_ = 0;
  std::array<Mutex, kMutexIds> mutexes_{};
};

}  // namespace tiletune::emu
