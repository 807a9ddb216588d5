// The arithmetic of reductions. All values travel as floats, which hold any half exactly.
#pragma once

#include "kernels/emulator/core/core_state.h"

namespace tiletune::emu {

class Reducer {
 public:
  struct Extreme {
    float value;
    std::uint32_t index;
  };

  // Reads the source. A sum is folded by `width` at once, and its lanes that are off count as 0.
  Reducer(CoreState& core, const Reduction& instruction, const Lanes& lanes, int width);

  // Replaces each `width` neighbours by their tree sum, rounding every node to the element type.
  void fold(int width);
  // Adds the repeats of a sum of width 1 to each other, lane by lane and in pairs.
  void add_repeats();
  // Adds all values in order.
  [[nodiscard]] float running_sum() const;
  [[nodiscard]] float add(float a, float b) const;
  float take_last();

  // Among the enabled lanes of `range`, counted across repeats. The lowest index wins a tie.
  [[nodiscard]] Extreme extreme(Range range) const;
  // Whether a later value takes the place of an earlier one as the extreme.
  [[nodiscard]] bool beats(float later, float earlier) const;

  [[nodiscard]] float operator[](std::int64_t index) const { return values_[index]; }
  [[nodiscard]] const float* data() const { return values_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  void store(float value, std::int64_t address) const;

 private:
  CoreState& core_;
  const Reduction& instruction_;
  const Lanes& lanes_;
  std::int64_t size_;
  float* values_;
};

// One result of a reduction of integers, over some of its repeats. Sums wrap around.
void reduce_integers(CoreState& core, const Reduction& instruction, const Lanes& lanes,
                     Range repeats, std::int64_t address);

}  // namespace tiletune::emu
