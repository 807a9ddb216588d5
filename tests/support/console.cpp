#include "tests/support/console.h"

#include <sstream>

#include "cli/app.h"
#include "planner/text.h"
#include "results/files.h"

namespace tiletune::test {

Finished command(const std::string& line, bool terminal) {
  const std::vector<std::string_view> words = split(line, " ");
  std::ostringstream out;
  std::ostringstream err;
  const int code = cli::run_app({words.begin(), words.end()}, {out, err, terminal});
  return {code, out.str(), err.str()};
}

Json json_of(const std::string& line) { return Json::parse(command(line + " --format json").out); }

std::string contents(const std::string& path) { return read_file(path, 1 << 30); }

}  // namespace tiletune::test
