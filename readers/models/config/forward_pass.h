// One forward pass of a model of text, images or speech: what comes before and after its layers.
#pragma once

#include "readers/models/config/dimensions.h"

namespace tiletune::config {

// Throws InputError.
void launch_forward_pass(const Launcher& launch, const Settings& settings,
                         const Dimensions& dimensions);

}  // namespace tiletune::config
