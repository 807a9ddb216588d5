#include "kernels/user/compile/diagnosis.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "base/text.h"

namespace tiletune::user {
namespace {

struct OutOfScope {
  const char* what;
  std::string_view names;
};

constexpr auto kOutOfScope = std::to_array<OutOfScope>({
    {"the cube unit",
     "Matmul matmul MatmulType MatmulImpl TCubeTiling CubeFormat REGIST_MATMUL_OBJ Mmad MmadParams "
     "LoadData LoadData2DParams LoadData2dParams Fixpipe FixpipeParamsV220 Conv2D Gemm __cube__"},
    {"the register interface",
     "Reg MicroAPI RegTensor MaskReg __simd_vf__ __simd_callee__ __VEC_SCOPE__"},
    {"the vendor's high-level library",
     "SimpleSoftMax SoftmaxFlash SoftmaxFlashV2 SoftmaxGrad LogSoftMax BatchNorm DeepNorm "
     "Sigmoid Gelu FasterGelu FasterGeluV2 Silu Swish SwiGLU GeGLU ReGlu Tanh Sin Cos Tan Asin "
     "Acos Atan Sinh Cosh Asinh Acosh Atanh Erf Erfc Log Log2 Log10 Floor Round Trunc Frac "
     "Fmod Sign Xor "
     "Lgamma Digamma ClampMax ClampMin CumSum Sum Broadcast BroadCast Pad UnPad "
     "ArithProgression Arange AscendQuant AscendDequant AscendAntiQuant DropOut "
     "SelectWithBytesMask InitGlobalMemory Pattern"},
    {"sorting",
     "Sort Sort32 MrgSort MrgSort4 MrgSort4Info MrgSortSrcList RpSort16 ProposalConcat "
     "ProposalExtract Concat Extract TopK"},
    {"4-bit integers", "int4b_t"},
    {"sliced and ND/NZ copies", "SliceInfo Nd2NzParams Nz2NdParamsFull DataCopyEnhancedParams"},
    {"the rarer shuffles",
     "Gatherb GatherRepeatParams Scatter TransDataTo5HD TransDataTo5HDParams TransposeParamsExt"},
    {"buffer pools and tensor lists", "TBufPool InitBufPool ListTensorDesc TensorDesc"},
    {"synchronisation beyond SyncAll and IBSet",
     "CrossCoreSetFlag CrossCoreWaitFlag GroupBarrier SetNextTaskStart WaitPreTaskEnd "
     "NotifyNextBlock WaitPreBlock InitDetermineComputeWorkspace"},
    {"template tiling keys", "ASCENDC_TPL_ARGS_DECL ASCENDC_TPL_SEL template_argument"},
    {"the raw intrinsics",
     "vadd vsub vmul vdiv vmax vmin vadds vmuls vexp vln vabs vsqrt vrec vrelu vcadd vcmax "
     "vector_dup set_vector_mask copy_gm_to_ubuf copy_ubuf_to_gm"},
});

// "FILE:LINE", and whatever follows.
emu::Site site_in(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ":");
  const auto line = parts.size() < 2 ? std::nullopt : to_integer(split(parts[1], " ")[0]);
  return {kept_name(parts[0]), static_cast<int>(line.value_or(0))};
}

std::optional<std::string> refusal_in(std::string_view complaint, std::string_view source_line) {
  const bool is_unknown = std::ranges::any_of(
      std::array{"declared", "not a member", "no member", "does not name", "No such file",
                 "not found", "unknown type", "no template", "expected"},
      [&](const char* words) { return complaint.find(words) != std::string_view::npos; });
  if (!is_unknown) return std::nullopt;
  for (const std::string_view text : {complaint, source_line}) {
    const std::vector<std::string_view> words = split(text, " :;,.()<>{}/&*'\xe2\x80\x98\x99");
    for (const std::string_view word : words) {
      for (const OutOfScope& group : kOutOfScope) {
        if (std::ranges::count(split(group.names, " "), word) != 0)
          return fmt::format("{} is not supported: tiletune does not emulate {}", word, group.what);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

const char* kept_name(std::string_view file) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::lock_guard lock(mutex);
  return names.emplace(file).first->c_str();
}

emu::Fault diagnose(const Exited& compiler, const Sources& sources) {
  constexpr std::string_view kError = "error: ";
  std::optional<emu::Fault> first;
  emu::Site users_site;
  for (const std::string_view line : split(compiler.errors, "\n")) {
    const emu::Site site = site_in(line);
    const std::string_view source_line = sources.line(site.file, site.line);
    if (!source_line.empty()) users_site = site;
    const std::size_t at = line.find(kError);
    if (at == std::string_view::npos) continue;
    const std::string_view complaint = line.substr(at + kError.size());
    const std::string place = site.file == kGeneratedFile
                                  ? "in the code made from the spec"
                                  : emu::to_string(users_site.line != 0 ? users_site : site);
    if (const auto refusal =
            refusal_in(complaint.substr(0, complaint.find("did you mean")), source_line))
      return {emu::FaultCode::kUnsupported, emu::Severity::kError, users_site,
              fmt::format("{}: {}", place, *refusal)};
    if (!first)
      first = {emu::FaultCode::kCompile, emu::Severity::kError, users_site,
               fmt::format("{}: it does not compile: {}{}", place, complaint,
                           complaint.ends_with("No such file or directory") ||
                                   complaint.ends_with("file not found")
                               ? "; name its folder in include_dirs"
                               : "")};
  }
  return first.value_or(emu::Fault{emu::FaultCode::kCompile,
                                   emu::Severity::kError,
                                   {},
                                   fmt::format("the compiler failed: {}; {}", compiler.failure,
                                               trim(compiler.errors).substr(0, 300))});
}

emu::Site site_of(const std::filesystem::path& library, std::span<const std::uintptr_t> frames,
                  const Sources& sources) {
  const std::map<std::uintptr_t, emu::Site> sites = sites_of(library, frames, sources);
  for (const std::uintptr_t frame : frames) {
    if (sites.at(frame).line != 0) return sites.at(frame);
  }
  return {};
}

std::map<std::uintptr_t, emu::Site> sites_of(const std::filesystem::path& library,
                                             std::span<const std::uintptr_t> offsets,
                                             const Sources& sources) {
  std::map<std::uintptr_t, emu::Site> sites;
  if (offsets.empty()) return sites;
  std::vector<std::string> command{"addr2line", "--inlines", "--addresses", "--exe", library};
  for (const std::uintptr_t offset : offsets) {
    command.push_back(fmt::format("{:x}", offset));
    sites[offset] = {};
  }
  // Each address is followed by its places, the innermost first.
  const std::string places = run_program(command, std::chrono::seconds(10)).output;
  std::uintptr_t offset = 0;
  for (const std::string_view place : split(places, "\n")) {
    if (place.starts_with("0x")) offset = std::strtoull(place.data(), nullptr, 16);
    const emu::Site site = site_in(place);
    if (!sources.line(site.file, site.line).empty() && sites[offset].line == 0)
      sites[offset] = site;
  }
  return sites;
}

}  // namespace tiletune::user
