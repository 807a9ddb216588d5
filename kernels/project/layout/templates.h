// Many operators for the chips with registers rest on the vendor's templates, atvoss/. Those are
// in its repository opbase, which the user supplies.
#pragma once

#include "kernels/project/layout/includes.h"

namespace tiletune::project {

// Of their host code, from the root of that repository.
inline constexpr const char* kTemplateSources = "src/op_common/atvoss";

inline constexpr const char* kTemplatesRemedy =
    "That is one of the vendor's templates. Clone its repository cann/opbase, and name the clone "
    "with --include";

enum class Side : std::uint8_t { kHost, kKernel };

// With the folders of headers of a clone among `folders`, or else of the one that the build of
// the project's repository has downloaded.
std::vector<std::filesystem::path> with_template_folders(std::vector<std::filesystem::path> folders,
                                                         const std::filesystem::path& project,
                                                         Side side);

// The first that was included and not found, or nothing.
std::string missing_template(const Includes& includes);

}  // namespace tiletune::project
