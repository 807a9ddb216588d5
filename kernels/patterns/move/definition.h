// The reference of a Move op. The op defines where each element goes, counting elements in plain
// order, and this class adds where they are stored. It shares nothing with the schedules, and takes
// from the op's Move only the destination's layout and the conversion.
#pragma once

#include "kernels/gpu/copy.h"
#include "kernels/op.h"
#include "planner/patterns/move/move.h"

namespace tiletune::move {

class Definition : public gpu::Copy {
 public:
  Definition(const Problem& problem, const Move& move);

  [[nodiscard]] gpu::Origin origin_of(std::int64_t at) const final;
  [[nodiscard]] std::optional<std::int64_t> place_of(gpu::Origin origin) const final;
  [[nodiscard]] std::int64_t stored_at(std::size_t buffer, std::int64_t element) const final;

 private:
  // Of an element of the destination; the source is Origin::kZero if it has none.
  [[nodiscard]] virtual gpu::Origin source_of(std::int64_t element) const = 0;
  // The other way; empty if it is dropped.
  [[nodiscard]] virtual std::optional<std::int64_t> target_of(gpu::Origin element) const = 0;

  struct Storage {
    explicit Storage(Layout of);

    Layout layout;
    Planes planes;
    bool is_plain;
  };
  // Empty for padding.
  static std::optional<std::int64_t> element_at(const Storage& storage, std::int64_t at);

  std::vector<Storage> buffers_;  // the destination last
};

template <class Descriptor, class OpDefinition>
Op make_op() {
  static const Descriptor kPlanner;
  return {kPlanner, nullptr, [](const Problem& problem) -> std::unique_ptr<gpu::Copy> {
            return std::make_unique<OpDefinition>(problem, kPlanner.describe(problem));
          }};
}

}  // namespace tiletune::move
