// The calls on tensors that came with the chips with registers. Only kernels for those chips read
// this folder, so the others are free to use its names.
#pragma once
