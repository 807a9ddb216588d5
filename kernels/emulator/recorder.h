// Keeps what each pipe did when: core by core, each pipe's slices in order.
#pragma once

#include <optional>
#include <vector>

#include "kernels/emulator/profile.h"

namespace tiletune::emu {

class Recorder final : public Observer {
 public:
  // Of every core, or of one.
  Recorder(std::size_t most_slices, std::optional<std::int64_t> core)
      : most_slices_(most_slices), core_(core) {}

  void on_restart() override { slices.clear(); }
  void on_slice(const Slice& slice) override {
    if (slice.core == core_.value_or(slice.core) && slices.size() < most_slices_)
      slices.push_back(slice);
  }

  std::vector<Slice> slices;

 private:
  std::size_t most_slices_;
  std::optional<std::int64_t> core_;
};

}  // namespace tiletune::emu
