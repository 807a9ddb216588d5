#include "kernels/project/host/host_sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/project/host/symbols.h"
#include "kernels/project/layout/templates.h"

namespace tiletune::project {
namespace {

namespace fs = std::filesystem;
using Need = HostSource::Need;

constexpr std::string_view kTilingMacros = "IMPL_OP_OPTILING IMPL_OP";
constexpr std::string_view kClassMacros =
    "REGISTER_TILING_TEMPLATE REGISTER_OPS_TILING_TEMPLATE REGISTER_TILING_TEMPLATE_WITH_ARCH "
    "REGISTER_TILING_TEMPLATE_WITH_SOCVERSION REGISTER_TILING_TEMPLATE_NEW";
constexpr std::string_view kShapeMacros = "IMPL_OP_INFERSHAPE IMPL_OP";

// The first argument of each use of one of these macros.
std::vector<std::string> ops_given_to(const user::Tokens& tokens, std::string_view macros) {
  const std::vector<std::string_view> names = split(macros, " ");
  std::vector<std::string> ops;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.spell(i + 1, {"("}) && !tokens[i].in_directive &&
        std::ranges::count(names, tokens[i].text) != 0)
      ops.emplace_back(tokens[i + 2].text);
  }
  return ops;
}

bool includes_any(const user::Tokens& tokens, std::string_view starts) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view name = user::included_at(tokens, i);
    if (!name.empty() &&
        std::ranges::any_of(split(starts, " "), [&](auto one) { return name.starts_with(one); }))
      return true;
  }
  return false;
}

bool serves_the_runtime(const SourceTree::File& file) {
  return !file.names_any("OP_ADD TilingContext InferShapeContext") &&
         (file.names_any("aclOpExecutor aclTensor OpExecuteContext OP_TYPE_REGISTER "
                         "REGISTER_CUSTOM_OP REGISTER_PASS REG_FUSION_PASS main") ||
          includes_any(file.tokens, "opdev/ aclnn torch ATen/ pybind11/ fallback"));
}

bool only_infers(const SourceTree::File& file) {
  return !file.names_any("OP_ADD TilingContext IMPL_OP_OPTILING Tiling") &&
         file.names_any(
             "InferShapeContext InferDataTypeContext IMPL_OP_INFERSHAPE REG_OP "
             "COMMON_INFER_FUNC_REG INFER_FUNC_REG");
}

// Others' files are read only if they may matter, and may be in any state.
bool may_hold(const fs::path& path, std::string_view word) {
  std::error_code unknown;
  if (fs::file_size(path, unknown) > kMostSourceBytes || unknown) return false;
  try {
    const std::string text = peek_at_file(path, kMostSourceBytes);
    return text.find(word) != std::string::npos && text.find('\0') == std::string::npos;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

HostSources::HostSources(const Layout& layout, std::string_view op, SourceTree& tree)
    : layout_(layout), tree_(tree) {
  std::vector<fs::path> files = layout.host_files;
  leave_out_other_ops(op, files);
  for (const fs::path& path : files) {
    const SourceTree::File& file = tree_.file(path);
    if (serves_the_runtime(file)) continue;
    const std::vector<std::string> ops = ops_given_to(file.tokens, "OP_ADD");
    ops_.insert(ops_.end(), ops.begin(), ops.end());
    if (ops.empty() && layout.holds_for_other_chips(path))
      spare_.push_back(path);
    else
      own_.push_back({path, only_infers(file) ? Need::kWithNote : Need::kAlways});
  }
  for (const HostSource& source : own_) included_.merge(tree_.follow({source.path}).files);
  if (!included_name_any("OpDef OP_ADD"))
    throw InputError(layout.folder.string(), "its host code has no OpDef with OP_ADD",
                     "For a kernel that is launched directly, write a spec with `tiletune init`");
  is_spelt_ = !ops_.empty();
  if (!is_spelt_)
    ops_.emplace_back(op.empty() ? layout.folder.filename().string() : std::string(op));
  if (!layout.has_registers) refuse_if_for_later_chips();
  if (own_name_any("MultiCoreMatmulTiling MatmulApiTiling BatchMatmulTiling")) refuse_if_cube();
  if (!included_name_any("SetTiling")) borrow_registration(kTilingMacros, Need::kAlways);
  if (layout.has_registers) borrow_tiling_classes();
  if (!included_name_any("SetInferShape")) borrow_registration(kShapeMacros, Need::kWithNote);
  for (const HostSource& source : own_) taken_.insert(source.path);
}

void HostSources::leave_out_other_ops(std::string_view op, std::vector<fs::path>& files) {
  const auto ops_of = [&](const fs::path& path, std::string_view macros) {
    std::vector<std::string> ops = ops_given_to(tree_.file(path).tokens, macros);
    std::ranges::transform(ops, ops.begin(), letters_of);
    return ops;
  };
  const std::string wanted = letters_of(op);
  if (std::ranges::none_of(files, [&](const fs::path& path) {
        return std::ranges::count(ops_of(path, "OP_ADD"), wanted) != 0;
      }))
    return;
  std::erase_if(files, [&](const fs::path& path) {
    const auto ops = ops_of(path, "OP_ADD IMPL_OP IMPL_OP_OPTILING IMPL_OP_INFERSHAPE");
    const bool is_others = !ops.empty() && std::ranges::count(ops, wanted) == 0;
    if (is_others) spare_.push_back(path);
    return is_others;
  });
}

bool HostSources::own_name_any(std::string_view words) {
  return std::ranges::any_of(
      own_, [&](const HostSource& source) { return tree_.file(source.path).names_any(words); });
}

bool HostSources::included_name_any(std::string_view words) {
  return std::ranges::any_of(
      included_, [&](const fs::path& path) { return tree_.file(path).names_any(words); });
}

// One file often registers the functions of a whole family of ops, or those for all chips.
void HostSources::borrow_registration(std::string_view macros, Need need) {
  const auto registers = [&](const fs::path& path) {
    if (!may_hold(path, is_spelt_ ? ops_[0] : "IMPL_OP")) return false;
    // Most are of no use, so the tree is not to keep them.
    const SourceTree::File file(path);
    return std::ranges::count(ops_given_to(file.tokens, macros), letters_of(ops_[0]), letters_of) !=
           0;
  };
  if (std::ranges::any_of(own_, registers, &HostSource::path)) return;
  std::vector<fs::path> others = spare_;
  for (const auto& more :
       {tree_.repository().siblings_sources(), tree_.repository().shared_sources()})
    others.insert(others.end(), more.begin(), more.end());
  const auto found = std::ranges::find_if(others, registers);
  if (found != others.end()) own_.push_back({*found, need});
}

// Those for the chips with registers often lie in a sibling's file that nothing calls into.
void HostSources::borrow_tiling_classes() {
  for (const fs::path& path : tree_.repository().siblings_sources()) {
    if (std::ranges::count(own_, path, &HostSource::path) != 0 ||
        layout_.holds_for_other_chips(path) || !may_hold(path, ops_[0]))
      continue;
    const std::vector<std::string> ops = ops_given_to(SourceTree::File(path).tokens, kClassMacros);
    if (std::ranges::count(ops, ops_[0]) + std::ranges::count(ops, c_string(ops_[0])) != 0)
      own_.push_back({path, Need::kWithNote});
  }
}

void HostSources::refuse_if_for_later_chips() {
  if (own_name_any(R"("ascend950" "ascend910_95")") &&
      !included_name_any(R"("ascend910b" "ascend910_93" "ascend310p" "ascend310b" "ascend910" )"
                         "REGISTER_OP_AICORE_CONFIG"))
    throw NeedsRegisters(layout_.folder, "its OpDef is only for the Ascend 950");
}

HostSource HostSources::after_failure(HostSource source, const Includes& includes) {
  const SourceTree::File& file = tree_.file(source.path);
  const bool draws_on_later_chip = !missing_template(includes).empty();
  if (layout_.has_registers && draws_on_later_chip && source.need == Need::kAlways)
    throw InputError(source.path.string(),
                     fmt::format("it includes {}", missing_template(includes)), kTemplatesRemedy);
  if (source.need == Need::kAlways && draws_on_later_chip &&
      !file.names_any("OP_ADD IMPL_OP IMPL_OP_OPTILING"))
    source.need =
        file.text.find("REGISTER_") != std::string::npos ? Need::kWithNote : Need::kIfCalled;
  return source;
}

void HostSources::refuse_if_cube() {
  if (ops_.size() != 1) return;
  const fs::path kernel = layout_.kernel_file({snake_case(ops_[0])});
  for (const fs::path& path : tree_.follow({kernel}).files) {
    if (layout_.holds_for_other_chips(path)) continue;
    const user::Tokens& tokens = tree_.file(path).tokens;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].is_any({"REGIST_MATMUL_OBJ", "MatmulImpl", "Mmad", "Fixpipe", "MmadParams"}))
        throw InputError(
            fmt::format("{}:{}", path.string(), tokens[i].line),
            fmt::format("{} needs the cube unit, which is not emulated", tokens[i].text),
            "Choose a vector operator");
    }
  }
}

// The likeliest first: a source is mostly named after its header, or lies beside it.
std::vector<fs::path> HostSources::candidates(const std::set<fs::path>& included) const {
  std::vector<fs::path> found = spare_;
  std::set<fs::path> folders;
  for (const fs::path& header : included) {
    found.push_back(fs::path(header).replace_extension(".cpp"));
    found.push_back(fs::path(header).replace_extension(".cc"));
    for (fs::path folder = header; folder.has_relative_path(); folder = folder.parent_path()) {
      if (folder.filename() == "op_host") folders.insert(folder);
      if (folder.filename() == "pkg_inc") folders.insert(folder.parent_path() / kTemplateSources);
    }
  }
  folders.erase(layout_.folder / "op_host");
  const auto add = [&](const std::vector<fs::path>& more) {
    found.insert(found.end(), more.begin(), more.end());
  };
  for (const fs::path& folder : folders) add(sources_below(folder));
  add(tree_.repository().shared_sources());
  return found;
}

std::vector<HostSource> HostSources::defining(const std::vector<std::string>& symbols,
                                              const std::set<fs::path>& included) {
  std::vector<HostSource> found;
  if (symbols.empty()) return found;
  const std::vector<fs::path> all = candidates(included);
  const std::set<fs::path> earlier = taken_;
  for (const std::string& mangled : symbols) {
    const Symbol symbol(mangled);
    const bool is_others = layout_.is_for_other_chips(symbol.name + symbol.scope);
    const auto definer = std::ranges::find_if(all, [&](const fs::path& path) {
      if (is_others && layout_.holds_for_other_chips(path)) return false;
      return !earlier.contains(path) && may_hold(path, symbol.name) &&
             symbol.is_defined_in(tree_.file(path).tokens);
    });
    if (definer != all.end() && taken_.insert(*definer).second)
      found.push_back({*definer, Need::kIfCalled});
  }
  return found;
}

}  // namespace tiletune::project
