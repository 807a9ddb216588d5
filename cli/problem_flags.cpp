#include "cli/problem_flags.h"

#include <fmt/format.h>
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "readers/device_file.h"
#include "readers/spec/kernel_spec.h"
#include "results/store/cache.h"

namespace tiletune::cli {

std::vector<Budget> parse_budgets(const std::vector<std::string>& lists, std::string_view field) {
  constexpr std::size_t kMostBudgets = 64;
  std::vector<Budget> budgets;
  for (const std::string& list : lists) {
    const std::vector<std::string_view> pieces = split(list, ",;");
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const auto is_digits = [&](std::size_t at) {
        return pieces[at].find_first_not_of("0123456789") == std::string::npos;
      };
      if (i > 0 && pieces[i].size() == 3 && is_digits(i) && pieces[0].size() <= 3 && is_digits(0) &&
          list.find(';') == std::string::npos && list.find(", ") == std::string::npos) {
        throw InputError(field, fmt::format("'{}' could be one size or several", list),
                         "Write one size without commas, and several with units, as in 128B,256B");
      }
      budgets.emplace_back(parse_byte_size(pieces[i], field));
    }
  }
  if (budgets.size() > kMostBudgets) {
    throw InputError(field,
                     fmt::format("{} budgets are more than {}", budgets.size(), kMostBudgets),
                     "Give fewer; the Pareto front covers every budget at once");
  }
  if (budgets.empty()) budgets.emplace_back();
  return budgets;
}

Budget ProblemFlags::only_budget() const {
  if (const std::vector<Budget> all = parse_budgets(budgets); all.size() == 1) return all[0];
  throw InputError("--stack-budget", "only tune takes several budgets", "Give one");
}

std::vector<Flag> AttributeFlags::flags() {
  return {{"--attr", "KEY=VALUE", "An attribute of the op; may be repeated", &attrs_},
          {"--groups", "N", "Short for --attr groups=N", &groups_},
          {"--expr", "TEXT", "What `formula` computes, such as 'y = silu(a) * b'", &expr_},
          {"--eps", "X", "Short for --attr eps=X", &eps_}};
}

std::vector<std::string> AttributeFlags::assignments() const {
  std::vector<std::string> all = attrs_;
  if (groups_) all.push_back("groups=" + *groups_);
  if (eps_) all.push_back("eps=" + *eps_);
  if (expr_) all.push_back("expr=" + *expr_);
  return all;
}

std::vector<Flag> ProblemFlags::followed_by(const std::vector<Flag>& own) {
  std::vector<Flag> flags{
      {"OP", "", "The op; `tiletune list ops` names them", &text.op},
      {"--shape", "AxBxC", "Extents, outermost first; : separates inputs", &shapes},
      {"--dtype", "TYPE", "f16, bf16, f32, i32, ...", &dtypes},
      {"--device", "NAME|FILE", "A built-in device or a device file (ascend910b1 for NPU ops)",
       &devices},
      {"--stack-budget", "SIZE,...", "Cap on the temp buffer, such as 16KiB (what UB has left)",
       &budgets},
      {"--scope", "operator|call", "Tensors in global memory, or in one core's UB (operator)",
       &text.scope},
      {"--l2", "cold|dirty|warm", "L2 is empty, as in a large model, or as in a loop (cold)",
       &text.l2}};
  const std::vector<Flag> attrs = attributes.flags();
  flags.insert(flags.begin() + 3, attrs.begin(), attrs.end());
  flags.insert(flags.end(), own.begin(), own.end());
  return flags;
}

Flag ProblemFlags::kernel_flag() {
  return {"--kernel", "SPEC", "Your own Ascend C kernel, in place of an op. It runs as native code",
          &kernel_spec};
}

Flag ProblemFlags::auto_sync_flag() {
  return {"--auto-sync", "on|off",
          "Whether your kernel's compiler adds barriers (as its spec says)", &auto_sync};
}

ProblemText ProblemFlags::whole_text() const {
  const auto is_nameless = [](const std::string& one) { return one.find('=') == one.npos; };
  for (const auto& [flag, value] : {std::pair{"--shape", &shapes}, {"--dtype", &dtypes}}) {
    if (std::ranges::count_if(*value, is_nameless) > 1)
      throw InputError(flag, "it is given twice", "Give it once, with : between the inputs");
    if (value->empty() || value->front().empty())
      throw InputError(flag, "it is required",
                       "Name the problem as in --shape 2x320x64x64 --dtype f16");
  }
  ProblemText whole = text;
  whole.shape = fmt::to_string(fmt::join(shapes, ":"));
  whole.dtype = fmt::to_string(fmt::join(dtypes, ":"));
  whole.attrs = attributes.assignments();
  return whole;
}

Problem ProblemFlags::problem_for(const OpPlanner& op) const {
  return make_problem(op, whole_text());
}

SharedDevice ProblemFlags::device_or(const std::string& usual) const {
  if (devices.size() > 1)
    throw InputError("--device", "one problem takes one device", "Give it once");
  return std::make_shared<Device>(load_device(devices.empty() ? usual : devices[0]));
}

std::unique_ptr<Subject> ProblemFlags::subject(
    bool keeps_builds, const std::map<std::string, std::string>& input_files) const {
  if (!kernel_spec) {
    if (auto_sync)
      throw InputError("--auto-sync", "it is for your own kernel",
                       "Leave it out, or give --kernel");
    const std::string usual_device = find_op(text.op).planner.info().default_device;
    const ProblemText whole = whole_text();
    SharedDevice device = device_or(usual_device);
    const Op& op = op_for(whole, device.get());
    return op.subject(make_problem(op.planner, whole), std::move(device));
  }
  if (!text.op.empty() || !shapes.empty() || !dtypes.empty() || !attributes.assignments().empty() ||
      parse_scope(text.scope) != Scope::kOperator)
    throw InputError("--kernel", "the spec says what the problem is",
                     "Leave out the op, --shape, --dtype, --attr and --scope");
  return read_kernel(
      *kernel_spec,
      {*device_or(device_of_spec(*kernel_spec)), parse_l2_state(text.l2),
       keeps_builds ? Cache::usual_folder() : std::nullopt, input_files,
       auto_sync ? std::optional(parse_switch(*auto_sync, "--auto-sync")) : std::nullopt});
}

bool is_device_file(const std::string& name_or_path) {
  std::error_code unknown;
  return std::ranges::count(builtin_device_names(), canonical(name_or_path)) == 0 &&
         std::filesystem::exists(name_or_path, unknown);
}

Device load_device(const std::string& name_or_path) {
  constexpr std::int64_t kMostBytes = 1 << 20;
  if (!is_device_file(name_or_path)) return builtin_device(name_or_path);
  return parse_device(read_file(name_or_path, kMostBytes), name_or_path);
}

}  // namespace tiletune::cli
