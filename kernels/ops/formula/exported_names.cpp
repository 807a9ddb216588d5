#include "kernels/ops/formula/exported_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace tiletune::formula {
namespace {

bool is_taken(const std::string& name) {
  constexpr std::string_view kTaken =
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl "
      "concept const const_cast consteval constexpr constinit continue decltype default delete do "
      "double dynamic_cast else enum explicit export extern false float for friend goto if inline "
      "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private "
      "protected public register reinterpret_cast requires return short signed sizeof static "
      "static_assert static_cast struct switch template this thread_local throw true try typedef "
      "typeid typename typeof union unsigned using virtual void volatile while xor xor_eq "
      "as assert async await def del elif except finally from global import in is lambda nonlocal "
      "pass raise with yield "
      "char8_t char16_t char32_t wchar_t size_t uint8_t uint64_t errno linux unix stderr stdin "
      "stdout half block_idx block_num "
      "at data executor op stream tiling torch workspace";
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const bool may_be_macro = name.starts_with('_') || name.find("__") != std::string::npos ||
                            (name.size() > 2 && std::ranges::any_of(name, is_capital));
  return may_be_macro || name.starts_with("co_") || name.starts_with("tensor_") ||
         name.starts_with("tiletune") || std::ranges::count(split(kTaken, " "), name) != 0;
}

}  // namespace

void make_names_exportable(fused::Recipe& recipe) {
  // The vendor's build makes a macro of each name, in capitals.
  std::set<std::string> macros;
  for (std::size_t place = 0; auto* tensors : {&recipe.inputs, &recipe.outputs}) {
    for (fused::Tensor& tensor : *tensors) {
      if (is_taken(tensor.name) || !macros.insert(upper_case(tensor.name)).second)
        tensor.name = fmt::format("tensor_{}", place);
      ++place;
    }
  }
}

}  // namespace tiletune::formula
