// Tells the user when a TilingFunc reads values that are made up.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project {

// A 310B's host needs no ValueDepend for that, so it is asked again with each input's withheld.
bool host_reads(const Project& project, const Call& call, std::size_t input);

std::vector<std::string> notes_on_host_reads(const Project& project, const Call& call);

}  // namespace tiletune::project
