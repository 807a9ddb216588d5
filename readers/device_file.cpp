#include "readers/device_file.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/embedded.h"
#include "base/errors.h"
#include "base/text.h"

namespace tiletune {
namespace {

constexpr std::string_view kFolder = "configs/devices/";
constexpr std::string_view kSuffix = ".yaml";

// The vendor's names that are not ours. A part either is a built-in device or gets advice.
struct Part {
  std::string_view name;
  std::string_view device;
  std::string_view differences{};  // from that device, as keys of a device file
};

constexpr auto kParts = std::to_array<Part>({
    // A tiling for one part of these two families is right on the others.
    {"310b", "ascend310b4"},
    {"310p", "ascend310p3"},
    {"310b2", "ascend310b1"},
    {"310b3", "ascend310b1"},
    {"310p1", "ascend310p3", "cores: 10"},
    {"310p5", "ascend310p3", "clock_mhz: 800"},
    {"310p7", "ascend310p3", "clock_mhz: 550"},
    {"910b2c", "ascend910b2"},
    {"910b4-1", "ascend910b4", "memory: {l2_bytes: 176160768}"},
    {"910_9362", "ascend910c", "cores: 40, clock_mhz: 1500, memory: {l2_bytes: 176160768}"},
    {"910_9363", "ascend910c", "cores: 40, clock_mhz: 1500, memory: {l2_bytes: 176160768}"},
    {"910_9372", "ascend910c", "cores: 40"},
    {"910_9381", "ascend910c"},
    {"910_9382", "ascend910c"},
    {"910_9391", "ascend910c", "clock_mhz: 1850"},
    {"910_9392", "ascend910c", "clock_mhz: 1850"},
    {"950pr_9579", "ascend950pr", "cores: 56, memory: {tb_per_s: 1.4}"},
    {"950pr_9589", "ascend950pr"},
    {"950pr_9599", "ascend950pr", "cores: 72, clock_mhz: 1800"},
    {"950dt_9582", "ascend950dt"},
});

// Their parts differ in cores, and a tiling for too many can hang.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kFamilies{{
    {"910b",
     "Choose ascend910b1 or ascend910b2 for 48 vector cores, and ascend910b3 or "
     "ascend910b4 for 40"},
    {"910_93", "Choose ascend910c for 48 vector cores, or name the part, such as 910_9372"},
    {"910", "Name the part, such as 910B3 or 910_9382; the first 910 is not supported"},
    {"950",
     "Choose ascend950pr or ascend950dt for 64 vector cores, or name the part, such as 950PR_9579"},
}};

// "Ascend 910_9382" and "9382", which npu-smi prints, both give "9109382".
std::string bare(std::string_view name) {
  constexpr std::string_view kBrand = "ascend";
  std::string text = canonical(name);
  std::erase_if(text, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  if (text.starts_with(kBrand)) text.erase(0, kBrand.size());
  return text.starts_with("93") ? "910" + text : text;
}

// The built-in device that a name stands for, or else what to do. Both are empty for no chip.
struct Lookup {
  std::string device{};
  std::string advice{};
};

Lookup look_up(std::string_view name) {
  const std::string typed = bare(name);
  for (const std::string& device : builtin_device_names()) {
    if (bare(device) == typed) return {device};
  }
  for (const Part& part : kParts) {
    if (bare(part.name) != typed) continue;
    if (part.differences.empty()) return {std::string(part.device)};
    return {.advice = fmt::format("Give a file that holds {{name: ascend{}, extends: {}, {}}}",
                                  part.name, part.device, part.differences)};
  }
  for (const auto& [family, advice] : kFamilies) {
    if (bare(family) == typed) return {.advice = std::string(advice)};
  }
  return {};
}

Device named_device(std::string_view name, std::string_view field, std::string_view if_unknown) {
  const Lookup found = look_up(name);
  if (!found.advice.empty())
    throw InputError(field, fmt::format("no one built-in device is '{}'", name), found.advice);
  if (found.device.empty()) {
    throw InputError(field, fmt::format("'{}' is {}", name, if_unknown),
                     suggest(name, builtin_device_names()));
  }
  const std::string path = fmt::format("{}{}{}", kFolder, found.device, kSuffix);
  return parse_device(std::string(embedded_text(path)), path);
}

class DeviceReader {
 public:
  explicit DeviceReader(std::string_view origin) : origin_(origin) {}

  Device read(const YAML::Node& root) {
    if (!root.IsMap()) {
      throw InputError(origin_, "it holds no keys",
                       "Start from 'extends: ascend910b1' and add what differs");
    }
    for (const auto& entry : root) {
      if (key_of(entry.first) == "extends") device_ = base(text(entry.second, "extends"));
    }
    device_.name.clear();
    device_.error.reset();  // it was found for other figures
    for (const auto& entry : root) read_top_level(key_of(entry.first), entry.second);
    check_named();
    add_later_constants(device_, constants_);
    set_constants(device_, constants_, origin_);
    return device_;
  }

 private:
  [[nodiscard]] std::string field(std::string_view key) const {
    return fmt::format("{}: {}", origin_, key);
  }

  static std::string key_of(const YAML::Node& key) { return canonical(key.Scalar()); }

  [[nodiscard]] std::string text(const YAML::Node& node, std::string_view key) const {
    if (!node.IsScalar()) throw InputError(field(key), "it has no single value", "Give it one");
    return node.Scalar();
  }

  [[nodiscard]] Device base(const std::string& base_name) const {
    return named_device(base_name, field("extends"), "no built-in device");
  }

  void claim(const std::string& key) {
    if (!seen_.insert(key).second) throw InputError(field(key), "it is given twice", "Remove one");
  }

  void change_generation(Generation generation) {
    if (features_of(generation).is_gpu != device_.is_gpu()) device_.constants.clear();
    for (Constant& constant : device_.constants) {
      if (generation == device_.generation || constant.basis != Basis::kMeasured) continue;
      constant.basis = Basis::kAssumed;
      constant.is_borrowed = true;
    }
    device_.generation = generation;
  }

  void read_top_level(const std::string& key, const YAML::Node& node) {
    if (key == "name") {
      device_.name = text(node, key);
    } else if (key == "description") {
      device_.description = text(node, key);
    } else if (key == "generation") {
      change_generation(parse_generation(text(node, key), field(key)));
    } else if (key == "saturate") {
      if (!YAML::convert<bool>::decode(node, device_.saturate)) {
        throw InputError(field(key), "it is not a switch", "Write true or false");
      }
    } else if (key == "error_percent") {
      device_.error = read_error(node);
    } else if (key != "extends") {
      read_constants(key, node, Basis::kAssumed);
      return;
    }
    claim(key);
  }

  [[nodiscard]] std::optional<Device::Error> read_error(const YAML::Node& node) const {
    std::map<std::string, double> figures;
    for (const auto& entry : node.IsMap() ? node : YAML::Node()) {
      figures[key_of(entry.first)] = to_real(entry.second.Scalar()).value_or(-1);
    }
    Device::Error error{figures["mean"], figures["worst"]};
    if (const auto ratio = figures.extract("ratio")) error.ratio_percent = ratio.mapped();
    const auto few = figures.extract("few_times");
    if (few) error.few_times = std::llround(std::clamp(few.mapped(), 0.0, 1e6));
    if (figures.size() != 2 || error.few_times == 0 ||
        !(error.mean_percent > 0 && error.worst_percent >= error.mean_percent &&
          error.usual_ratio_percent() > 0)) {
      throw InputError(field("error_percent"),
                       "it needs a positive mean and a worst no smaller, and may have a positive "
                       "ratio and few_times",
                       "Write error_percent: {mean: 10, worst: 40, ratio: 15}, or leave it out");
    }
    // Copies of the first release's files hold its figures, which were fitted ones.
    const bool is_fitted =
        error.mean_percent == 2.9 && error.worst_percent == 14.5 && !error.ratio_percent;
    if (is_fitted && !origin_.starts_with(kFolder)) return std::nullopt;
    return error;
  }

  // A basis word marks everything below it, so both `cores: {documented: 48}` and
  // `measured: {a: 1, b: 2}` work. An unmarked figure counts as assumed.
  void read_constants(const std::string& key, const YAML::Node& node, Basis basis, int depth = 0) {
    constexpr int kMaxDepth = 4;  // also ends an alias that contains itself
    if (node.IsMap() && node.size() != 0 && depth < kMaxDepth) {
      for (const auto& entry : node) {
        const std::string word = key_of(entry.first);
        const auto marked = basis_named(word);
        read_constants(marked ? key : fmt::format("{}.{}", key, word), entry.second,
                       marked.value_or(basis), depth + 1);
      }
      return;
    }
    const auto value = to_real(text(node, key));
    if (!value) {
      throw InputError(field(key), fmt::format("'{}' is not a number", node.Scalar()),
                       "Write digits with a decimal point, and no unit or separators");
    }
    claim(key);
    constants_.push_back({key, *value, basis});
  }

  static std::optional<Basis> basis_named(std::string_view word) {
    for (const Basis basis : {Basis::kMeasured, Basis::kDocumented, Basis::kAssumed}) {
      if (word == name(basis)) return basis;
    }
    return std::nullopt;
  }

  void check_named() const {
    if (device_.name.empty()) {
      throw InputError(field("name"), "it is missing", "Add a line such as 'name: my-chip'");
    }
  }

  std::string_view origin_;
  Device device_;
  std::vector<Constant> constants_;
  std::set<std::string> seen_;
};

}  // namespace

std::vector<std::string> builtin_device_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(kFolder)) {
      names.emplace_back(
          file.path.substr(kFolder.size(), file.path.size() - kFolder.size() - kSuffix.size()));
    }
  }
  return names;
}

bool is_chip_name(std::string_view name) {
  const Lookup found = look_up(name);
  return !found.device.empty() || !found.advice.empty();
}

Device builtin_device(std::string_view name) {
  return named_device(name, "device", "neither a built-in device nor a file");
}

void add_later_constants(const Device& device, std::vector<Constant>& constants) {
  constexpr std::array kLater{"launch.cold_us",
                              "launch.framework_per_core_us",
                              "scalar.count_cycles",
                              "scalar.pipe_cycles",
                              "scalar.cold_pipe_ns",
                              "scalar.buffer_cycles",
                              "scalar.deep_queue_cycles",
                              "scalar.fetch_cycles",
                              "scalar.operation_cycles",
                              "scalar.division_cycles",
                              "scalar.block_cycles",
                              "sync.barrier_cycles",
                              "memory.core_bytes_per_cycle",
                              "memory.burst_cycles",
                              "memory.dirty_share",
                              "load.misaligned_factor",
                              "memory.requests_in_view",
                              "load.partial_block_cycles",
                              "load.unaligned_burst_ns",
                              "load.same_line_ns",
                              "store.same_line_ns"};
  if (device.is_gpu()) return;
  const auto has = [](const std::vector<Constant>& list, std::string_view key) {
    return std::ranges::count(list, key, &Constant::key) != 0;
  };
  std::optional<Device> usual;
  for (const char* key : kLater) {
    if (has(device.constants, key) || has(constants, key)) continue;
    if (!usual) usual = builtin_device("ascend910b1");
    constants.push_back({key, std::ranges::find(usual->constants, key, &Constant::key)->value});
  }
}

Device parse_device(const std::string& yaml, std::string_view origin) {
  try {
    const std::string text = tidied(yaml);
    const YAML::Node root = YAML::Load(text);
    // Load stops at the end of the first document.
    if (const auto next = text.find("\n---", root.Mark().pos);
        next != std::string::npos && !YAML::Load(text.substr(next)).IsNull())
      throw InputError(origin, "it holds several YAML documents", "Keep one in each file");
    return DeviceReader(origin).read(root);
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("{}: line {}", origin, error.mark.line + 1),
                     fmt::format("this is not valid YAML ({})", error.msg),
                     "Check the brackets, and indent with spaces");
  }
}

}  // namespace tiletune
