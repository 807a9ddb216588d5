#include "kernels/user/compile/compiler.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/errors.h"
#include "base/text.h"
#include "kernels/user/compile/vendor_headers.h"

namespace tiletune::user {
namespace {

constexpr std::chrono::minutes kCompileLimit{2};
// Each declaration poses as a file of this name and its index, so that errors tell which it is.
constexpr std::string_view kDeclarationFile = "tiletune_declaration_";

std::vector<std::string> compiler_command() {
  const char* chosen = std::getenv("CXX");
  std::vector<std::string> words;
  for (const std::string_view word :
       split(chosen != nullptr && *chosen != '\0' ? chosen : "c++", " ")) {
    if (!word.empty()) words.emplace_back(word);
  }
  // Braced parameter lists narrow everywhere, indices are read through pointer casts, and the
  // vendor's compiler is more lenient with templates than GCC.
  words.insert(words.end(), {"-std=c++17", "-O1", "-g1", "-w", "-fPIC", "-fvisibility=hidden",
                             "-ftls-model=initial-exec", "-Wno-narrowing", "-fpermissive",
                             "-fno-strict-aliasing", "-ffp-contract=off", "-pipe"});
  return words;
}

std::string text_without(const std::vector<Declaration>& declarations, const Salvage& salvage) {
  std::string text;
  for (std::size_t i = 0; i < declarations.size(); ++i) {
    // The 3 marks a system header, as some of them were.
    if (!salvage.complaints.contains(i))
      text += fmt::format("# 1 \"{}{}\" 3\n{}\n", kDeclarationFile, i, declarations[i].text);
  }
  return text;
}

// Returns the lines of `errors` that blame one more declaration.
std::string blame(std::string_view errors, const std::vector<Declaration>& declarations,
                  Salvage& salvage) {
  std::string lines;
  for (const std::string_view line : split(errors, "\n")) {
    const std::size_t complaint = line.find("error: ");
    const bool instantiates =
        line.ends_with("required from here") || line.ends_with("requested here");
    if (!line.starts_with(kDeclarationFile) || (complaint == std::string::npos && !instantiates))
      continue;
    const std::size_t index = std::strtoul(&line[kDeclarationFile.size()], nullptr, 10);
    if (index < declarations.size() && !declarations[index].is_frame &&
        salvage.complaints.emplace(index, line.substr(instantiates ? 0 : complaint + 7)).second)
      lines += fmt::format("{}\n", line);
  }
  return lines;
}

}  // namespace

Compiler::Compiler(const std::optional<std::filesystem::path>& cache) {
  std::error_code unknown;
  if (cache) folder_ = *cache / "kernels" / model_hash().substr(0, 16);
  if (cache) std::filesystem::create_directories(folder_, unknown);
  if (!cache || access(folder_.c_str(), W_OK) != 0) folder_ = scratch_.emplace().path;
  std::vector<FileText> files;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("kernels/ascendc/") || file.path.starts_with("kernels/emulator/") ||
        file.path.starts_with("planner/problem/") || file.path.starts_with("planner/temp_sizes/") ||
        file.path.starts_with("planner/device/"))
      files.push_back({folder_ / file.path, std::string(file.text)});
  }
  for (const char* header : kUsualHeaders)
    files.push_back({folder_ / "kernels/ascendc" / header, "#include \"kernel_operator.h\"\n"});
  // They are too many to wait for the disk after each. A power cut leaves some empty.
  std::erase_if(files, [&](const FileText& file) {
    return std::filesystem::file_size(file.path, unknown) != 0 && !unknown;
  });
  write_atomically(files, Durability::kWhenConvenient);
}

std::string Compiler::place_for(std::uint64_t hash, std::string_view suffix) const {
  const std::string command = fmt::to_string(fmt::join(compiler_command(), " "));
  return folder_ / fmt::format("{:016x}{}", stable_hash(command, hash), suffix);
}

Exited Compiler::run(const std::vector<std::string>& arguments, const ScratchFolder& work) {
  std::vector<std::string> command = compiler_command();
  command.insert(command.end(), arguments.begin(), arguments.end());
  // clang would stop after 20 errors, and GCC refuses the flag against that.
  Exited exited =
      run_program(command, kCompileLimit,
                  {"TMPDIR=" + work.path.string(), "CCC_OVERRIDE_OPTIONS=#+-ferror-limit=0"});
  if (!exited.started)
    throw InputError("compiler", exited.failure, "Install g++, or name a C++ compiler in CXX");
  return exited;
}

Salvage Compiler::salvage(const std::vector<Declaration>& declarations,
                          const std::vector<std::string>& flags) const {
  constexpr int kMostRounds = 20;
  Salvage left;
  const std::uint64_t hash = stable_hash(text_without(declarations, left));
  const std::string kept_errors = place_for(hash, ".errors");
  left.object = place_for(hash, ".o");
  if (access(kept_errors.c_str(), R_OK) == 0 && access(left.object.c_str(), R_OK) == 0) {
    blame(peek_at_file(kept_errors, kMostCompiledBytes), declarations, left);
    return left;
  }
  const ScratchFolder work;
  std::vector<std::string> arguments{"-c",   work / "part.cpp", "-o", work / "part.o", "-O0", "-I",
                                     folder_};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  std::string errors;
  for (int round = 0; round < kMostRounds; ++round) {
    write_atomically({{work / "part.cpp", text_without(declarations, left)}},
                     Durability::kWhenConvenient);
    const Exited exited = run(arguments, work);
    if (exited.failure.empty()) {
      write_atomically({{left.object, peek_at_file(work / "part.o", kMostCompiledBytes)},
                        {kept_errors, errors}});
      return left;
    }
    const std::string more = blame(exited.errors, declarations, left);
    if (more.empty()) break;
    errors += more;
  }
  return {std::move(left.complaints), {}};
}

}  // namespace tiletune::user
