#include <gmock/gmock.h>

#include <set>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

TEST(Trace, HasAProcessPerCoreAThreadPerPipeAndSourceLines) {
  const ScratchFolder folder;
  const Json entry =
      json_of("run groupnorm --shape 2x16x32x32 --dtype f16 --groups 4 --knob cores=2 --trace " +
              folder / "t.json");
  const Json trace = Json::parse(contents(folder / "t.json"));
  std::multiset<std::string> names;
  std::map<std::pair<int, int>, double> ends_us;
  int vector_slices = 0;
  for (const Json& event : trace["traceEvents"]) {
    if (event["ph"] == "M") {
      names.insert(event["args"]["name"].get<std::string>());
      continue;
    }
    double& end_us = ends_us[{event["pid"], event["tid"]}];
    EXPECT_GE(event["ts"].get<double>(), end_us - 1e-9) << event;
    end_us = event["ts"].get<double>() + event["dur"].get<double>();
    if (event["pid"] != 1 || event["tid"] != 2) continue;
    ++vector_slices;
    EXPECT_THAT(event["args"]["source"], testing::MatchesRegex("kernels/ops/.*\\.asc\\.h:[0-9]+"));
  }
  EXPECT_THAT(names, testing::ElementsAre("core 0", "core 1", "mte2", "mte2", "mte3", "mte3",
                                          "scalar", "scalar", "vec", "vec"));
  EXPECT_EQ(vector_slices, entry["instructions"]["vector"]);
}

}  // namespace
}  // namespace tiletune::test
