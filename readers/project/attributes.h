// The values of an OpDef's attributes, as --attr gives them.
#pragma once

#include <optional>
#include "kernels/ascendc/framework/exchange.h"

namespace tiletune::project {

// Also inf, -inf and nan.
std::optional<double> real_in(std::string_view text);

// All of the OpDef's, with their defaults where none is given. Throws InputError.
std::vector<framework::Attribute> read_attributes(const framework::Definition& op,
                                                  const std::vector<std::string>& assignments);

}  // namespace tiletune::project
