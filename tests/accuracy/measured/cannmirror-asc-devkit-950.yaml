repository: cannmirror/asc-devkit
licence: CANN Open Software License 2.0
commit: 0da921b91
chip: 950PR
chip_basis: the family or the 950PR is stated, with 64 vector cores at 1650 MHz
timed: task
tool: msprof op
l2: cold
l2_basis: as for the same repository's times of the 910B
launch: direct
kernels:
  - kernel: add
    path: examples/01_simd_cpp_api/05_best_practices/00_vector_compute/add_high_performance/README.md
    work: Adds two arrays tile by tile with static UB addresses and flags, by calls on tensors.
    kinds: [elementwise]
    shape: 8192x8192
    dtype: f16
    times:
      - id: add_case0_950
        tiling: case 0, tile 4096, a scalar loop; run at 1/256 of its size
        task_us: 1228475.435
        kinds: [elementwise, scalar]
        cores: 1
        alike: 1
        repeated: 65536
        tensor_bytes: [524288, 524288, 524288]
      - id: add_case1_950
        tiling: case 1, tile 4096, one buffer set
        task_us: 8924.021
        vector_us: 943.362
        cores: 1
        alike: 1
        repeated: 256
        tensor_bytes: [134217728, 134217728, 134217728]
      - id: add_case2_950
        tiling: case 2, tile 4096, one buffer set
        task_us: 310.489
        vector_us: 15.465
        cores: 64
        alike: 64
        repeated: 4
        tensor_bytes: [134217728, 134217728, 134217728]
      - id: add_case3_950
        tiling: case 3, tile 21760, one buffer set
        task_us: 251.684
        vector_us: 11.121
        cores: 64
        alike: 64
        tensor_bytes: [134217728, 134217728, 134217728]
      - id: add_case4_950
        tiling: case 4, tile 21760, two buffer sets in all 256 KiB of UB
        task_us: 247.665
        vector_us: 10.976
        cores: 64
        alike: 64
        tensor_bytes: [134217728, 134217728, 134217728]
      - id: add_case5_950
        tiling: case 5, tile 21760, two buffer sets in all 256 KiB of UB, loads past L2
        task_us: 182.04
        vector_us: 10.997
        cores: 64
        alike: 64
        tensor_bytes: [134217728, 134217728, 134217728]
  - kernel: gelu
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_high_performance/README.md
    work: A GELU on double-buffered tiles of 8192.
    kinds: [elementwise]
    shape: 8192x8192
    dtype: f32
    times:
      - id: gelu_case0_950
        tiling: case 0, eight calls on tensors, not fused
        task_us: 351.525
        vector_us: 147.895
        cores: 64
        alike: 64
        repeated: 4
        tensor_bytes: [268435456, 268435456]
      - id: gelu_case1_950
        tiling: case 1, one loop in registers
        task_us: 348.868
        vector_us: 66.277
        cores: 64
        alike: 64
        repeated: 2
        tensor_bytes: [268435456, 268435456]
      - id: gelu_case2_950
        tiling: case 2, unrolled by 6
        task_us: 344.436
        vector_us: 63.655
        cores: 64
        alike: 64
        repeated: 2
        tensor_bytes: [268435456, 268435456]
  - kernel: gelu
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README.md
    work: A GELU and five more operations in registers, on double-buffered tiles of 8192.
    kinds: [elementwise]
    shape: 8192x8192
    dtype: f32
    times:
      - id: gelu_eltwise_case0_950
        tiling: case 0, one loop on half vectors
        task_us: 334.437
        vector_us: 244.299
        cores: 64
        alike: 64
        repeated: 2
        tensor_bytes: [268435456, 268435456]
      - id: gelu_eltwise_case1_950
        tiling: case 1, one loop
        task_us: 324.862
        vector_us: 125.203
        cores: 64
        alike: 64
        repeated: 2
        tensor_bytes: [268435456, 268435456]
      - id: gelu_eltwise_case2_950
        tiling: case 2, two loops
        task_us: 324.039
        vector_us: 97.184
        cores: 64
        alike: 64
        repeated: 2
        tensor_bytes: [268435456, 268435456]
      - id: gelu_eltwise_case3_950
        tiling: case 3, two loops, unrolled by 6
        task_us: 324.748
        vector_us: 94.339
        cores: 64
        alike: 64
        repeated: 2
        tensor_bytes: [268435456, 268435456]
  - kernel: nd2nz
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/bank_conflict_nd2nz/README.md
    work: Turns tiles of 144x128 into the NZ format by strided stores from registers.
    kinds: [copy]
    shape: 8192x8192
    dtype: f16
    times:
      - id: nd2nz_stride144_950
        tiling: block stride 144
        task_us: 141.691
        vector_us: 45.25
        cores: 64
        alike: 57
        tensor_bytes: [134217728, 134217728]
      - id: nd2nz_stride145_950
        tiling: block stride 145
        task_us: 140.403
        vector_us: 9.14
        cores: 64
        alike: 57
        tensor_bytes: [134217728, 134217728]
  - kernel: copy
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README.md
    work: Loads a matrix into UB tile by tile, and does nothing else.
    kinds: [copy]
    dtype: f16
    times:
      - id: copy_case1_950
        shape: 12288x12288
        tiling: case 1, tile 1x64
        task_us: 884.06
        cores: 64
        alike: 64
        repeated: 16
        tensor_bytes: [301989888]
      - id: copy_case2_950
        shape: 12288x12288
        tiling: case 2, tile 64x64
        task_us: 208.64
        cores: 64
        alike: 64
        tensor_bytes: [301989888]
      - id: copy_case3_950
        shape: 12288x12288
        tiling: case 3, tile 64x1024
        task_us: 188.52
        cores: 64
        alike: 64
        tensor_bytes: [301989888]
      - id: copy_case4_950
        shape: 12288x12287
        tiling: case 4, tile 64x1024
        task_us: 192.07
        cores: 64
        alike: 64
        tensor_bytes: [301965312]
      - id: copy_case5_950
        shape: 12288x12288
        tiling: case 5, tile 64x1024, all of it four times
        task_us: 741.58
        cores: 64
        alike: 64
        tensor_bytes: [301989888]
      - id: copy_case6_950
        shape: 12288x12288
        tiling: case 6, tile 64x1024, each quarter four times
        task_us: 354.95
        cores: 64
        alike: 64
        tensor_bytes: [301989888]
      - id: copy_case7_950
        shape: 8192x512
        tiling: case 7, tile 128x64, every core all of it in one order
        task_us: 342.29
        cores: 64
        alike: 64
        in_step: true
        tensor_bytes: [8388608]
      - id: copy_case8_950
        shape: 8192x512
        tiling: case 8, tile 128x64, every core all of it in its own order
        task_us: 335.64
        cores: 64
        alike: 64
        tensor_bytes: [8388608]
  - kernel: divide_i64
    path: examples/01_simd_cpp_api/03_basic_api/02_reg_vector_compute/trait/README.md
    work: Divides 64-bit integers, which the vendor's headers make of many instructions.
    kinds: [elementwise]
    shape: 10240
    dtype: i64
    times:
      - id: divide_i64_case1_950
        tiling: one register an operand
        task_us: 58.168
        vector_us: 56.09
        cores: 1
        alike: 1
        tensor_bytes: [81920, 81920, 81920]
      - id: divide_i64_case2_950
        tiling: two registers an operand
        task_us: 39.563
        vector_us: 37.471
        cores: 1
        alike: 1
        tensor_bytes: [81920, 81920, 81920]
