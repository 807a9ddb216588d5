// Both the kernel's and the host's side of TopK take it.
#pragma once

namespace AscendC {

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

}  // namespace AscendC
