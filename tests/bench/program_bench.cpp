// The program as a user starts it.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "planner/text.h"
#include "tests/support/cases.h"

namespace tiletune::bench {
namespace {

// Returns its peak memory in MB, or nothing if it fails.
std::optional<double> spawn(const std::string& line) {
  const std::vector<std::string_view> pieces = split(line, " ");
  std::vector<std::string> words{TILETUNE_BINARY_DIR "/tiletune"};
  words.insert(words.end(), pieces.begin(), pieces.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_WRONLY, 0);
  }
  pid_t child = 0;
  int status = posix_spawn(&child, arguments[0], &quiet, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&quiet);
  rusage usage{};
  if (status != 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) return std::nullopt;
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

// OUT stands for a scratch folder.
void program(benchmark::State& state, std::string line) {
  const ScratchFolder folder;
  if (const auto at = line.find("OUT"); at != std::string::npos) line.replace(at, 3, folder.path);
  for ([[maybe_unused]] auto turn : state) {
    const auto peak_mb = spawn(line);
    if (!peak_mb) return state.SkipWithError("the command failed");
    state.counters["peak_MB"] = *peak_mb;
  }
}

void wall_clock(benchmark::internal::Benchmark* one) {
  one->UseRealTime()->Unit(benchmark::kMillisecond);
}

const std::string kMainJob =
    "tune groupnorm --shape 2x320x64x64 --dtype f16 --groups 32 --no-cache";
BENCHMARK_CAPTURE(program, main_job, kMainJob + " --out OUT")->Apply(wall_clock);
BENCHMARK_CAPTURE(program, one_thread, kMainJob + " --jobs 1")->Apply(wall_clock)->MinTime(3);
BENCHMARK_CAPTURE(program, two_threads, kMainJob + " --jobs 2")->Apply(wall_clock)->MinTime(3);

const std::string kWorkload = "tune stable-diffusion --no-cache";
BENCHMARK_CAPTURE(program, workload_one_thread, kWorkload + " --jobs 1")->Apply(wall_clock);
BENCHMARK_CAPTURE(program, workload_two_threads, kWorkload + " --jobs 2")->Apply(wall_clock);

const std::string kModelShapes =
    "tune " TILETUNE_SHARED_DIR "/data/model-shapes.csv --cache OUT/cache";
BENCHMARK_CAPTURE(program, model_shapes, kModelShapes)->Apply(wall_clock)->Iterations(1);
BENCHMARK_CAPTURE(program, model_shapes_310p, kModelShapes + " --device ascend310p3")
    ->Apply(wall_clock)
    ->Iterations(1);

BENCHMARK_CAPTURE(program, tmp_size, "tmp-size softmax --shape 64x1000 --dtype f16")
    ->Apply(wall_clock);
BENCHMARK_CAPTURE(program, elements_13M, "tune layernorm --shape 12800x1024 --dtype f16 --no-cache")
    ->Apply(wall_clock);
BENCHMARK_CAPTURE(program, elements_131M,
                  "tune layernorm --shape 128000x1024 --dtype f16 --no-cache")
    ->Apply(wall_clock);
BENCHMARK_CAPTURE(program, own_kernel,
                  "tune --kernel " TILETUNE_SOURCE_DIR
                  "/configs/kernels/add/add.yaml --exhaustive --no-cache")
    ->Apply(wall_clock);

}  // namespace
}  // namespace tiletune::bench
