// The user's files that a verdict rests on, as a result stores them under "files": the device's
// file, and a kernel's spec, sources, headers and arrays.
#pragma once

#include <filesystem>

#include "base/document.h"

namespace tiletune {

// A file that was saved after `started` gets a mark that matches no contents, since it is unknown
// which of them were run.
Json fingerprint_of(const std::vector<std::filesystem::path>& files,
                    std::filesystem::file_time_type started);

// Both throw InputError, naming the files. They pass a result that has no fingerprint.
void check_fingerprint(const Json& result);
// A new header may hide the one that was read, with no old file changed.
void check_no_other_files(const Json& result, const std::vector<std::filesystem::path>& files);

}  // namespace tiletune
