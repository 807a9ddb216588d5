// What the ops that take or give indices have in common: moves_op.h, and the ops of ops/routing.
//
// Their cores are dealt rows. A core takes its share in tiles, each of several rows or of a piece
// of one. An op's shapes are checked by the host code that is exported with it.
#pragma once

#include "kernels/npu/sources.h"
#include "kernels/op.h"
#include "planner/npu/common_host.h"
#include "planner/npu/npu_planner.h"

namespace tiletune::indexed {

// The tilings of one problem on one device.
class Tiler {
 public:
  struct Schedule {
    std::string name;  // empty if the op has no such knob
    std::int64_t rows;
    std::int64_t row_elements;     // in a tile
    double busy_cycles;            // roughly, of one core that did it all
    std::int64_t piece_grain = 0;  // in elements; 0: it takes whole rows only
    bool has_tiles = true;
    bool is_stock = true;
  };

  virtual ~Tiler() = default;

  // Knobs that are left out count as the least.
  [[nodiscard]] virtual Candidate sketch(const Fields& knobs) const = 0;
  // Adds what only a search needs: the classes of cores, the bound and the steps.
  virtual void appraise(Candidate& candidate) const = 0;

  std::vector<Schedule> schedules;
  bool cores_share_rows = false;
  std::int64_t reserved_bytes = 0;  // at the top of UB
  Work unavoidable;
};

class IndexedOp : public NpuPlanner, public OpKernels {
 public:
  using NpuPlanner::NpuPlanner;

 protected:
  [[nodiscard]] Baseline stock(const Problem&, const Device&, Budget) const final;

  // Calls the host's checks, and makes an InputError of their Refusal.
  void check_call(const Problem& problem, const std::function<void()>& check) const;
  [[nodiscard]] operators::Operands operands(const Problem& problem) const;
  // Of an operator that has this problem's types, and none of the attributes that are `fixed`.
  [[nodiscard]] KernelSources sources_with(const Problem& problem, KernelSources::Kernel kernel,
                                           KernelSources::Lookup lookup, KernelSources::Host host,
                                           const std::vector<std::string>& fixed = {}) const;

 private:
  // It refers to both arguments. Throws InputError if the chip lacks what the problem needs.
  [[nodiscard]] virtual std::unique_ptr<Tiler> tiler(const Problem&, const Device&) const = 0;

  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem&, const Device&) const final;
  [[nodiscard]] Work work(const Problem&, const Device&) const final;
};

// As device code spells it.
const char* device_type(DType type);

// For a profile's row. Throws InputError.
void require_plain_formats(const Reading& reading);

}  // namespace tiletune::indexed
