// The command line, in the test's own process.
#pragma once

#include <filesystem>
#include <string>

#include "base/document.h"

namespace tiletune::test {

struct Finished {
  int code;
  std::string out;
  std::string err;
};

// The line is split at spaces.
Finished command(const std::string& line, bool terminal = false);

// What it prints with --format json.
Json json_of(const std::string& line);

// Runs a bash script in a folder, with the built program on the path as `tiletune`.
Finished shell(const std::filesystem::path& folder, const std::string& script);

std::string contents(const std::string& path);

}  // namespace tiletune::test
