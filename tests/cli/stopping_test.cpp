// A run that is stopped ends with a valid report, and leaves no process or file behind.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/schema.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

// Its whole search takes minutes, so `timeout` only tells a limit that holds from one that does
// not.
TEST(Stopping, ATimeLimitEndsEvenOneLongRunAndNamesNoUnverifiedWinner) {
  const ScratchFolder folder;
  const Finished done = shell(folder.path, R"(
      timeout -s KILL 40 tiletune tune softmax --shape 64x4096x4099 --dtype f32 --attr axis=1 \
        --no-cache --time-limit 0.2 --format json || test $? = 1)");
  ASSERT_EQ(done.code, 0) << done.err;
  const Json report = Json::parse(done.out);
  EXPECT_EQ(schema_errors("report", report), "");
  const Json& result = report["results"][0];
  EXPECT_EQ(result["stopped_early"], true);
  EXPECT_TRUE(result["best"].is_null() || result["best"]["verified"] == "sampled");
}

// Way 1 starts a process of its own, says so, and never ends.
UsersFolder with_a_hanging_way() {
  return {R"(#include "kernel_operator.h"
extern "C" __aicore__ int system(const char*);
__global__ __aicore__ void k(__gm__ int32_t* y, int way) {
  if (way == 1 && system("sleep 600 & echo $! $PPID >started; mv started pids") == 0)
    for (volatile int i = 1; i != 0;) {}
  *y = 7;
})",
          R"(arguments:
  - {name: y, role: output, dtype: i32, shape: [1]}
  - {name: way, role: scalar, value: way}
knobs: {way: [0, 1]}
baseline: {way: 0}
block_dim: 1
time_limit: 600)"};
}

// Once the kernel hangs, the command alone gets the signal. It must say 130, and clear up.
Finished interrupted(const UsersFolder& user, std::string_view arguments, std::string_view signal) {
  return shell(user.folder.path, fmt::format(R"sh(
      mkdir -p temp
      rm -f pids
      TMPDIR=$PWD/temp timeout -s KILL 60 sh -c 'echo $$ >own; exec tiletune {}' &
      until test -e pids || ! kill -0 $!; do sleep 0.02; done
      kill -{} $(cat own)
      wait $! || test $? = 130
      test -z "$(ls -A temp)"
      for pid in $(cat pids); do
        timeout 10 sh -c "while grep -sq '^State:.[RS]' /proc/$pid/status; do sleep 0.02; done"
      done)sh",
                                             arguments, signal));
}

TEST(Stopping, ASignalEndsAHangingKernelAndKeepsWhatWasFinished) {
  const UsersFolder user = with_a_hanging_way();
  for (const char* signal : {"INT", "TERM", "HUP"}) {
    const Finished done = interrupted(user, "tune --kernel k.yaml --out out", signal);
    ASSERT_EQ(done.code, 0) << signal << done.err;
    EXPECT_THAT(done.err, HasSubstr("interrupted"));
    const Json result = Json::parse(contents(user.folder / "out/report.json"))["results"][0];
    EXPECT_EQ(result["best"]["knobs"]["way"], 0);
    EXPECT_EQ(result["best"]["verified"], "full");
  }
  const Finished done = interrupted(user, "run --kernel k.yaml --knob way=1", "INT");
  EXPECT_EQ(done.code, 0) << done.err;
  EXPECT_THAT(done.err, HasSubstr("interrupted before there was a result"));
}

TEST(Stopping, ASignalEndsTheCompilerAndRemovesItsFiles) {
  const UsersFolder user = with_a_hanging_way();
  write_atomically({{user.folder / "slow",
                     "touch $TMPDIR/half-done; echo $$ >started; mv started pids; sleep 600"}});
  const Finished done = shell(user.folder.path, R"sh(
      mkdir temp
      TMPDIR=$PWD/temp CXX='sh slow' timeout -s KILL 60 tiletune tune --kernel k.yaml --no-cache &
      until test -e pids || ! kill -0 $!; do sleep 0.02; done
      kill -TERM $!
      wait $! || test $? = 130
      test -z "$(ls -A temp)"
      test ! -e /proc/$(cat pids))sh");
  EXPECT_EQ(done.code, 0) << done.err;
}

TEST(Stopping, AKernelThatOverflowsItsStackCrashesAtItsOwnLine) {
  const UsersFolder user(
      R"(#include "kernel_operator.h"
__aicore__ int deep(volatile int* from) { volatile int here[1 << 26]; for (int i = 1 << 26; i-- > 0;) here[i] = *from; return here[1]; }
__global__ __aicore__ void k(__gm__ int32_t* y) { volatile int one = 1; *y = deep(&one); })",
      "arguments: [{name: y, role: output, dtype: i32, shape: [1]}]\nblock_dim: 1");
  EXPECT_THAT(command(user.line("run")).err, HasSubstr("CRASH: k.cpp:2"));
}

}  // namespace
}  // namespace tiletune::test
