// One number of a project that tuning may change.
#pragma once

#include "kernels/project/knobs/names.h"
#include "kernels/project/knobs/numbers.h"

namespace tiletune::project::tuning {

struct Knob {
  enum class Kind {
    kHost,    // the TilingFunc runs again with it, and so keeps the rest consistent
    kKernel,  // each value needs a build. The host's constant of that name changes with it
    kAnswer,  // a field or the block count, changed after the TilingFunc has run
  };

  Kind kind;
  std::string name;
  std::int64_t own_value;
  Meaning meaning;
  std::vector<Number> numbers{};        // which change together; none for kAnswer
  std::optional<Span> place{};          // to show
  std::optional<user::Member> field{};  // of kAnswer, unless it is the block count
  int slot = -1;                        // in the adjustable copy; -1: it is not adjustable

  bool counts_buffers = false;  // of kKernel, as InitBuffer takes it
  bool sizes_buffers = false;
  bool moves_blocks = false;  // of kHost, for this call
  std::set<std::string> moved_fields{};
};

}  // namespace tiletune::project::tuning
