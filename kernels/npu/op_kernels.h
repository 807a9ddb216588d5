// The kernels of an NPU op, and the means to judge them.
#pragma once

#include <memory>

#include "kernels/judge/reference.h"
#include "planner/search/candidate.h"

namespace tiletune {

// What an export holds of an op. Paths start at the root of the tree, and whatever these files
// include goes with them.
struct KernelSources {
  std::string lookup_header;     // C++11: make_dims and the fallback
  std::string lookup_namespace;  // within tiletune
  std::string entry;             // the text that defines OP_custom
  // The lines of the example TilingFunc that define `dims`, from shape_of(i) and type_of(i).
  std::string dims =
      "  // make_dims takes the operator's attributes after these three. Pass yours, from "
      "GetAttrs().\n"
      "  const std::vector<int64_t> x = shape_of(0);\n"
      "  const op::Dims dims = op::make_dims(x.data(), x.size(), "
      "ge::GetSizeByDataType(type_of(0)));";
};

class OpKernels {
 public:
  virtual ~OpKernels() = default;

  // In the order of the kernel's arguments. The first output is the main one.
  [[nodiscard]] virtual std::vector<TensorSpec> tensors(const Problem&, const Candidate&) const = 0;
  // The kernel's entry, for one core.
  virtual void run(const Problem&, const Candidate&, std::span<std::uint8_t* const>) const = 0;

  [[nodiscard]] virtual KernelSources sources(const Problem&) const = 0;
  // The exported entry is the same for all problems, so it may have an input that this one lacks.
  [[nodiscard]] virtual std::optional<std::size_t> unused_argument(const Problem&) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual Generator generator(const Problem&, DataKind) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Reference> reference(const Problem&, const Candidate&,
                                                             InputReader) const = 0;
};

}  // namespace tiletune
