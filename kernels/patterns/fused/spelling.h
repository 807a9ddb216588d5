// The parts of a program as C++ writes them.
#pragma once

#include <string>

#include "planner/patterns/fused/vector_function.h"

namespace tiletune::fused {

std::string literal_of(float number);
std::string spelt(Value value);
const char* spelt(Type type);
const char* name_of(Arithmetic arithmetic);  // as in the vendor's calls
std::string spelt(Arithmetic arithmetic);

// Defines the template `name`.
std::string function_source(const VectorFunction& function, std::string_view name);
// The statements that call it, where `m` is the machine.
std::vector<std::string> function_call(const VectorFunction& function, std::string_view name);

}  // namespace tiletune::fused
