// From a name, as any framework spells it, to an op.
#include <algorithm>
#include <map>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/op.h"

namespace tiletune {
namespace {

// "aten::log_softmax", "aclnnLogSoftmax" and "torch.nn.LogSoftmax" all give "logsoftmax".
std::string bare_name(std::string_view typed) {
  std::string name = canonical(typed);
  if (name.starts_with("torch.ops.") && std::ranges::count(name, '.') > 3)
    name.erase(name.rfind('.'));  // an overload, such as .default
  name.erase(0, name.rfind(':') + 1);
  name.erase(0, typed.find("::") == std::string_view::npos ? name.rfind('.') + 1 : 0);
  name = name.substr(0, name.find('.'));
  for (const std::string_view prefix : {"aclnn", "inplace", "npu_"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  std::erase(name, '_');
  return name;
}

std::vector<std::string> other_names(const OpInfo& op) {
  std::vector<std::string> names = op.aliases;
  for (const ProfilerType& type : op.profiler_types) names.push_back(type.name);
  if (op.name.ends_with("_op")) names.push_back(op.name.substr(0, op.name.size() - 3));
  return names;
}

const std::map<std::string, std::vector<const Op*>>& by_bare_name() {
  static const auto kIndex = [] {
    std::map<std::string, std::vector<const Op*>> index;
    for (const Op& op : all_ops()) {
      std::vector<std::string> names = other_names(op.planner.info());
      names.push_back(op.planner.name());
      for (const std::string& name : names) {
        std::vector<const Op*>& ops = index[bare_name(name)];
        if (std::ranges::count(ops, &op) == 0) ops.push_back(&op);
      }
    }
    return index;
  }();
  return kIndex;
}

// The one whose own name it is, then those for an NPU, and library calls last.
std::vector<const Op*> ops_named(std::string_view name) {
  const auto found = by_bare_name().find(bare_name(name));
  if (found == by_bare_name().end()) return {};
  std::vector<const Op*> ops = found->second;
  std::ranges::stable_sort(ops, {}, [own = canonical(name)](const Op* op) {
    const OpInfo& info = op->planner.info();
    return std::tuple(info.name != own, !info.library_function.empty(), !info.uses_ub);
  });
  return ops;
}

bool has_types_and_attributes(const OpInfo& op, const ProblemText& text) {
  std::set<DType> types;
  for (const std::string_view piece : split(text.dtype, ":")) {
    const auto type = dtype_named(piece.substr(piece.find('=') + 1));
    if (!type || std::ranges::count(op.dtypes, *type) == 0) return false;
    types.insert(*type);
  }
  const auto is_known = [&](const std::string& assignment) {
    const std::string key = canonical(assignment.substr(0, assignment.find('=')));
    return std::ranges::any_of(
        op.attributes, [&](const Parameter& one) { return one.name == key || one.alias == key; });
  };
  return (types.size() == 1 || op.mixes_dtypes) &&
         std::ranges::all_of(assignments_in(text.attrs), is_known);
}

}  // namespace

const Op* tunable(std::string_view name) {
  const std::vector<const Op*> ops = ops_named(name);
  return ops.empty() ? nullptr : ops[0];
}

const Op& find_op(std::string_view name) {
  if (const Op* op = tunable(name)) return *op;
  std::vector<std::string> known;
  for (const Op& op : all_ops()) known.push_back(op.planner.name());
  throw InputError("op", name.empty() ? "it is missing" : fmt::format("'{}' is unknown", name),
                   suggest(name, known, "See `tiletune list ops`"));
}

const Op& op_for(const ProblemText& text, const Device* device) {
  std::vector<const Op*> ops = ops_named(text.op);
  if (ops.size() < 2) return find_op(text.op);
  const std::string typed(trim(text.op));
  const auto is_spelt_so = [&](const Op* op) {
    return std::ranges::count(other_names(op->planner.info()), typed) != 0;
  };
  if (typed != canonical(typed) && std::ranges::any_of(ops, is_spelt_so)) {
    std::erase_if(ops, [&](const Op* op) {
      return !op->planner.info().library_function.empty() && !is_spelt_so(op);
    });
  }
  const auto taker = std::ranges::find_if(ops, [&](const Op* op) {
    const OpInfo& info = op->planner.info();
    return (device == nullptr || info.runs_on(*device)) && has_types_and_attributes(info, text);
  });
  return taker != ops.end() ? **taker : *ops[0];
}

}  // namespace tiletune
