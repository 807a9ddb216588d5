#include "readers/models/onnx/rules.h"

#include <algorithm>

#include "base/text.h"

namespace tiletune::net {

void apply_rule(Step& step) {
  static const auto kByType = [] {
    std::map<std::string_view, void (*)(Step&)> all;
    for (const auto& family : {arithmetic_rules(), view_rules(), movement_rules(), row_rules(),
                               image_rules(), matrix_rules()}) {
      for (const Rule& rule : family) {
        for (const std::string_view type : split(rule.types, " ")) all[type] = rule.apply;
      }
    }
    return all;
  }();
  require(kByType.contains(step.type), "tiletune has no such op");
  require(!step.outputs.empty());
  kByType.at(step.type)(step);
}

bool is_among(const std::string& type, std::string_view types) {
  return std::ranges::count(split(types, " "), type) != 0;
}

bool is_reshape(const std::string& type) {
  return is_among(type, "Flatten Identity Reshape Squeeze Unsqueeze");
}

const char* why_not_vector_work(const std::string& type) {
  static const std::vector<Rule> kOnMatrices = matrix_rules();
  if (type.ends_with("Attention"))
    return "attention is cube work, and tiletune tunes vector kernels";
  if (type.find("Conv") != std::string::npos && type.find("::") == std::string::npos)
    return "a convolution is cube work, and tiletune tunes vector kernels";
  const auto has_it = [&](const Rule& rule) { return is_among(type, rule.types); };
  return std::ranges::any_of(kOnMatrices, has_it)
             ? "matmul is cube work, and tiletune tunes vector kernels"
             : nullptr;
}

}  // namespace tiletune::net
