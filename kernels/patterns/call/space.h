// All the tilings of one library call's problem.
#pragma once

#include "kernels/patterns/call/layout.h"
#include "planner/npu/stock_loops.h"

namespace tiletune::call {

// What the emulator saw of one call on a tile. No formula repeats a function's cost.
struct Trial {
  std::int64_t units = 1;
  double vector_cycles = 0;            // with the largest temp buffer, and without bank conflicts
  std::int64_t instructions = 0;       // likewise
  std::int64_t most_instructions = 0;  // with the smallest
};

// Runs a candidate for a problem of one tile, on one core.
using TrialRun = std::function<emu::CoreProfile(const Problem&, const Candidate&)>;

std::vector<UbRegion> regions_of(const Tiling& t);

class Tilings final : public Space {
 public:
  // Throws InputError if not even the smallest tile can be called.
  Tilings(const Matrix& matrix, const Device& device, const TrialRun& run);

  [[nodiscard]] Outline outline(const Fields& knobs) const override;
  [[nodiscard]] Work work() const;
  // An even split with the largest double-buffered tile, and as much temp as it can use.
  [[nodiscard]] std::optional<Candidate> usual_way(const StockLoop& loop, Budget budget) const;

 private:
  [[nodiscard]] Realized build(const Fields& knobs) const override;

  [[nodiscard]] Tiling tiling(const Fields& knobs) const;
  [[nodiscard]] Fields knobs_of(const Tiling& t) const;
  [[nodiscard]] SizeRange temp_range(const Tiling& t) const;
  [[nodiscard]] const char* refusal_of(std::int64_t units) const;
  [[nodiscard]] Candidate candidate_of(Tiling t) const;
  [[nodiscard]] Work work_of(double units) const;
  [[nodiscard]] Trial try_one_call(const TrialRun& run) const;

  [[nodiscard]] std::int64_t least_units() const;
  [[nodiscard]] std::vector<Cut> tile_cuts(const Fields& knobs) const;
  [[nodiscard]] Fields with_roomy_tile(Fields knobs, std::int64_t tile, Budget budget) const;
  [[nodiscard]] std::int64_t roomy_tile(const Fields& knobs, std::int64_t least_tiles,
                                        Budget budget) const;
  [[nodiscard]] std::vector<std::int64_t> usual_tiles(const Fields& knobs) const;
  [[nodiscard]] std::vector<std::int64_t> usual_temps(const Fields& knobs) const;

  Matrix matrix_;
  const Device& device_;
  bool is_one_tile_;
  Trial trial_;
};

}  // namespace tiletune::call
