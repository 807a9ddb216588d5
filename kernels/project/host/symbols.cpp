#include "kernels/project/host/symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace tiletune::project {
namespace {

// Of the name at `at`, which may follow a class with template arguments.
bool is_qualified(const user::Tokens& source, std::size_t at) {
  return source.spell(at - (source.spell(at - 1, {"~"}) ? 3 : 2), {":", ":"});
}

bool opens_body(const user::Tokens& source, std::size_t name) {
  if (!source.spell(name + 1, {"("})) return false;
  std::size_t next = source.closing(name + 1) + 1;
  while (source[next].is_any({"const", "noexcept"})) ++next;
  return source[next].is_any({"{", ":", "="});
}

bool is_static(const user::Tokens& source, std::size_t name) {
  for (std::size_t at = name; at < source.size() && !source[at].is_any({";", "{", "}"}); --at) {
    if (source[at].text == "static") return true;
  }
  return false;
}

}  // namespace

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return text ? text.get() : symbol;
}

Symbol::Symbol(const std::string& mangled) {
  const std::string text = demangled(mangled);
  if (mangled.starts_with("_Z"))
    kind = text.find('(') != std::string::npos ? Kind::kFunction
           : mangled.starts_with("_ZT")        ? Kind::kClassTable
                                               : Kind::kVariable;
  const user::Tokens words(text);
  for (std::size_t i = 0, angles = 0; i < words.size(); ++i) {
    if (angles == 0 && words[i].is_any({"(", "["})) break;
    angles += words[i].text == "<" ? 1 : words[i].text == ">" && angles > 0 ? -1 : 0;
    if (angles != 0 || !words[i].is_word()) continue;
    scope = is_qualified(words, i) ? name : "";
    name = words[i].text;
  }
}

bool Symbol::is_defined_in(const user::Tokens& source) const {
  for (std::size_t i = 0; i < source.size(); ++i) {
    if (source[i].text != name || source[i].in_directive) continue;
    if (kind == Kind::kClassTable) {
      if (source.spell(i + 1, {":", ":"}) && opens_body(source, i + 3)) return true;
      continue;
    }
    const bool is_placed = is_qualified(source, i)
                               ? source[i - 3].is_any({scope, ">", ":"})
                               : source[i - 1].is_word() || source[i - 1].is_any({"*", "&", ">"});
    const bool is_variable = kind != Kind::kFunction && source[i + 1].is_any({"=", "{", "["});
    if (is_placed && (is_variable || opens_body(source, i)) && !is_static(source, i)) return true;
  }
  return false;
}

}  // namespace tiletune::project
