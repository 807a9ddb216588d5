#include "kernels/project/host/linking.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/project/host/objects.h"
#include "kernels/project/host/symbols.h"

namespace tiletune::project {
namespace {

using user::kMostCompiledBytes;

struct Duplicate {
  std::string_view name;
  std::string_view place;
  std::string_view first_place;
};

// GNU ld says "FILE:LINE: multiple definition of `NAME'; OBJECT:FILE:LINE: first defined here".
std::vector<Duplicate> duplicates_in(std::string_view errors) {
  constexpr std::string_view kTwice = ": multiple definition of `";
  const auto place_in = [](std::string_view text) {
    for (const std::string_view before : {"ld: ", ".host.o:"}) {
      if (const std::size_t at = text.find(before); at != std::string::npos)
        text.remove_prefix(at + before.size());
    }
    return text;
  };
  std::vector<Duplicate> found;
  for (const std::string_view line : split(errors, "\n")) {
    const std::size_t at = line.find(kTwice);
    const std::size_t end = line.rfind("'; ");
    if (at == std::string::npos || end == std::string::npos) continue;
    found.push_back({line.substr(at + kTwice.size(), end - at - kTwice.size()),
                     place_in(line.substr(0, at)),
                     place_in(line.substr(end + 3, line.rfind(": first") - end - 3))});
  }
  return found;
}

// The vendor's build makes one library of the OpDef, one of InferShape and one of the tiling. So a
// header may define a function for each.
void run_linker(std::vector<std::string> arguments, const ScratchFolder& work,
                const Layout& layout) {
  Exited exited = user::Compiler::run(arguments, work);
  const std::vector<Duplicate> duplicates = duplicates_in(exited.errors);
  for (const Duplicate& one : duplicates) {
    if (resolved(one.place) != resolved(one.first_place))
      throw InputError(one.place,
                       fmt::format("the host code does not link: {} is also defined at {}",
                                   one.name, one.first_place),
                       "Make one of them static, or remove it");
  }
  arguments.emplace_back("-Wl,--allow-multiple-definition");
  if (!duplicates.empty()) exited = user::Compiler::run(arguments, work);
  if (!exited.failure.empty())
    throw InputError(
        (layout.folder / "op_host").string(),
        fmt::format("the host code does not link: {}", trim(exited.errors).substr(0, 400)),
        "Correct it");
}

// Those of the system's libraries have a version, after an @.
std::string undefined_in(const std::string& library) {
  const Exited listed =
      run_program({"nm", "--dynamic", "--undefined-only", library}, std::chrono::seconds(20));
  if (!listed.failure.empty()) throw InputError("nm", listed.failure, "Install binutils");
  std::string symbols;
  for (const std::string_view line : split(listed.output, "\n")) {
    const std::string_view entry = trim(line);
    if (entry.starts_with("U ") && user::is_identifier(entry.substr(2)))
      symbols += fmt::format("{}\n", entry.substr(2));
  }
  return symbols;
}

}  // namespace

Linked link_host(const std::vector<std::string>& objects, const Layout& layout,
                 const user::Compiler& compiler) {
  const std::uint64_t hash = stable_hash(fmt::to_string(fmt::join(objects, " ")));
  Linked linked{compiler.place_for(hash, ".host.so"), {}};
  const std::string list = compiler.place_for(hash, ".undefined");
  if (access(linked.library.c_str(), R_OK) != 0 || access(list.c_str(), R_OK) != 0) {
    const ScratchFolder work;
    std::vector<std::string> arguments{"-shared", "-Wl,-Bsymbolic,--wrap=exit", "-o",
                                       work / "host.so", answering_object(compiler)};
    arguments.insert(arguments.end(), objects.begin(), objects.end());
    run_linker(arguments, work, layout);
    write_atomically({{linked.library, peek_at_file(work / "host.so", kMostCompiledBytes)},
                      {list, undefined_in(work / "host.so")}});
  }
  const std::string symbols = peek_at_file(list, kMostCompiledBytes);
  for (const std::string_view symbol : split(symbols, "\n")) {
    if (!symbol.empty()) linked.undefined.emplace_back(symbol);
  }
  return linked;
}

// A variable gets no stand-in, since it would be read without a word. The loader names it.
std::filesystem::path with_traps(const Linked& linked, std::vector<std::string> objects,
                                 const Layout& layout, const user::Compiler& compiler) {
  constexpr int kTableEntries = 64;
  std::string traps;
  for (std::size_t i = 0; const std::string& symbol : linked.undefined) {
    const Symbol::Kind kind = Symbol(symbol).kind;
    const std::string trap = fmt::format("trap{}", i++);
    const std::string body = fmt::format("{{ tiletune_undefined(\"{}\"); }}", symbol);
    if (kind == Symbol::Kind::kFunction)
      traps += fmt::format("void {0}() asm(\"{1}\");\nvoid {0}() {2}\n", trap, symbol, body);
    if (kind == Symbol::Kind::kClassTable)
      traps += fmt::format("void {0}() {2}\nvoid (*{0}s[])() asm(\"{1}\") = {{{3}}};\n", trap,
                           symbol, body, fmt::join(std::vector(kTableEntries, trap), ", "));
  }
  if (traps.empty()) return linked.library;
  objects.push_back(
      object_from("extern \"C\" void tiletune_undefined(const char*);\n" + traps, compiler));
  return link_host(objects, layout, compiler).library;
}

}  // namespace tiletune::project
