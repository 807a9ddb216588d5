#include "cli/problem_flags.h"

#include "planner/device_file.h"
#include "planner/errors.h"
#include "planner/text.h"
#include "results/files.h"

namespace tiletune::cli {
namespace {

constexpr std::size_t kMostBudgets = 64;

std::vector<Budget> parse_budgets(const std::vector<std::string>& lists) {
  constexpr std::string_view kField = "--stack-budget";
  std::vector<Budget> budgets;
  for (const std::string& list : lists) {
    const std::vector<std::string_view> pieces = split(list, ",;");
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const auto is_digits = [&](std::size_t at) {
        return pieces[at].find_first_not_of("0123456789") == std::string::npos;
      };
      if (i > 0 && pieces[i].size() == 3 && is_digits(i) && pieces[0].size() <= 3 && is_digits(0) &&
          list.find(';') == std::string::npos && list.find(", ") == std::string::npos) {
        throw InputError(kField, fmt::format("'{}' could be one size or several", list),
                         "Write one size without commas, and several with units, as in 128B,256B");
      }
      budgets.emplace_back(parse_byte_size(pieces[i], kField));
    }
  }
  if (budgets.size() > kMostBudgets) {
    throw InputError(kField,
                     fmt::format("{} budgets are more than {}", budgets.size(), kMostBudgets),
                     "Give fewer; the Pareto front covers every budget at once");
  }
  if (budgets.empty()) budgets.emplace_back();
  return budgets;
}

}  // namespace

Budget Question::only_budget() const {
  if (budgets.size() == 1) return budgets[0];
  throw InputError("--stack-budget", "only tune takes several budgets", "Give one");
}

std::vector<Flag> ProblemFlags::followed_by(const std::vector<Flag>& own) {
  std::vector<Flag> flags{
      {"OP", "", "The op; `tiletune list ops` names them", &text_.op, true},
      {"--shape", "AxBxC", "Extents, outermost first", &text_.shape, true},
      {"--dtype", "TYPE", "f16, bf16, f32 or i32", &text_.dtype, true},
      {"--attr", "KEY=VALUE", "An attribute of the op; may be repeated", &text_.attrs},
      {"--groups", "N", "Short for --attr groups=N", &groups_},
      {"--eps", "X", "Short for --attr eps=X", &eps_},
      {"--device", "NAME|FILE", "A built-in chip or a device file (ascend910b1)", &device_},
      {"--stack-budget", "SIZE,...", "Cap on the temp buffer, such as 16KiB (what UB has left)",
       &budgets_},
      {"--scope", "operator|call", "Tensors in global memory, or in one core's UB (operator)",
       &text_.scope},
      {"--l2", "cold|warm", "A step of a model, or a benchmark loop (cold)", &text_.l2}};
  flags.insert(flags.end(), own.begin(), own.end());
  return flags;
}

Request ProblemFlags::read() const {
  const Op& op = find_op(text_.op);
  return {read_for(op.planner), op};
}

Question ProblemFlags::read_for(const SizedOp& op) const {
  ProblemText text = text_;
  if (groups_) text.attrs.push_back("groups=" + *groups_);
  if (eps_) text.attrs.push_back("eps=" + *eps_);
  return {make_problem(op, text), load_device(device_), parse_budgets(budgets_)};
}

Device load_device(const std::string& name_or_path) {
  constexpr std::int64_t kMostBytes = 1 << 20;
  std::error_code unknown;
  if (std::ranges::count(builtin_device_names(), canonical(name_or_path)) != 0 ||
      !std::filesystem::exists(name_or_path, unknown)) {
    return builtin_device(name_or_path);
  }
  return parse_device(read_file(name_or_path, kMostBytes), name_or_path);
}

}  // namespace tiletune::cli
