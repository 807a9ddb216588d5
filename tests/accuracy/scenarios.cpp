// Turns each case of a scenario file into a launch of its family's kernel.
#include <yaml-cpp/yaml.h>

#include <map>

#include "base/text.h"
#include "tests/accuracy/comparison.h"
#include "tests/accuracy/rmsnorm_kernels.asc.h"
#include "tests/support/rig.h"

namespace tiletune::accuracy {
namespace {

using Figures = std::map<std::string, double>;

class Replay {
 public:
  Replay(const YAML::Node& family, const YAML::Node& parameters)
      : case_(parameters), rig_("ascend" + family["device"].Scalar()) {
    rig_.launch.depth = emu::Depth::kTiming;
    rig_.launch.block_dim = number("cores");
    rig_.launch.static_arguments = true;
  }

  // Empty if no kernel here describes the case.
  Figures figures() {
    const std::string family = word("family");
    if (family == "bank") return bank();
    if (family == "add") return add();
    if (family == "nd2nz") return nd2nz();
    if (family == "copy") return copy();
    if (family == "reduce_small") return reduce_small();
    if (word("id") == "rmsnorm_row_serial") return rmsnorm(rmsnorm_row_serial);
    if (word("id") == "rmsnorm_chunk") return rmsnorm(rmsnorm_chunk);
    return {};
  }

 private:
  [[nodiscard]] std::uint32_t number(const char* key) const {
    return case_[key].as<std::uint32_t>();
  }
  [[nodiscard]] std::string word(const char* key) const { return case_[key].as<std::string>(""); }

  [[nodiscard]] BufferSets buffer_sets(const char* key) const {
    BufferSets sets{};
    for (const auto& set : case_[key].as<std::vector<std::vector<std::uint32_t>>>()) {
      if (sets.count == BufferSets::kMost || set.size() > 3) {
        throw std::runtime_error(fmt::format("{}: {} has too many buffers", word("id"), key));
      }
      std::ranges::copy(set, sets.address[sets.count++]);
    }
    return sets;
  }

  GlobalTensor<half> input(std::int64_t elements) {
    GlobalTensor<half> tensor = rig_.global<half>(elements, false);
    // The hint is a call of a kernel, so it needs a core to run on.
    if (word("l2") == "bypass_reads")
      rig_.run([&] { tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE); });
    return tensor;
  }

  Figures run(std::function<void()> kernel) {
    const emu::RunResult result = rig_.run(std::move(kernel));
    if (!result.finished) throw std::runtime_error(result.faults.back().message);
    return {{"task_us", result.time_us},
            {"vec_us", rig_.device.to_us(result.mean_busy_cycles[emu::Pipe::kVector])}};
  }

  Figures bank() {
    const auto block = [&](const std::string& of) {
      return case_[of + "_block_stride"].as<int>(1);
    };
    const auto repeat = [&](const std::string& of) {
      return case_[of + "_repeat_stride"].as<int>(8);
    };
    const BankCase c{number("dst_addr_bytes"), number("src0_addr_bytes"), number("src1_addr_bytes"),
                     BinaryRepeatParams(block("dst"), block("src0"), block("src1"), repeat("dst"),
                                        repeat("src0"), repeat("src1"))};
    std::int64_t ticks = 0;
    run([&] { ticks = bank_kernel(c); });
    return {{"ticks_50mhz", ticks}};
  }

  Figures add() {
    const AddCase c{
        input(kMatrixElements),        input(kMatrixElements),  rig_.global<half>(kMatrixElements),
        buffer_sets("xyz_addr_bytes"), number("tile_elements"), word("compute") == "scalar"};
    return run([&] { add_kernel(c); });
  }

  Figures nd2nz() {
    const Nd2NzCase c{input(kMatrixElements), rig_.global<half>(kMatrixElements),
                      buffer_sets("src_dst_addr_bytes"),
                      static_cast<std::uint16_t>(number("dst_block_stride"))};
    return run([&] { nd2nz_kernel(c); });
  }

  Figures copy() {
    using enum CopyCase::Split;
    const std::map<std::string, CopyCase::Split> splits{
        {"rows", kRows}, {"same_order", kSameOrder}, {"rotated", kRotated}};
    const CopyCase c{input(std::int64_t{number("rows")} * number("cols")),
                     number("rows"),
                     number("cols"),
                     number("tile_rows"),
                     number("tile_cols"),
                     number("column_slices"),
                     number("passes"),
                     splits.at(word("split"))};
    return run([&] { copy_kernel(c); });
  }

  Figures reduce_small() {
    std::vector<ReduceStep> steps;
    for (const auto& step : case_["steps"]) {
      steps.push_back({step[0].Scalar() == "repeat_sum", step[1].as<std::uint32_t>()});
    }
    return {{"loop_us", run([&] { reduce_kernel(steps.data(), steps.size()); })["task_us"]}};
  }

  // From "7 on 36 cores, 4 on one, none on three": where each core's rows start.
  [[nodiscard]] std::vector<std::uint32_t> first_rows() const {
    const std::string text = word("rows_per_core");
    std::vector<std::uint32_t> starts{0};
    for (const std::string_view clause : split(text, ",")) {
      const auto words = split(clause, " ");
      const std::int64_t rows = to_integer(words.at(0)).value_or(0);
      for (std::int64_t i = to_integer(words.at(2)).value_or(1); i > 0; --i) {
        starts.push_back(starts.back() + rows);
      }
    }
    starts.resize(number("cores") + 1, starts.back());
    return starts;
  }

  Figures rmsnorm(void (*kernel)(const RmsNormCase&)) {
    const auto address = [&](const char* name, int buffer = 0) {
      const YAML::Node node = case_["addr_bytes"][name];
      return (node.IsSequence() ? node[buffer] : node).as<std::uint32_t>();
    };
    const auto halves = [&](const char* name, int buffer) {
      return at_byte<half>(address(name, buffer));
    };
    const auto floats = [&](const char* name) { return at_byte<float>(address(name)); };
    const std::vector<std::uint32_t> starts = first_rows();
    const std::int64_t size = std::int64_t{starts.back()} * kWidth;
    const std::array gm{input(size), input(size), input(kWidth), rig_.global<half>(size),
                        rig_.global<half>(size)};
    // It was built as a framework operator, which reads its tiling at run time.
    rig_.launch.static_arguments = false;

    Figures figures = run([&] {
      const std::uint32_t rows = starts[GetBlockIdx() + 1] - starts[GetBlockIdx()];
      const std::uint32_t at = starts[GetBlockIdx()] * kWidth;
      if (rows == 0) return;
      kernel({gm[0][at],
              gm[1][at],
              gm[2],
              gm[3][at],
              gm[4][at],
              rows,
              {halves("x", 0), halves("x", 1)},
              {halves("res", 0), halves("res", 1)},
              {halves("sum", 0), halves("sum", 1)},
              {halves("y", 0), halves("y", 1)},
              halves("w16", 0),
              floats("w"),
              floats("r"),
              floats("sq"),
              floats("total")});
    });

    // What the framework added to an empty kernel on that machine.
    constexpr double kFrameworkUs = 1.8;
    figures["task_us"] += kFrameworkUs;
    // Its pipe figures are the median core's.
    std::vector<std::uint32_t> shares;
    for (std::size_t i = 1; i < starts.size(); ++i) shares.push_back(starts[i] - starts[i - 1]);
    std::ranges::sort(shares);
    figures["vec_us"] *=
        static_cast<double>(shares[shares.size() / 2] * shares.size()) / starts.back();
    return figures;
  }

  static constexpr std::int64_t kMatrixElements = std::int64_t{kMatrixSide} * kMatrixSide;

  const YAML::Node case_;
  test::Rig rig_;
};

}  // namespace

Comparisons replay_scenarios(const std::filesystem::path& file, std::vector<std::string>& skipped) {
  const YAML::Node root = YAML::LoadFile(file);
  Comparisons comparisons;
  for (const YAML::Node& one : root["cases"]) {
    const std::string& family_name = one["family"].Scalar();
    const YAML::Node family = root["families"][family_name];
    const Figures figures = Replay(family, one).figures();
    if (figures.empty()) skipped.push_back(one["id"].Scalar());
    const auto judged = family["judge"].as<std::vector<std::string>>();
    for (const auto& [figure, modelled] : figures) {
      const bool counts = std::ranges::count(judged, figure) != 0 || judged[0].starts_with("order");
      if (!counts || !one["measured"][figure]) continue;
      comparisons.push_back({family_name, one["id"].Scalar(), figure,
                             one["measured"][figure].as<double>(), modelled});
    }
  }
  return comparisons;
}

}  // namespace tiletune::accuracy
