// Copies a model field by field and seeks past its weights, so that parsing it takes little memory.
// The field numbers are those of onnx.proto.
#include <fcntl.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/wire_format_lite.h>

#include <climits>

#include "base/files.h"
#include "base/text.h"
#include "readers/models/onnx/model_file.h"

namespace tiletune::net {
namespace {

namespace io = google::protobuf::io;
using Wire = google::protobuf::internal::WireFormatLite;

constexpr int kMostTensorBytes = 4096;  // a larger one decides no shape
constexpr std::int64_t kMostKeptBytes = 64 << 20;

enum class Part { kModel, kFunction, kGraph, kNode, kAttribute, kTensor, kSparseTensor };

// If the field may hold tensors.
std::optional<Part> part_within(Part outer, int field) {
  using enum Part;
  static const std::map<std::pair<Part, int>, Part> kParts{
      {{kModel, 7}, kGraph},         {{kModel, 25}, kFunction},    {{kFunction, 7}, kNode},
      {{kGraph, 1}, kNode},          {{kGraph, 5}, kTensor},       {{kGraph, 15}, kSparseTensor},
      {{kNode, 5}, kAttribute},      {{kAttribute, 5}, kTensor},   {{kAttribute, 6}, kGraph},
      {{kSparseTensor, 1}, kTensor}, {{kSparseTensor, 2}, kTensor}};
  const auto found = kParts.find({outer, field});
  return found == kParts.end() ? std::nullopt : std::optional(found->second);
}

bool is_needed(Part part, int field, int part_bytes) {
  if (part == Part::kNode) return field != 6 && field != 9;       // doc_string, metadata_props
  if (part == Part::kModel) return field != 20;                   // training_info
  const bool describes = field == 1 || field == 2 || field == 8;  // dims, data_type, name
  return part != Part::kTensor || part_bytes <= kMostTensorBytes || describes;
}

class Copier {
 public:
  Copier(const std::string& path, int file_bytes)
      : path_(path), file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), in_(&file_) {
    file_.SetCloseOnDelete(true);
    in_.PushLimit(file_bytes);
  }

  // Up to the stream's limit.
  std::string copy(Part part, std::size_t graphs) {
    if (graphs > kMostNesting + 1)
      throw InputError(path_, fmt::format("its subgraphs nest more than {} deep", kMostNesting),
                       "Export it with less control flow");
    if (part == Part::kNode && ++nodes_ > kMostSteps)
      throw InputError(path_, fmt::format("it has more than {} nodes", with_commas(kMostSteps)),
                       "Export a part of it");
    std::string bytes;
    io::StringOutputStream stream(&bytes);
    io::CodedOutputStream out(&stream);
    for (const int part_bytes = in_.BytesUntilLimit(); in_.BytesUntilLimit() > 0;) {
      const std::uint32_t tag = in_.ReadTag();
      const int field = Wire::GetTagFieldNumber(tag);
      const bool has_length = Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED;
      if (part == Part::kModel && field == 2 && !has_length)
        throw InputError(path_, "it is one tensor (a TensorProto), and no ONNX model",
                         "Give the model that it belongs to");
      const bool keeps = is_needed(part, field, part_bytes);
      if (!has_length) {
        check(keeps ? Wire::SkipField(&in_, tag, &out) : Wire::SkipField(&in_, tag));
      } else if (const int size = length(part); !keeps) {
        check(in_.Skip(size));
      } else {
        const std::string content = content_of(part_within(part, field), size, graphs);
        out.WriteTag(tag);
        out.WriteVarint64(content.size());
        out.WriteString(content);
      }
    }
    out.Trim();
    return bytes;
  }

 private:
  void check(bool is_read) const {
    if (!is_read)
      throw damaged_model(
          path_, fmt::format("it cannot be read at byte {}", with_commas(in_.CurrentPosition())));
  }

  int length(Part part) {
    int size = 0;
    check(in_.ReadVarintSizeAsInt(&size));
    const int lacking = size - in_.BytesUntilLimit();
    if (lacking > 0 && part == Part::kModel)
      throw damaged_model(
          path_, fmt::format("it is truncated, and lacks at least {} B", with_commas(lacking)));
    check(lacking <= 0);
    return size;
  }

  std::string content_of(std::optional<Part> part, int size, std::size_t graphs) {
    std::string content;
    if (part) {
      const auto outer_limit = in_.PushLimit(size);
      content = copy(*part, graphs + (part == Part::kGraph ? 1 : 0));
      in_.PopLimit(outer_limit);
      return content;
    }
    if (kept_bytes_ += size; kept_bytes_ > kMostKeptBytes)
      throw InputError(path_, "it passes 64 MiB even without its weights", "Export a part of it");
    check(in_.ReadString(&content, size));
    return content;
  }

  const std::string& path_;
  io::FileInputStream file_;
  io::CodedInputStream in_;
  std::int64_t nodes_ = 0;
  std::int64_t kept_bytes_ = 0;
};

// So that no output is written over it. read_file() logs a path before it refuses the size.
void log_as_input(const std::string& path) {
  try {
    read_file(path, 0);
  } catch (const InputError&) {
  }
}

}  // namespace

std::string without_weights(const std::string& path) {
  log_as_input(path);
  std::error_code unknown;
  const std::uintmax_t bytes = std::filesystem::file_size(path, unknown);
  if (bytes >= INT_MAX)
    throw InputError(path, "it passes 2 GiB, the limit of an ONNX file",
                     "Save the model with external data");
  return Copier(path, static_cast<int>(bytes)).copy(Part::kModel, 0);
}

}  // namespace tiletune::net
