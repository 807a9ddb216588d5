#include "kernels/project/host/host_build.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
#include "kernels/project/layout/includes.h"

namespace tiletune::project {
namespace {

using user::Compiler;
using user::kMostCompiledBytes;

InputError does_not_compile(const std::filesystem::path& source, const Exited& compiler) {
  constexpr std::string_view kError = "error: ";
  for (const std::string_view line : split(compiler.errors, "\n")) {
    const std::size_t at = line.find(kError);
    if (at == std::string_view::npos) continue;
    const bool lacks_file =
        line.ends_with("No such file or directory") || line.ends_with("file not found");
    return {line.substr(0, line.find(": ")),
            fmt::format("the host code does not compile: {}", line.substr(at + kError.size())),
            lacks_file ? "Name its folder with --include" : "Correct it"};
  }
  return {source.string(),
          fmt::format("the compiler failed: {}; {}", compiler.failure,
                      trim(compiler.errors).substr(0, 300)),
          "Correct it"};
}

std::filesystem::path object_of(const std::filesystem::path& source, const Includes& includes,
                                const Compiler& compiler) {
  std::uint64_t hash = stable_hash(source.string());
  for (const std::filesystem::path& file : includes.files)
    hash = stable_hash(file.string() + hash_of_file(file), hash);
  const std::filesystem::path object = compiler.place_for(hash, ".host.o");
  if (access(object.c_str(), R_OK) == 0) return object;

  const ScratchFolder work;
  std::vector<FileText> stand_ins;
  for (const std::string& header : includes.of_toolkit)
    stand_ins.push_back({work.path / "toolkit" / header, ""});
  write_atomically(stand_ins, Durability::kWhenConvenient);
  std::vector<std::string> arguments{"-c",
                                     "-x",
                                     "c++",
                                     source,
                                     "-o",
                                     work / "host.o",
                                     "-O0",
                                     "-I",
                                     compiler.folder(),
                                     "-include",
                                     "kernels/ascendc/framework/framework.h"};
  for (const std::filesystem::path& folder : includes.folders)
    arguments.insert(arguments.end(), {"-I", folder});
  arguments.insert(arguments.end(), {"-I", work / "toolkit"});
  const Exited exited = Compiler::run(arguments, work);
  if (!exited.failure.empty()) throw does_not_compile(source, exited);
  write_atomically({{object, peek_at_file(work / "host.o", kMostCompiledBytes)}});
  return object;
}

std::filesystem::path linked(const std::vector<std::string>& objects, const Layout& layout,
                             const Compiler& compiler) {
  const std::filesystem::path library =
      compiler.place_for(stable_hash(fmt::to_string(fmt::join(objects, " "))), ".host.so");
  if (access(library.c_str(), R_OK) == 0) return library;
  const ScratchFolder work;
  std::vector<std::string> arguments{"-shared", "-Wl,-Bsymbolic", "-o", work / "host.so"};
  arguments.insert(arguments.end(), objects.begin(), objects.end());
  const Exited exited = Compiler::run(arguments, work);
  if (!exited.failure.empty())
    throw InputError(
        (layout.folder / "op_host").string(),
        fmt::format("the host code does not link: {}", trim(exited.errors).substr(0, 400)),
        "Correct it");
  write_atomically({{library, peek_at_file(work / "host.so", kMostCompiledBytes)}});
  return library;
}

}  // namespace

HostBuild build_host(const Layout& layout, const std::vector<std::filesystem::path>& include_dirs,
                     const Compiler& compiler) {
  std::vector<std::filesystem::path> folders = include_dirs;
  folders.insert(folders.end(), {layout.folder / "op_host", layout.folder / "op_kernel"});
  HostBuild build;
  std::vector<Includes> includes;
  for (const std::filesystem::path& source : layout.host_files) {
    includes.push_back(follow_includes({source}, layout.folder, folders));
    build.files.insert(includes.back().files.begin(), includes.back().files.end());
  }
  std::vector<std::string> objects(includes.size());
  for_each_in_parallel(objects.size(), [&](std::size_t i) {
    objects[i] = object_of(layout.host_files[i], includes[i], compiler);
  });
  build.library = linked(objects, layout, compiler);
  return build;
}

}  // namespace tiletune::project
