// The kernels of an NPU op, and the means to judge them.
#pragma once

#include <memory>

#include "kernels/judge/reference.h"
#include "planner/search/candidate.h"

namespace tiletune {

struct Features;
struct KernelSources;  // sources.h
struct OpInfo;

class OpKernels {
 public:
  virtual ~OpKernels() = default;

  // In the order of the kernel's arguments. The first output is the main one.
  [[nodiscard]] virtual std::vector<TensorSpec> tensors(const Problem&, const Candidate&) const = 0;
  // The kernel's entry, for one core.
  virtual void run(const Problem&, const Candidate&, std::span<std::uint8_t* const>) const = 0;

  // Those of an operator that serves this problem, among others.
  [[nodiscard]] virtual KernelSources sources(const OpInfo&, const Features& chip,
                                              const Problem&) const = 0;
  // The exported entry is the same for all problems, so it may have an input that this one lacks.
  [[nodiscard]] virtual std::optional<std::size_t> unused_argument(const Problem&) const {
    return std::nullopt;
  }

  // Whether it loads whole boxes, of which a stride may step over some rows. Overwriting those
  // unread is then no fault of a tiling.
  [[nodiscard]] virtual bool loads_spare_data() const { return false; }

  [[nodiscard]] virtual Generator generator(const Problem&, DataKind) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Reference> reference(const Problem&, const Candidate&,
                                                             InputReader) const = 0;
};

}  // namespace tiletune
