#include "kernels/user/compile/builds.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "base/text.h"
#include "kernels/user/compile/diagnosis.h"
#include "kernels/user/source/arithmetic.h"

namespace tiletune::user {
namespace {

// For kernels/ascendc/pointer_hooks.h, and to trap an index beyond an array.
constexpr std::array kInstrumenting{"-fsanitize=thread,bounds",
                                    "-fsanitize-undefined-trap-on-error",
                                    "--param=tsan-instrument-func-entry-exit=0",
                                    "-fno-threadsafe-statics",
                                    "-fno-builtin-memcpy",
                                    "-fno-builtin-memmove",
                                    "-fno-builtin-memset",
                                    "-ffunction-sections",
                                    "-fdata-sections"};
// Each core gets a copy of the variables. So they lie in one segment (no RELRO), and those of host
// code are dropped. The lines of dropped code then start at address 0, so the rest lies far above.
constexpr const char* kLinking =
    "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,-z,norelro,--gc-sections,-Ttext=0x1000000";

// The prerequisites in a rule that the compiler wrote for make, which escapes spaces, # and $.
std::vector<std::filesystem::path> prerequisites_in(std::string_view rule) {
  std::vector<std::filesystem::path> paths;
  std::string word;
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view two = rule.substr(at, 2);
    if (two == "\\ " || two == "\\#" || two == "$$") {
      word += rule[++at];
    } else if (rule[at] != ' ' && rule[at] != '\n' && two != "\\\n") {
      word += rule[at];
    } else if (!word.empty()) {
      paths.emplace_back(std::exchange(word, {}));
    }
  }
  return paths;
}

}  // namespace

Builds::Builds(const Spec& spec, const Sources& sources, Generation generation,
               const std::optional<std::filesystem::path>& cache)
    : spec_(spec), sources_(sources), generation_(generation), compiler_(cache) {}

const Build& Builds::of(const std::string& defines) {
  std::unique_lock all(mutex_);
  Slot& slot = slots_[defines];
  all.unlock();
  const std::lock_guard one(slot.mutex);
  if (!slot.build) slot.build = compile(defines);
  return *slot.build;
}

std::set<std::filesystem::path> Builds::headers_read() {
  const std::lock_guard all(mutex_);
  std::set<std::filesystem::path> headers;
  for (auto& [defines, slot] : slots_) {
    const std::lock_guard one(slot.mutex);
    if (slot.build) headers.insert(slot.build->headers.begin(), slot.build->headers.end());
  }
  return headers;
}

std::string Builds::library_includes(const std::string& defines) const {
  std::set<std::string> headers;
  library_.add_headers_for(Tokens(defines), headers);
  for (const Sources::File& file : sources_.files()) {
    if (!file.is_hosts) library_.add_headers_for(file.tokens, headers);
  }
  std::string lines;
  for (const std::string& header : headers) lines += fmt::format("#include \"{}\"\n", header);
  return lines;
}

Exited Builds::preprocess(const std::string& defines, const Unit& unit,
                          const ScratchFolder& work) const {
  const std::string start = preamble(spec_, sources_, generation_) + library_includes(defines);
  const HostStructs host =
      sources_.mention("BEGIN_TILING_DATA_DEF")
          ? HostStructs(compiler_, sources_, copies_of(spec_, sources_, Includes::kWhereFound),
                        start, defines)
          : HostStructs();
  std::vector<FileText> files = copies_of(spec_, sources_, unit.includes);
  files[0].bytes = start + host.source() + defines + unit.before + files[0].bytes + unit.after;
  for (FileText& file : files) file.path = work.path / file.path;
  write_atomically(files);
  std::vector<std::string> arguments{"-E", "-fno-working-directory", files[0].path, "-o",
                                     work / "driver.ii"};
  arguments.insert(arguments.end(), unit.flags.begin(), unit.flags.end());
  std::vector<std::filesystem::path> folders{compiler_.folder(),
                                             compiler_.folder() / "kernels/ascendc",
                                             std::filesystem::absolute(spec_.kernel).parent_path()};
  folders.insert(folders.end(), spec_.include_dirs.begin(), spec_.include_dirs.end());
  for (const std::filesystem::path& folder : folders)
    arguments.insert(arguments.end(), {"-I", std::filesystem::absolute(folder)});
  Exited exited = Compiler::run(arguments, work);
  if (exited.failure.empty()) exited.output = read_file(work / "driver.ii", kMostCompiledBytes);
  host.publish(exited.output, spec_.default_struct);
  return exited;
}

std::map<std::string, Layout> Builds::layouts(const std::vector<std::string>& names,
                                              const std::string& defines) const {
  constexpr std::string_view kHolder = "TiletuneHolder";
  if (names.empty()) return {};
  std::string holders;
  for (std::size_t i = 0; i < names.size(); ++i) {
    holders += beside_entry(spec_, fmt::format("using TiletuneHeld{} = {};", i, names[i]));
    holders += fmt::format("struct {0}{1} {{ {2}::TiletuneHeld{1} value; }};\n", kHolder, i,
                           entry_namespace(spec_));
  }
  const Exited exited = preprocess(
      defines, {"#undef __global__\n", holders, Includes::kWhereFound, {"-P"}}, ScratchFolder());
  if (!exited.failure.empty()) return {};
  // Without the entries, next to nothing is instantiated or translated.
  std::vector<Declaration> parts = declarations_in(exited.output);
  std::erase_if(parts, [](const Declaration& part) { return part.mentions({"__global__"}); });
  const Salvage left = compiler_.salvage(parts, {"-g2", "-fno-eliminate-unused-debug-types"});
  if (left.object.empty()) return {};
  std::map<std::string, Layout> found;
  for (auto& [index, layout] : read_layouts(left.object, kHolder))
    found[names.at(index)] = std::move(layout);
  return found;
}

Build Builds::compile(const std::string& defines) const {
  const ScratchFolder work;
  Exited exited = preprocess(defines,
                             {struct_declarations(spec_),
                              caller(spec_),
                              Includes::kAsWritten,
                              {"-MMD", "-MT", "driver", "-MF", work / "driver.d"}},
                             work);
  if (!exited.failure.empty()) return {{}, diagnose(exited, sources_)};

  std::vector<std::filesystem::path> headers =
      prerequisites_in(read_file(work / "driver.d", kMostCompiledBytes));
  std::erase_if(headers, [&](const std::filesystem::path& header) {
    return header.native().starts_with(work.path.native()) ||
           header.native().starts_with(compiler_.folder().native());
  });

  std::uint64_t hash = 0;
  for (const std::string_view line : split(exited.output, "\n")) {
    if (line.find(work.path.native()) == std::string_view::npos) hash = stable_hash(line, hash + 1);
  }
  const std::filesystem::path library = compiler_.place_for(hash, ".so");
  if (access(library.c_str(), R_OK) == 0) return {library, std::nullopt, headers};
  if (!sources_.mention(kFoldedArithmetic))
    exited.output =
        counting_arithmetic(exited.output, std::filesystem::absolute(compiler_.folder()));
  write_atomically({{work / "driver.ii", exited.output}});
  std::vector<std::string> translate{"-c", work / "driver.ii", "-o", work / "driver.o"};
  translate.insert(translate.end(), kInstrumenting.begin(), kInstrumenting.end());
  exited = Compiler::run(translate, work);
  // A step of its own, since the flags above would also link the sanitizer's runtime.
  // This program has loaded the C++ libraries already, and reading them is most of a link.
  if (exited.failure.empty())
    exited = Compiler::run({"-shared", kLinking, work / "driver.o", "-o", work / "driver.so",
                            "-nodefaultlibs", "-lc", "-lgcc"},
                           work);
  if (!exited.failure.empty()) return {{}, diagnose(exited, sources_)};
  write_atomically({{library, read_file(work / "driver.so", kMostCompiledBytes)}});
  return {library, std::nullopt, headers};
}

}  // namespace tiletune::user
