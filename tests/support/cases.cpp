#include "tests/support/cases.h"

#include <csv.h>

#include <cstdlib>

#include "base/files.h"
#include "base/text.h"
#include "results/views/warnings.h"
#include "tests/support/blend.h"

namespace tiletune::test {

const Op& op_named(std::string_view name) { return name == "blend" ? blend_op() : find_op(name); }

Case::Case(const ProblemText& text, std::string_view device_name)
    : Case(op_named(text.op), text, device_name) {}

Case::Case(const Op& own, const ProblemText& text, std::string_view device_name)
    : op(own), problem(make_problem(op.planner, text)), device(builtin_device(device_name)) {}

Listing Case::listed(Fields pinned, Budget budget) const {
  return Strategy(op.planner, problem, device, {std::move(pinned), budget}).list();
}

NpuSubject Case::on_npu(const OpKernels* kernels) const {
  return {op.planner, kernels != nullptr ? *kernels : *op.kernels, problem,
          std::make_shared<Device>(device)};
}

Tuned Case::tuned(const TuneOptions& options) const {
  const Ranking ranking = tune(*subject(), options)[0];
  return {ranking, warnings_of(*subject(), ranking), why_none(*subject(), ranking)};
}

ValueResult Case::best_on(const NamedArrays& inputs, Fields pinned) const {
  const Ranking ranking =
      tuned({.search = {.top = 1}, .pinned = std::move(pinned), .explain = false});
  return run_values(on_npu(), ranking.ranking.at(0).candidate,
                    {.inputs = &inputs, .keep_tensors = true});
}

ValueResult Case::stock_on(const NamedArrays& inputs, Budget budget) const {
  return run_values(on_npu(), op.planner.baseline(problem, device, budget).candidate.value(),
                    {.inputs = &inputs, .keep_tensors = true});
}

Case groupnorm_case(const std::string& shape, const std::string& dtype, std::int64_t groups,
                    const std::string& scope) {
  return Case({"groupnorm", shape, dtype, {fmt::format("groups={}", groups)}, scope});
}

std::vector<CsvRow> read_csv(const std::filesystem::path& path) {
  using Lines = std::vector<std::vector<std::string>>;
  const std::string text = read_file(path, 1 << 24) + '\n';
  Lines lines(1);
  csv_parser parser{};
  csv_init(&parser, CSV_APPEND_NULL);
  csv_parse(
      &parser, text.data(), text.size(),
      [](void* cell, std::size_t, void* to) {
        static_cast<Lines*>(to)->back().emplace_back(static_cast<char*>(cell));
      },
      [](int, void* to) { static_cast<Lines*>(to)->emplace_back(); }, &lines);
  csv_free(&parser);

  std::vector<CsvRow> rows;
  for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
    CsvRow& row = rows.emplace_back();
    for (std::size_t i = 0; i < lines[0].size(); ++i) row[lines[0][i]] = lines[line].at(i);
  }
  return rows;
}

ProblemText problem_text(const CsvRow& row) {
  return {row.at("op"), row.at("shape"), row.at("dtype"), {row.at("attrs")}};
}

std::vector<ProblemText> model_problems(std::string_view op) {
  std::vector<ProblemText> problems;
  for (const CsvRow& row : read_csv(kSharedData / "model-shapes.csv")) {
    if (row.at("op") == op) problems.push_back(problem_text(row));
  }
  return problems;
}

}  // namespace tiletune::test
