// Tests that are a user's session in a shell.
#pragma once

#include <gtest/gtest.h>

#include <regex>
#include <span>

#include "base/files.h"
#include "readers/npy.h"
#include "tests/support/console.h"

namespace tiletune::test {

class ScriptTest : public testing::Test {
 protected:
  // Every line must succeed. `refused WORDS ARGUMENT...` runs tiletune, which must exit with 2, say
  // the words and change no file. $mean is a small problem, and model.csv has three.
  void expect_passes(const std::string& script) const {
    // Without its indentation, so that a here-document finds its end.
    const std::string lines = std::regex_replace(script, std::regex("\n +"), "\n");
    const Finished done = shell(folder.path, R"sh(
        trap 'echo "failed: $BASH_COMMAND" >&2' ERR
        state() { find . -type f -exec cksum {} + | sort; }
        refused() {
          local before=$(state) said code=0
          said=$(tiletune "${@:2}" 2>&1) || code=$?
          echo "${*:2}: $code: $said" >&2
          [[ $code = 2 && $said = *$1* && $before = "$(state)" ]]
        }
        mean='mean --shape 8x64 --dtype f32'
        printf 'op,shape,dtype\nmean,8x64,f32\nmean,9x64,f32\nmean,10x64,f32\n' > model.csv
        )sh" + lines);
    EXPECT_EQ(done.code, 0) << done.err;
  }

  // k.yaml, whose kernel multiplies x.npy by the FACTOR of inc/factor.h, and expects y.npy.
  void write_kernel(const std::string& more_keys = "") const {
    const std::string source = R"(#include "kernel_operator.h"
#include <factor.h>
using namespace AscendC;
extern "C" __global__ __aicore__ void k(__gm__ float* x, __gm__ float* y, GM_ADDR workspace) {
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(x);
  to.SetGlobalBuffer(y);
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 256);
  const LocalTensor<float> tile = buffer.Get<float>();
  DataCopy(tile, from, 64);
  PipeBarrier<PIPE_ALL>();
  Muls(tile, tile, FACTOR, 64);
  PipeBarrier<PIPE_ALL>();
  DataCopy(to, tile, 64);
}
)";
    const std::string spec = R"(kernel: k.cpp
entry: k
include_dirs: [early, inc]
block_dim: 1
arguments:
  - {name: x, role: input, dtype: f32, shape: [64], file: x.npy}
  - {name: y, role: output, dtype: f32, shape: [64], expected: y.npy}
  - {name: workspace, role: workspace, bytes: 0}
)";
    make_folder(folder / "early");
    write_atomically({{folder / "k.cpp", source},
                      {folder / "k.yaml", spec + more_keys},
                      {folder / "inc/factor.h", "#define FACTOR 2.0f\n"},
                      {folder / "x.npy", array_of(1.5F)},
                      {folder / "y.npy", array_of(3)}});
  }

  ScratchFolder folder;

 private:
  static std::string array_of(float value) {
    const std::vector<float> values(64, value);
    const auto bytes = std::as_bytes(std::span(values));
    return npy_bytes({{64}, {bytes.begin(), bytes.end()}}, DType::kF32);
  }
};

}  // namespace tiletune::test
