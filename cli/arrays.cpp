#include "cli/arrays.h"

#include "cli/npy.h"
#include "cli/values.h"
#include "planner/errors.h"
#include "planner/text.h"
#include "results/files.h"

namespace tiletune::cli {
namespace {

using Role = TensorSpec::Role;

// Axes of extent 1 change nothing, and a flat array can mean only one thing.
bool matches(Shape given, Shape wanted) {
  std::erase(given, 1);
  std::erase(wanted, 1);
  return given == wanted || (given.size() == 1 && given[0] == element_count(wanted));
}

}  // namespace

void check_array_sizes(const std::vector<TensorSpec>& tensors) {
  constexpr std::int64_t kMostElements = std::int64_t{1} << 27;
  for (const TensorSpec& tensor : tensors) {
    if (element_count(tensor.shape) <= kMostElements) continue;
    throw InputError(
        tensor.name,
        fmt::format("{} elements are more than the 2^27 that --input and --save can hold",
                    with_commas(element_count(tensor.shape))),
        "Run a smaller batch, or leave those flags out");
  }
}

NamedArrays read_inputs(const std::vector<std::string>& texts,
                        const std::vector<TensorSpec>& tensors) {
  constexpr std::int64_t kMostBytes = (std::int64_t{1} << 30) + 65536;
  std::vector<std::string> names;
  for (const TensorSpec& tensor : tensors) {
    if (tensor.role == Role::kInput) names.push_back(tensor.name);
  }
  NamedArrays arrays;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
      throw InputError("--input", fmt::format("'{}' names no input", text),
                       fmt::format("Write {}={}", names[0], text));
    }
    const std::string& name = names[parse_choice(text.substr(0, equals), "--input", names)];
    if (arrays.contains(name))
      throw InputError("--input", name + " is given twice", "Give it once");
    const std::string path = text.substr(equals + 1);
    const TensorSpec& tensor = *std::ranges::find(tensors, name, &TensorSpec::name);
    NpyArray array = parse_npy(read_file(path, kMostBytes), path, tensor.dtype);
    const Shape& wanted = tensor.shape;
    if (!matches(array.shape, wanted)) {
      throw InputError(
          path + ": shape",
          fmt::format("it is ({}), but {} is {}", to_string(array.shape), name, to_string(wanted)),
          "Reshape the array, or change --shape");
    }
    arrays[name] = std::move(array.values);
  }
  return arrays;
}

void save_arrays(const std::filesystem::path& folder, const std::vector<TensorSpec>& tensors,
                 const NamedArrays& arrays, const NamedArrays& given) {
  const TensorSpec* main = &*std::ranges::find(tensors, Role::kOutput, &TensorSpec::role);
  std::vector<FileText> files;
  for (const TensorSpec& tensor : tensors) {
    if (tensor.role == Role::kWorkspace || given.contains(tensor.name)) continue;
    // Made-up inputs get a prefix, so that they never replace the user's own x.npy.
    const std::string name =
        &tensor == main ? "out" : (tensor.role == Role::kInput ? "input_" : "") + tensor.name;
    files.push_back(
        {folder / (name + ".npy"), npy_bytes(tensor.shape, tensor.dtype, arrays.at(tensor.name))});
  }
  write_atomically(files);
}

}  // namespace tiletune::cli
