// The command line, in the test's own process.
#pragma once

#include <string>

#include "results/document.h"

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

std::string contents(const std::string& path);

}  // namespace tiletune::test
