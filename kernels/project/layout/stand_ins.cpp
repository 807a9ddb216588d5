#include "kernels/project/layout/stand_ins.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "kernels/user/compile/library_index.h"
#include "kernels/user/compile/vendor_headers.h"
#include "kernels/user/source/host_code.h"

namespace tiletune::project {
namespace {

struct Part {
  std::string_view stem;  // in kernels/ascendc/framework/optional/
  std::string_view names;
};

// Repositories put these under many folders, so only a file's name counts.
constexpr auto kPartsByFile = std::to_array<Part>({
    {"system_log", "slog.h alog_pub.h dlog_pub.h log_types.h err_msg.h error_manager.h"},
    {"operator_log", "log.h"},
    {"repository_log",
     "op_log.h ops_log.h ops_error.h ops_err.h error_log.h error_util.h dfx_base.h math_log.h "
     "mc2_log.h"},
    {"arithmetic", "math_util.h"},
    {"chip_queries", "platform_util.h"},
    {"platform_manager", "platform_info.h platform_info_def.h platform_infos_def.h"},
    {"shapes", "shape_util.h"},
    {"constants", "const_util.h"},
    {"inference", "infershape_broadcast_util.h infershape_elewise_util.h infershape_reduce_util.h"},
    {"floats", "fp16.h bfloat16.h"},
    {"tiling_steps", "tiling_base_class.h tiling_base_util.h"},
    {"repository_tiling",
     "tiling_base.h tiling_util.h tiling_templates_registry.h math_tiling_templates_registry.h"},
    {"repository_keys", "tiling_key.h tiling_type.h"},
    {"template_keys", "template_argument.h"},
});

constexpr auto kPartsByName = std::to_array<Part>({
    {"operators",
     "REG_OP Operator TensorDesc IMPLEMT_COMMON_INFERFUNC IMPLEMT_INFERFUNC IMPLEMT_VERIFIER "
     "COMMON_INFER_FUNC_REG"},
    {"template_keys", "ASCENDC_TPL_ARGS_DECL"},
    {"platform_manager", "PlatformInfoManager"},
});

std::string path_of(std::string_view stem) {
  return fmt::format("kernels/ascendc/framework/optional/{}.h", stem);
}

std::string including(std::string_view stem) {
  return fmt::format("#include \"{}\"\n", path_of(stem));
}

}  // namespace

bool is_toolkits(std::string_view header) {
  constexpr std::string_view kStarts =
      "log/log.h op_common/ util/math_util.h util/platform_util.h util/shape_util.h base/ runtime/ "
      "opdev/ atvoss/ ascendc/ adv_api/ basic_api/ simt_api/ lib/ impl/ kernel_operator "
      "kernel_tiling tiling_api.h infershape_reduce_util.h";
  // Repositories keep helpers of their own in a folder of this name.
  if (header.starts_with("ge/")) return header.starts_with("ge/ge_");
  return user::is_host_header(header) || std::ranges::count(user::kUsualHeaders, header) != 0 ||
         std::ranges::any_of(split(kStarts, " "),
                             [&](std::string_view start) { return header.starts_with(start); });
}

std::optional<std::string> stand_in_for(std::string_view header) {
  if (header.find("atvoss/") != std::string::npos) return including("later_templates");
  const std::string_view file = header.substr(header.rfind('/') + 1);
  for (const Part& part : kPartsByFile) {
    if (std::ranges::count(split(part.names, " "), file) != 0) return including(part.stem);
  }
  return is_toolkits(header) ? std::optional<std::string>("") : std::nullopt;
}

std::set<std::string> parts_named_in(const user::Tokens& source) {
  user::LibraryIndex::Headers of_library;
  user::library_index().add_headers_for(source, true, of_library);
  std::set<std::string> parts = std::move(of_library.needed);
  std::erase_if(parts, [](const auto& path) { return !path.starts_with("kernels/ascendc/host/"); });
  for (const Part& part : kPartsByName) {
    for (const std::string_view name : split(part.names, " ")) {
      for (std::size_t i = 0; i < source.size(); ++i) {
        if (source[i].text == name) parts.insert(path_of(part.stem));
      }
    }
  }
  return parts;
}

}  // namespace tiletune::project
