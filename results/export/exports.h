// A report's chosen tilings as files to deploy. Names from the report stay text in all of them.
// Each result has passed prove_winners(). Paths are relative. All calls throw InputError, also if
// the report has nothing of their kind.
#pragma once

#include "results/store/stored.h"

namespace tiletune {

std::vector<FileText> export_header(const Json& report);
std::vector<FileText> export_ascendc(const Json& report);
std::vector<FileText> export_opencl(const Json& report);
std::vector<FileText> export_t4(const Json& report);

// The header for a user's own kernel.
std::string users_header_text(const Json& report, const Json& result);

// A file of results/export/templates with each @NAME@ replaced, once and for all.
std::string filled_template(std::string_view name,
                            const std::map<std::string, std::string>& values);
// "groupnorm 2x320x64x64 f16 groups=32"
std::string title_of(const Json& result);

}  // namespace tiletune
