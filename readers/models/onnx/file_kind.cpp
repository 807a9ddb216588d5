// Tells an ONNX model from the files that are mistaken for one.
#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "readers/models/onnx/model_file.h"

namespace tiletune::net {
namespace {

using namespace std::string_view_literals;

struct OtherKind {
  std::size_t offset;
  std::string_view mark;
  const char* name;
  const char* remedy;
  bool is_only_a_model = false;  // so that no other reader could want it
};

constexpr const char* kExportIt = "Export the model to ONNX, or give its config.json";
constexpr const char* kGiveTheSource = "Give the ONNX model that it was converted from";
constexpr OtherKind kOtherKinds[]{
    {4, "\0\0\0\0{\""sv, "a safetensors file of weights", kExportIt, true},
    {0, "GGUF", "a GGUF file of weights", kExportIt, true},
    {0, "IMOD", "a compiled Ascend model (.om)", kGiveTheSource, true},
    {4, "ORTM", "a model in ONNX Runtime's own format (.ort)", kGiveTheSource, true},
    {4, "TFL3", "a TensorFlow Lite model", kExportIt, true},
    {0, "\x89HDF", "an HDF5 file, as Keras saves them", kExportIt},
    {0, "PK\3\4", "a zip archive, as PyTorch saves them", kExportIt},
    {0, "\x80\2", "a Python pickle, as PyTorch saves them", kExportIt},
    {0, "\x1f\x8b", "compressed with gzip", "Unpack it first"},
    {0, "version https://git-lfs", "a Git LFS pointer", "Fetch the model with `git lfs pull`"},
    {0, "<", "a web page", "Download the raw file"},
};

}  // namespace

bool is_model_file(const std::string& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return false;
  std::string head(32, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  if (head.empty()) return false;

  const bool is_named_so = canonical(path).ends_with(".onnx");
  for (const OtherKind& kind : kOtherKinds) {
    if ((is_named_so || kind.is_only_a_model) && head.size() > kind.offset &&
        head.compare(kind.offset, kind.mark.size(), kind.mark) == 0)
      throw InputError(path, fmt::format("it is {}, and no ONNX model", kind.name), kind.remedy);
  }
  constexpr char kIrVersionTag = 0x08;  // the first field; no text starts with it
  if (head[0] == kIrVersionTag) return true;
  if (is_named_so)
    throw InputError(path, "it does not start as an ONNX model does",
                     "Export or download it again");
  return false;
}

}  // namespace tiletune::net
