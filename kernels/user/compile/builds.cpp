#include "kernels/user/compile/builds.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <utility>

#include "base/text.h"
#include "kernels/user/compile/diagnosis.h"
#include "kernels/user/compile/dialect.h"
#include "kernels/user/compile/repairs.h"
#include "kernels/user/compile/vendor_headers.h"
#include "kernels/user/source/arithmetic.h"
#include "kernels/user/source/loops.h"
#include "kernels/user/source/member_traits.h"
#include "kernels/user/source/simt.h"
#include "kernels/user/source/vector_functions.h"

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
// The kernel's own functions win over those of the C library, whatever their names.
constexpr const char* kLinking =
    "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,-z,norelro,--gc-sections,-Ttext=0x1000000,"
    "-Bsymbolic-functions";

// It comes after the library, whose host side has these names as enumerators.
constexpr const char* kTypeNumbers = "kernels/ascendc/lib/language/type_numbers.h";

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

std::string include_lines(const std::set<std::string>& headers) {
  std::string lines;
  for (const std::string& header : headers) lines += fmt::format("#include \"{}\"\n", header);
  return lines;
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

std::vector<std::string> Builds::warnings() {
  const std::lock_guard all(mutex_);
  for (auto& [defines, slot] : slots_) {
    const std::lock_guard one(slot.mutex);
    if (slot.build && slot.build->warning) return {*slot.build->warning};
  }
  return {};
}

void Builds::write(const std::string& defines, const Unit& unit, Written& written) const {
  LibraryIndex::Headers headers;
  const bool has_registers = chip().vector_registers != 0;
  library_index().add_headers_for(Tokens(defines), has_registers, headers);
  for (const Sources::File& file : sources_.files()) {
    if (!file.is_hosts) library_index().add_headers_for(file.tokens, has_registers, headers);
  }
  written.lacks_overloads = !std::ranges::includes(headers.needed, headers.overloads);
  const std::string start =
      fmt::format("{}{}#ifdef {}\n{}#endif\n{}{}", preamble(spec_, sources_, generation_),
                  include_lines(headers.needed), kAllOverloads, include_lines(headers.overloads),
                  include_lines({kTypeNumbers}), kVectorFunctionMark);
  if (sources_.mention("BEGIN_TILING_DATA_DEF"))
    written.host = HostStructs(compiler_, sources_,
                               copies_of(spec_, sources_, Includes::kWhereFound), start, defines);
  std::vector<FileText> files = copies_of(spec_, sources_, unit.includes);
  files[0].bytes =
      start + written.host.source() + defines + unit.before + files[0].bytes + unit.after;
  for (const FileText& header : stand_ins_for(sources_, chip()))
    files.push_back({"toolkit" / header.path, header.bytes});
  for (FileText& file : files) file.path = written.work.path / file.path;
  write_atomically(files, Durability::kWhenConvenient);
  written.arguments = {files[0].path};
  std::vector<std::filesystem::path> folders{compiler_.folder(),
                                             compiler_.folder() / "kernels/ascendc",
                                             std::filesystem::absolute(spec_.kernel).parent_path()};
  folders.insert(folders.end(), spec_.include_dirs.begin(), spec_.include_dirs.end());
  folders.push_back(written.work.path / "toolkit");
  // The toolkit's subfolders are searched too, so "../kernel_operator.h" is found.
  folders.push_back(compiler_.folder() / "kernels/ascendc/tiling");
  for (const std::filesystem::path& folder : folders)
    written.arguments.insert(written.arguments.end(), {"-I", std::filesystem::absolute(folder)});
}

Builds::Preprocessed Builds::preprocess(const Written& written,
                                        const std::vector<std::string>& flags) const {
  const ScratchFolder& work = written.work;
  std::vector<std::string> arguments{"-E", "-fno-working-directory", "-o", work / "driver.ii"};
  arguments.insert(arguments.end(), written.arguments.begin(), written.arguments.end());
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  Exited exited = Compiler::run(arguments, work);
  if (exited.failure.empty()) exited.output = read_file(work / "driver.ii", kMostCompiledBytes);
  std::string names_flag = written.host.publish(exited.output, spec_.default_struct);
  return {std::move(exited), std::move(names_flag)};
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
  Written written;
  write(defines, {"#undef __global__\n", holders, Includes::kWhereFound}, written);
  const Exited exited = preprocess(written, {"-P"}).exited;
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

std::string Builds::live_text(const std::string& defines) const {
  constexpr std::string_view kStart = "tiletune_users_text";
  Written written;
  write(defines,
        {fmt::format("#undef __global__\n#undef REGISTER_TILING_DEFAULT\n{}\n", kStart), "",
         Includes::kWhereFound},
        written);
  const Exited exited = preprocess(written, {"-P"}).exited;
  const std::size_t start = exited.output.find(kStart);
  return exited.failure.empty() && start != std::string::npos ? exited.output.substr(start) : "";
}

// Leaves driver.so in the unit's folder.
Exited Builds::translate(const Written& written, std::string text) const {
  constexpr int kMostRounds = 8;
  const ScratchFolder& work = written.work;
  Repairs repairs(sources_, chip(), written.lacks_overloads);
  std::vector<std::string> arguments{"-c", work / "driver.ii", "-o", work / "driver.o"};
  arguments.insert(arguments.end(), kInstrumenting.begin(), kInstrumenting.end());
  for (int round = 1;; ++round) {
    if (chip().vector_registers != 0)
      text = with_dependent_traits(with_vector_scopes(without_simt(text)));
    text = repairs.applied_to(text);
    if (!sources_.mention(kFoldedArithmetic)) {
      const std::filesystem::path ours = std::filesystem::absolute(compiler_.folder());
      text = marking_loops(counting_arithmetic(text, ours), ours);
    }
    write_atomically({{work / "driver.ii", text}}, Durability::kWhenConvenient);
    Exited exited = Compiler::run(arguments, work);
    if (exited.failure.empty()) break;
    if (round == kMostRounds || !repairs.learn_from(exited)) return exited;
    exited = preprocess(written, repairs.flags()).exited;
    if (!exited.failure.empty()) return exited;
    text = std::move(exited.output);
  }
  // A step of its own, since the flags above would also link the sanitizer's runtime.
  // This program has loaded the C++ libraries already, and reading them is most of a link.
  return Compiler::run({"-shared", kLinking, work / "driver.o", "-o", work / "driver.so",
                        "-nodefaultlibs", "-lc", "-lgcc"},
                       work);
}

Build Builds::compile(const std::string& defines) const {
  Written written;
  const ScratchFolder& work = written.work;
  write(defines,
        {struct_declarations(spec_, sources_), caller(spec_, sources_), Includes::kAsWritten},
        written);
  Preprocessed first = preprocess(written, {"-MMD", "-MT", "driver", "-MF", work / "driver.d"});
  if (!first.exited.failure.empty())
    return {{}, diagnose(first.exited, sources_, chip(), spec_.remedies)};

  std::vector<std::filesystem::path> headers =
      prerequisites_in(read_file(work / "driver.d", kMostCompiledBytes));
  std::erase_if(headers, [&](const std::filesystem::path& header) {
    return header.native().starts_with(work.path.native()) ||
           header.native().starts_with(compiler_.folder().native());
  });

  std::uint64_t hash = 0;
  for (const std::string_view line : split(first.exited.output, "\n")) {
    if (line.find(work.path.native()) == std::string_view::npos) hash = stable_hash(line, hash + 1);
  }
  const std::filesystem::path library = compiler_.place_for(hash, ".so");
  // The marks of device code are gone from that text, and the dialect depends on them.
  hash ^= sources_.hash();
  for (const std::filesystem::path& header : headers)
    hash = stable_hash(hash_of_file(header), hash);
  const std::filesystem::path passed = compiler_.place_for(hash, ".passed");

  std::future<DialectCheck> beside;
  if (access(passed.c_str(), R_OK) != 0) {
    std::vector<std::string> arguments = written.arguments;
    arguments.push_back(first.names_flag);
    beside = std::async(std::launch::async, check_dialect, arguments, compiler_.folder(),
                        std::cref(sources_), chip());
  }
  if (access(library.c_str(), R_OK) != 0) {
    const Exited exited = translate(written, std::move(first.exited.output));
    if (!exited.failure.empty()) return {{}, diagnose(exited, sources_, chip(), spec_.remedies)};
    write_atomically({{library, read_file(work / "driver.so", kMostCompiledBytes)}});
  }
  if (!beside.valid()) return {library, std::nullopt, headers};
  const DialectCheck dialect = beside.get();
  if (!dialect.fault && !dialect.not_run)
    write_atomically({{passed, ""}}, Durability::kWhenConvenient);
  return {library, dialect.fault, headers, dialect.not_run};
}

}  // namespace tiletune::user
