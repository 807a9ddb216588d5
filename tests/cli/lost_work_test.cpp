// Whatever happens to a run, the next one ends with the report of an unbroken run.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

class LostWork : public testing::Test {
 protected:
  // The script leaves its final report in out/. Gives what it wrote to stderr.
  std::string ends_unbroken(const std::string& script) {
    std::string model = "op,shape,dtype,attrs\nbogus,1,f16,\nreshape,9x70,f16,to=630\n";
    for (int rows = 100; rows < 106; ++rows) model += fmt::format("mean,{}x3000,f16,\n", rows);
    write_atomically({{folder_ / "model.csv", model}});
    const Finished done =
        shell(folder_.path, "tiletune tune model.csv --no-cache --out unbroken\n" + script +
                                "\ncmp unbroken/report.json out/report.json >&2");
    EXPECT_EQ(done.code, 0) << done.err;
    return done.err;
  }

 private:
  ScratchFolder folder_;
};

TEST_F(LostWork, Kills) {
  ends_unbroken(R"sh(
      kept=0
      for moment in 0.01 0.03 0.05 0.08 0.11 0.15 0.2 0.3 60; do
        timeout -s KILL $moment tiletune tune model.csv --cache c --out out || true
        now=$(sqlite3 -cmd '.timeout 9000' c 'select count(*) from results' || echo 0)
        test $now -ge $kept
        kept=$now
      done
      test $kept = 7)sh");
}

TEST_F(LostWork, AFullDisk) {
  EXPECT_THAT(ends_unbroken(R"sh(
      (trap '' XFSZ; ulimit -f 64; ! tiletune tune model.csv --cache c --out out)
      test -z "$(ls -A out)"
      test $(sqlite3 c 'select count(*) from results') -gt 0
      tiletune tune model.csv --cache c --out out)sh"),
              testing::HasSubstr("those in it are kept"));
}

TEST_F(LostWork, ADamagedCache) {
  EXPECT_THAT(ends_unbroken(R"sh(
      tiletune tune model.csv --cache c
      seq 999 | dd of=c bs=1 seek=4096 conv=notrunc
      tiletune tune model.csv --cache c
      sqlite3 c "update results set value = replace(value, 'time_us\":', 'time_us\":1')"
      tiletune tune model.csv --cache c --out out)sh"),
              testing::HasSubstr("is damaged"));
}

TEST_F(LostWork, TwoRunsOnOneCache) {
  ends_unbroken(R"sh(
      tiletune tune model.csv --cache c --out other &
      tiletune tune model.csv --cache c --out out
      wait $!
      cmp out/report.json other/report.json)sh");
}

TEST_F(LostWork, ATimeLimit) {
  EXPECT_THAT(ends_unbroken(R"sh(
      tiletune tune model.csv --cache c --time-limit 0.001s --out out
      tiletune tune model.csv --cache c --out out)sh"),
              testing::HasSubstr("best so far"));
}

TEST_F(LostWork, CtrlC) {
  EXPECT_THAT(ends_unbroken(R"sh(
      tiletune tune stable-diffusion --cache long --out partial &
      until test -s long; do sleep 0.05; done
      kill -INT $!
      kill -INT $! || true
      wait $! || test -s partial/report.json
      tiletune tune model.csv --cache long --out out)sh"),
              testing::HasSubstr("interrupted"));
}

TEST_F(LostWork, ShardsUnderGnuParallel) {
  ends_unbroken(R"sh(
      seq 4 | HOME=$PWD parallel tiletune tune model.csv --shard {}/4 --out shard{}
      tiletune merge shard*/report.json --out out)sh");
}

TEST_F(LostWork, ShardsAsASlurmArrayStartsThem) {
  ends_unbroken(R"sh(
      SLURM_ARRAY_TASK_COUNT=3
      for SLURM_ARRAY_TASK_ID in 3 1 2; do
        tiletune tune model.csv --shard $SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT --out shard$SLURM_ARRAY_TASK_ID
      done
      tiletune merge shard*/report.json --out out)sh");
}

}  // namespace
}  // namespace tiletune::test
