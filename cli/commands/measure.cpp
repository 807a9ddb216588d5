#include <fmt/core.h>

#include "base/errors.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/recheck/measured.h"
#include "cli/recheck/proof.h"
#include "results/export/exports.h"

namespace tiletune::cli {
namespace {

// The last line of the output, as in "12.5" or "12.5 us".
std::optional<double> microseconds_in(std::string_view output) {
  std::string_view line = split(trim(output), "\n").back();
  if (line.ends_with("us")) line.remove_suffix(2);
  const auto value = to_real(line);
  return value > 0 && value < 1e12 ? value : std::nullopt;
}

class Measure final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"measure", "Time a report's finalists on real hardware, and rank them by that",
            "measure out/report.json --out measured/"};
  }

  std::vector<Flag> flags() override {
    return {{"REPORT", "", "A report; `tune --top N` sets how many finalists it has", &path_, true},
            {"--opencl-device", "N|NAME",
             "For GPU ops; `tiletune list devices` shows them (the first)", &device_},
            {"--command", "CMD", "For NPU ops: it gets a config file, and prints microseconds last",
             &command_},
            {"--timeout", "60s", "How long the command may take for one config", &timeout_},
            {"--runs", "N", "Timed runs of each finalist (21 on OpenCL, 1 of a command)", &runs_},
            {"--out", "DIR", "Write the re-ranked report's files there", &out_},
            force_flag(force_)};
  }

  Reply run(const Console& console) override {
    Outputs outputs(force_);
    Json report = read_report(path_);
    if (!report.contains("totals"))
      throw InputError(path_, "it holds only the chosen configs", "Give the report.json");
    std::vector<Restored> problems;
    for (Json& result : report["results"]) {
      const Restored& restored = problems.emplace_back(report, result);
      // Or the command might time a kernel that is no longer the one that was tuned.
      if (!restored.subject->hash_covers_all()) prove_winners(restored, result, outputs);
    }
    ReportFolder folder(out_, outputs);
    bool any = false;
    for (auto next = problems.begin(); Json & result : report["results"]) {
      const Restored& restored = *next++;
      if (result["best"].is_null()) continue;
      const Deployment best = restored.subject->deployment(restored.candidate(result["best"]));
      if (!command_ && !best.opencl) continue;
      console.err << "Measuring " << title_of(result) << "\n";
      try {
        give_up_if_late(Purpose::kSearch);
        Json measured = result;
        command_ ? by_command(measured, restored)
                 : on_opencl(measured, restored, *best.opencl->copy);
        result = std::move(measured);
      } catch (const Stopped&) {
        if (!any) throw;
        break;
      }
      any = true;
    }
    if (!any)
      throw InputError("--command", "the report has no tiling for a GPU",
                       "Give the command that times a config on your NPU");
    const bool by_weight = false;
    Json measured =
        report_of(report["devices"], std::move(report["results"]), report["skipped"], by_weight);
    if (report.contains("shards")) measured["shards"] = report["shards"];
    return reply_with(std::move(measured), folder, Ending::kMaybeCutShort, console);
  }

 private:
  [[nodiscard]] int runs(int usual) const {
    return runs_ ? static_cast<int>(parse_count(*runs_, "--runs", 10'000)) : usual;
  }

  // The file's name reaches the shell as an argument, never as text of the command.
  void by_command(Json& result, const Restored& restored) const {
    const ScratchFolder folder;
    const std::chrono::duration<double> limit(parse_seconds(timeout_, "--timeout"));
    std::string script = *command_;
    const std::size_t slot = script.find("{}");
    slot == std::string::npos ? script.append(" \"$1\"") : script.replace(slot, 2, "\"$1\"");
    const Json context{{"problem", result["problem"]}, {"device", result["device"]}};
    const auto stopwatch = [&](const Candidate& candidate, const Json& entry) {
      Json config = context;
      for (const char* key : {"knobs", "tiling", "drop_in", "block_dim", "tiling_key",
                              "workspace_bytes", "stack_bytes"})
        config[key] = entry.at(key);
      const std::optional<Members> members = restored.subject->planner().members(candidate);
      if (members) config["tiling_file"] = folder / "tiling.bin";
      write_atomically({{folder / "config.json", as_json_text(config)},
                        {folder / "tiling.bin", members ? members->bytes : ""}});
      gpu::Measurement measurement;
      for (int run = runs(1); run > 0; --run) {
        const Exited exited =
            run_program({"/bin/sh", "-c", script, "sh", folder / "config.json"}, limit);
        const auto us = microseconds_in(exited.output);
        if (!exited.failure.empty())
          return gpu::Measurement{
              {},
              fmt::format("{}; it said '{}'", exited.failure, trim(exited.errors).substr(0, 200))};
        if (!us)
          return gpu::Measurement{
              {}, "the last line that the command printed is no number of microseconds"};
        measurement.times_us.push_back(*us);
      }
      std::ranges::sort(measurement.times_us);
      return measurement;
    };
    measure_result(result, restored, stopwatch, "by your command");
  }

  [[nodiscard]] std::size_t chosen(const std::vector<gpu::Present>& present) const {
    if (present.empty()) {
      throw InputError("OpenCL", "no driver is installed",
                       "Install your GPU's (intel-opencl-icd, nvidia-opencl-icd, or the Mali's), "
                       "or pocl-opencl-icd to run on the CPU");
    }
    for (std::size_t i = 0; i < present.size(); ++i) {
      const bool by_name =
          !to_integer(device_) &&
          canonical(present[i].name + present[i].platform).find(canonical(device_)) !=
              std::string::npos;
      if (by_name || to_integer(device_) == i64(i)) return i;
    }
    throw InputError("--opencl-device", fmt::format("'{}' matches none", device_),
                     "See `tiletune list devices`");
  }

  void on_opencl(Json& result, const Restored& restored, const gpu::Copy& copy) const {
    constexpr int kUsualRuns = 21;
    const std::vector<gpu::Present> present = gpu::opencl_devices();
    const std::size_t device = chosen(present);

    gpu::Bench bench(device, copy, false);
    measure_result(
        result, restored,
        [&](const Candidate& candidate, const Json&) {
          return bench.measure(gpu::tiling_of(candidate), runs(kUsualRuns));
        },
        fmt::format("on {}, with every output checked", present[device].name));
    result["measured"]["device"] = present[device].name;
    if (const gpu::Measurement plain = bench.measure_plain_copy(runs(kUsualRuns));
        plain.failure.empty()) {
      result["measured"]["plain_copy_us"] = plain.median_us();
      result["measured"]["summary"] =
          fmt::format("{} The driver copies as many bytes in {:.2f} us.",
                      text_of(result["measured"]["summary"]), plain.median_us());
    }
  }

  std::string path_;
  std::string device_ = "0";
  std::string timeout_ = "60s";
  std::optional<std::string> command_, runs_, out_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> measure_command() { return std::make_unique<Measure>(); }

}  // namespace tiletune::cli
