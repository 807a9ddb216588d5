#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tests/support/schema.h"

namespace tiletune::test {
namespace {

TEST(Measure, OpenClTimesRankTheFinalistsAndStayApartFromEstimates) {
  const ScratchFolder folder;
  const Finished done = shell(folder.path, R"(
      tiletune tune reshape --shape 64x100 --dtype f16 --attr to=100x64 --top 3 --out out >&2
      tiletune measure out --opencl-device portable --runs 5 --format json)");
  ASSERT_EQ(done.code, 0) << done.err;
  const Json report = Json::parse(done.out);
  EXPECT_EQ(schema_errors("report", report), "");
  const Json before = Json::parse(contents(folder / "out/report.json"))["results"][0]["ranking"];
  double last_us = 0;
  for (const Json& entry : report["results"][0]["ranking"]) {
    EXPECT_LE(std::exchange(last_us, entry["measured"]["median_us"]),
              entry["measured"]["median_us"]);
    if (entry.contains("estimated_rank")) {
      EXPECT_EQ(entry["time_us"], before[entry["estimated_rank"].get<int>() - 1]["time_us"]);
    }
  }
  EXPECT_GT(last_us, 0);
  EXPECT_THAT(shell(folder.path, "mkdir none; OCL_ICD_VENDORS=$PWD/none tiletune measure out").err,
              testing::HasSubstr("pocl-opencl-icd"));
}

TEST(Measure, AFailingOrHangingCommandCostsOneCandidate) {
  const ScratchFolder folder;
  write_atomically({{folder / "time.sh", R"(test -s "$1" || exit 9
echo >> calls
case $(wc -l < calls) in
  2) exit 3 ;;
  3) sleep 600 ;;
  5) echo 1.5 ;;
  *) echo starting; echo 20 us ;;
esac
)"}});
  const Finished done = shell(folder.path, R"(
      tiletune tune mean --shape 300x70 --dtype f16 --top 4 --out out >&2
      tiletune measure out --command 'sh time.sh' --timeout 3s --format json)");
  ASSERT_EQ(done.code, 0) << done.err;
  const Json result = Json::parse(done.out)["results"][0];
  EXPECT_EQ(result["best"]["estimated_rank"], 4);
  EXPECT_EQ(result["best"]["measured"]["median_us"], 1.5);
  EXPECT_EQ(result["best"]["verified"], "full");
  EXPECT_EQ(result["ranking"][1]["estimated_rank"], 3);
}

}  // namespace
}  // namespace tiletune::test
