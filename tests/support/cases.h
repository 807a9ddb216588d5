// Problems for tests, and the reference data when it is there.
#pragma once

#include <filesystem>
#include <map>

#include "base/files.h"
#include "kernels/npu/value_run.h"
#include "kernels/op.h"
#include "readers/device_file.h"
#include "tuner/tune.h"

namespace tiletune::test {

// With the words that a report would have.
struct Tuned : Ranking {
  std::vector<std::string> warnings;
  std::string why_none;
};

// Also knows the op that only tests have.
const Op& op_named(std::string_view name);

struct Case {
  explicit Case(const ProblemText& text, std::string_view device_name = "ascend910b1");
  Case(const Op& own, const ProblemText& text, std::string_view device_name);

  [[nodiscard]] std::unique_ptr<Subject> subject() const {
    return op.subject(problem, std::make_shared<Device>(device));
  }
  [[nodiscard]] NpuSubject on_npu(const OpKernels* kernels = nullptr) const;
  [[nodiscard]] Listing listed(Fields pinned = {}, Budget budget = {}) const;
  [[nodiscard]] Tuned tuned(const TuneOptions& options = {.explain = false}) const;
  // The winner, or stock, on these inputs. The outputs are in the result.
  [[nodiscard]] ValueResult best_on(const NamedArrays& inputs, Fields pinned = {}) const;
  [[nodiscard]] ValueResult stock_on(const NamedArrays& inputs, Budget budget = {}) const;

  const Op& op;
  Problem problem;
  Device device;
};

Case groupnorm_case(const std::string& shape, const std::string& dtype, std::int64_t groups,
                    const std::string& scope = "operator");

using CsvRow = std::map<std::string, std::string>;
std::vector<CsvRow> read_csv(const std::filesystem::path& path);

inline const std::filesystem::path kSourceDir = TILETUNE_SOURCE_DIR;
inline const std::filesystem::path kSharedData = TILETUNE_SHARED_DIR "/data";
inline bool has_shared_data() { return std::filesystem::exists(kSharedData); }

// From columns named as in a workload.
ProblemText problem_text(const CsvRow& row);

// One op's layers in real models, from the reference data.
std::vector<ProblemText> model_problems(std::string_view op);

}  // namespace tiletune::test
