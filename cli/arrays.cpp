#include "cli/arrays.h"

#include <cstring>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/judge/element_codec.h"
#include "readers/npy.h"

namespace tiletune::cli {
namespace {

using Role = TensorSpec::Role;

std::vector<FileText> array_files(const Folder& save, const std::vector<TensorSpec>& tensors,
                                  const NamedBytes& given,
                                  const std::function<void(std::size_t, std::byte*)>& fill) {
  const std::vector<std::filesystem::path> paths = saved_paths(tensors, given, save);
  std::vector<FileText> files;
  for (std::size_t id = 0; id < tensors.size(); ++id) {
    if (paths[id].empty()) continue;
    const TensorSpec& tensor = tensors[id];
    NpyArray array{tensor.shape,
                   std::vector<std::byte>(element_count(tensor.shape) * size_bytes(tensor.dtype))};
    fill(id, array.bytes.data());
    files.push_back({paths[id], npy_bytes(array, tensor.dtype)});
  }
  return files;
}

}  // namespace

std::vector<std::filesystem::path> saved_paths(const std::vector<TensorSpec>& tensors,
                                               const NamedBytes& inputs, const Folder& save) {
  const auto main = std::ranges::find(tensors, Role::kOutput, &TensorSpec::role);
  std::vector<std::filesystem::path> paths;
  for (const TensorSpec& tensor : tensors) {
    // Made-up inputs get a prefix, so that they keep clear of the user's own x.npy.
    const std::string name =
        &tensor == &*main ? "out" : (tensor.role == Role::kInput ? "input_" : "") + tensor.name;
    const bool is_saved = save && tensor.role != Role::kWorkspace && !inputs.contains(tensor.name);
    paths.push_back(is_saved ? std::filesystem::path(*save) / (name + ".npy") : "");
  }
  return paths;
}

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

NamedBytes read_inputs(const std::vector<std::string>& texts,
                       const std::vector<TensorSpec>& tensors) {
  std::vector<std::string> names;
  for (const TensorSpec& tensor : tensors) {
    if (tensor.role == Role::kInput) names.push_back(tensor.name);
  }
  NamedBytes arrays;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
      throw InputError("--input", fmt::format("'{}' names no input", text),
                       fmt::format("Write {}={}", names[0], text));
    }
    const std::string& name = names[parse_choice(text.substr(0, equals), "--input", names)];
    if (arrays.contains(name))
      throw InputError("--input", name + " is given twice", "Give it once");
    const TensorSpec& tensor = *std::ranges::find(tensors, name, &TensorSpec::name);
    arrays[name] = read_npy(text.substr(equals + 1), name, tensor.dtype, tensor.shape);
  }
  return arrays;
}

std::vector<TensorSpec> tensors_of(const gpu::Copy& copy) {
  std::vector<TensorSpec> tensors;
  for (const gpu::Buffer& source : copy.sources)
    tensors.push_back({{source.shape, source.dtype}, source.name, Role::kInput});
  tensors.push_back(
      {{copy.destination.shape, copy.destination.dtype}, copy.destination.name, Role::kOutput});
  return tensors;
}

// The user's data may be as hard as any.
RunWithArrays run_on_arrays(const Subject& subject, const Candidate& candidate,
                            const NamedBytes& inputs, const Folder& save) {
  const std::vector<TensorSpec> tensors = subject.op.kernels->tensors(subject.problem, candidate);
  NamedArrays given;
  for (const TensorSpec& tensor : tensors) {
    if (!inputs.contains(tensor.name)) continue;
    given[tensor.name].resize(element_count(tensor.shape));
    decode_elements(tensor.dtype, inputs.at(tensor.name).data(), given[tensor.name]);
  }
  const ValueResult result =
      run_values(subject, candidate,
                 {.kind = inputs.empty() ? DataKind::kPlain : DataKind::kHard,
                  .inputs = inputs.empty() ? nullptr : &given,
                  .keep_tensors = save.has_value()});
  const auto fill = [&](std::size_t id, std::byte* to) {
    encode_elements(tensors[id].dtype, result.tensors.at(tensors[id].name), to);
  };
  return {verdict_of(result), array_files(save, tensors, inputs, fill)};
}

RunWithArrays run_on_arrays(const gpu::Copy& copy, const Candidate& candidate,
                            const NamedBytes& inputs, const Folder& save) {
  const std::vector<TensorSpec> tensors = tensors_of(copy);
  std::map<int, gpu::Words> given;
  for (std::size_t id = 0; id < copy.sources.size(); ++id) {
    if (!inputs.contains(tensors[id].name)) continue;
    gpu::Words& words = given[static_cast<int>(id)] =
        gpu::Words(copy.sources[id].stored_elements,
                   ~std::uint64_t{0} >> (64 - 8 * size_bytes(tensors[id].dtype)));
    const std::int64_t step = size_bytes(tensors[id].dtype);
    for (std::int64_t i = 0; i < element_count(tensors[id].shape); ++i)
      std::memcpy(&words[copy.stored_at(id, i)], &inputs.at(tensors[id].name)[i * step], step);
  }
  const gpu::Checked checked =
      check(copy, gpu::tiling_of(candidate), {.inputs = &given, .keeps_output = save.has_value()});
  const auto fill = [&](std::size_t id, std::byte* to) {
    const std::int64_t step = size_bytes(tensors[id].dtype);
    for (std::int64_t i = 0; i < element_count(tensors[id].shape); ++i) {
      const std::int64_t at = copy.stored_at(id, i);
      const std::uint64_t bits = id == copy.sources.size()
                                     ? checked.output[at]
                                     : copy.test_bits({static_cast<int>(id), at}, false);
      std::memcpy(to + i * step, &bits, step);
    }
  };
  return {verdict_of(checked), array_files(save, tensors, inputs, fill)};
}

std::filesystem::path result_path(const user::Argument& output,
                                  const std::filesystem::path& folder) {
  return folder / (output.name + ".npy");
}

std::vector<FileText> result_files(const user::Spec& spec, const std::vector<std::string>& bytes,
                                   const std::filesystem::path& folder) {
  std::vector<FileText> files;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const user::Argument& argument = spec.arguments[i];
    const auto add = [&](std::filesystem::path path, std::span<const std::byte> held) {
      files.push_back({std::move(path),
                       npy_bytes({argument.shape, {held.begin(), held.end()}}, argument.dtype)});
    };
    if (argument.is_read()) add(folder / ("input_" + argument.name + ".npy"), argument.initial);
    if (argument.is_result())
      add(result_path(argument, folder), std::as_bytes(std::span(bytes[i])));
  }
  return files;
}

}  // namespace tiletune::cli
