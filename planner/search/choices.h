// The values that a user allows for some knobs, as `tune --knob` takes them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "planner/problem/parameter.h"

namespace tiletune {

// By the knob's name. Each has at least one value, and none twice.
using Choices = std::map<std::string, std::vector<Value>>;

// Splits "cores=8,16 tile=128" into "cores=8,16" and "tile=128".
std::vector<std::string> knob_assignments(std::span<const std::string> texts);

// Whether "KEY=..." is about one of `known`.
bool assigns_one_of(std::string_view assignment, std::span<const Parameter> known);

// Reads "KEY=V", "KEY=V,V,V" and "KEY=FROM..TO", which may end in ":STEP" or ":xFACTOR".
// Throws InputError.
Choices parse_choices(std::span<const std::string> assignments, std::span<const Parameter> known);

// Whether each knob that has choices is there, with one of them.
bool allows(const Choices& choices, const Fields& knobs);

// "cores=8,16 tile=128,256,...,4096"
std::string to_string(const Choices& choices);

}  // namespace tiletune
