#include "tests/support/console.h"

#include <sstream>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/app.h"

namespace tiletune::test {

Finished command(const std::string& line, bool terminal) {
  const std::vector<std::string_view> words = split(line, " ");
  std::ostringstream out;
  std::ostringstream err;
  const int code = cli::run_app({words.begin(), words.end()}, {out, err, terminal});
  return {code, out.str(), err.str()};
}

Json json_of(const std::string& line) { return Json::parse(command(line + " --format json").out); }

Finished shell(const std::filesystem::path& folder, const std::string& script) {
  const Exited exited = run_program(
      {"bash", "-ec", "PATH=$1:$PATH; cd \"$2\"\n" + script, "bash", TILETUNE_BINARY_DIR, folder},
      std::chrono::minutes(5));
  return {exited.failure.empty() ? 0 : 1, exited.output, exited.errors + exited.failure};
}

std::string contents(const std::string& path) { return read_file(path, 1 << 30); }

}  // namespace tiletune::test
