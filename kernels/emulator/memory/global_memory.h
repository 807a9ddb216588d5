// Global memory: named allocations at addresses that kernels do arithmetic on.
// An allocation needs no storage. A timing run never asks for its bytes, and a value run asks
// through Contents, which may make them up as it goes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arithmetic.h"

namespace tiletune::emu {

class Contents {
 public:
  virtual ~Contents() = default;
  virtual void read(std::int64_t offset, std::span<std::byte> into) = 0;
  virtual void write(std::int64_t offset, std::span<const std::byte> from) = 0;
  // Null unless all bytes really lie in host memory.
  virtual std::byte* data() { return nullptr; }
};

class StoredContents final : public Contents {
 public:
  explicit StoredContents(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {}
  void read(std::int64_t offset, std::span<std::byte> into) override;
  void write(std::int64_t offset, std::span<const std::byte> from) override;
  std::byte* data() override { return bytes_.data(); }

 private:
  std::vector<std::byte> bytes_;
};

struct Allocation {
  // For messages, from whoever knows where its size and its contents come from.
  struct Remedies {
    std::string_view for_overrun{};
    std::string_view for_garbage = "have the host clear it";
    std::string_view for_any_write{};  // unless it is empty, each write gets a warning
  };

  std::string name;
  Range addresses;
  bool writable = false;
  Contents* contents = nullptr;  // may be null for a timing run
  Range undefined{};             // the addresses that hold garbage until the kernel writes them
  Remedies remedies{};

  // What a device's runtime adds: the rest of the last block, and one block more.
  [[nodiscard]] Range padding() const;
};

class GlobalMemory {
 public:
  // Allocations lie so far apart that no overrun lands in a neighbour.
  struct Grid {
    std::int64_t origin = 0;
    int spacing_log2 = 52;
  };

  GlobalMemory() = default;
  explicit GlobalMemory(Grid grid) : grid_(grid) {}

  // A device's allocator pads, and other people's kernels count on it when they load a tail.
  bool forgives_reading_padding = false;
  // Every allocator of the runtime rounds up to whole blocks, but only some add one more.
  bool forgives_writing_last_block = false;

  // Returns the address to hand to the kernel. Nothing is mapped there.
  std::uint8_t* allocate(std::string name, std::int64_t bytes, bool writable,
                         Contents* contents = nullptr);

  // Read-only bytes that lie outside the grid. It comes after all others.
  void add_constants(Range addresses,
                     Contents* contents);  // From that byte on, the latest allocation is as a
                                           // device's allocator leaves it.
  void leave_undefined(std::int64_t first_byte);
  void set_remedies(Allocation::Remedies of_latest) { allocations_.back().remedies = of_latest; }

  // The allocation that the address was derived from, even if it has strayed outside.
  [[nodiscard]] const Allocation* nearest(std::uintptr_t address) const;
  [[nodiscard]] const std::vector<Allocation>& allocations() const { return allocations_; }

 private:
  Grid grid_;
  std::size_t on_grid_ = 0;
  std::vector<Allocation> allocations_;
};

}  // namespace tiletune::emu
