#include "results/export/npu/parts.h"

#include "base/embedded.h"
#include "base/text.h"

namespace tiletune {

ExportedOp::ExportedOp(const Winner& first)
    : info(first.subject->planner().info()),
      sources(first.deployment.ascendc->kernels->sources(info, first.subject->device.features(),
                                                         first.subject->problem)),
      winners{&first} {}

std::string ExportedOp::type() const {
  std::string joined;
  for (const std::string_view word : split(info.name, "_"))
    joined.append(upper_case(std::string(word.substr(0, 1)))).append(word.substr(1));
  return joined + "Custom";
}

bool ExportedOp::has_sources_of(const ExportedOp& other) const {
  const auto traits = [](const KernelSources& s) {
    return std::tie(s.variant, s.interface.combinations, s.kernel.definitions, s.kernel.setup,
                    s.kernel.run, s.host.describe, s.host.checks);
  };
  return traits(sources) == traits(other.sources);
}

void visit_source(std::string_view path, std::set<std::string>& seen,
                  const std::function<void(std::string_view, std::string_view)>& visit) {
  if (path.find('/') == std::string_view::npos || !seen.emplace(path).second) return;
  for (const std::string_view line : split(embedded_text(path), "\n")) {
    if (line.starts_with("#include \"")) visit_source(split(line, "\"")[1], seen, visit);
  }
  visit(path, embedded_text(path));
}

std::string pasted_source(std::string_view path, std::set<std::string>& seen) {
  std::string kept;
  visit_source(path, seen, [&](std::string_view /*path*/, std::string_view text) {
    for (std::size_t end = text.find('\n'); end != std::string_view::npos;
         text.remove_prefix(end + 1), end = text.find('\n')) {
      const bool is_second_gap = end == 0 && kept.ends_with("\n\n");
      if (!text.starts_with("#include \"") && !text.starts_with("#pragma once") && !is_second_gap)
        kept += text.substr(0, end + 1);
    }
    kept += '\n';
  });
  return kept;
}

std::string indented(std::string_view lines, std::size_t spaces) {
  std::string text(spaces, ' ');
  for (const char letter : lines) {
    text += letter;
    if (letter == '\n') text.append(spaces, ' ');
  }
  return text;
}

}  // namespace tiletune
