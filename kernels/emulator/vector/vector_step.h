// A vector instruction once it has been decoded, and the memo that spares decoding it again.
//
// Kernels run the same few calls on the same buffers for tile after tile. Their lanes, bytes and
// cycles, and the checks for range, alignment, bounds and overlap, follow from the arguments and
// the mask alone. What depends on earlier instructions is checked every time: lifetimes, hazards
// and the history of the bytes.
#pragma once

#include <array>
#include <memory>
#include <utility>

#include "kernels/emulator/checks/hazards.h"
#include "kernels/emulator/isa.h"
#include "kernels/emulator/timing/steps.h"
#include "kernels/emulator/vector/mask.h"

namespace tiletune::emu {

struct VectorStep {
  Footprint footprint;
  step::Vector work;
  Lanes lanes;
  MaskState::Contents mask_after;
};

// All that decoding reads of a call and of the core.
class StepKey {
 public:
  enum class Record : std::uint8_t { kElementwise, kReduction };

  // The record's one-byte fields.
  template <class... Enums>
  static std::uint64_t choices(Enums... each) {
    std::uint64_t packed = 0;
    ((packed = packed << 8 | static_cast<std::uint8_t>(each)), ...);
    return packed;
  }

  StepKey() = default;
  StepKey(Record record, std::uint64_t choices_made, std::int32_t repeats,
          const MaskState::Contents& state, const MaskArgument& mask, const Operand& dst,
          const Operand& src0, const Operand& src1) {
    const bool current = mask.form == MaskArgument::Form::kCurrent;
    words_ = {choices_made << 32 | choices(record, mask.form, state.counter_mode, state.specified),
              static_cast<std::uint64_t>(repeats),
              current ? static_cast<std::uint64_t>(state.bits) : mask.low,
              current ? static_cast<std::uint64_t>(state.bits >> 64) : mask.high,
              static_cast<std::uint64_t>(dst.view.address),
              static_cast<std::uint64_t>(src0.view.address),
              static_cast<std::uint64_t>(src1.view.address),
              static_cast<std::uint64_t>(dst.view.end),
              static_cast<std::uint64_t>(src0.view.end),
              static_cast<std::uint64_t>(src1.view.end),
              word(dst.block_stride, dst.repeat_stride),
              word(src0.block_stride, src0.repeat_stride),
              word(src1.block_stride, src1.repeat_stride)};
  }

  // Its high bits are the good ones. Ends and strides seldom differ alone, so they stay out.
  [[nodiscard]] std::uint64_t hash() const {
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    return ((words_[0] + (words_[1] << 20) + words_[2]) * kOdd + words_[4] + (words_[5] << 14) +
            (words_[6] << 28)) *
           kOdd;
  }

  // Word by word, as they were written: wider loads would stall behind the stores.
  [[nodiscard]] bool matches(const StepKey& other) const {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return ((words_[kIndex] == other.words_[kIndex]) && ...);
    }
    (std::make_index_sequence<kWords>());
  }

 private:
  static constexpr std::size_t kWords = 13;

  static std::uint64_t word(std::int32_t low, std::int32_t high) {
    return std::uint64_t{static_cast<std::uint32_t>(high)} << 32 | static_cast<std::uint32_t>(low);
  }

  std::array<std::uint64_t, kWords> words_{};
};

// A worker keeps it from launch to launch. A newcomer replaces the step in its slot.
class StepMemo {
 public:
  // Forgets everything unless the vector unit is the same as before.
  void prepare_for(const Device& device) {
    const Unit unit{device.generation, device.ub_bytes, device.vector, device.registers};
    if (std::exchange(unit_, unit) != unit) ++era_;
  }

  [[nodiscard]] std::int64_t era() const { return era_; }

  [[nodiscard]] const VectorStep* find(const StepKey& key) const {
    const Entry* entry = entries_[slot_of(key)].get();
    return entry != nullptr && entry->era == era_ && entry->key.matches(key) ? &entry->step
                                                                             : nullptr;
  }

  // Leaves in `step` whatever it replaces, so that its storage is used again.
  const VectorStep& keep(const StepKey& key, VectorStep& step) {
    std::unique_ptr<Entry>& entry = entries_[slot_of(key)];
    if (!entry) entry = std::make_unique<Entry>();
    entry->era = era_;
    entry->key = key;
    std::swap(entry->step, step);
    return entry->step;
  }

 private:
  struct Unit {
    Generation generation{};
    std::int64_t ub_bytes = 0;
    Device::Vector vector;
    Device::Registers registers;

    friend bool operator==(const Unit&, const Unit&) = default;
  };
  struct Entry {
    std::int64_t era = 0;
    StepKey key;
    VectorStep step;
  };
  static constexpr int kSlotsLog2 = 10;

  static std::size_t slot_of(const StepKey& key) { return key.hash() >> (64 - kSlotsLog2); }

  Unit unit_;
  std::int64_t era_ = 0;
  std::array<std::unique_ptr<Entry>, std::size_t{1} << kSlotsLog2> entries_;
};

}  // namespace tiletune::emu
