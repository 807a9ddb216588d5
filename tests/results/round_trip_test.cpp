// From a report to an operator project and back: `check` runs what `export --as project` wrote.
// The right values are those of `run --save`, which holds them against the op's reference.
// Ops that have examples make this trip in tests/numpy/.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "kernels/patterns/call/call_op.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

struct Asked {
  std::string shape;
  std::string attributes{};  // with spaces between
  std::string dtype{};       // if not that of the tuned problem, which costs one more build
};

struct Trip {
  std::string op;
  std::string dtype;
  Asked tuned;
  std::vector<Asked> untuned;
  std::string device = "ascend910b1";
  std::int64_t budget_bytes = 24576;
};

class Exported {
 public:
  explicit Exported(Trip given) : trip_(std::move(given)) {
    const Finished tuned = command(
        fmt::format("tune {} --top 8 --out {}", problem_flags(trip_.tuned), folder_ / "out"));
    EXPECT_EQ(tuned.code, 0) << tuned.err;
    const Finished done =
        command(fmt::format("export {0}/out --as project --out {0}", folder_.path.string()));
    EXPECT_EQ(done.code, 0) << done.err;
    warnings = done.err;
    report = Json::parse(contents(folder_ / "out/report.json"))["results"][0];
  }

  [[nodiscard]] Finished check(const std::string& flags) const {
    return command(fmt::format("check {} --device {} --format json {}", folder_ / trip_.op,
                               trip_.device, flags));
  }

  // Gives check's entry.
  [[nodiscard]] Json expect_right(const Asked& asked) const {
    const ScratchFolder arrays;
    const Finished reference =
        command(fmt::format("run {} --save {}", problem_flags(asked), arrays.path.string()));
    EXPECT_EQ(reference.code, 0) << reference.err;
    std::string flags;
    const Case test({trip_.op, asked.shape, dtype_of(asked), {settings(asked)}}, trip_.device);
    for (const Array& array : test.subject()->arrays()) {
      if (array.is_input)
        flags += fmt::format("--shape {0}={1} --dtype {0}={2} ", array.name, to_string(array.shape),
                             name(array.dtype));
      flags += fmt::format("--{} {}={} ", array.is_input ? "input" : "expect", array.name,
                           arrays / (array.saved_as + ".npy"));
    }
    for (const std::string_view setting : split(asked.attributes, " ")) {
      if (!setting.empty()) flags += fmt::format("--attr {} ", setting);
    }
    if (trip_.op == "broadcast")
      flags += fmt::format("--attr shape={}", fmt::join(test.problem.shape(), ","));
    const Finished done = check(std::string(trim(flags)));
    EXPECT_EQ(done.code, 0) << flags << '\n' << done.err;
    if (done.code != 0) return Json::object();
    const Json entry = Json::parse(done.out);
    EXPECT_EQ(entry["verified"], "full") << flags;
    EXPECT_EQ(entry["faults"], Json::array()) << flags;
    EXPECT_LE(stack_bytes_of(entry["tiling"]), trip_.budget_bytes) << flags;
    return entry;
  }

  [[nodiscard]] std::string file(const std::string& path) const {
    return contents(folder_ / (trip_.op + '/' + path));
  }

  Json report;
  std::string warnings;

 private:
  [[nodiscard]] std::string dtype_of(const Asked& asked) const {
    return asked.dtype.empty() ? trip_.dtype : asked.dtype;
  }
  static std::string settings(const Asked& asked) {
    return fmt::to_string(fmt::join(split(asked.attributes, " "), ";"));
  }
  [[nodiscard]] std::string problem_flags(const Asked& asked) const {
    return fmt::format("{} --shape {} --dtype {} --device {} --stack-budget {}{}{}", trip_.op,
                       asked.shape, dtype_of(asked), trip_.device, trip_.budget_bytes,
                       asked.attributes.empty() ? "" : " --attr ", settings(asked));
  }
  // Only a library op's tiling names it. ExportProof holds the other lookups to their budget.
  static std::int64_t stack_bytes_of(const Json& tiling) { return tiling.value("temp_bytes", 0); }

  Trip trip_;
  ScratchFolder folder_;
};

// Another value for each number, and for the last switch or choice that the problem then allows.
Trip library_trip(const Op& op) {
  static const std::map<std::string, std::string> kOwn{
      {"ascend_quant", "scale=0.5 offset=3"},
      {"axpy", "scalar=-3"},
      {"batchnorm", "eps=0.01"},
      {"broadcast", "axis=0"},
      {"clamp", "side=min scalar=-1"},
      {"cumsum", "last_axis=0"},
      {"deepnorm", "alpha=0.5 eps=0.01"},
      {"exp", "level=12"},
      {"gelu", "form=faster high_precision=1"},
      {"layernorm_grad", "eps=0.01"},
      {"layernorm_rstd", "eps=0.01"},
      {"normalize", "eps=0.01"},
      {"reduce_max", "pattern=ra"},
      {"reduce_sum", "reuse_source=1"},
      {"softmax_flash", "update=1"},
      {"softmax_flash_v2", "update=1 output_brc=1"},
      {"softmax_flash_v3", "update=1 part=3"},
      {"softmax_grad", "front=1"},
      {"swiglu", "beta=2"},
      {"swish", "beta=2"},
      {"top_k", "k=8 largest=0 init_index=1"},
      {"welford_finalize", "samples=3"},
      {"welford_update", "samples=3"}};
  const call::Descriptor& descriptor = *call::descriptor_of(op);
  const std::vector<std::string> shapes = !descriptor.examples.empty() ? descriptor.examples
                                          : descriptor.signature.split == call::kElements
                                              ? std::vector<std::string>{"9001", "7x4099"}
                                              : std::vector<std::string>{"37x83", "45x136"};
  const auto own = kOwn.find(descriptor.name);
  const std::string attributes = own == kOwn.end() ? "" : own->second;
  Trip trip{descriptor.name,
            name(op.planner.info().dtypes[0]),
            {shapes[0], attributes},
            {{shapes[1], attributes}}};
  if (!attributes.empty()) trip.untuned.push_back({shapes[0]});
  trip.budget_bytes = 49152;
  return trip;
}

std::vector<Trip> all_trips() {
  std::vector<Trip> trips{
      {"groupnorm",
       "f16",
       {"2x64x9x9", "groups=8 eps=0.01"},
       {{"2x64x9x9", "groups=8"}, {"1x6x40000", "groups=2"}}},
      {"mean",
       "f32",
       {"6x50x70", "axes=1 keepdims=1"},
       {{"6x50x70"}, {"1x400000"}, {"3x4x5x6", "axes=1,2"}}},
      {"power",
       "f16",
       {"9001", "exponent=2.3"},
       {{"9001"}, {"777", "base=3"}, {"5x41", "exponent=0"}}},
      {"layernorm", "bf16", {"5x7x77", "axis=1 eps=0.01"}, {{"5x7x77"}, {"2x40000"}}},
      {"rmsnorm", "f16", {"70x128", "eps=0.01"}, {{"70x128"}, {"300x77"}}},
      {"softmax", "f32", {"3x50x70", "axis=1"}, {{"3x50x70"}, {"2x30001"}}},
      {"l2norm", "f16", {"40x100", "eps=50"}, {{"40x100"}, {"3x70x33", "axis=1"}}},
      {"add", "f16", {"9001", "scalar=1.5"}, {{"9001:9001"}, {"5x1x70:9x1"}}},
      {"mul", "f16:f32", {"9x70:70"}, {{"3001:3001"}}}};
  for (const Op& op : all_ops()) {
    if (call::descriptor_of(op) != nullptr) trips.push_back(library_trip(op));
  }
  return trips;
}

void expect_round_trip(const Trip& trip) {
  SCOPED_TRACE(trip.op);
  const Exported project(trip);
  const Json entry = project.expect_right(trip.tuned);
  for (const char* key : {"block_dim", "tiling_key", "cycles"})
    EXPECT_EQ(entry.value(key, Json()), project.report["best"].at(key)) << key;
  for (const Asked& other : trip.untuned) std::ignore = project.expect_right(other);
}

// The ops of one share compile the emulator's side of the interface only once.
constexpr std::size_t kShares = 2;
class RoundTrip : public testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(EveryOp, RoundTrip, testing::Range(std::size_t{0}, kShares));

// Library calls differ in little but the call, so one stands for each family and way of splitting.
TEST_P(RoundTrip, RunsAsTunedAndIsRightForOtherCalls) {
  const std::set<std::string> kCalls{"gelu",      "exp",   "reduce_max",   "broadcast",
                                     "batchnorm", "top_k", "ascend_quant", "softmax_flash_v2"};
  std::vector<Trip> trips = all_trips();
  std::erase_if(trips, [&](const Trip& trip) {
    return call::descriptor_of(find_op(trip.op)) != nullptr && !kCalls.contains(trip.op);
  });
  for (std::size_t i = GetParam(); i < trips.size(); i += kShares) expect_round_trip(trips[i]);
}

// `./dev round-trips` runs this.
TEST_P(RoundTrip, DISABLED_SoDoesEveryLibraryCall) {
  const std::vector<Trip> trips = all_trips();
  for (std::size_t i = GetParam(); i < trips.size(); i += kShares) expect_round_trip(trips[i]);
}

// Only a fused tiling fits no stack at all.
TEST(RoundTrips, OnAChipWithRegistersTheFallbackFusesToo) {
  const Trip trip{"rmsnorm", "f32", {"30x77"}, {{"900x5"}}, "ascend950pr", 0};
  const Exported project(trip);
  EXPECT_EQ(project.report["best"]["knobs"]["fuse"], 1);
  EXPECT_EQ(project.expect_right(trip.tuned).value("cycles", Json()),
            project.report["best"].at("cycles"));
  for (const Asked& other : trip.untuned) std::ignore = project.expect_right(other);
}

// The printed vector functions go along rows, down them, and over rows that take several tiles.
TEST(RoundTrips, TheVectorFunctionsOfAFormulaTakeAsLongPrintedAsInterpreted) {
  const Trip trip{"log_softmax_op", "f16", {"70x300"}, {{"3x50x70", "axes=1"}, {"2x70001"}},
                  "ascend950dt",    2048};
  const Exported project(trip);
  EXPECT_EQ(project.report["best"]["knobs"]["fuse"], 1);
  EXPECT_EQ(project.expect_right(trip.tuned).value("cycles", Json()),
            project.report["best"].at("cycles"));
  for (const Asked& other : trip.untuned) std::ignore = project.expect_right(other);
}

// `./dev round-trips` runs this too.
TEST_P(RoundTrip, DISABLED_SoDoOurOwnOpsOnAChipWithRegisters) {
  std::vector<Trip> trips = all_trips();
  std::erase_if(trips,
                [](const Trip& trip) { return call::descriptor_of(find_op(trip.op)) != nullptr; });
  for (std::size_t i = GetParam(); i < trips.size(); i += kShares) {
    trips[i].device = "ascend950pr";
    expect_round_trip(trips[i]);
  }
}

TEST(RoundTrips, LeaveOutNoOp) {
  EXPECT_EQ(std::ssize(all_trips()), std::ranges::count_if(all_ops(), [](const Op& op) {
              return op.kernels != nullptr && op.planner.info().examples.empty();
            }));
}

TEST(RoundTrips, ACallThatTheKernelCannotServeIsRefusedWithItsReason) {
  const Exported project({"groupnorm", "f16", {"2x8x9", "groups=2"}, {}});
  const std::string weights = " --shape gamma=8 --shape beta=8 --dtype f16";
  for (const auto& [flags, reason] : std::map<std::string, std::string>{
           {"--shape x=2x8x9 --attr groups=3", "8 channels are not divisible by 3 groups"},
           {"--shape x=2x8x9 --attr groups=0", "groups must be from 1 to"},
           {"--shape x=2x8x9 --attr groups=2 --attr eps=-1", "eps must be positive"},
           {"--shape x=2x16x9 --attr groups=2", "gamma must have the shape [16], not [8]"},
           {"--shape x=8 --attr groups=2", "x must be N x C"},
           {"--shape x=2x8x9 --attr groups=2 --shape mean=2", "mean must have the shape [2, 2]"},
           {"--shape x=1x8x400000000 --attr groups=1", "cannot address"},
           {"--shape x=99999x8x99999 --attr groups=2", "from 1 to 2^33 elements"}}) {
    const Finished done = project.check(flags + weights);
    EXPECT_EQ(done.code, 1) << flags;
    EXPECT_THAT(done.err, HasSubstr(reason));
  }
  EXPECT_EQ(project.file("op_kernel/kernels/ops/groupnorm/stream.asc.h"),
            contents(kSourceDir / "kernels/ops/groupnorm/stream.asc.h"));
  EXPECT_THAT(project.file("README.md"), HasSubstr("emulator only"));
}

TEST(RoundTrips, AProjectNeedsAProblemInGlobalMemory) {
  const ScratchFolder folder;
  ASSERT_EQ(command("tune sin --shape 64 --dtype f16 --scope call --out " + folder / "out").code,
            0);
  const Finished done =
      command(fmt::format("export {0}/out --as project --out {0}", folder.path.string()));
  EXPECT_EQ(done.code, 2);
  EXPECT_THAT(done.err, HasSubstr("--scope operator"));
}

TEST(RoundTrips, On310PNoTilingNeedsAZeroedWorkspace) {
  for (const Trip& trip :
       std::vector<Trip>{{"softmax", "f16", {"1x200000"}, {{"2x150000"}}, "ascend310p3"},
                         {"groupnorm",
                          "f16",
                          {"1x32x16384", "groups=32"},
                          {{"1x4x90000", "groups=2"}},
                          "ascend310p3"}}) {
    const Exported project(trip);
    EXPECT_GT(project.report["best"]["workspace_bytes"], 0);
    EXPECT_THAT(project.warnings, HasSubstr("needs a zeroed workspace"));
    for (const Asked& asked : {trip.tuned, trip.untuned[0]})
      EXPECT_EQ(project.expect_right(asked).value("workspace_bytes", -1), 0);
  }
}

}  // namespace
}  // namespace tiletune::test
