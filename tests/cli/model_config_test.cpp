// A Hugging Face config.json as a workload.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/embedded.h"
#include "kernels/op.h"
#include "readers/workloads/workload.h"
#include "tests/support/script.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

class ModelConfig : public ScriptTest {
 protected:
  // Three layers of four heads of 16, with `keys` on top.
  static Json small(const std::string& type, const std::string& keys = "") {
    Json all = Json::parse(R"({"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 3,
        "num_attention_heads": 4, "vocab_size": 500, "torch_dtype": "float16"})");
    all["model_type"] = type;
    all.update(Json::parse('{' + keys + '}'));
    return all;
  }

  [[nodiscard]] Finished run(const std::string& text,
                             const std::string& flags = "--dim batch=2 --dim sequence=5",
                             const std::string& verb = "import") const {
    write_atomically({{folder / "config.json", text}});
    return command(fmt::format("{} {} {} --format json", verb, folder / "config.json", flags));
  }

  // As in "3 swiglu_op 10x192".
  [[nodiscard]] std::vector<std::string> launches(
      const Json& config, const std::string& flags = "--dim batch=2 --dim sequence=5") const {
    const Finished done = run(config.dump(), flags);
    EXPECT_EQ(done.code, 0) << done.err;
    const Json workload = Json::parse(done.out);
    std::vector<std::string> all;
    for (const Json& row : workload["problems"])
      all.push_back(fmt::format("{} {} {}", text_of(row["count"]), text_of(row["op"]),
                                text_of(row["shape"])));
    return all;
  }

  [[nodiscard]] std::string refusal(
      const std::string& text, const std::string& flags = "--dim batch=2 --dim sequence=5") const {
    const Finished done = run(text, flags);
    EXPECT_EQ(done.code, 2) << text;
    return done.err;
  }
};

TEST_F(ModelConfig, ADecoderHasEachOpOfAForwardPassWithItsCount) {
  EXPECT_THAT(
      launches(small("qwen3",
                     R"("num_key_value_heads": 2, "head_dim": 32, "max_position_embeddings": 99)")),
      UnorderedElementsAre("1 gather 500x64:10", "2 gather 99x32:10", "1 rms_norm 10x64",
                           "6 add_rms_norm 10x64", "3 split 10x256", "3 rms_norm 10x4x32",
                           "3 rms_norm 10x2x32", "3 rotary 10x4x32:10x1x32:10x1x32",
                           "3 rotary 10x2x32:10x1x32:10x1x32",
                           "3 kv_cache_write 10x2x32:10x2x32:2x128x2x32:2x128x2x32:10",
                           "3 swiglu_op 10x192", "1 gather 10x64:2", "1 arg_max 2x500"));
}

TEST_F(ModelConfig, FamiliesDifferInTheirNormsPositionsAndMlps) {
  EXPECT_THAT(launches(small("gemma2")),
              IsSupersetOf({"7 rms_norm 10x64", "3 geglu_op 10x192", "1 mul 10x64"}));
  EXPECT_THAT(launches(small("bert", R"("type_vocab_size": 2)")),
              UnorderedElementsAre("1 gather 500x64:10", "1 gather 512x64:10", "1 gather 2x64:10",
                                   "2 add 10x64:10x64", "1 layer_norm 10x64",
                                   "6 add_layer_norm 10x64", "3 gelu_op 10x96"));
  EXPECT_THAT(launches(small("gpt_neox")),
              IsSupersetOf({"4 layer_norm 10x64", "3 add_layer_norm 10x64",
                            "6 rotary 10x4x4:10x1x4:10x1x4"}));
  EXPECT_THAT(launches(small("gpt_neox", R"("use_parallel_residual": false)")),
              Contains("6 add_layer_norm 10x64"));
  EXPECT_THAT(launches(small("falcon", R"("alibi": true)")),
              AllOf(Not(Contains(HasSubstr("rotary"))), Contains("3 split 10x96")));
  EXPECT_THAT(launches(small("t5", R"("feed_forward_proj": "gated-gelu")"),
                       "--dim batch=2,sequence=5,target=1"),
              IsSupersetOf({"6 add_rms_norm 10x64", "9 add_rms_norm 2x64", "3 geglu_op 2x192"}));
  EXPECT_THAT(launches(small("vit"), "--dim batch=2"), Contains("6 add_layer_norm 394x64"));
  EXPECT_THAT(launches(small("whisper")),
              IsSupersetOf({"6 add_layer_norm 3000x64", "9 add_layer_norm 10x64"}));
}

constexpr const char* kLatentExperts =
    R"("n_routed_experts": 8, "num_experts_per_tok": 2, "n_shared_experts": 2,
    "moe_intermediate_size": 32, "first_k_dense_replace": 1, "kv_lora_rank": 48, "q_lora_rank": null,
    "qk_nope_head_dim": 32, "qk_rope_head_dim": 16)";

TEST_F(ModelConfig, ExpertsAndLatentAttentionComeFromTheKeys) {
  EXPECT_THAT(launches(small("deepseek_v3", kLatentExperts)),
              IsSupersetOf({"1 swiglu_op 10x192", "2 swiglu_op 20x64", "2 swiglu_op 10x128",
                            "2 moe_gating_top_k 10x8:8", "2 moe_combine 20x64:20:10x2",
                            "3 rms_norm 10x48", "3 rotary 10x1x16:10x1x16:10x1x16"}));
  EXPECT_THAT(
      launches(small("qwen2_moe",
                     R"("num_experts": 8, "num_experts_per_tok": 2, "mlp_only_layers": [0, 2])")),
      Contains("1 moe_gating_top_k 10x8"));
}

TEST_F(ModelConfig, EveryFamilyGivesProblemsThatItsOpsTake) {
  const Json families =
      parse_document(std::string(embedded_text("configs/model-families.yaml")), "families");
  for (const Json& family : families) {
    Json config = small(family["types"][0]);
    if (family.contains("text")) config["text_config"] = config["vision_config"] = Json::object();
    write_atomically({{folder / "config.json", config.dump()}});
    std::ostringstream notes;
    const Workload workload =
        read_workloads({folder / "config.json"}, notes, {{{"batch", 2}, {"sequence", 5}}, {}});
    EXPECT_GE(workload.rows.size(), 5) << config;
    for (WorkloadRow row : workload.rows) {
      row.problem.scope = "operator";
      row.problem.l2 = "cold";
      EXPECT_NO_THROW(make_problem(op_for(row.problem).planner, row.problem)) << row.title();
    }
  }
}

TEST_F(ModelConfig, ThreeFamiliesTuneToVerifiedWinners) {
  for (const Json& config :
       {small("gemma2"), small("bert"), small("deepseek_v3", kLatentExperts)}) {
    const Finished done = run(config.dump(), "--dim batch=2 --dim sequence=5", "tune");
    ASSERT_EQ(done.code, 0) << done.err;
    const Json report = Json::parse(done.out);
    EXPECT_GE(report["results"].size(), 6);
    for (const Json& row : report["skipped"]) EXPECT_EQ(row["missing"], false) << row;
    for (const Json& result : report["results"])
      EXPECT_EQ(result["best"]["verified"], "full") << result["problem"];
  }
}

TEST_F(ModelConfig, NestedAndSparseConfigsUseTheLibrarysDefaults) {
  const Finished done =
      run("\xEF\xBB\xBF"
          R"({"model_type": "llava", "dtype": "bfloat16", "torch_dtype": null,
      "text_config": {"model_type": "llama", "head_dim": null}, "vision_config": {"model_type": "pixtral"}})");
  EXPECT_THAT(done.err, HasSubstr("leaves out hidden_size"));
  EXPECT_THAT(done.out, AllOf(HasSubstr("10x22016"), HasSubstr("bf16"),
                              HasSubstr("image encoder is not known")));
}

TEST_F(ModelConfig, ThousandsOfLabelsDoNotMatter) {
  Json config = small("vit");
  for (int label = 0; label < 1500; ++label) config["id2label"][std::to_string(label)] = "a class";
  config["patch_size"] = 32;
  EXPECT_THAT(launches(config, "--dim batch=1"), Contains("6 add_layer_norm 50x64"));
}

TEST_F(ModelConfig, WhatIsGuessedIsStated) {
  const Finished done =
      run(small("new_model", R"("rms_norm_eps": 1e-5, "torch_dtype": "auto")").dump());
  EXPECT_THAT(done.err, HasSubstr("'new_model' is not known"));
  EXPECT_THAT(text_of(Json::parse(done.out)["problems"][1]["assumed"]),
              HasSubstr("dtype the layers of llama"));
}

TEST_F(ModelConfig, AnUnknownActivationCountsAsMissing) {
  const Json workload = Json::parse(run(small("llama", R"("hidden_act": "xielu")").dump()).out);
  EXPECT_THAT(text_of(workload["skipped"][0]),
              AllOf(HasSubstr("'xielu'"), HasSubstr("missing=true")));
}

TEST_F(ModelConfig, BadFilesAndDimensionsAreRefusedByName) {
  const std::string llama = small("llama").dump();
  EXPECT_THAT(refusal(llama, ""), HasSubstr("Add --dim batch=N --dim sequence=N"));
  EXPECT_THAT(refusal(llama, "--dim batch=1 --dim sequnce=4"),
              HasSubstr("Did you mean 'sequence'"));
  EXPECT_THAT(refusal(llama, "--dim batch=99999999999 --dim sequence=99999999999"),
              HasSubstr("passes the limit"));
  EXPECT_THAT(refusal(small("bert").dump(), "--dim batch=1 --dim sequence=513"),
              HasSubstr("512 positions"));
  EXPECT_THAT(refusal(llama.substr(0, 60)), HasSubstr("config.json"));
  EXPECT_THAT(refusal(small("mamba").dump()), HasSubstr("'mamba' is no kind of model"));
  EXPECT_THAT(refusal(R"({"model_type": "qwen3"})"), HasSubstr("num_hidden_layers: it is missing"));
  EXPECT_THAT(refusal(small("llama", R"("hidden_size": "wide")").dump()),
              HasSubstr("hidden_size: it must be a whole number"));
  EXPECT_THAT(refusal(small("llama", R"("num_attention_heads": 0)").dump()),
              HasSubstr("it must be positive"));
  EXPECT_THAT(refusal(R"({"do_sample": true, "transformers_version": "4.40.0"})"),
              HasSubstr("Give the model's config.json"));
}

}  // namespace
}  // namespace tiletune::test
