// A Hugging Face config.json as the vector ops of one forward pass. This file finds the parts of
// the model and their families; forward_pass.h lists the ops of each.
#include <fmt/format.h>

#include "base/text.h"
#include "readers/models/config/forward_pass.h"
#include "readers/models/model_files.h"

namespace tiletune {
namespace config {
namespace {

constexpr std::string_view kOtherWay =
    "Export the model to ONNX, or profile it, and give that file";

struct Part {
  const Json* keys;
  std::string key;   // that it is nested under; empty at the top
  std::string type;  // its model_type
};

// Without a model_type, "LlamaForCausalLM" and "GPT2LMHeadModel" still say it.
std::string type_of(const Json& keys, const std::string& otherwise) {
  const Settings s(keys, "");
  if (std::string type = s.text_or({"model_type"}); !type.empty()) return type;
  const Json* classes = s.find({"architectures"});
  if (classes == nullptr || !classes->is_array() || classes->empty()) return otherwise;
  const std::string name = text_of(classes->front());
  return canonical(
      name.substr(0, std::min({name.find("For"), name.find("LMHead"), name.find("Model")})));
}

std::optional<Part> nested_in(const Part& outer, Keys keys, const char* trait) {
  const Json family = family_of(outer.type);
  for (const char* key : keys) {
    const auto found = outer.keys->find(key);
    if (found == outer.keys->end() || !found->is_object()) continue;
    const bool is_implied = family.contains(trait);
    return Part{&*found, key, is_implied ? text_of(family[trait]) : type_of(*found, outer.type)};
  }
  return std::nullopt;
}

// Many models are Llama's or BERT's code under a new name. Empty if the keys show neither.
std::string likely_kind(const Json& keys) {
  const Settings s(keys, "");
  for (const auto& [key, value] : keys.items()) {
    const bool has_states = key.starts_with("mamba_") || key.starts_with("ssm_");
    if (has_states && !s.has({"layer_types"})) return "";
  }
  if (!s.has({"num_attention_heads"}) || !s.has({"vocab_size"})) return "";
  if (s.has({"rms_norm_eps"}) && s.has({"intermediate_size", "moe_intermediate_size"}))
    return "llama";
  return s.has({"type_vocab_size"}) && s.has({"intermediate_size"}) ? "bert" : "";
}

class ConfigReader {
 public:
  ConfigReader(const Json& document, const std::string& path, const ModelOptions& options)
      : top_{&document, "", type_of(document, "")},
        path_(path),
        options_(options),
        dimensions_(options, path) {}

  Workload read() && {
    const Part whole = nested_in(top_, {"thinker_config"}, "").value_or(top_);
    const Part text =
        nested_in(whole, {"text_config", "llm_config", "language_config"}, "text").value_or(whole);
    choose_type(text);
    read_part(text);
    if (const auto images = nested_in(whole, {"vision_config"}, "vision")) {
      if (Settings(*images->keys, "", family_of(images->type)).trait("role") == "vision") {
        read_part(*images);
      } else {
        skip("vision_config", "this kind of image encoder is not known");
      }
    }
    if (whole.keys->contains("audio_config"))
      skip("audio_config", "only Whisper's own config.json is read for speech");
    if (Settings(*top_.keys, "").has({"quantization_config"}))
      skip("quantization_config", "where activations are quantised depends on the server");
    skip("matmuls and attention", "they run on the cube units, with their biases and softmax");
    for (const std::string& name : dimensions_.unused())
      workload_.note(fmt::format("{} has no use for --dim {}.", path_, name));
    return std::move(workload_);
  }

 private:
  [[nodiscard]] static std::string within(const std::string& file, const std::string& key) {
    return key.empty() ? file : fmt::format("{}: {}", file, key);
  }
  [[nodiscard]] std::string file_name() const { return std::filesystem::path(path_).filename(); }

  void skip(const std::string& what, const std::string& reason) {
    workload_.skip(within(file_name(), what), reason);
  }

  void choose_type(const Part& text) {
    const auto is_usual = [](std::optional<DType> type) { return type && *type <= DType::kF32; };
    if (options_.dtype && !is_usual(options_.dtype))
      throw InputError("--dtype", "a model's activations are floats",
                       "Choose from: f16, bf16, f32");
    type_ = options_.dtype;
    for (const Json* keys : {text.keys, top_.keys}) {
      const std::string word = Settings(*keys, "").text_or({"dtype", "torch_dtype"});
      const auto named = dtype_named(word.substr(word.rfind('.') + 1));
      if (!type_ && is_usual(named)) type_ = named;
    }
    if (!type_)
      workload_.note(
          path_ + " names no type for its activations, so f16 is assumed. --dtype sets another.");
  }

  void read_part(const Part& part) {
    const std::string origin = within(path_, part.key);
    const bool is_known = !family_of(part.type).is_null();
    const std::string kind = is_known ? part.type : likely_kind(*part.keys);
    const Settings settings(*part.keys, origin, family_of(kind));
    if (kind.empty()) {
      throw InputError(
          origin + ": model_type",
          part.type.empty()
              ? "it is missing, and the other keys show no known kind of model"
              : fmt::format("'{:.40}' is no kind of model that tiletune knows", part.type),
          kOtherWay);
    }
    if (settings.trait("role") == "towers") throw settings.fault("text_config", "it is missing");
    const Launcher plain(workload_, within(file_name(), part.key), type_.value_or(DType::kF16));
    const Launcher typed = type_ ? plain : plain.assuming("dtype");
    launch_forward_pass(is_known ? typed : typed.assuming("the layers of " + kind), settings,
                        dimensions_);
    if (!is_known) {
      workload_.note(
          fmt::format("{}: model_type '{:.40}' is not known. Its keys are like {}'s, so its layers "
                      "are assumed to be too.",
                      origin, part.type, kind));
    }
    if (!settings.defaulted().empty()) {
      workload_.note(fmt::format("{} leaves out {}, so the defaults of {} are used.", origin,
                                 fmt::join(settings.defaulted(), ", "), kind));
    }
  }

  Part top_;
  const std::string& path_;
  const ModelOptions& options_;
  Dimensions dimensions_;
  std::optional<DType> type_;
  Workload workload_;
};

}  // namespace
}  // namespace config

std::string without_model_tables(std::string text) {
  constexpr int kMostDepth = 16, kMostKeys = 5000;
  if (text.find("\"model_type\"") == std::string::npos) return text;
  int table_depth = kMostDepth, keys = 0;
  const auto keeps = [&](int depth, Json::parse_event_t event, const Json& key) {
    if (depth > table_depth) return false;
    if (event != Json::parse_event_t::key) return true;
    const bool is_table = key == "id2label" || key == "label2id" || key == "quantization_config";
    table_depth = is_table ? depth : kMostDepth;
    return ++keys <= kMostKeys;
  };
  const Json kept = Json::parse(text, keeps, /*allow_exceptions=*/false);
  return kept.contains("model_type") && keys <= kMostKeys ? kept.dump() : text;
}

std::optional<Workload> read_model_config(const Json& document, const std::string& path,
                                          const ModelOptions& options) {
  if (!document.is_object() || document.contains("problems")) return std::nullopt;
  const config::Settings keys(document, path);
  if (keys.has({"_diffusers_version"}))
    throw InputError(path, "it describes a diffusion model, whose layers tiletune cannot list",
                     config::kOtherWay);
  if (keys.has({"model_type", "architectures", "num_hidden_layers"}))
    return config::ConfigReader(document, path, options).read();
  if (!keys.has({"transformers_version", "tokenizer_class", "peft_type", "weight_map"}))
    return std::nullopt;
  throw InputError(path, "it belongs to a model, but does not describe its layers",
                   "Give the model's config.json");
}

}  // namespace tiletune
