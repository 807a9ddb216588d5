// The flags of `tune` that say how to search, and where.
#include <gmock/gmock.h>

#include <set>

#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kSmallSoftmax = "tune softmax --shape 96x700 --dtype f16 --top 1000 ";

std::set<std::int64_t> values_ranked(const Json& result, const char* knob) {
  std::set<std::int64_t> values;
  for (const Json& entry : result["ranking"])
    values.insert(entry["knobs"][knob].get<std::int64_t>());
  return values;
}

TEST(Strategy, AnOpKeepsToTheValuesThatAreGiven) {
  const Json result =
      json_of(kSmallSoftmax +
              "--no-cache --knob cores=6..24:x2,32 --knob Buffers=1,schedule=batch")["results"][0];
  EXPECT_THAT(values_ranked(result, "cores"), ElementsAre(6, 12, 24, 32));
  EXPECT_THAT(values_ranked(result, "buffers"), ElementsAre(1));
  EXPECT_EQ(result["knob_values"]["cores"], Json({6, 12, 24, 32}));
  EXPECT_TRUE(result["best"].contains("speedup"));
}

TEST(Strategy, TheCacheTellsSearchesApart) {
  const ScratchFolder folder;
  std::set<std::string> seen;
  for (const char* flags : {"", "--strategy sample", "--strategy sample --seed 2", "--runs 9",
                            "--knob cores=4", "--knob cores=4,8"}) {
    const std::string line =
        kSmallSoftmax + "--cache " + folder / "cache" + (*flags != 0 ? " " : "") + flags;
    EXPECT_TRUE(seen.insert(json_of(line)["results"][0]["candidates"].dump()).second) << flags;
  }
}

TEST(Strategy, AWorkloadLimitsTheOpsThatHaveTheKnob) {
  const ScratchFolder folder;
  write_atomically({{folder / "w.csv", "op,shape,dtype\nconcat,8x8:8x8,f16\nadd,4096:4096,f16\n"}});
  const Json results =
      json_of("tune " + folder / "w.csv" + " --no-cache --knob cores=2")["results"];
  EXPECT_THAT(values_ranked(results.at(1), "cores"), ElementsAre(2));
  EXPECT_FALSE(results.at(0).contains("knob_values"));
  EXPECT_THAT(command("tune " + folder / "w.csv" + " --knob core=2").err,
              HasSubstr("Did you mean 'cores'"));
}

TEST(Strategy, BadFlagsGetTheirCause) {
  for (const auto& [flags, words] : std::vector<std::pair<std::string, std::string>>{
           {"--knob tiel=64", "Did you mean 'tile'"},
           {"--knob tile", "it has no value"},
           {"--knob tile=64,x", "'x' is not a whole number"},
           {"--knob buffers=1..9", "'5' is not a whole number from 1 to 4"},
           {"--knob tile=64..", "is not a range"},
           {"--knob tile=64..32", "never reach"},
           {"--knob tile=1..9:x1", "never reach"},
           {"--knob tile=1..9223372036854775807", "more than 100,000 values"},
           {"--knob tile=1..9999 --knob cores=1,2", "more than 10,000 combinations"},
           {"--knob tile=64 --knob tile=128", "as in tile=64,128"},
           {"--strategy sampel", "Did you mean 'sample'"},
           {"--seed x", "--seed"},
           {"--runs 5 --strategy list", "contradicts --strategy list"},
           {"--strategy sample --exhaustive", "contradicts --exhaustive"}}) {
    const Finished done = command(kSmallSoftmax + "--no-cache " + flags);
    EXPECT_EQ(done.code, 2) << flags;
    EXPECT_THAT(done.err, HasSubstr(words));
  }
}

TEST(Strategy, ASpecWithTooManyCombinationsIsSampled) {
  const UsersFolder user(R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ void k(GM_ADDR y, uint32_t tiles, uint32_t tile) {
  GlobalTensor<float> out;
  out.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * tiles * tile);
  TPipe pipe;
  TQue<TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, tile * sizeof(float));
  for (uint32_t i = 0; i < tiles; ++i) {
    LocalTensor<float> ones = queue.AllocTensor<float>();
    Duplicate(ones, 1.0F, tile);
    queue.EnQue(ones);
    ones = queue.DeQue<float>();
    DataCopy(out[i * tile], ones, tile);
    queue.FreeTensor(ones);
  }
})",
                         R"(arguments:
  - {name: y, role: output, dtype: f32, shape: [61440]}
  - {name: tiles, role: scalar, value: count}
  - {name: tile, role: scalar, value: tile}
knobs: {cores: {from: 1, to: 48}, count: {from: 1, to: 999}, tile: {from: 8, to: 8192, step: 8}}
restrictions: [cores * count * tile == 61440]
block_dim: cores
)");
  const std::string out = user.folder / "out";
  const Finished done = command(user.line("tune", "--runs 30 --top 2 --out " + out));
  EXPECT_THAT(done.out,
              testing::AllOf(HasSubstr("Sampled with seed 1: 30 of 49,102,848 combinations"),
                             HasSubstr("a better tiling may exist")));
  const Json best = json_of("merge " + out)["results"][0]["best"];
  EXPECT_EQ(best["verified"], "full");
  EXPECT_LE(best["knobs"]["count"], 8);
}

}  // namespace
}  // namespace tiletune::test
