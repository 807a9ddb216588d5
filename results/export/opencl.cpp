#include <fmt/format.h>

#include "base/errors.h"
#include "kernels/gpu/program.h"
#include "results/export/exports.h"

namespace tiletune {
namespace {

class OpenClExport {
 public:
  void add(const Winner& winner, const Deployment::OpenCl& opencl) {
    const Json& result = *winner.result;
    if (!winner.as_drop_in) return add_launches(result, *opencl.copy, opencl.tiling);
    const gpu::VendorFile& file = opencl.vendor_file.value();
    texts_.try_emplace(file.name, file.header).first->second += file.rows;
    drop_ins_ += fmt::format("    {}: {}\n", c_string(title_of(result)),
                             c_string(to_string(winner.candidate.knobs)));
  }

  std::vector<FileText> files() {
    if (problems_.empty())
      throw InputError("--as", "the report has no tiling for a GPU",
                       "For NPU ops use --as header or ascendc");
    std::vector<FileText> all{
        {"launches.json", as_json_text(problems_)},
        {"launches.h", filled_template("launches.h", {{"ARRAYS", arrays_}, {"ROWS", rows_}})},
        {"host.c", filled_template("host.c", {})},
        {"README.md", filled_template("opencl.md", {{"DROP_INS", drop_ins_}})}};
    for (const auto& [name, text] : texts_) all.push_back({name, text});
    return all;
  }

 private:
  void add_launches(const Json& result, const gpu::Copy& copy, const gpu::Tiling& tiling) {
    const std::size_t number = problems_.size();
    gpu::Numbers bytes{copy.destination.stored_elements * size_bytes(copy.destination.dtype)};
    for (const gpu::Buffer& source : copy.sources)
      bytes.push_back(source.stored_elements * size_bytes(source.dtype));
    Json launches = Json::array();
    arrays_ += fmt::format(
        "static const size_t bytes_{0}[] = {{{1}}};\nstatic const struct launch launches_{0}[] = "
        "{{\n",
        number, fmt::join(bytes, ", "));
    for (const gpu::Launch& launch : tiling.launches) {
      texts_.try_emplace(launch.kernel + ".cl", gpu::source_of(launch.kernel));
      launches.push_back({{"kernel", launch.kernel},
                          {"file", launch.kernel + ".cl"},
                          {"build_options", launch.option_text()},
                          {"global", launch.whole_groups()},
                          {"local", launch.local == gpu::kAutomatic ? Json() : Json(launch.local)},
                          {"first_input", launch.inputs.begin},
                          {"inputs", launch.inputs.size()},
                          {"arguments", launch.arguments}});
      arrays_ += fmt::format(
          "    {{\"{0}\", \"{0}.cl\", {1},\n     {{{2}}}, {{{3}}}, {4}, {5}, {6}, {{{7}}}}},\n",
          launch.kernel, c_string(launch.option_text()), fmt::join(launch.whole_groups(), ", "),
          fmt::join(launch.local, ", "), launch.inputs.begin, launch.inputs.size(),
          launch.arguments.size(),
          fmt::join(launch.arguments.empty() ? gpu::Numbers{0} : launch.arguments, ", "));
    }
    arrays_ += "};\n";
    rows_ += fmt::format("    {{{0}, {1}, bytes_{2}, {3}, launches_{2}}},\n",
                         c_string(title_of(result)), bytes.size(), number, tiling.launches.size());
    problems_.push_back({{"problem", result["problem"]},
                         {"device", result["device"]},
                         {"buffer_bytes", bytes},
                         {"launches", launches}});
  }

  Json problems_ = Json::array();
  std::map<std::string, std::string> texts_;
  std::string arrays_;
  std::string rows_;
  std::string drop_ins_;
};

}  // namespace

std::vector<FileText> export_opencl(const std::vector<Winner>& winners) {
  OpenClExport all;
  for (const Winner& winner : winners) {
    if (winner.deployment.opencl) all.add(winner, *winner.deployment.opencl);
  }
  return all.files();
}

}  // namespace tiletune
