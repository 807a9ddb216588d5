// Notes each place that names GRAPH_FAILED, so that a refusal without a log still has a line.
#pragma once

namespace ge {

constexpr graphStatus tiletune_failure(const char* file, int line) {
  if (!__builtin_is_constant_evaluated()) tiletune::framework::note_failure(file, line);
  return GRAPH_FAILED;
}

}  // namespace ge

#define GRAPH_FAILED tiletune_failure(__FILE__, __LINE__)
