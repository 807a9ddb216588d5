// Runs code from a user's library in a process of its own, which it may crash or hang.
//
// Each run is a fork, so it starts from fresh globals and needs nothing sent to it. This contains
// accidents; it is no sandbox.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/stopping.h"

namespace tiletune::user {

struct WorkerEnd {
  std::string answer;
  std::string failure;  // empty if the work returned
  bool timed_out = false;
  std::vector<std::uintptr_t> frames;  // where it was, as offsets into the library; innermost first
};

struct Library {
  void* symbol = nullptr;
  std::uintptr_t base = 0;
  std::span<std::byte> variables{};  // global and static
  std::byte* constants = nullptr;    // they lie before those
};

struct WorkerLimits {
  double processor_s;
  Purpose purpose;
  std::function<void()> confine{};  // sets more of them, before the library is loaded
};

// What `work` prints is dropped until it calls show_prints. Whatever it starts ends with it. Throws
// Stopped.
WorkerEnd run_in_worker(const std::filesystem::path& library, const char* symbol,
                        const WorkerLimits& limits,
                        const std::function<std::string(const Library&)>& work);

// In a worker: sends its stdout to stderr, or nowhere.
void show_prints(bool shown);

// Bytes that several workers can map without copying them.
class SharedBytes {
 public:
  SharedBytes();
  SharedBytes(const SharedBytes&) = delete;
  SharedBytes& operator=(const SharedBytes&) = delete;
  ~SharedBytes();

  bool append(std::string_view bytes) const;
  [[nodiscard]] std::string contents() const;
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace tiletune::user
