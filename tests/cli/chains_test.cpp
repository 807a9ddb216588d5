#include "readers/profiles/chains.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

// "8x4 FLOAT;4 BOOL NC1HWC0"
std::vector<Task::Operand> chain_operands(std::string_view text) {
  std::vector<Task::Operand> all;
  for (const std::string_view one : split(text, ";")) {
    const std::vector<std::string_view> words = split(one, " ");
    all.push_back({parse_shapes(words[0])[0], std::string(words.size() > 1 ? words[1] : "FLOAT"),
                   std::string(words.size() > 2 ? words[2] : "ND")});
  }
  return all;
}

std::string chain_of(const std::string& type, const std::string& name, std::string_view inputs,
                     std::string_view outputs = "8x4") {
  try {
    const auto row =
        problem_of_chain({type, name, chain_operands(inputs), chain_operands(outputs)});
    if (!row) return "no chain";
    return fmt::format("{} {} {} ({})", row->problem.shape, row->problem.dtype,
                       fmt::join(row->problem.attrs, ";"), fmt::join(row->assumed, ";"));
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Chains, TheOpsInANameBecomeAFormulaWhoseWiringIsAssumed) {
  EXPECT_EQ(chain_of("FusionOp_Mul_Neg", "n", "8x4;4"),
            "8x4:4 f32 stock=fused;to=f32;expr=y = neg(mul(x0, x1)) (wiring)");
  EXPECT_THAT(chain_of("FusionOp_RealDiv_Cast_ReLU6", "n", "8x4;1", "8x4 FLOAT16"),
              HasSubstr("to=f16;expr=y = relu6(div(x0, x1))"));
  EXPECT_THAT(chain_of("AutomaticBufferFusionOp", "AddAdd_1Muls", "8x4;8x4;8x4"),
              HasSubstr("y = mul(add(add(x0, x1), x2), 2)"));
  EXPECT_THAT(chain_of("AutomaticBufferFusionOp", "/net/net.0/HardSigmoid/net/net.0/Mul_3", "8x4"),
              HasSubstr("y = mul(hard_sigmoid(x0), x0)"));
  EXPECT_THAT(chain_of("AscBackend", "autofuse_pointwise_0_Relu_6_Exp", "8x4"),
              HasSubstr("y = exp(relu(x0))"));
  EXPECT_THAT(chain_of("triton_poi_fused__to_copy_add_mul_12", "n", "8x4;4;8x1", "8x4;8x4"),
              HasSubstr("results=y0:y1;expr=y0 = add(x0, x1); y1 = mul(y0, x2)"));
  EXPECT_THAT(
      chain_of("Fused_Exp_SelectV2_fusion_123", "n", "8x4;8x1 BOOL;4"),
      HasSubstr("8x1:8x4:4 bool:f32:f32 stock=fused;to=f32;expr=y = where(x1, exp(x0), x2)"));
}

TEST(Chains, OneThatCannotBeReadIsRefused) {
  EXPECT_EQ(chain_of("Add", "FusionOp_Mul_Add", "8x4;4"), "no chain");
  EXPECT_THAT(chain_of("FusionOp_ReduceSum_Square", "n", "8x4"), HasSubstr("it fuses 'reduce'"));
  EXPECT_THAT(chain_of("triton_unk_fused_0", "n", "8x4"), HasSubstr("does not say which ops"));
  EXPECT_THAT(chain_of("triton_poi_fused_add_mul_0", "n", "4;4;4;8x4"), HasSubstr("more inputs"));
  EXPECT_THAT(chain_of("FusionOp_Mul_Neg", "n", "8x4;4", "8"), HasSubstr("another size"));
  EXPECT_THAT(chain_of("FusionOp_Mul_Neg", "n", "8x4 FLOAT FRACTAL_NZ;4"), HasSubstr("is blocked"));
}

}  // namespace
}  // namespace tiletune::test
