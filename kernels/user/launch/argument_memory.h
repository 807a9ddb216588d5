// The global memory of one launch of a user's kernel.
//
// It is really mapped, since kernels read their tiling, and sometimes more, through plain pointers.
// Unmapped gaps lie between the arguments.
#pragma once

#include <deque>

#include "kernels/emulator/memory/global_memory.h"
#include "kernels/emulator/terms.h"
#include "kernels/user/launch/worker.h"
#include "planner/user/spec.h"

namespace tiletune::user {

// Far above any rounding, and small enough for most functions to be straight.
inline constexpr double kNudge = 0x1p-5;

struct Filling {
  // What undefined bytes hold. A timing run takes zeros, which cost nothing to map.
  std::byte garbage{0};
  // From 1 on, each float of the inputs is changed by up to kNudge of itself: all upward the first
  // time, and at random after that.
  std::uint64_t nudge = 0;
  bool changes_guesses = false;  // to zeros, or to ones if they are that
};

// What a launch has touched of one argument.
struct Footprint {
  std::int64_t read_end_bytes = 0;
  std::int64_t written_end_bytes = 0;
  std::int64_t written_bytes = 0;  // one that is written twice counts twice

  void note(emu::Access access, Range offsets);
};

// For a worker: the mappings last until it exits.
class ArgumentMemory {
 public:
  struct Workspace {
    std::int64_t system_bytes;
    std::int64_t user_bytes;
  };
  struct Needs {
    Workspace workspace;
    std::int64_t ub_bytes;  // unless it is 0, UB is mapped too
    bool writes_inputs;
  };

  // `initial` has the data of each argument.
  ArgumentMemory(const Spec& spec, const std::deque<SharedBytes>& initial, Needs needs,
                 Filling filling);

  // For a kernel that declares arrays in global memory.
  void add_tables_of(const Library& library);  // Makes it what the kernel finds at its launch.
  void fill();

  [[nodiscard]] const emu::GlobalMemory& emulated() const { return memory_; }
  [[nodiscard]] std::uint8_t* const* addresses() const { return addresses_.data(); }
  [[nodiscard]] Range reserved() const { return reserved_; }
  // Null without a workspace.
  [[nodiscard]] std::uint8_t* user_workspace() const { return user_workspace_; }

  // UB is mapped twice, so that only what the kernel does through pointers is seen as such.
  [[nodiscard]] std::span<std::byte> ub() const { return ub_; }
  [[nodiscard]] std::int64_t ub_window() const { return ub_window_; }
  [[nodiscard]] bool points_into_ub(std::int64_t address) const {
    return address >= end_of_arguments_;
  }

  [[nodiscard]] bool lies_in_a_struct(Range addresses) const;

  // Of a value run, since the last fill(). Keeping them changes what a reference to an element
  // does, so such a run proves nothing.
  void keep_footprints();
  void note_pointer(emu::Access access, Range addresses) const;
  [[nodiscard]] std::vector<Footprint> footprints() const;

  // What fill() puts in the tiling argument, unless the caller of the entry sets its fields.
  std::string_view tiling_bytes;

 private:
  class Mapped final : public emu::Contents {
   public:
    void read(std::int64_t offset, std::span<std::byte> into) override;
    void write(std::int64_t offset, std::span<const std::byte> from) override;
    std::byte* data() override { return footprint ? nullptr : address; }

    std::byte* address = nullptr;
    mutable std::optional<Footprint> footprint;
  };

  void map_ub(std::int64_t bytes);

  const Spec& spec_;
  const std::deque<SharedBytes>& initial_;
  Filling filling_;
  SharedBytes garbage_;
  Range reserved_;
  std::int64_t end_of_arguments_ = 0;
  std::int64_t ub_window_ = 0;
  std::span<std::byte> ub_;
  std::uint8_t* user_workspace_ = nullptr;
  emu::GlobalMemory memory_;
  std::vector<Mapped> contents_;
  Mapped tables_;
  std::vector<std::uint8_t*> addresses_;
};

}  // namespace tiletune::user
