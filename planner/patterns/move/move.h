// The Move pattern: an op that puts each element of its inputs somewhere in its output, on a GPU.
//
// The op describes a Move. The pattern lists the schedules that can carry it out (schedules.h), and
// turns their knobs into launches. With sources[0] as x:
//
//   concat     axis = the one to join along
//   reshape    in_plain_order = true
//   transpose  x = x.transposed(order)
//   pad        corner = the zeros before each dimension, and a larger destination
//   slice      corner = minus the first coordinates, and a smaller one; a split is several slices
#pragma once

#include "planner/gpu/launch.h"
#include "planner/patterns/move/layout.h"

namespace tiletune::move {

struct Move {
  // From the problem's inputs, as their types and formats say.
  Move(const Problem& problem, const TensorType& result);

  [[nodiscard]] std::size_t rank() const { return destination.extents.size(); }
  // That must be read and written.
  [[nodiscard]] double moved_bytes() const;
  // Throws InputError if there is nothing to copy.
  void check_runnable() const;

  std::vector<Layout> sources;
  Layout destination;
  gpu::Conversion conversion;

  // The sources lie one after another along this dimension of the destination.
  std::size_t axis = 0;
  // Of a single source: the destination's coordinates of its first element. What falls outside the
  // destination is dropped, and what the source does not cover becomes zero.
  std::optional<Shape> corner;
  // Instead, a single plain source gives its n-th element to the n-th of a plain destination, with
  // no conversion. Only such a move takes margins.
  bool in_plain_order = false;
};

// Sources whose elements lie in runs, which the destination takes in turn, row after row.
struct Runs {
  std::int64_t rows;
  gpu::Numbers lengths;
};

// Our schedules for one move. An op with drop-ins adds their families, and builds them.
class Tilings : public Space {
 public:
  Tilings(Move move, const Device& device);

 protected:
  [[nodiscard]] Realized build(const Fields& wish) const override;

  Move move_;
  const Device& device_;

 private:
  std::optional<Runs> runs_;
  std::optional<Move> merged_;  // if it can be gathered
};

// An op overrides the rest if a vendor has a kernel for it.
class Planner : public gpu::Planner {
 public:
  using gpu::Planner::Planner;

  [[nodiscard]] virtual Move describe(const Problem&) const = 0;

  [[nodiscard]] Baseline baseline(const Problem&, const Device&, Budget) const override;
  [[nodiscard]] std::unique_ptr<Space> space(const Problem& problem,
                                             const Device& device) const override {
    return std::make_unique<Tilings>(describe(problem), device);
  }
  [[nodiscard]] double floor_us(const Problem& problem, const Device& device) const final {
    return device.gpu.launch_us + describe(problem).moved_bytes() / device.gpu.gb_per_s / 1e3;
  }
};

// The attribute that gives the inputs their formats, and the step of complete() that does so.
Parameter layout_attribute();
void set_formats(Problem& problem);

// Those of all schedules but `tiles`, after the op's choice of a schedule.
std::vector<Parameter> knobs_after(Parameter schedule);

}  // namespace tiletune::move
