#include "kernels/project/host/objects.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
#include "kernels/project/layout/stand_ins.h"
#include "kernels/user/compile/diagnosis.h"

namespace tiletune::project {
namespace {

namespace fs = std::filesystem;
using user::Compiler;

bool is_kept(const std::string& path) { return access(path.c_str(), R_OK) == 0; }

void keep(const std::string& made, const std::string& place) {
  write_atomically({{place, peek_at_file(made, user::kMostCompiledBytes)}});
}

// The compiler reads HEADER.gch in its place, if that is there.
std::string framework_header(const Compiler& compiler) {
  const std::string header = compiler.place_for(0, ".framework.h");
  if (!is_kept(header))
    write_atomically({{header, "#include \"kernels/ascendc/framework/framework.h\"\n"}});
  return header;
}

void precompile_framework(const Compiler& compiler) {
  const std::string header = framework_header(compiler);
  if (is_kept(header + ".gch")) return;
  const ScratchFolder work;
  const Exited exited = Compiler::run(
      {"-x", "c++-header", header, "-o", work / "all.gch", "-O0", "-I", compiler.folder()}, work);
  if (exited.failure.empty()) keep(work / "all.gch", header + ".gch");
}

// Where the name is declared or imported, it cannot be made a call.
bool needs_failure_as_name(const user::Tokens& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text != "GRAPH_FAILED") continue;
    const std::size_t start = tokens.spell(i - 2, {":", ":"}) ? i - 3 : i;
    if (tokens[start - 1].is_any({"using", "define", "ifndef", "ifdef", "&"}) ||
        (tokens[i + 1].is_any({"=", "{"}) && !tokens.spell(i + 2, {"="})))
      return true;
  }
  return false;
}

// The place of an error in our headers is the user's line that led there.
Complaint complaint_in(std::string_view errors, const fs::path& source, const Includes& includes) {
  constexpr std::string_view kError = "error: ";
  Complaint complaint{source, "", "Correct it"};
  for (const std::string_view line : split(errors, "\n")) {
    const std::size_t at = line.find(kError);
    if (complaint.cause.empty() && at != std::string::npos)
      complaint.cause = line.substr(at + kError.size());
    const emu::Site site = user::site_in(line);
    if (site.line == 0 || !includes.files.contains(resolved(site.file))) continue;
    if (complaint.cause.empty() && !line.ends_with("required from here")) continue;
    complaint.place = fmt::format("{}:{}", resolved(site.file).string(), site.line);
    if (!complaint.cause.empty()) break;
  }
  std::vector<std::string> lost;
  for (const auto& [name, place] : includes.not_found) {
    if (!is_kept("/usr/include/" + name) && lost.size() < 3)
      lost.push_back(fmt::format("{} (included at {})", name, place));
  }
  if (!lost.empty())
    complaint.remedy =
        fmt::format("If it needs {}, name the folder with --include", fmt::join(lost, " or "));
  else if (complaint.cause.ends_with("No such file or directory") ||
           complaint.cause.ends_with("file not found"))
    complaint.remedy = "Name its folder with --include";
  return complaint;
}

class Unit {
 public:
  Unit(fs::path source, SourceTree& tree, const Compiler& compiler)
      : source_(std::move(source)), includes_(tree.follow({source_})), compiler_(compiler) {
    bool notes_failures = true;
    std::uint64_t hash = stable_hash(source_.string());
    for (const fs::path& path : includes_.files) {
      const SourceTree::File& file = tree.file(path);
      hash = stable_hash(file.text, stable_hash(path.string(), hash));
      for (const std::string& part : parts_named_in(file.tokens)) {
        if (std::ranges::count(parts_, part) == 0) parts_.push_back(part);
      }
      for (const char* limit : user::kLimitMacros) {
        if (user::declares_value(file.tokens, limit))
          undefined_ += fmt::format("#undef {}\n", limit);
      }
      notes_failures = notes_failures && !needs_failure_as_name(file.tokens);
    }
    if (notes_failures) parts_.emplace_back("kernels/ascendc/framework/optional/failure_places.h");
    for (const fs::path& folder : includes_.folders) hash = stable_hash(folder.string(), hash);
    if (!includes_.is_complete) hash = stable_hash(preprocessed(), hash);
    object_ = compiler.place_for(hash, ".host.o");
  }

  [[nodiscard]] bool is_fresh() const { return is_kept(object_) || is_kept(object_ + ".errors"); }

  [[nodiscard]] Object object() const {
    const std::string errors = !is_fresh() ? compile()
                               : is_kept(object_)
                                   ? ""
                                   : peek_at_file(object_ + ".errors", user::kMostCompiledBytes);
    if (errors.empty()) return {object_, std::nullopt, includes_};
    return {"", complaint_in(errors, source_, includes_), includes_};
  }

 private:
  // A header that is nowhere is taken as empty: it may be under an #if, or serve only later chips.
  Exited run(std::vector<std::string> arguments, const ScratchFolder& work) const {
    // They are deep, so that names which start with ../ stay inside.
    const fs::path first = work.path / "first/a/b/c/d/e";
    const fs::path last = work.path / "last/a/b/c/d/e";
    std::vector<FileText> files{{first / ".folder", ""}, {last / ".folder", ""}};
    const auto add = [&](const fs::path& folder, const std::string& name, const std::string& text) {
      const fs::path path = (folder / name).lexically_normal();
      if (path.string().starts_with(work.path.string() + '/') && path.has_extension() &&
          std::ranges::count(files, path, &FileText::path) == 0)
        files.push_back({path, text});
    };
    for (const auto& [name, text] : includes_.stand_ins) add(first, name, text);
    for (const auto& [name, place] : includes_.not_found) add(last, name, "");
    write_atomically(files, Durability::kWhenConvenient);
    arguments.insert(arguments.end(), {"-x", "c++", source_, "-O0", "-I", first, "-I",
                                       compiler_.folder(), "-idirafter", last});
    for (const fs::path& folder : includes_.folders)
      arguments.insert(arguments.end(), {"-I", folder});
    return Compiler::run(arguments, work);
  }

  // Only the preprocessor knows which header a macro names.
  [[nodiscard]] std::string preprocessed() const {
    const ScratchFolder work;
    const Exited exited = run({"-E", "-o", work / "all.ii"}, work);
    std::string text = exited.failure.empty()
                           ? peek_at_file(work / "all.ii", user::kMostCompiledBytes)
                           : exited.errors;
    const std::string scratch = work.path;
    for (std::size_t at = 0; (at = text.find(scratch, at)) != std::string::npos;)
      text.replace(at, scratch.size(), scratch.size(), ' ');
    return text;
  }

  // Returns the errors.
  [[nodiscard]] std::string compile() const {
    const ScratchFolder work;
    const std::string header = framework_header(compiler_);
    std::vector<std::string> arguments{"-c", "-o", work / "host.o", "-include", header};
    for (const std::string& part : parts_)
      arguments.insert(arguments.end(), {"-include", compiler_.folder() / part});
    write_atomically({{work / "undefined.h", undefined_}}, Durability::kWhenConvenient);
    arguments.insert(arguments.end(), {"-include", work / "undefined.h"});
    Exited exited = run(arguments, work);
    // clang refuses a precompiled header once the system's own have been updated.
    if (exited.errors.find(header + ".gch") != std::string::npos) {
      unlink((header + ".gch").c_str());
      exited = run(arguments, work);
    }
    if (exited.failure.empty()) {
      keep(work / "host.o", object_);
      return "";
    }
    if (exited.errors.find("error: ") == std::string::npos)
      return fmt::format("error: the compiler failed: {}", exited.failure);
    // Some files are done without, and should not cost their time again. A fatal error may be the
    // machine's.
    if (exited.errors.find("fatal error") == std::string::npos)
      write_atomically({{object_ + ".errors", exited.errors}});
    return exited.errors;
  }

  fs::path source_;
  Includes includes_;
  const Compiler& compiler_;
  std::vector<std::string> parts_;
  std::string undefined_;  // as lines of source
  std::string object_;
};

}  // namespace

std::vector<Object> compile_objects(const std::vector<fs::path>& sources, SourceTree& tree,
                                    const Compiler& compiler) {
  constexpr int kFewestToPrecompileFor = 3;
  std::vector<Unit> units;
  for (const fs::path& source : sources) units.emplace_back(source, tree, compiler);
  if (std::ssize(units) - std::ranges::count_if(units, &Unit::is_fresh) >= kFewestToPrecompileFor)
    precompile_framework(compiler);
  std::vector<Object> objects(units.size());
  for_each_in_parallel(units.size() + 1, [&](std::size_t i) {
    if (i == units.size())
      answering_object(compiler);
    else
      objects[i] = units[i].object();
  });
  return objects;
}

std::string object_from(const std::string& text, const Compiler& compiler) {
  const std::string object = compiler.place_for(stable_hash(text), ".host.o");
  if (is_kept(object)) return object;
  const ScratchFolder work;
  write_atomically({{work / "ours.cpp", text}}, Durability::kWhenConvenient);
  const Exited exited = Compiler::run(
      {"-c", work / "ours.cpp", "-o", work / "ours.o", "-O0", "-I", compiler.folder()}, work);
  if (!exited.failure.empty())
    throw InputError("compiler",
                     fmt::format("{}: {}", exited.failure, exited.errors.substr(0, 300)),
                     "Install g++, or name a C++17 compiler in CXX");
  keep(work / "ours.o", object);
  return object;
}

std::string answering_object(const Compiler& compiler) {
  return object_from("#include \"kernels/ascendc/framework/once/answers.h\"\n", compiler);
}

}  // namespace tiletune::project
