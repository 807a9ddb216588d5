// A report's chosen tilings as files to deploy. Names from the report stay text in all of them.
// Paths are relative. All calls throw InputError, also if no winner has what they write.
#pragma once

#include "kernels/subject.h"
#include "results/store/stored.h"

namespace tiletune {

// A result's best tiling or its best drop-in, once it has been proved again.
struct Winner {
  const Json* result;
  std::shared_ptr<const Subject> subject;
  Candidate candidate;
  bool as_drop_in;
  Deployment deployment;
};

std::vector<FileText> export_header(const Json& report, const std::vector<Winner>& winners);
std::vector<FileText> export_ascendc(const Json& report, const std::vector<Winner>& winners);
// One folder for each op.
std::vector<FileText> export_projects(const Json& report, const std::vector<Winner>& winners);
std::vector<FileText> export_opencl(const std::vector<Winner>& winners);
std::vector<FileText> export_t4(const Json& report);

// The header of a winner that is deployed as constants.
std::string constants_header(const Winner& winner);

// A file of results/export/templates with each @NAME@ replaced, once and for all.
std::string filled_template(std::string_view name,
                            const std::map<std::string, std::string>& values);
// "groupnorm 2x320x64x64 f16 groups=32"
std::string title_of(const Json& result);

}  // namespace tiletune
