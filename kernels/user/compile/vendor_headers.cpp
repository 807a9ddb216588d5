#include "kernels/user/compile/vendor_headers.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "kernels/user/source/host_code.h"

namespace tiletune::user {
namespace {

bool is_kernel_header(std::string_view path) {
  constexpr std::string_view kFolders =
      "adv_api basic_api inner_interface ascendc highlevel_api dav_c220 dav_m200 dav_m300";
  constexpr std::string_view kFamilies =
      "math activation normalization quantization reduce sort pad filter select index transpose "
      "matmul matrix hccl hcomm conv conv_backprop debug std";
  constexpr std::string_view kNameStarts =
      "kernel_operator kernel_struct_ kernel_utils_ kernel_vec_intf kernel_cube_intf kernel_api.h "
      "kernel_base_types kernel_macros kernel_event.h kernel_reg.h kernel_prof_trace "
      "template_argument.h matmul_intf.h";
  const auto is_among = [](std::string_view word, std::string_view list) {
    return std::ranges::count(split(list, " "), word) != 0;
  };
  const std::vector<std::string_view> parts = split(path, "/");
  if (parts.empty() || !path.ends_with(".h")) return false;
  const std::size_t family = parts.size() > 2 && is_among(parts[0], "lib utils") ? 1 : 0;
  return (parts.size() > 1 && is_among(parts[family], kFamilies)) ||
         std::ranges::any_of(parts, [&](auto part) { return is_among(part, kFolders); }) ||
         std::ranges::any_of(split(kNameStarts, " "),
                             [&](auto start) { return parts.back().starts_with(start); }) ||
         std::ranges::any_of(kUsualHeaders,
                             [&](auto usual) { return split(usual, "/").back() == parts.back(); });
}

// What they declare is there by its names, or is refused when a core gets to it.
bool is_for_register_chips(std::string_view path) {
  return std::ranges::any_of(
      split(
          "simt_api/ c_api/ tensor_api/ reg_compute/ micro_api/ kernel_reg_compute_ kernel_micro_ "
          "kernel_simt_ dav_3510/ dav_c310/",
          " "),
      [&](std::string_view start) { return path.starts_with(start); });
}

bool is_operator_base(std::string_view path) {
  return path == "op_kernel/math_util.h" || path == "op_kernel/platform_util.h";
}

}  // namespace

std::vector<FileText> stand_ins_for(const Sources& sources, const Features& chip) {
  std::set<std::string> paths;
  for (const Sources::File& file : sources.files()) {
    for (std::size_t i = 0; i < file.tokens.size() && !file.is_hosts; ++i) {
      const std::string_view path = included_at(file.tokens, i);
      const bool stays_inside = !path.starts_with('/') && path.find("..") == std::string::npos;
      if (!path.empty() && stays_inside && !path.ends_with('/') && !file.includes.contains(i + 2) &&
          (is_kernel_header(path) || is_host_header(path) || is_operator_base(path) ||
           (chip.vector_registers != 0 && is_for_register_chips(path))))
        paths.emplace(path);
    }
  }
  std::vector<FileText> files;
  for (const std::string& path : paths) {
    files.push_back({path, is_operator_base(path)
                               ? "#include \"kernels/ascendc/lib/language/operator_base.h\"\n"
                               : ""});
  }
  return files;
}

}  // namespace tiletune::user
