// The program as a user starts it.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tests/support/schema.h"

namespace tiletune::bench {
namespace {

struct Usage {
  double peak_mb;
  double cpu_ms;
};

// Returns nothing if it ends in any way but these exit codes.
std::optional<Usage> spawn(const std::string& line, int worst_code = 0) {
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
  if (status != 0 || wait4(child, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
      WEXITSTATUS(status) > worst_code)
    return std::nullopt;
  const auto ms = [](timeval time) {
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_usec) / 1e3;
  };
  return Usage{static_cast<double>(usage.ru_maxrss) * 1024 / 1e6,
               ms(usage.ru_utime) + ms(usage.ru_stime)};
}

// OUT stands for a scratch folder.
void program(benchmark::State& state, std::string line) {
  const ScratchFolder folder;
  if (const auto at = line.find("OUT"); at != std::string::npos) line.replace(at, 3, folder.path);
  for ([[maybe_unused]] auto turn : state) {
    const auto usage = spawn(line);
    if (!usage) return state.SkipWithError("the command failed");
    state.counters["peak_MB"] = usage->peak_mb;
  }
}

void wall_clock(benchmark::internal::Benchmark* one) {
  one->UseRealTime()->Unit(benchmark::kMillisecond);
}

void one_time(benchmark::internal::Benchmark* one) { one->Apply(wall_clock)->Iterations(1); }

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
BENCHMARK_CAPTURE(program, model_shapes, kModelShapes)->Apply(one_time);
BENCHMARK_CAPTURE(program, model_shapes_310p, kModelShapes + " --device ascend310p3")
    ->Apply(one_time);

// Each must take at most two minutes and 1 GB, and find a verified winner for every problem.
std::string whole_model_line(const std::string& profile) {
  return "tune " TILETUNE_SHARED_DIR "/samples/profiles/" + profile + ".csv --jobs 2";
}

double tuned_percent(const Json& report) {
  const Json& coverage = report.at("coverage");
  return 100 * coverage.at("tuned_us").get<double>() / coverage.at("vector_us").get<double>();
}

// `before` is a script that runs first, in the folder with the cache.
void tune_whole_model(benchmark::State& state, const std::string& profile,
                      const std::string& before) {
  const ScratchFolder folder;
  if (test::shell(folder.path, before).code != 0)
    return state.SkipWithError("the first run showed no progress, or was not interrupted");
  for ([[maybe_unused]] auto turn : state) {
    const auto usage = spawn(whole_model_line(profile) + " --cache " + (folder / "cache") +
                             " --out " + (folder / "out"));
    if (!usage) return state.SkipWithError("the command failed");
    state.counters["peak_MB"] = usage->peak_mb;
  }
  const Json report = Json::parse(test::contents(folder / "out/report.json"));
  state.counters["problems"] = static_cast<double>(report.at("results").size());
  state.counters["tuned_percent"] = tuned_percent(report);
}

void whole_model(benchmark::State& state, const std::string& profile) {
  tune_whole_model(state, profile, "");
}
BENCHMARK_CAPTURE(whole_model, qwen3, "qwen3_train_first_stage")->Apply(one_time);
BENCHMARK_CAPTURE(whole_model, gpt, "gpt_train")->Apply(one_time);
BENCHMARK_CAPTURE(whole_model, bert, "bert_train")->Apply(one_time);
BENCHMARK_CAPTURE(whole_model, alexnet, "alexnet_train")->Apply(one_time);

// What is left after an interrupt, which comes when the log says that two fifths are done.
void whole_model_resumed(benchmark::State& state, const std::string& profile) {
  tune_whole_model(state, profile, "tiletune " + whole_model_line(profile) + R"sh( \
      --cache cache --out out 2>log &
      until test 0$(grep -c 'are done' log) -ge 3; do kill -0 $!; sleep 0.02; done
      kill -INT $!
      wait $! && exit 1 || test $? = 130)sh");
}
BENCHMARK_CAPTURE(whole_model_resumed, qwen3, "qwen3_train_first_stage")->Apply(one_time);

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

constexpr std::array kProblemsOfBothChips{
    "layernorm --shape 8192x768 --dtype f16",
    "layernorm --shape 12800x1024 --dtype f32",
    "rmsnorm --shape 2048x4096 --dtype bf16",
    "rmsnorm --shape 16x200000 --dtype f16",
    "softmax --shape 9456x197 --dtype f16",
    "l2norm --shape 256x768 --dtype f32",
    "mean --shape 65536x49 --dtype f16",
    "add --shape 4096x1024:4096x1024 --dtype f16",
    "mul --shape 2048x4096:4096 --dtype bf16",
    "formula --expr y=silu(a)*b --shape 4096x1024:4096x1024 --dtype f16",
    "groupnorm --shape 2x320x64x64 --dtype f16 --groups 32"};

// Tuning for a chip with registers may take at most twice the CPU time.
void registers_against_memory(benchmark::State& state) {
  const std::string problem = kProblemsOfBothChips.at(state.range(0));
  state.SetLabel(problem);
  double without_ms = 0, with_ms = 0;
  for ([[maybe_unused]] auto turn : state) {
    const std::string line = "tune " + problem + " --no-cache --jobs 1 --device ";
    const auto without = spawn(line + "ascend910b1"), with = spawn(line + "ascend950pr");
    if (!without || !with) return state.SkipWithError("the command failed");
    without_ms += without->cpu_ms;
    with_ms += with->cpu_ms;
  }
  state.counters["910B1_cpu_ms"] = {without_ms, benchmark::Counter::kAvgIterations};
  state.counters["950PR_cpu_ms"] = {with_ms, benchmark::Counter::kAvgIterations};
  state.counters["ratio"] = with_ms / without_ms;
}
BENCHMARK(registers_against_memory)
    ->DenseRange(0, kProblemsOfBothChips.size() - 1)
    ->Apply(wall_clock)
    ->Iterations(3);

enum class Builds { kNotYetMade, kKept };

// Of a user's code that calls no library function.
void with_builds(benchmark::State& state, const std::string& line, Builds builds) {
  std::optional<ScratchFolder> cache;
  const auto start_afresh = [&] { setenv("XDG_CACHE_HOME", cache.emplace().path.c_str(), 1); };
  start_afresh();
  bool ran = builds == Builds::kNotYetMade || spawn(line).has_value();
  for ([[maybe_unused]] auto turn : state) {
    if (builds == Builds::kNotYetMade) start_afresh();
    ran = ran && spawn(line).has_value();
  }
  unsetenv("XDG_CACHE_HOME");
  if (!ran) state.SkipWithError("the command failed");
}

void ten_times(benchmark::internal::Benchmark* one) { one->Apply(wall_clock)->Iterations(10); }

const std::string kExamples = TILETUNE_SOURCE_DIR "/configs/kernels/";
void cold_kernel(benchmark::State& state, const std::string& spec) {
  with_builds(state, "run --kernel " + kExamples + spec, Builds::kNotYetMade);
}
BENCHMARK_CAPTURE(cold_kernel, add, "add/add.yaml")->Apply(ten_times);
BENCHMARK_CAPTURE(cold_kernel, row_sum, "row_sum/row_sum.yaml")->Apply(ten_times);

void check_project(benchmark::State& state, Builds builds) {
  with_builds(state, "check " + kExamples + "add --shape 512x2048 --dtype f16", builds);
}
BENCHMARK_CAPTURE(check_project, first, Builds::kNotYetMade)->Apply(ten_times);
BENCHMARK_CAPTURE(check_project, again, Builds::kKept)->Apply(ten_times);

// The largest shapes that are taken. Each must end within two seconds of the limit.
constexpr std::array kLargestProblems{
    "groupnorm --shape 64x512x512x511 --dtype f16 --groups 32",
    "groupnorm --shape 2x16x8192x8191 --dtype f32 --groups 1",
    "layernorm --shape 2097152x1023 --dtype f16",
    "rmsnorm --shape 64x4194303 --dtype bf16",
    "softmax --shape 64x4096x4099 --dtype f32 --attr axis=1",
    "softmax --shape 1048576x77 --dtype f16 --device ascend310p3",
    "mean --shape 8589934591 --dtype f32",
    "mean --shape 512x4096x4095 --dtype f16 --attr axes=1",
    "power --shape 4294967295 --dtype f16 --attr exponent=2.5",
    "power --shape 268435455 --dtype i32 --stack-budget 8KiB",
    "add --shape 131072x1x511:127x511 --dtype bf16",
    "concat --shape 64x1023x256x255:64x1025x256x255 --dtype f16",
    "reshape --shape 4095x1023x511 --dtype u8 --attr to=511x1023x4095",
    "--kernel " TILETUNE_SOURCE_DIR "/configs/kernels/add/add.yaml",
    "stable-diffusion --device ascend310p3"};

void time_limit(benchmark::State& state) {
  const std::string problem = kLargestProblems.at(state.range(0));
  state.SetLabel(problem.substr(0, problem.find(" /")));
  for ([[maybe_unused]] auto turn : state) {
    const ScratchFolder folder;
    const auto start = std::chrono::steady_clock::now();
    if (!spawn("tune " + problem + " --no-cache --time-limit 1 --out " + folder.path.string(), 1))
      return state.SkipWithError("the command failed");
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    state.counters["over_limit_s"] = taken.count() - 1;
    const Json report = Json::parse(test::contents(folder / "report.json"));
    if (!test::schema_errors("report", report).empty())
      return state.SkipWithError("the report is not valid");
    state.counters["has_winner"] = report["results"].at(0)["best"].is_null() ? 0 : 1;
  }
}
BENCHMARK(time_limit)->DenseRange(0, kLargestProblems.size() - 1)->Apply(one_time);

}  // namespace
}  // namespace tiletune::bench
