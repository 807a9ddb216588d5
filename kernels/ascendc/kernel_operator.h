// The Ascend C interface, on the emulator. Names and signatures are those of cann/asc-devkit.
//
// Each call fills in one record of kernels/emulator/isa.h and hands it to the running core. The
// last parameter of a call is never written out: its default is the caller's source line.
#pragma once

#include "kernels/ascendc/detail/compare_select.h"
#include "kernels/ascendc/detail/conversions.h"
#include "kernels/ascendc/detail/copies.h"
#include "kernels/ascendc/detail/elementwise.h"
#include "kernels/ascendc/detail/gathers.h"
#include "kernels/ascendc/detail/language.h"
#include "kernels/ascendc/detail/pipe.h"
#include "kernels/ascendc/detail/printing.h"
#include "kernels/ascendc/detail/reductions.h"
#include "kernels/ascendc/detail/results.h"
#include "kernels/ascendc/detail/scalars.h"
#include "kernels/ascendc/detail/shuffles.h"
#include "kernels/ascendc/detail/sorting.h"
#include "kernels/ascendc/detail/system.h"
#include "kernels/ascendc/detail/transposes.h"
#include "kernels/ascendc/lib/tilings.h"

#if __NPU_ARCH__ == 3510
#include "kernels/ascendc/extended/extended.h"
#endif

// The library would slow every build. So a user's kernel gets the headers that it needs
// (kernels/user/compile/library_index.h), and our own code includes them.
#ifndef TILETUNE_LIBRARY_ON_DEMAND
#include "kernels/ascendc/lib/library.h"
#endif
