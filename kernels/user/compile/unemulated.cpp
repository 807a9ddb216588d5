#include "kernels/user/compile/unemulated.h"

#include <array>

#include "base/text.h"

namespace tiletune::user {
namespace {

using enum Unemulated::Home;

constexpr auto kUnemulated = std::to_array<Unemulated>({
    {"the cube unit", kOtherUnit,
     "Matmul* matmul* REGIST_MATMUL_OBJ* REGIST_CUBE_OBJ BatchMatmulTiling MultiCoreMatmulTiling "
     "GetMMConfig GetNormalConfig GetMDLConfig GetSpecialMDLConfig GetBasicConfig "
     "GetIBShareNormConfig GetMatmulApiTiling Mmad* Gemm* GetGemmTiling LoadData* LoadImageToLocal "
     "LoadUnzipIndex InitConstValue* Fixpipe* SetFixpipe* SetFixPipe* CFG_NZ CFG_ROW_MAJOR "
     "QuantMode_t SetFmatrix* SetLoadData* SetHF32* SetMMLayoutTransform SetMMColumnMajor "
     "SetMMRowMajor BroadCastVecToMM SetAippFunctions Aipp* TSCM CubeResGroupHandle "
     "CreateCubeResGroup Kfc* M_MTE1 MTE1_M MTE1_MTE2 MTE2_MTE1 MTE1_MTE3 MTE3_MTE1 MTE2_M M_MTE2 "
     "M_V V_M M_FIX FIX_M FIX_* MTE2_FIX MTE1_FIX MTE1_V V_MTE1 M_S mad load_cbuf_to_* "
     "copy_gm_to_cbuf* copy_matrix_cc_* DataCopyL1ToUB DataCopyCO12DstParams HF32* "
     "FmatrixMode CO2Layout __cube__ __cbuf__ __ca__ __cb__ __cc__ __fbuf__"},
    {"convolution", kOtherUnit,
     "Conv2D* Conv2d* Conv3D* Conv3d* conv3d* conv_backprop GetConv2dTiling TConv3D* ConvType "
     "ConvFormat ConvCommonApi ConvBackpropApi"},
    {"communication between chips", kOtherUnit,
     "Hccl* hccl HCCL_* GetHcclContext SetHcclContext Mc2* Hcomm* hcomm"},
    {"the register interface", kRegisterUnit,
     "Reg MicroAPI RegTensor MaskReg AddrReg UnalignReg* VF_CALL asc_vf_call reg_compute "
     "__simd_vf__ __simd_callee__ __VEC_SCOPE__ __local_mem__"},
    {"SIMT", kRegisterChips,
     "Simt simt_api dim3 threadIdx blockIdx blockDim gridDim LAUNCH_BOUND __launch_bounds__ "
     "__simt_vf__ __simt_callee__"},
    {"the floats of 8 and 4 bits", kRegisterChips,
     "hifloat8_t fp8_* fp4x2_* float8_* float4_* mx_fp8_*"},
    {"the raw intrinsics on registers", kRegisterChips,
     "vector_bool vector_align vector_address vector_f16 vector_f32 vector_bf16 vector_s8 "
     "vector_s16 "
     "vector_s32 vector_s64 vector_u8 vector_u16 vector_u32 vector_u64 vlds vsts vldas vldus vstus "
     "vstas vdup vbr vcvt plt_b* pset_b* pge_b* mem_bar"},
    {"the C API", kRegisterChips, "c_api asc_*"},
    {"the tensor API and its layouts", kRegisterChips,
     "tensor_api Te MakeTensorTrait MakeCoord "
     "MakeTensor MakeMemPtr Crd2Idx"},
    {"the AI CPU", kNoChip, "aicpu_api __aicpu__"},
    {"the calls that came with the Ascend 950", kLaterCalls,
     "Neg Subs Divs Ands Ors Prelu Mull AbsSub FusedAbsSub ExpSub FusedExpSub MulsCast "
     "FusedMulsCast Interleave DeInterleave Truncate AtomicAdd AtomicCas AtomicExch AtomicMax "
     "AtomicMin Mutex AllocMutexID ReleaseMutexID NumericLimits GetVecLen GetRuntimeUBSize "
     "GetUBSizeInBytes GetSsbufBaseAddr NdDma* MultiCopy* SetLoopModePara ResetLoopModePara GetSpr "
     "ClearSpr ResetCtrlSpr Nop MarkStamp BitwiseAnd BitwiseNot BitwiseOr BitwiseXor LogicalAnd "
     "LogicalAnds LogicalNot LogicalOr LogicalOrs LogicalXor Clamp Fma Hypot IsFinite IsInf IsNan "
     "Rint SinCos Where Quantize Dequantize AntiQuantize PhiloxRandom "
     "complex32 complex64 BinaryConfig ExpConfig LnConfig SqrtConfig RsqrtConfig DivConfig "
     "ReciprocalConfig AtanConfig CosConfig ErfConfig FmodConfig SinConfig TanhConfig TopKConfig "
     "AscendQuantParam AscendDeQuantParam BroadcastTiling GetBroadcastTilingInfo Dn2NzParams "
     "LoopModeParams GetUintDivMagicAndShift GetSaturationStrategy SetSaturationStrategy "
     "GetScalarCacheMode SetScalarCacheMode"},
    {"the vendor's debugger", kNoChip,
     "tikicpulib GmAlloc GmFree ICPU_RUN_KF ICPU_SET_TILING_KEY SetKernelMode CheckLocalMemoryIA* "
     "GetProgramCounter GetDumpWorkSpacePtr SetDumpWorkSpacePtr"},
});

}  // namespace

std::span<const Unemulated> unemulated_groups() { return kUnemulated; }

const Unemulated* unemulated_group_of(std::string_view name) {
  for (const Unemulated& group : kUnemulated) {
    for (const std::string_view known : split(group.names, " ")) {
      if (known.ends_with('*') ? name.starts_with(known.substr(0, known.size() - 1))
                               : name == known)
        return &group;
    }
  }
  return nullptr;
}

}  // namespace tiletune::user
