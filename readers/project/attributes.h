// The values of an OpDef's attributes, as --attr gives them.
#pragma once

#include "kernels/ascendc/framework/exchange.h"

namespace tiletune::project {

// All of the OpDef's, with their defaults where none is given. Throws InputError.
std::vector<framework::Attribute> read_attributes(const framework::Definition& op,
                                                  const std::vector<std::string>& assignments);

}  // namespace tiletune::project
