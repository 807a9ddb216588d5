#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/fuzz/parsers.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

TEST(Robustness, TheFuzzersSeedsAndFindsAreHandled) {
  for (const auto& file : std::filesystem::directory_iterator(kSourceDir / "tests/fuzz/inputs"))
    EXPECT_NO_THROW(feed_a_parser(contents(file.path()))) << file.path();
}

TEST(Robustness, InputPastALimitIsRefusedUnderAMemoryCap) {
#ifdef TILETUNE_SANITIZE_ADDRESS
  GTEST_SKIP() << "the sanitizer needs terabytes of addresses";
#endif
  const ScratchFolder folder;
  for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
           {"truncate -s 2G f; tiletune tune f", "the limit is"},
           {"head -c 200000 /dev/zero | tr '\\0' '[' >f; tiletune tune f", "nested"},
           {"echo 'a0: &a0 [x, x]' >f; for i in $(seq 28); do echo \"a$i: &a$i [*a$((i-1)), "
            "*a$((i-1))]\"; done >>f; tiletune tune f",
            "aliases"},
           {"(echo op,shape,dtype; yes mean,8,f16 | head -1000001) >f; tiletune tune f",
            "million rows"},
           {"tiletune tune mean --dtype f16 --shape 1$(printf 'x1%.0s' $(seq 17))", "16"},
           {"echo >k.cpp; echo '{kernel: k.cpp, entry: k, arguments: [], block_dim: 1, knobs: {a: "
            "{from: 1, to: 999999}, b: [1, 2, 3]}}' >f; tiletune tune --kernel f --strategy list",
            "candidates"}}) {
    const Finished done = shell(folder.path, "rm -f f; ulimit -v 1000000; " + script);
    EXPECT_THAT(done.err, testing::AllOf(HasSubstr(cause), HasSubstr("exited with 2"))) << script;
  }
}

TEST(Robustness, AClosedPipeOrAnUnwritablePlaceIsFoundBeforeTheWork) {
  const ScratchFolder folder;
  const std::string problem = "mean --shape 9x70 --dtype f16";
  for (const std::string& script :
       {"exec 3> >(:); wait $!; tiletune tune " + problem + " --cache c >&3",
        "tiletune tune " + problem + " --cache c >&-",
        "tiletune tune " + problem + " --cache c --out /dev/null/out",
        "tiletune run " + problem + " --save /dev/null/out"}) {
    EXPECT_THAT(shell(folder.path, script).err,
                testing::AllOf(HasSubstr("cannot be written"), HasSubstr("exited with 2")))
        << script;
    EXPECT_FALSE(std::filesystem::exists(folder / "c"));
  }
}

}  // namespace
}  // namespace tiletune::test
