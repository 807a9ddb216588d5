#include "readers/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::string_view kSaveAgain = "Write it with numpy.save";
constexpr std::int64_t kMostNpyBytes = (std::int64_t{1} << 30) + 65536;

std::string code_of(DType type) { return fmt::format("{}{}", name(type)[0], size_bytes(type)); }

class NpyHeader {
 public:
  // Leaves `bytes` at the data.
  NpyHeader(std::string_view& bytes, std::string_view origin) : origin_(origin) {
    constexpr std::size_t kLengthAt = 8;
    if (!bytes.starts_with(kMagic) || bytes.size() < kLengthAt + 4) {
      throw InputError(origin,
                       bytes.starts_with("PK") ? "it is an .npz archive" : "it is no .npy file",
                       kSaveAgain);
    }
    const std::size_t length_bytes = bytes[kMagic.size()] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[kLengthAt], length_bytes);
    bytes.remove_prefix(kLengthAt + length_bytes);
    if (length > bytes.size()) throw InputError(origin, "it ends inside its header", kSaveAgain);
    text_ = bytes.substr(0, length);
    bytes.remove_prefix(length);
  }

  // What follows "'key':", without its quotes or brackets.
  [[nodiscard]] std::string_view value(std::string_view key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    const std::string_view rest =
        colon == std::string_view::npos ? "" : trim(text_.substr(colon + 1));
    if (rest.empty()) throw refusal(key, "it is missing", kSaveAgain);
    if (rest[0] == '(') return trim(rest.substr(1, rest.find(')') - 1));
    if (rest[0] == '\'' || rest[0] == '"') return rest.substr(1, rest.find(rest[0], 1) - 1);
    return trim(rest.substr(0, rest.find_first_of(",}")));
  }

  [[nodiscard]] DType dtype(DType wanted) const {
    const std::string_view descr = value("descr");
    const std::string code(descr.substr(descr.empty() ? 0 : 1));
    // ml_dtypes saves its types as V2, V1 or f1; PyTorch's leave through a view as integers.
    if (wanted == DType::kBf16 && (code == "u2" || code == "i2" || code == "V2")) return wanted;
    if (wanted > DType::kF64 && code.ends_with('1') && code.size() == 2 && code != "b1")
      return wanted;
    if (code == "V2" || (code == "u2" && is_float(wanted)) ||
        (code == "i2" && wanted == DType::kF16)) {
      throw refusal("descr",
                    fmt::format("'{}' may hold the bits of 16-bit floats, and the tensor is {}",
                                descr, name(wanted)),
                    "Save the numbers as numpy.float32");
    }
    if (code == "b1") return DType::kU8;
    for (int i = 0; i <= static_cast<int>(DType::kF64); ++i) {
      const auto type = static_cast<DType>(i);
      if (type != DType::kBf16 && code == code_of(type)) return type;
    }
    throw refusal("descr", fmt::format("'{}' is no plain number type", descr.substr(0, 20)),
                  "Convert the array with astype(numpy.float32)");
  }

  [[nodiscard]] Shape shape() const {
    if (value("shape").empty()) return {};
    try {
      return parse_shapes(fmt::format("({})", value("shape")), true).at(0);
    } catch (const InputError&) {
      throw refusal("shape", "it is too large or malformed", kSaveAgain);
    }
  }

  [[nodiscard]] InputError refusal(std::string_view key, std::string_view cause,
                                   std::string_view remedy) const {
    return {fmt::format("{}: {}", origin_, key), cause, remedy};
  }

 private:
  std::string_view origin_;
  std::string_view text_;
};

// Where element `index` of the plain order lies in Fortran's.
std::int64_t fortran_index(const Shape& shape, std::int64_t index) {
  std::int64_t at = 0;
  for (auto extent = shape.rbegin(); extent != shape.rend(); ++extent) {
    at = at * *extent + index % *extent;
    index /= *extent;
  }
  return at;
}

// As bf16, each would be NaN or below 1e-35.
bool are_small_integers(const std::vector<std::byte>& bytes) {
  emu::Number largest = 0;
  for (std::size_t at = 0; at < bytes.size() && largest <= 1024; at += 2)
    largest = std::max(largest, std::abs(emu::load_number(DType::kI16, &bytes[at])));
  return largest > 0 && largest <= 1024;
}

// Axes of extent 1 change nothing, and a flat array can mean only one thing.
bool matches(Shape given, Shape wanted) {
  std::erase(given, 1);
  std::erase(wanted, 1);
  return given == wanted || (given.size() == 1 && given[0] == element_count(wanted));
}

}  // namespace

NpyArray parse_npy(std::string_view bytes, std::string_view origin, DType wanted) {
  const NpyHeader header(bytes, origin);
  const DType type = header.dtype(wanted);
  const bool swapped = header.value("descr").starts_with('>');
  const bool fortran = header.value("fortran_order") == "True";
  NpyArray array{header.shape(), {}};
  const std::int64_t count = element_count(array.shape);
  const int step = size_bytes(type);
  if (std::ssize(bytes) != count * step) {
    throw header.refusal(
        "shape",
        fmt::format("{} takes {} B of data, but the file has {} B", to_string(array.shape),
                    with_commas(count * step), with_commas(std::ssize(bytes))),
        kSaveAgain);
  }
  array.bytes.resize(count * size_bytes(wanted));
  for (std::int64_t i = 0; i < count; ++i) {
    std::array<std::byte, 8> element{};
    std::memcpy(element.data(), &bytes[(fortran ? fortran_index(array.shape, i) : i) * step], step);
    if (swapped) std::reverse(element.begin(), element.begin() + step);
    std::byte* to = &array.bytes[i * size_bytes(wanted)];
    if (type == wanted) {
      std::copy_n(element.begin(), step, to);
      continue;
    }
    const emu::Number value = emu::load_number(type, element.data());
    emu::store_number(wanted, value, {}, to);
    const emu::Number stored = emu::load_number(wanted, to);
    if (is_float(wanted) ? std::isfinite(value) && !std::isfinite(stored) : stored != value) {
      throw header.refusal(fmt::format("element {}", i),
                           fmt::format("{} does not fit {}", value, name(wanted)),
                           "Convert the array with astype");
    }
  }
  if (wanted == DType::kBf16 && type == wanted && !header.value("descr").ends_with("V2") &&
      are_small_integers(array.bytes)) {
    throw header.refusal(
        "descr", "16-bit integers are read as the bits of bf16, but these look like numbers",
        "Save the numbers as numpy.float32");
  }
  return array;
}

std::vector<std::byte> read_npy(const std::string& path, std::string_view tensor, DType type,
                                const Shape& shape) {
  NpyArray array = parse_npy(read_file(path, kMostNpyBytes), path, type);
  if (matches(array.shape, shape)) return std::move(array.bytes);
  throw InputError(
      path + ": shape",
      fmt::format("it is ({}), but {} is {}", to_string(array.shape), tensor, to_string(shape)),
      "Reshape the array, or change the tensor's shape");
}

NpyKind kind_of_npy(const std::string& path) {
  const std::string file = read_file(path, kMostNpyBytes);
  std::string_view bytes = file;
  const NpyHeader header(bytes, path);
  const std::string_view descr = header.value("descr");
  return {header.shape(), std::string(descr.substr(descr.empty() ? 0 : 1))};
}

std::string npy_bytes(const NpyArray& array, DType type, bool holds_bools) {
  constexpr std::int64_t kAlignment = 64;
  constexpr std::int64_t kPreamble = 10;
  const DType saved = type == DType::kBf16 || type > DType::kF64 ? DType::kF32 : type;
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  holds_bools ? "|b1" : '<' + code_of(saved), fmt::join(array.shape, ", "),
                  array.shape.size() == 1 ? "," : "");
  header.resize(round_up(kPreamble + std::ssize(header) + 1, kAlignment) - kPreamble, ' ');
  header.back() = '\n';
  std::string bytes(kMagic);
  bytes += {'\1', '\0', static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  bytes += header;
  if (saved == type)
    return bytes.append(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
  for (std::size_t at = 0; at < array.bytes.size(); at += size_bytes(type)) {
    const auto value = static_cast<float>(emu::load_number(type, &array.bytes[at]));
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  return bytes;
}

}  // namespace tiletune
