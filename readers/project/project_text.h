// Reads what a user has typed of a project and of one call of it.
#pragma once

#include "kernels/project/launch/subject.h"

namespace tiletune::project {

// Each list holds the values of one flag, in the order in which they were given.
struct CallText {
  std::vector<std::string> shapes{};    // [NAME=]DIMS
  std::vector<std::string> dtypes{};    // [NAME=]TYPE
  std::vector<std::string> attrs{};     // KEY=VALUE
  std::vector<std::string> inputs{};    // NAME=FILE.npy, or NAME=1,2,3
  std::vector<std::string> expected{};  // NAME=FILE.npy
  std::vector<std::string> zeroed{};    // NAME
  std::vector<std::string> paddings{};  // NAME=COUNT
};

// All throw InputError, or HostFailed.
std::shared_ptr<const Project> open_project(Setting setting);
Request read_request(const framework::Definition& op, const CallText& text);
// Complete, and with the arrays of its files.
Call read_call(const Project& project, const CallText& text);

}  // namespace tiletune::project
