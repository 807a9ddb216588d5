// Reads device descriptions. The format is in docs/devices.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner/device/device.h"

namespace tiletune {

std::vector<std::string> builtin_device_names();

// Throws InputError for an unknown name.
Device builtin_device(std::string_view name);

// `origin` names the file in messages.
Device parse_device(const std::string& yaml, std::string_view origin);

}  // namespace tiletune
