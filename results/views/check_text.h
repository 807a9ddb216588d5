// What `check` has found for one call, for a terminal and for scripts.
#pragma once

#include "base/document.h"
#include "tuner/check/checked.h"

namespace tiletune {

// The kernel must have been launched.
std::string check_text(const project::Call& call, const check::Checked& checked);

// `entry` is that of the run, or null if there was none.
Json check_json(Json entry, const check::Checked& checked);

// "Error BOUNDS: ...", wrapped.
std::string fault_lines(const emu::Fault& fault);

}  // namespace tiletune
