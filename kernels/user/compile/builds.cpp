#include "kernels/user/compile/builds.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "base/embedded.h"
#include "base/errors.h"
#include "base/process.h"
#include "base/text.h"
#include "kernels/user/compile/diagnosis.h"

namespace tiletune::user {
namespace {

constexpr std::chrono::minutes kCompileLimit{2};
constexpr std::int64_t kMostPreprocessedBytes = 256 << 20;

// The vendor's other ways to include the interface.
constexpr std::array kOtherHeaders{"kernel_tiling/kernel_tiling.h",
                                   "kernel_utils.h",
                                   "kernel_log.h",
                                   "kernel_type.h",
                                   "kernel_common.h",
                                   "kernel_tensor.h",
                                   "kernel_tensor_impl.h",
                                   "kernel_tpipe.h",
                                   "kernel_tpipe_impl.h",
                                   "inner_interface/inner_kernel_operator_intf.h",
                                   "kernel_operator_intf.h",
                                   "kernel_basic_intf.h",
                                   "basic_api/kernel_basic_intf.h",
                                   "utils/debug/asc_printf.h",
                                   "lib/matmul_intf.h"};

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

// Its temporary files go to `work`, where they are removed even if it is killed.
Exited run_compiler(const std::vector<std::string>& arguments, const ScratchFolder& work) {
  std::vector<std::string> command = compiler_command();
  command.insert(command.end(), arguments.begin(), arguments.end());
  Exited exited = run_program(command, kCompileLimit, {"TMPDIR=" + work.path.string()});
  if (!exited.started)
    throw InputError("compiler", exited.failure, "Install g++, or name a C++ compiler in CXX");
  return exited;
}

}  // namespace

Builds::Builds(const Spec& spec, const Sources& sources, Generation generation,
               std::optional<std::filesystem::path> cache)
    : spec_(spec), sources_(sources), generation_(generation), cache_(std::move(cache)) {}

void Builds::lay_out_headers() {
  std::error_code unknown;
  if (cache_) folder_ = *cache_ / "kernels" / model_hash().substr(0, 16);
  if (cache_) std::filesystem::create_directories(folder_, unknown);
  if (!cache_ || access(folder_.c_str(), W_OK) != 0) folder_ = scratch_.emplace().path;
  std::vector<FileText> files;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("kernels/ascendc/") || file.path.starts_with("kernels/emulator/") ||
        file.path == "planner/problem/dtype.h")
      files.push_back({folder_ / file.path, std::string(file.text)});
  }
  for (const char* header : kOtherHeaders)
    files.push_back({folder_ / "kernels/ascendc" / header, "#include \"kernel_operator.h\"\n"});
  std::erase_if(files,
                [&](const FileText& file) { return std::filesystem::exists(file.path, unknown); });
  write_atomically(files);
}

const Build& Builds::of(const std::string& defines) {
  std::unique_lock all(mutex_);
  if (slots_.empty()) lay_out_headers();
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

Build Builds::compile(const std::string& defines) const {
  const ScratchFolder work;
  const std::vector<FileText> files =
      driver_files(spec_, sources_, generation_, defines, work.path);
  write_atomically(files);
  std::vector<std::string> preprocess{"-E",
                                      "-fno-working-directory",
                                      files[0].path,
                                      "-o",
                                      work / "driver.ii",
                                      "-I",
                                      folder_,
                                      "-I",
                                      folder_ / "kernels/ascendc",
                                      "-I",
                                      std::filesystem::absolute(spec_.kernel).parent_path()};
  for (const std::filesystem::path& folder : spec_.include_dirs)
    preprocess.insert(preprocess.end(), {"-I", std::filesystem::absolute(folder)});
  preprocess.insert(preprocess.end(), {"-MMD", "-MT", "driver", "-MF", work / "driver.d"});
  Exited exited = run_compiler(preprocess, work);
  if (!exited.failure.empty()) return {{}, diagnose(exited, sources_)};

  std::vector<std::filesystem::path> headers =
      prerequisites_in(read_file(work / "driver.d", kMostPreprocessedBytes));
  std::erase_if(headers, [&](const std::filesystem::path& header) {
    return header.native().starts_with(work.path.native()) ||
           header.native().starts_with(folder_.native());
  });

  std::uint64_t hash = stable_hash(fmt::to_string(fmt::join(compiler_command(), " ")));
  const std::string text = read_file(work / "driver.ii", kMostPreprocessedBytes);
  for (const std::string_view line : split(text, "\n")) {
    if (line.find(work.path.native()) == std::string_view::npos) hash = stable_hash(line, hash + 1);
  }
  const std::filesystem::path library = folder_ / fmt::format("{:016x}.so", hash);
  if (access(library.c_str(), R_OK) == 0) return {library, std::nullopt, headers};
  std::vector<std::string> translate{"-c", work / "driver.ii", "-o", work / "driver.o"};
  translate.insert(translate.end(), kInstrumenting.begin(), kInstrumenting.end());
  exited = run_compiler(translate, work);
  // A step of its own, since the flags above would also link the sanitizer's runtime.
  if (exited.failure.empty())
    exited = run_compiler({"-shared", kLinking, work / "driver.o", "-o", work / "driver.so"}, work);
  if (!exited.failure.empty()) return {{}, diagnose(exited, sources_)};
  write_atomically({{library, read_file(work / "driver.so", kMostPreprocessedBytes)}});
  return {library, std::nullopt, headers};
}

}  // namespace tiletune::user
