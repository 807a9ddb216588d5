// What the vendor's compiler asks of device code, and the host's compiler cannot see.
#include <gmock/gmock.h>

#include "base/embedded.h"
#include "base/text.h"
#include "results/export/npu/parts.h"

namespace tiletune::test {
namespace {

bool starts_unmarked_function(std::string_view line) {
  return (line.starts_with("inline ") || line.starts_with("constexpr ")) &&
         line.find('(') < line.find('=');
}

// An unmarked function is the host's, and may not call the marked ones even if no kernel calls it.
TEST(DeviceCode, MarksEveryFunctionThatAKernelIncludes) {
  std::set<std::string> seen;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.ends_with(".asc.h")) continue;
    visit_source(file.path, seen, [](std::string_view path, std::string_view text) {
      for (const std::string_view line : split(text, "\n"))
        EXPECT_FALSE(starts_unmarked_function(line)) << path << ": " << line;
    });
  }
  EXPECT_THAT(seen, testing::Contains("planner/npu/common_tiling.h"));
}

}  // namespace
}  // namespace tiletune::test
