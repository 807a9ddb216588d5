// The register interface: AscendC::Reg, also called MicroAPI, and the vector functions that use it.
#pragma once

#include "kernels/ascendc/reg/arithmetic.h"
#include "kernels/ascendc/reg/barriers.h"
#include "kernels/ascendc/reg/cast_traits.h"
#include "kernels/ascendc/reg/casts.h"
#include "kernels/ascendc/reg/choices.h"
#include "kernels/ascendc/reg/dumps.h"
#include "kernels/ascendc/reg/gathers.h"
#include "kernels/ascendc/reg/language.h"
#include "kernels/ascendc/reg/loads.h"
#include "kernels/ascendc/reg/loops.h"
#include "kernels/ascendc/reg/masks.h"
#include "kernels/ascendc/reg/reductions.h"
#include "kernels/ascendc/reg/shuffles.h"
#include "kernels/ascendc/reg/stores.h"
#include "kernels/ascendc/reg/types.h"
#include "kernels/ascendc/reg/unaligned.h"
