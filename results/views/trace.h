// The Chrome trace format, which ui.perfetto.dev opens: a process for each core and a thread for
// each pipe.
#pragma once

#include <string>

#include "tuner/insight/recording.h"

namespace tiletune {

std::string trace_text(const Device& device, const Recording& recording);

}  // namespace tiletune
