// The profilers' export as an SQLite file, such as ascend_pytorch_profiler_0.db or msprof_*.db.
#pragma once

#include <filesystem>

#include "readers/profiles/tally.h"

namespace tiletune {

// Returns false if the file is no database. Throws InputError if it is another, or damaged.
bool read_db_export(const std::filesystem::path& path, Tally& tally);

}  // namespace tiletune
