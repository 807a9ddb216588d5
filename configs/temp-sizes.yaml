# What the size queries of the vendor's vector APIs answer (CANN asc-devkit 9.1.0), as formulas.
# N: elements; H: the last extent; B: the first; e: bytes an element. `let` defines names in turn,
# and `refuse` and `warn` map a condition to its text. Only the op that is asked for is parsed, so
# each starts on a line of its own, two spaces in, and YAML aliases cannot join them.
common:
  let:
    M: N / H
    E: 32 / e
    K: up(H, E)
    v: up(4 * M, 32)
    t: floor_pow2(H - (M > 1))

families:
  copies:  # k copies of the input, each of at least one repeat
    let: {min: 256 * k, max: 'k * max(N * e, 256)'}
  slope:
    let: {min: a, max: 'max(c, b * N)'}
  rows:  # w floats for each row in flight
    tile: rows
    let: {min: 4 * w, max: 4 * w * M}
  reduction:
    tile: rows
    rank: 2
    attrs: {pattern: [ar, ra]}
    refuse: {v200: v200 does not have it}
    let:
      min: 'last if pattern_ar else 0 if reuse else max(floor_pow2(M - 1), 1) * up(H * e, 32)'
      max: min
  norm:
    tile: rows
    let:
      n: 2 if f32 and reuse else 3
      min: 4 * n * K + 2 * v
      max: 4 * n * M * K + 2 * v

ops:
  acos: {family: copies, let: {k: 6 if f16 else 2, live: k}}
  asin: {family: copies, let: {k: 6 if f16 else 2, live: k}}
  asinh:
    family: copies
    let: {k: 3, live: k}
    warn: {f16 and N > 64: 'the vendor counts f32 copies as 2 bytes, so even max_bytes takes several passes; one needs 12 B an element'}
  atan: {family: copies, let: {k: 12 if f16 else 5, live: k}}
  atanh: {family: copies, let: {k: 4 if f16 else 1, live: k}}
  axpy:
    family: copies
    let: {k: 4 if f16 else 0, live: 4 if f16 else 1}
    warn: {f32: the vendor's live_nodes is 1 although no temp is needed}
  ceil: {family: copies, let: {k: 2 if f16 else 1, live: k}}
  cos:
    family: copies
    let: {k: 8 if f16 else 2 if reuse else 3, live: 8 if f16 else 3}
    refuse: {f16 and reuse: it cannot reuse an f16 source}
  cosh: {family: copies, let: {k: 6 if f16 else 2, live: k}}
  digamma: {family: copies, let: {k: 16 if f16 else 6 if reuse else 7, live: 16 if f16 else 7}}
  erf: {family: copies, let: {k: 8 if f16 else 3, live: k}}
  erfc: {family: copies, let: {k: 16 if f16 else 7, live: k}}
  floor: {family: copies, let: {k: 2 if f16 else 0, live: k}}
  fmod: {family: copies, let: {k: 8 if f16 else 1, live: k}}
  frac: {family: copies, let: {k: 4 if f16 else 0, live: k}}
  geglu: {family: copies, let: {k: 4 if f16 else 0, live: k}}
  lgamma:
    family: copies
    let: {k: 26 if f16 else 7 if reuse else 8, live: 13 if f16 else 8}
    warn: {f16: the vendor's live_nodes is 13 although its sizes need 26}
  log: {family: copies, let: {k: 0, live: k}}
  log10: {family: copies, let: {k: 0, live: k}}
  sigmoid: {family: copies, let: {k: 1}}
  sign: {family: copies, let: {k: 3, live: k}}
  silu: {family: copies, let: {k: 0}}
  sin:
    family: copies
    let: {k: 8 if f16 else 2 if reuse else 3, live: 8 if f16 else 3}
    refuse: {f16 and reuse: it cannot reuse an f16 source}
  sinh: {family: copies, let: {k: 4 if f16 else 1, live: k}}
  swiglu: {family: copies, let: {k: 6 if f16 else 0, live: k}}
  swish: {family: copies, let: {k: 0}}
  tan: {family: copies, let: {k: 10 if f16 else 4, live: k}}
  tanh: {family: copies, let: {k: 4 if f16 else 1, live: k}}
  trunc: {family: copies, let: {k: 2 if f16 else 1, live: k}}
  round: {family: copies, let: {k: f16 + v200, live: k}}
  xor: {family: copies, dtypes: [i16, u16], let: {k: 1, live: 1}}
  reduce_xor_sum:
    dtypes: [i16]
    let: {min: '(2 if reuse else 3) * max(2 * N, 256)', max: min}

  acosh:
    family: slope
    let: {a: 512 if f16 else 256, b: 4, c: 512 if f16 else 1024, live: 2 if f16 else 1}
    warn:
      f16 and N > 64: the vendor counts f32 copies as 2 bytes, so even max_bytes takes several passes;
        one needs 8 B an element
      f32 and N < 256: the vendor's max_bytes is more than the kernel uses
  clamp:
    family: slope
    let: {a: 128 if f16 else 64, b: 1, c: a, live: 1}
    warn: {1: the vendor's live_nodes is 1 although the kernel needs only one byte an element}
  exp:  # the Taylor series, not the instruction
    family: slope
    refuse: {v200: v200 does not have it}
    let: {b: 16 if f16 else 8 if reuse else 12, a: 64 * b, c: a, live: 8 if f16 else 3}
  gelu: {family: slope, let: {a: 768, b: 12, c: a}}
  log2: {family: slope, let: {a: 256 * f16, b: 4 * f16, c: a, live: 2 * f16}}
  reglu:
    family: slope
    dtypes: [f16, bf16, f32]
    refuse: {reuse: it cannot reuse its source, bf16 and v200: v200 has no bf16}
    let: {a: 256 if f32 else 1536, b: 0 if f32 else 12, c: a}

  softmax:
    family: rows
    let: {w: E + K + 64}
    warn: {f32: 'the vendor asks for a copy of each row, which its f32 kernel never touches'}
  log_softmax: {family: rows, let: {w: E + K + 64}}
  softmax_flash: {family: rows, attrs: {update: 0}, let: {w: 4 * E + 2 * K if update else E + K + 64}}
  softmax_grad:
    family: rows
    attrs: {front: 0}
    let: {w: 64 + (2 * E + 3 * K if f16 else E + K if front else 2 * E + K)}
  softmax_flash_v3:
    family: rows
    dtypes: [f16]
    attrs: {update: 0}
    refuse: {v200: v200 does not have it}
    let: {w: 2 * K + 104}
    warn:
      K < 512 or K % 64 or M % 8: the kernel is documented only for rows of 512 or more in multiples
        of 64, and for a multiple of 8 rows
  softmax_flash_v2:
    tile: rows
    attrs: {stat_dtype: [f32, f16], update: 0, basic_block: 0, output_brc: 0}
    refuse: {stat_dtype_f16 and f32: f16 statistics need f16 data}
    let:
      Z: 16 if stat_dtype_f16 else 8
      plain: 2 * Z + K + 64 if f16 else Z + 64
      block: Z + (128 if K == 1024 else 64) + f16 * K
      blocked: basic_block and K % 64 == 0
      least: min(E, M) if output_brc else 8 if blocked else 1
      min: 4 * least * (block if blocked else plain)
      max: 4 * halve_to(M, 16383 / K) * block if blocked and M % 8 == 0 else 4 * M * plain
  layernorm_grad_beta: {family: rows, let: {w: (4 if f16 else 2) * K}}

  reduce_sum:
    family: reduction
    dtypes: [f32]
    let: {last: 0 if reuse or H <= 64 else 4 * M * t}
    warn:
      pattern_ar and last and M == 1 and t == H: the vendor asks for twice what the kernel uses
  reduce_mean: {same_as: reduce_sum}
  reduce_prod:
    family: reduction
    dtypes: [f32]
    let: {last: '256 if reuse else 4 * max(t, 8) + 32 * M + 256'}
  reduce_max:
    family: reduction
    let: {last: 0 if reuse or H * e <= 32 else 32 * M if H * e < 256 else 256 * M}
  reduce_min: {same_as: reduce_max}
  reduce_any:
    family: reduction
    dtypes: [f32, u8]
    let:
      last: 2 * K + 32 * M if u8 else 0 if reuse or H <= 8 else 32 * M if H < 64 else 256 * M
  reduce_all: {same_as: reduce_any}
  sum: {let: {min: 'up(e * ceil_div(H * e, 256), 32)', max: min}}
  cumsum:
    tile: rows
    rank: 2
    attrs: {last_axis: 1}
    refuse: {H * e % 32: its rows must be multiples of 32 B}
    let:
      c: 6 if f16 else 8
      min: 16 * c * H if last_axis else 4 * N * f16
      max: up(M, 16) * c * H if last_axis else min

  layernorm:
    family: norm
    warn: {f32: 'the vendor counts means and variances, which its f32 kernel keeps elsewhere'}
  deepnorm:
    family: norm
    attrs: {basic_block: 0}
    refuse:
      K > 2040: its rows may hold 2040 elements
      basic_block and (K % 64 or M % 8): basic_block needs rows in multiples of 64, and a multiple
        of 8 of them
  rmsnorm:
    tile: rows
    attrs: {basic_block: 0}
    refuse:
      basic_block and (K % 64 or K >= 2048 or M % 8): basic_block needs rows in multiples of 64
        and under 2048, and a multiple of 8 of them
    let:
      c: 2 if f16 else 1
      min: 4 * (c * K + 8)
      max: 4 * (c * M * K + up(M, E))
  normalize:
    tile: rows
    rank: 2
    attrs: {gamma_dtype: [same, f16, f32]}
    refuse: {gamma_dtype_f16 and f32: f32 data needs f32 gamma and beta}
    let:
      min: max(v, (16 if f16 and not gamma_dtype_f32 else 8) * K)
      max: 8 * K * (1 + up(M, 8))
  layernorm_rstd:
    tile: rows
    rank: 2
    let:
      min: max(v, (16 if f16 else 8) * K) + v
      max: 8 * K * (1 + up(M, 8)) + v
  layernorm_grad:
    tile: rows
    let:
      c: 18 if f16 else 16 if reuse else 24
      min: c * K * min(M, K)
      max: c * K * max(M, K)
      needed: 36 * K * f16
    warn:
      f16: the vendor counts f32 scratch as 2 bytes
      M < K: the vendor's max_bytes grows with the square of the row length
  batchnorm:
    tile: first_axis
    rank: 3
    attrs: {basic_block: 0}
    refuse:
      F * e % 32: its last two axes together must be a multiple of 32 B
      basic_block and (F % 64 or B % 8): basic_block needs a batch in multiples of 8, and the other
        axes together in multiples of 64
    let:
      F: N / B
      min: 3 * B * (256 if basic_block else 64 if f16 else 32) + 8 * F
      max: 12 * N + 8 * F
  welford_update:
    rank: 2
    let: {min: 768 if f16 else 256 if reuse else 512, max: 'min * ceil_div(N, 64)'}
  welford_finalize:
    dtypes: [f32]
    rank: 1
    refuse: {N % 8: its length must be a multiple of 8}
    let: {min: 1024, max: 'max(1024, 512 + 8 * N)'}
