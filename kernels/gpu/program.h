// A launch, ready for the emulator: its kernel's OpenCL C compiled as C++, with the build options
// as run-time values.
#pragma once

#include <memory>
#include <span>

#include "planner/gpu/launch.h"

namespace tiletune::gpu {

inline constexpr int kDestination = -1;

struct Access {
  int tensor;  // a source's number, or kDestination
  std::int64_t at;
  int count;
  bool aligned;  // the kernel relies on it
  int line;      // of the kernel, which tells its instructions apart
};

class Memory {
 public:
  virtual void read(const Access& access, std::uint64_t* bits) = 0;
  virtual void write(const Access& access, const std::uint64_t* bits) = 0;
  // The work item is about to loop. Returns how many of the steps it shall really take.
  virtual int begin_loop(int steps) { return steps; }

 protected:
  ~Memory() = default;
};

class Program {
 public:
  virtual ~Program() = default;
  // Returns the operations on indices that the work item took.
  virtual std::int64_t run(Grid item, Memory& memory) = 0;
  // The work item that writes an element of the destination, if this launch does. Sampling relies
  // on it, and verification shows it up if it is wrong.
  [[nodiscard]] virtual std::optional<Grid> writer_of(std::int64_t offset) const = 0;
};

std::unique_ptr<Program> compile(const Launch& launch);

// For a real device: one text with no includes.
std::string source_of(std::string_view kernel);

}  // namespace tiletune::gpu
