// Edits as whole lines, for people and for `patch`.
#pragma once

#include "kernels/project/knobs/source_file.h"

namespace tiletune::project::tuning {

struct Change {
  const SourceFile* file;
  int line;              // of the old text, or before which the new text goes
  std::string old_text;  // whole lines, with their ends
  std::string new_text;
  std::string why;
  bool adds_guard = true;  // and nothing else
};

// By file and line.
std::vector<Change> changes_of(std::vector<Edit> edits);

// For `patch -p1` or `git apply` in the project's folder.
std::string unified_diff(const std::vector<Change>& changes);

}  // namespace tiletune::project::tuning
