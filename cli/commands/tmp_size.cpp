#include "base/text.h"
#include "cli/problem_flags.h"
#include "results/report.h"
#include "results/views/table.h"

namespace tiletune::cli {
namespace {

class TmpSize final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"tmp-size", "Give the smallest and the largest temp buffer of one call",
            "tmp-size groupnorm --shape 2x16x8x8 --dtype f16 --groups 4"};
  }

  std::vector<Flag> flags() override { return problem_.followed_by({}); }

  Reply run(const Console& /*console*/) override {
    const OpPlanner& op = find_op(problem_.text.op).planner;
    const Problem problem = problem_.problem_for(op);
    const SharedDevice device = problem_.device_or(op.info().default_device);
    check_device(op, problem, *device);
    const TempSizes sizes = op.temp_sizes(problem, *device, problem_.only_budget());
    check_library_call(op.name(), *device);
    std::vector<Row> rows{
        {"", "sound", "vendor's"},
        {"min_bytes", with_commas(sizes.sound.min_bytes), with_commas(sizes.stock.min_bytes)},
        {"max_bytes", with_commas(sizes.sound.max_bytes), with_commas(sizes.stock.max_bytes)},
        {"live_nodes", sizes.live_nodes ? with_commas(*sizes.live_nodes) : "-"},
        {"extra_bytes", with_commas(sizes.extra_bytes)}};
    if (sizes.max_tile_elements)
      rows.push_back({"max_tile_elements", with_commas(*sizes.max_tile_elements)});
    return {temp_sizes_json(sizes), problem_line(problem, *device) + "\n\n" +
                                        format_table(rows, "lrr") + warning_lines(sizes.warnings)};
  }

 private:
  ProblemFlags problem_;
};

}  // namespace

std::unique_ptr<Command> tmp_size_command() { return std::make_unique<TmpSize>(); }

}  // namespace tiletune::cli
