// No command costs the user a file.
#include "tests/support/script.h"

namespace tiletune::test {
namespace {

using SafeFiles = ScriptTest;

TEST_F(SafeFiles, EveryWriterReplacesOnlyItsOwnUneditedFilesUnlessForced) {
  write_kernel();
  expect_passes(R"sh(
      tiletune tune $mean --top 1 --out in
      echo 'echo 5' > time; chmod +x time
      while read -r file line; do
        mkdir -p $(dirname $file)
        echo mine > $file
        refused "$file: it exists" $line
        tiletune $line --force
        tiletune $line
        echo '# mine' >> $file
        refused "$file: it has been changed" $line
      done <<END
      a/report.html tune $mean --out a
      b/tuned.yaml merge in --out b
      c/report.yaml measure in --command ./time --out c
      d/README.md export in --as ascendc --out d
      e/op_host/mean_custom_tiling.cpp export in --as ascendc --out e
      f/out.npy run $mean --save f
      g/y.npy run --kernel k.yaml --save g
      trace.json run $mean --trace trace.json
      new.yaml init k.cpp --out new.yaml
      END)sh");
}

TEST_F(SafeFiles, ARerunWithAnotherAnswerReplacesItsOwnFiles) {
  expect_passes(R"sh(
      for rows in 8 9; do
        tiletune tune mean --shape ${rows}x64 --dtype f32 --out out
        tiletune export out --as ascendc --out deploy
      done
      grep -q 9x64 out/report.json
      grep -q 9x64 deploy/README.md)sh");
}

TEST_F(SafeFiles, AnInputIsNeverReplacedEvenByForce) {
  write_kernel();
  expect_passes(R"sh(
      sed -i s/2.0f/3.0f/ inc/factor.h
      refused 'is an input' run --kernel k.yaml --save . --force
      refused 'is an input' run --kernel k.yaml --trace inc/factor.h --force
      ln -s k.cpp link
      refused 'is an input' init k.cpp --out link --force
      tiletune run power --shape 64 --dtype f32 --attr exponent=2 --save saved
      refused 'is an input' run power --shape 64 --dtype f32 --attr exponent=2 --input x=saved/out.npy --save saved
      tiletune import model.csv > tuned.yaml
      refused 'is an input' tune tuned.yaml --out . --force
      tiletune tune $mean --out out
      refused 'is an input' measure out --command 'echo 5 #' --out out --force
      refused 'two outputs' run $mean --save both --trace both/out.npy)sh");
}

TEST_F(SafeFiles, TheCacheLeavesWhatIsNoCacheAlone) {
  expect_passes(R"sh(
      seq 999 > notes.txt
      sqlite3 other.db 'create table results (name text); insert into results values (1)'
      for file in notes.txt other.db; do
        before=$(state)
        [[ $(tiletune tune $mean --cache $file 2>&1) = *"$file is no cache"* ]]
        [[ $before = "$(state)" ]]
      done)sh");
}

TEST_F(SafeFiles, ARunThatIsCutShortKeepsTheFullerReport) {
  expect_passes(R"sh(
      tiletune tune model.csv --no-cache --out out
      cp out/report.json full.json
      tiletune tune model.csv --no-cache --out out --time-limit 0.000001 || true
      cmp out/report.json full.json
      test -s out/partial/report.json
      tiletune tune model.csv --shard 1/2 --out shard
      tiletune merge shard --out out || true
      cmp out/report.json full.json
      grep -q '"shards"' out/partial/report.json)sh");
}

}  // namespace
}  // namespace tiletune::test
