// The register interface: AscendC::Reg, also called MicroAPI, and the vector functions that use it.
#pragma once

#include "kernels/ascendc/reg/language.h"
#include "kernels/ascendc/reg/types.h"
