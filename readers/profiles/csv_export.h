// msprof's op_summary, and the kernel_details of torch_npu and MindSpore.
#pragma once

#include <filesystem>

#include "readers/profiles/tally.h"

namespace tiletune {

// Returns false if the file is no such export. Throws InputError.
bool read_csv_export(const std::filesystem::path& path, Tally& tally);

}  // namespace tiletune
