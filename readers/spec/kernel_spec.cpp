#include "readers/spec/kernel_spec.h"

#include <set>
#include "base/arithmetic.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/user/source/tiling_keys.h"
#include "kernels/user/subject.h"
#include "readers/npy.h"
#include "readers/spec/spec_structs.h"

namespace tiletune {
namespace user {
namespace {

using Role = Argument::Role;

constexpr std::int64_t kMostSpecBytes = 1 << 20;
constexpr std::int64_t kMostTensorBytes = std::int64_t{1} << 30;
constexpr std::size_t kMostArguments = 64;
constexpr std::size_t kMostListedTensors = 512;

std::vector<std::int64_t> knob_values(const Node& node, const Names& names) {
  constexpr std::size_t kMostValues = 1'000'000;
  std::vector<std::int64_t> values;
  if (!node.json().is_object()) {
    for (const Node& value : node.list()) values.push_back(value.constant(names));
  } else {
    node.allow({"from", "to", "step", "factor"});
    const std::int64_t from = node.at("from").constant(names);
    const std::int64_t to = node.at("to").constant(names);
    const std::int64_t factor = node.find("factor") ? node.at("factor").constant(names) : 1;
    const std::int64_t step = node.find("step") ? node.at("step").constant(names)
                              : factor == 1     ? 1
                                                : 0;
    if (factor == 1 ? step < 1 : factor < 1 || step != 0 || from < 1)
      throw node.error("it would never reach its end",
                       "Give a step of 1 or more, or a factor of 2 or more and a positive start");
    __extension__ using Wide = __int128;
    for (Wide value = from; value <= to; value = value * factor + step) {
      if (values.size() == kMostValues)
        throw node.error(fmt::format("it has more than {} values", with_commas(kMostValues)),
                         "Take larger steps");
      values.push_back(static_cast<std::int64_t>(value));
    }
  }
  std::set<std::int64_t> seen;
  std::erase_if(values, [&](std::int64_t value) { return !seen.insert(value).second; });
  if (values.empty()) throw node.error("it has no values", "Give a list, or from and to");
  return values;
}

// For the small tensors in which kernels take shapes, strides and indices.
std::vector<std::byte> listed_elements(const Node& list, const Argument& tensor,
                                       const Names& names) {
  const std::vector<Node> values = list.list();
  if (std::ssize(values) != element_count(tensor.shape))
    throw list.error(
        fmt::format("there are {} for {} elements", values.size(), element_count(tensor.shape)),
        "Give one for each, in one flat list");
  std::vector<std::byte> bytes(tensor.bytes());
  for (std::byte* to = bytes.data(); const Node& value : values) {
    const emu::Number number = is_float(tensor.dtype) && to_real(value.text())
                                   ? emu::Number(value.real())
                                   : emu::Number(value.constant(names));
    emu::store_number(tensor.dtype, number, {}, to);
    const emu::Number stored = emu::load_number(tensor.dtype, to);
    if (is_float(tensor.dtype) ? std::isinf(stored) : stored != number)
      throw value.error(fmt::format("it does not fit {}", name(tensor.dtype)),
                        "Change it, or the dtype");
    to += size_bytes(tensor.dtype);
  }
  return bytes;
}

class SpecReader {
 public:
  SpecReader(const std::filesystem::path& path, const KernelSetting& setting)
      : setting_(setting),
        text_(read_text(path, kMostSpecBytes)),
        json_(parse_document(text_, path.string())),
        root_(json_, path.string()) {
    spec_.path = path;
  }

  std::unique_ptr<Subject> read() {
    root_.allow({"kernel",      "entry",    "device",     "include_dirs",  "sources",
                 "constants",   "defines",  "arguments",  "knobs",         "restrictions",
                 "block_dim",   "tiling",   "tiling_key", "tiling_struct", "tiling_header",
                 "stack_bytes", "baseline", "time_limit", "auto_sync",     "as_project"});
    spec_.hash = stable_hash(text_);
    read_sources();
    read_names();
    for (const Node& node : list_at("restrictions"))
      spec_.restrictions.push_back({node.text(), node.expression(names_)});
    read_defines();
    read_arguments();
    spec_.block_dim = root_.at("block_dim").expression(names_);
    read_tiling_key();
    if (const auto bytes = root_.find("stack_bytes")) spec_.stack_bytes = bytes->expression(names_);
    read_baseline();
    read_structs();
    if (const auto given = root_.find("auto_sync")) spec_.auto_sync = given->is_on();
    spec_.auto_sync = setting_.auto_sync.value_or(spec_.auto_sync);
    if (const auto given = root_.find("as_project")) spec_.is_project = given->is_on();
    spec_.time_limit_s = 5;
    for (const Argument& argument : spec_.arguments)
      spec_.time_limit_s += static_cast<double>(argument.bytes() >> 23);
    if (const auto limit = root_.find("time_limit"))
      spec_.time_limit_s = parse_seconds(limit->text(), spec_.path.string() + ": time_limit");
    return make_subject(std::move(spec_), std::move(sources_), setting_.device, setting_.l2,
                        setting_.cache);
  }

 private:
  [[nodiscard]] std::vector<Node> list_at(std::string_view key) const {
    return root_.find(key) ? root_.at(key).list() : std::vector<Node>{};
  }
  [[nodiscard]] auto entries_at(std::string_view key) const {
    return root_.find(key) ? root_.at(key).entries() : decltype(root_.entries()){};
  }
  [[nodiscard]] std::filesystem::path path_in(const Node& node) const {
    std::filesystem::path path = spec_.path.parent_path() / node.text();
    if (std::error_code unknown; std::filesystem::exists(path, unknown)) return path;
    throw node.error(fmt::format("{} does not exist", path.string()),
                     "Paths are relative to the spec");
  }

  void read_sources() {
    spec_.kernel = path_in(root_.at("kernel"));
    spec_.entry = root_.at("entry").code(":<>, -");
    for (const Node& folder : list_at("include_dirs"))
      spec_.include_dirs.push_back(path_in(folder));
    std::vector<std::filesystem::path> linked;
    for (const Node& file : list_at("sources")) linked.push_back(path_in(file));
    const auto header = root_.find("tiling_header");
    sources_ = std::make_unique<Sources>(spec_.kernel, spec_.include_dirs,
                                         header ? std::optional(path_in(*header)) : std::nullopt,
                                         linked, text_);
    std::vector<std::string> known;
    for (const Entry& entry : sources_->entries()) {
      if (known.emplace_back(entry.name) == entry_name(spec_)) entries_.push_back(entry);
    }
    if (!known.empty() && entries_.empty() && !sources_->mention(entry_name(spec_)))
      throw root_.at("entry").error(
          fmt::format("{} has no '{}'", spec_.kernel.string(), spec_.entry),
          suggest(spec_.entry, known));
  }

  void add_name(const std::string& name, const Node& node) {
    if (std::ranges::count(names_.wholes, name) != 0 || names_.reals.contains(name))
      throw node.error("the name is taken", "Choose another");
    names_.wholes.push_back(name);
  }

  void read_names() {
    names_ = {{"ub_bytes", "max_cores"}, {setting_.device.ub_bytes, setting_.device.cores}, {}};
    for (const auto& [name, node] : entries_at("constants")) {
      if (node.json().is_number_float() && node.real() != std::floor(node.real())) {
        names_.reals[name] = node.real();
        continue;
      }
      const bool is_small_real = node.json().is_number_float() && std::abs(node.real()) < 0x1p53;
      names_.constants.push_back(is_small_real ? static_cast<std::int64_t>(node.real())
                                               : node.constant(names_));
      add_name(name, node);
    }
    spec_.constants = names_.constants;
    for (const auto& [name, node] : entries_at("knobs")) {
      spec_.knobs.push_back({name, knob_values(node, names_)});
      add_name(name, node);
    }
  }

  // A word that the spec does not know is the kernel's: a type, say.
  void read_defines() {
    for (const auto& [name, node] : entries_at("defines")) {
      const std::string text = node.json().is_null() ? "1" : node.text();
      const bool is_word = is_identifier(text.substr(0, text.find(':'))) &&
                           std::ranges::count(names_.wholes, text) == 0;
      if (names_.reals.contains(text)) {
        spec_.defines.push_back({name, fmt::format("{}", names_.reals.at(text))});
      } else if (is_word || to_real(text.ends_with('f') ? text.substr(0, text.size() - 1) : text)) {
        spec_.defines.push_back({name, is_word ? node.code(":") : text});
      } else {
        spec_.defines.push_back({name, node.expression(names_)});
      }
    }
  }

  void read_tiling_key() {
    if (const auto key = root_.find("tiling_key")) spec_.tiling_key = key->expression(names_);
    if (spec_.entry.find('<') == std::string::npos)
      spec_.arguments_from_key = arguments_from_key(*sources_, entry_name(spec_));
    if (spec_.arguments_from_key.empty() && !needs_constant_key(*sources_)) return;
    // A define of the spec's own comes later, and wins.
    Define key{"TILING_KEY_VAR", "0"};
    if (spec_.tiling_key) key.value = *spec_.tiling_key;
    spec_.defines.insert(spec_.defines.begin(), std::move(key));
  }

  void read_tensor(const Node& node, Argument& argument) {
    node.allow({"name", "role", "dtype", "shape", "file", "values", "range", "expected",
                "tolerance", "zeroed", "padding", "list"});
    argument.dtype = read_dtype(node.at("dtype"));
    const Node shape = node.at("shape");
    const bool is_spelt = shape.json().is_string() &&
                          shape.text().find_first_not_of("0123456789x") == std::string::npos &&
                          shape.text() != "x";
    if (is_spelt) argument.shape = parse_shapes(shape.text())[0];
    for (const Node& extent : is_spelt ? std::vector<Node>{} : shape.list())
      argument.shape.push_back(extent.constant(names_));
    std::int64_t bytes = size_bytes(argument.dtype);
    for (const std::int64_t extent : argument.shape) {
      bytes = checked_product(bytes, extent).value_or(INT64_MAX);
      if (extent < 1 || bytes > kMostTensorBytes || argument.shape.size() > kMaxRank)
        throw shape.error(fmt::format("{} is empty, or over 1 GiB or rank {}",
                                      to_string(argument.shape), kMaxRank),
                          "Tune a smaller tensor");
    }
    const auto given = setting_.input_files.find(argument.name);
    const auto file = node.find("file");
    const auto values = node.find("values");
    if (values && (file || node.find("range")))
      throw values->error("the tensor has a file or a range as well", "Keep one of them");
    if (values) argument.initial = listed_elements(*values, argument, names_);
    if (file) spec_.data_files.push_back(path_in(*file));
    if (given != setting_.input_files.end()) spec_.data_files.emplace_back(given->second);
    if (given != setting_.input_files.end() || file)
      argument.initial =
          read_npy(spec_.data_files.back(), argument.name, argument.dtype, argument.shape);
    replaces_a_file_ =
        replaces_a_file_ || (given != setting_.input_files.end() && (file || values));
    if (const auto expected = node.find("expected")) {
      if (!argument.is_result())
        throw expected->error("an input has no result", "Make its role output or inout");
      argument.expected = read_npy(spec_.data_files.emplace_back(path_in(*expected)), argument.name,
                                   argument.dtype, argument.shape);
    }
    if (const auto tolerance = node.find("tolerance"))
      argument.tolerance = std::abs(tolerance->real());
    if (const auto padding = node.find("padding")) {
      argument.padding = padding->constant(names_);
      if (!argument.is_result() || argument.padding < 0 || argument.shape.empty() ||
          argument.padding >= argument.shape.back())
        throw padding->error("it is no part of a row of a result",
                             "Give an output a count below its last extent");
    }
    if (const auto range = node.find("range")) {
      const std::vector<Node> ends = range->list();
      if (ends.size() != 2 || ends[0].real() > ends[1].real())
        throw range->error("it is no [least, most]", "Write one such as [0.5, 2]");
      argument.range = {ends[0].real(), ends[1].real()};
    }
  }

  // A struct that is passed by value shows its type in the entry.
  [[nodiscard]] std::string struct_of_parameter() const {
    if (entries_.size() != 1) return "";
    for (const std::string_view word :
         split(entries_[0].parameters[spec_.arguments.size()].type, " *&")) {
      if (!word.empty() && word != "const" && word != "__gm__" && word != "GM_ADDR" &&
          word != "void" && !word.ends_with("_t"))
        return std::string(word);
    }
    return "";
  }

  // It is read last, since the compiler needs the defines and every tensor's type.
  void note_struct(const std::optional<Node>& type, const std::optional<Node>& fields,
                   bool is_tiling) {
    std::vector<std::string> names{type ? type->code(":<>, ") : struct_of_parameter()};
    const auto key = root_.find("tiling_key");
    if (names[0].empty())
      names =
          is_tiling ? sources_->tiling_structs(key ? key->text() : "") : std::vector<std::string>{};
    structs_.push_back({spec_.arguments.size(), names, fields});
  }

  void read_structs() {
    if (structs_.empty()) return;
    const Builds builds(spec_, *sources_, setting_.device.generation, setting_.cache);
    for (const GivenStruct& given : structs_) read_struct(given, names_, *sources_, builds, spec_);
  }

  // A key of the list holds for each tensor that does not give its own.
  void read_list(const Node& node, Argument& list, std::size_t first_index) {
    node.allow(
        {"name", "role", "dtype", "shape", "range", "tolerance", "zeroed", "padding", "list"});
    const Node all = node.at("list");
    const std::vector<Node> tensors = all.list();
    if (tensors.empty() || members_.size() + tensors.size() > kMostListedTensors)
      throw all.error(
          fmt::format("it is empty, or the lists have over {} tensors", kMostListedTensors),
          "Write one such as [{shape: [8]}, {shape: [4, 8]}]");
    for (const Node& tensor : tensors) {
      tensor.allow({"dtype", "shape", "file", "values", "range", "expected", "tolerance", "zeroed",
                    "padding"});
      Argument member{fmt::format("{}_{}", list.name, list.members.size()), list.role};
      member.is_member = true;
      const bool has_data = tensor.find("file") || tensor.find("values");
      Json keys = tensor.json();
      for (const char* key : {"dtype", "shape", "range", "tolerance", "zeroed", "padding"}) {
        const auto shared = node.find(key);
        if (shared && !tensor.find(key) && !(has_data && key == std::string_view("range")))
          keys[key] = shared->json();
      }
      const Node whole(keys, fmt::format("{}: arguments: {}", spec_.path.string(), member.name));
      read_tensor(whole, member);
      read_zeroed(whole, member);
      if (list.members.empty()) list.dtype = member.dtype;
      list.members.push_back(first_index + members_.size());
      members_.push_back(std::move(member));
    }
    list.role = Role::kList;
  }

  static void read_zeroed(const Node& node, Argument& argument) {
    const auto zeroed = node.find("zeroed");
    if (!zeroed) return;
    if (!argument.starts_undefined())
      throw zeroed->error("the tensor starts with data", "Leave it out, or make the role output");
    argument.zeroed = zeroed->is_on();
  }

  // The same address as an earlier tensor, as the output of an operator that works in place has.
  void read_alias(const Node& node, Argument& alias) const {
    node.allow({"name", "role", "of"});
    std::vector<std::string> names;
    for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
      const Argument& earlier = spec_.arguments[i];
      if (!earlier.is_tensor() && !earlier.is_list()) continue;
      if (names.emplace_back(earlier.name) == node.at("of").text()) alias.members = {i};
    }
    if (alias.members.empty())
      throw node.at("of").error("no earlier tensor has this name",
                                suggest(node.at("of").text(), names));
  }

  Argument read_argument(const Node& node, std::size_t parameters) {
    if (!node.json().is_object()) node.allow({});
    Argument argument{node.at("name").code()};
    const std::vector<std::string> roles{"input",  "output", "inout", "workspace", "tiling",
                                         "scalar", "struct", "alias", "absent"};
    const std::size_t role = parse_choice(
        node.at("role").text(),
        fmt::format("{}: arguments: {}: role", spec_.path.string(), argument.name), roles);
    const bool is_address = roles[role] == "alias" || roles[role] == "absent";
    argument.role = is_address ? Role::kAlias : static_cast<Role>(role);
    const bool is_single = argument.role == Role::kWorkspace || argument.role == Role::kTiling;
    if (std::ranges::count(spec_.arguments, argument.name, &Argument::name) != 0 ||
        (is_single && std::ranges::count(spec_.arguments, argument.role, &Argument::role) != 0))
      throw node.error(
          "an earlier argument has this name, or is the workspace or the tiling already",
          "Change one of them");
    if (argument.is_tensor() && node.find("list")) {
      read_list(node, argument, parameters);
      return argument;
    }
    if (argument.is_tensor()) {
      read_tensor(node, argument);
    } else if (roles[role] == "alias") {
      read_alias(node, argument);
    } else if (roles[role] == "absent") {
      node.allow({"name", "role"});
    } else if (argument.role == Role::kWorkspace) {
      node.allow({"name", "role", "bytes", "zeroed"});
      if (const auto bytes = node.find("bytes"))
        argument.workspace_bytes = bytes->expression(names_);
    } else if (argument.role == Role::kScalar) {
      node.allow({"name", "role", "value", "dtype", "type"});
      const auto type = node.find("dtype") ? node.find("dtype") : node.find("type");
      const bool is_real =
          type ? is_float(read_dtype(*type))
               : struct_of_parameter() == "float" || struct_of_parameter() == "half";
      argument.fields.push_back({argument.name, node.at("value").formula(names_, is_real)});
    } else if (argument.role == Role::kStruct) {
      node.allow({"name", "role", "type", "fields"});
      note_struct(node.find("type"), node.at("fields"), false);
    } else {
      node.allow({"name", "role"});
      note_struct(root_.find("tiling_struct"), root_.find("tiling"), true);
    }
    read_zeroed(node, argument);
    return argument;
  }

  void read_arguments() {
    const Node all = root_.at("arguments");
    const std::vector<Node> nodes = all.list();
    if (nodes.size() > kMostArguments)
      throw all.error(fmt::format("there are more than {}", kMostArguments),
                      "Pass numbers in a struct");
    if (entries_.size() == 1 && entries_[0].parameters.size() != nodes.size())
      throw all.error(fmt::format("there are {}, but {} takes {}", nodes.size(), spec_.entry,
                                  entries_[0].parameters.size()),
                      "List one for each parameter, in order");
    for (const Node& node : nodes) spec_.arguments.push_back(read_argument(node, nodes.size()));
    for (Argument& member : members_) {
      if (std::ranges::count(spec_.arguments, member.name, &Argument::name) != 0)
        throw all.error(fmt::format("{} also names a tensor of a list", member.name),
                        "Rename that argument");
      spec_.arguments.push_back(std::move(member));
    }
    std::vector<std::string> inputs;
    for (Argument& argument : spec_.arguments) {
      if (argument.is_read()) inputs.push_back(argument.name);
      if (replaces_a_file_) argument.expected.clear();
    }
    for (const auto& [name, file] : setting_.input_files) {
      if (std::ranges::count(inputs, name) == 0)
        throw InputError("--input", fmt::format("the spec has no input '{}'", name),
                         suggest(name, inputs));
    }
    if (root_.find("tiling") &&
        std::ranges::count(spec_.arguments, Role::kTiling, &Argument::role) == 0)
      throw root_.at("tiling").error("no argument takes it", "Give one the role tiling");
  }

  // A knob with one value needs no mention, and a spec with no choice is its own baseline.
  void read_baseline() {
    std::vector<std::string> known;
    for (const Knob& knob : spec_.knobs) known.push_back(knob.name);
    Fields baseline;
    for (const auto& [name, node] : entries_at("baseline")) {
      if (std::ranges::count(known, name) == 0)
        throw node.error("it is no knob", suggest(name, known));
      baseline.set(name, node.constant(names_));
    }
    for (const Knob& knob : spec_.knobs) {
      if (baseline.find(knob.name) != nullptr) continue;
      if (knob.values.size() != 1 && !root_.find("baseline")) return;
      if (knob.values.size() != 1)
        throw root_.at("baseline")
            .error(fmt::format("it lacks '{}'", knob.name), "Give a value for each knob");
      baseline.set(knob.name, knob.values[0]);
    }
    spec_.baseline = baseline;
  }

  const KernelSetting& setting_;
  std::string text_;
  Json json_;
  Node root_;
  Spec spec_;
  std::unique_ptr<Sources> sources_;
  std::vector<Entry> entries_;  // of the spec's name; the preprocessor may choose among several
  Names names_;
  std::vector<GivenStruct> structs_;
  std::vector<Argument> members_;  // of the lists
  bool replaces_a_file_ = false;
};

}  // namespace
}  // namespace user

std::unique_ptr<Subject> read_kernel(const std::filesystem::path& spec,
                                     const KernelSetting& setting) {
  if (setting.device.is_gpu())
    throw InputError("device", fmt::format("{} is no NPU", setting.device.name),
                     "Choose one such as ascend910b1");
  return user::SpecReader(spec, setting).read();
}

std::string device_of_spec(const std::filesystem::path& spec) {
  const Json json = parse_document(read_text(spec, user::kMostSpecBytes), spec.string());
  const auto device = user::Node(json, spec.string()).find("device");
  if (!device) return "ascend910b1";
  const std::filesystem::path file = spec.parent_path() / device->text();
  std::error_code unknown;
  return std::filesystem::is_regular_file(file, unknown) ? file.string() : device->text();
}

}  // namespace tiletune
