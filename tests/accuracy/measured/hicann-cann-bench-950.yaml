repository: hicann/cann-bench
licence: CANN Open Software License 2.0
commit: d59d44c
path: tasks/metadata/950pr.json
chip: 950PR with 56 cores
chip_basis: "inferred: the file says 950PR, and the repository's reports name the 9579"
timed: task
tool: the mean of verifying runs; an entry that equals the stated fallback of ten times its bound is no measurement, and is left out
l2: cold
l2_basis: as for the same repository's times of the 910B
launch: framework
kernels:
  - kernel: sigmoid
    work: "The library's Sigmoid: one loop in registers on the largest double-buffered tiles."
    kinds: [elementwise]
    times:
      - id: sigmoid_c1_950
        shape: 1024x1024
        dtype: f16
        tiling: 18944 a core, tile 31744
        task_us: 4.25
        cores: 56
        alike: 55
        tensor_bytes: [2097152, 2097152, 32, 65536]
      - id: sigmoid_c2_950
        shape: 2048x2048
        dtype: f32
        tiling: 75264 a core, tile 15872
        task_us: 15.23
        cores: 56
        alike: 56
        tensor_bytes: [16777216, 16777216, 32, 65536]
      - id: sigmoid_c3_950
        shape: 4096x4096
        dtype: bf16
        tiling: 300032 a core, tile 31744
        task_us: 29.635
        cores: 56
        alike: 56
        tensor_bytes: [33554432, 33554432, 32, 65536]
      - id: sigmoid_c4_950
        shape: 8192x8192
        dtype: f16
        tiling: 1198592 a core, tile 31744
        task_us: 168.32
        cores: 56
        alike: 56
        tensor_bytes: [134217728, 134217728, 32, 65536]
      - id: sigmoid_c5_950
        shape: 8192x8192
        dtype: f32
        tiling: 1198592 a core, tile 15872
        task_us: 387.715
        cores: 56
        alike: 56
        tensor_bytes: [268435456, 268435456, 32, 65536]
      - id: sigmoid_c6_950
        shape: 1023x1023
        dtype: bf16
        tiling: 18944 a core, tile 31744
        task_us: 4.51
        cores: 56
        alike: 55
        tensor_bytes: [2093058, 2093058, 32, 65536]
      - id: sigmoid_c7_950
        shape: 1009x1021
        dtype: f16
        tiling: 18432 a core, tile 31744
        task_us: 4.41
        cores: 56
        alike: 56
        tensor_bytes: [2060378, 2060378, 32, 65536]
      - id: sigmoid_c8_950
        shape: 1537x769
        dtype: f32
        tiling: 21504 a core, tile 15872
        task_us: 6.42
        cores: 55
        alike: 55
        tensor_bytes: [4727812, 4727812, 32, 65536]
      - id: sigmoid_c9_950
        shape: 363x367x373
        dtype: bf16
        tiling: 887808 a core, tile 31744
        task_us: 113.67
        cores: 56
        alike: 56
        tensor_bytes: [99382866, 99382866, 32, 65536]
      - id: sigmoid_c10_950
        shape: 2049x513
        dtype: f16
        tiling: 18944 a core, tile 31744
        task_us: 4.41
        cores: 56
        alike: 55
        tensor_bytes: [2102274, 2102274, 32, 65536]
      - id: sigmoid_c11_950
        shape: 3x7x13x4001
        dtype: f32
        tiling: 19968 a core, tile 15872
        task_us: 6.16
        cores: 55
        alike: 55
        tensor_bytes: [4369092, 4369092, 32, 65536]
      - id: sigmoid_c12_950
        shape: 1000003
        dtype: bf16
        tiling: 17920 a core, tile 31744
        task_us: 4.36
        cores: 56
        alike: 56
        tensor_bytes: [2000006, 2000006, 32, 65536]
      - id: sigmoid_c13_950
        shape: 11x13x17x67x67
        dtype: f32
        tiling: 195072 a core, tile 15872
        task_us: 37.825
        cores: 56
        alike: 56
        tensor_bytes: [43651036, 43651036, 32, 65536]
      - id: sigmoid_c14_950
        shape: 3x7x11x13x1009
        dtype: f16
        tiling: 54272 a core, tile 31744
        task_us: 8.32
        cores: 56
        alike: 56
        tensor_bytes: [6060054, 6060054, 32, 65536]
      - id: sigmoid_c15_950
        shape: 512x2049
        dtype: f32
        tiling: 18944 a core, tile 15872
        task_us: 6.04
        cores: 56
        alike: 55
        tensor_bytes: [4196352, 4196352, 32, 65536]
      - id: sigmoid_c16_950
        shape: 255x8193
        dtype: bf16
        tiling: 37376 a core, tile 31744
        task_us: 6.83
        cores: 56
        alike: 56
        tensor_bytes: [4178430, 4178430, 32, 65536]
      - id: sigmoid_c17_950
        shape: 4097x511
        dtype: f16
        tiling: 37888 a core, tile 31744
        task_us: 6.66
        cores: 56
        alike: 55
        tensor_bytes: [4187134, 4187134, 32, 65536]
      - id: sigmoid_c18_950
        shape: 2x511x2049
        dtype: f32
        tiling: 37888 a core, tile 15872
        task_us: 8.97
        cores: 56
        alike: 55
        tensor_bytes: [8376312, 8376312, 32, 65536]
      - id: sigmoid_c19_950
        shape: 4x255x2049
        dtype: bf16
        tiling: 37376 a core, tile 31744
        task_us: 6.79
        cores: 56
        alike: 56
        tensor_bytes: [4179960, 4179960, 32, 65536]
      - id: sigmoid_c20_950
        shape: 2x3x17x1024x101
        dtype: f32
        tiling: 188416 a core, tile 15872
        task_us: 36.74
        cores: 56
        alike: 56
        tensor_bytes: [42196992, 42196992, 32, 65536]
  - kernel: rms_norm
    work: "The library's RmsNorm: several whole rows a tile, summed by halves in registers."
    kinds: [rows]
    times:
      - id: rms_norm_c1_950
        shape: 32x128x768
        dtype: f16
        tiling: key 5000, 74 rows a core, 40 a tile
        task_us: 9.885
        cores: 56
        alike: 55
        tensor_bytes: [6291456, 1536, 6291456, 16384, 32, 65536]
      - id: rms_norm_c2_950
        shape: 32x128x1024
        dtype: f32
        tiling: key 5000, 74 rows a core, 15 a tile
        task_us: 15.61
        cores: 56
        alike: 55
        tensor_bytes: [16777216, 4096, 16777216, 16384, 32, 65536]
      - id: rms_norm_c3_950
        shape: 32x128x2048
        dtype: bf16
        tiling: key 5000, 74 rows a core, 15 a tile
        task_us: 17.06
        cores: 56
        alike: 55
        tensor_bytes: [16777216, 4096, 16777216, 16384, 32, 65536]
      - id: rms_norm_c4_950
        shape: 16x256x4096
        dtype: f16
        tiling: key 5000, 74 rows a core, 7 a tile
        task_us: 30.04
        cores: 56
        alike: 55
        tensor_bytes: [33554432, 8192, 33554432, 16384, 32, 65536]
      - id: rms_norm_c5_950
        shape: 8x512x8192
        dtype: f32
        tiling: key 5000, 74 rows a core, 1 a tile
        task_us: 170.84
        cores: 56
        alike: 55
        tensor_bytes: [134217728, 32768, 134217728, 16384, 32, 65536]
      - id: rms_norm_c6_950
        shape: 4x1023x4097
        dtype: bf16
        tiling: key 5000, 74 rows a core, 7 a tile
        task_us: 31.145
        cores: 56
        alike: 55
        tensor_bytes: [33529848, 8194, 33529848, 16368, 32, 65536]
      - id: rms_norm_c7_950
        shape: 63x67x1023
        dtype: f16
        tiling: key 5000, 76 rows a core, 30 a tile
        task_us: 11.455
        cores: 56
        alike: 56
        tensor_bytes: [8636166, 2046, 8636166, 16884, 32, 65536]
      - id: rms_norm_c8_950
        shape: 16x511x2049
        dtype: f32
        tiling: key 5000, 146 rows a core, 7 a tile
        task_us: 64.78
        cores: 56
        alike: 56
        tensor_bytes: [67010496, 8196, 67010496, 32704, 32, 65536]
      - id: rms_norm_c9_950
        shape: 8x1021x4099
        dtype: bf16
        tiling: key 5000, 146 rows a core, 7 a tile
        task_us: 67.08
        cores: 56
        alike: 56
        tensor_bytes: [66961264, 8198, 66961264, 32672, 32, 65536]
      - id: rms_norm_c10_950
        shape: 33x127x769
        dtype: f16
        tiling: key 5000, 75 rows a core, 39 a tile
        task_us: 10.18
        cores: 56
        alike: 56
        tensor_bytes: [6445758, 1538, 6445758, 16764, 32, 65536]
      - id: rms_norm_c11_950
        shape: 31x129x2049
        dtype: f32
        tiling: key 5000, 72 rows a core, 7 a tile
        task_us: 28.335
        cores: 56
        alike: 56
        tensor_bytes: [32775804, 8196, 32775804, 15996, 32, 65536]
      - id: rms_norm_c12_950
        shape: 17x255x4097
        dtype: bf16
        tiling: key 5000, 78 rows a core, 7 a tile
        task_us: 32.62
        cores: 56
        alike: 56
        tensor_bytes: [35520990, 8194, 35520990, 17340, 32, 65536]
      - id: rms_norm_c13_950
        shape: 7x1009x1021
        dtype: f16
        tiling: key 5000, 127 rows a core, 30 a tile
        task_us: 15.53
        cores: 56
        alike: 56
        tensor_bytes: [14422646, 2042, 14422646, 28252, 32, 65536]
      - id: rms_norm_c14_950
        shape: 11x367x373
        dtype: f32
        tiling: key 5000, 73 rows a core, 41 a tile
        task_us: 8.0
        cores: 56
        alike: 55
        tensor_bytes: [6023204, 1492, 6023204, 16148, 32, 65536]
      - id: rms_norm_c16_950
        shape: 11x13x17x67
        dtype: f16
        tiling: key 5000, 44 rows a core, 44 a tile
        task_us: 3.3
        cores: 56
        alike: 55
        tensor_bytes: [325754, 134, 325754, 9724, 32, 65536]
      - id: rms_norm_c17_950
        shape: 3x7x11x4096
        dtype: f32
        tiling: key 5000, 5 rows a core, 3 a tile
        task_us: 5.83
        cores: 47
        alike: 46
        tensor_bytes: [3784704, 16384, 3784704, 924, 32, 65536]
      - id: rms_norm_c18_950
        shape: 2x511x8192
        dtype: bf16
        tiling: key 5000, 19 rows a core, 3 a tile
        task_us: 16.56
        cores: 54
        alike: 54
        tensor_bytes: [16744448, 16384, 16744448, 4088, 32, 65536]
      - id: rms_norm_c19_950
        shape: 4x255x4096
        dtype: f16
        tiling: key 5000, 19 rows a core, 7 a tile
        task_us: 10.19
        cores: 54
        alike: 54
        tensor_bytes: [8355840, 8192, 8355840, 4080, 32, 65536]
      - id: rms_norm_c20_950
        shape: 2x3x17x1024x128
        dtype: f32
        tiling: key 5000, 1866 rows a core, 120 a tile
        task_us: 47.89
        cores: 56
        alike: 56
        tensor_bytes: [53477376, 512, 53477376, 417792, 32, 65536]
  - kernel: softmax
    work: The library's SoftmaxV2 in registers, with the schedule that its host code picks.
    kinds: [rows]
    times:
      - id: softmax_c1_950
        shape: 1024x1024
        dtype: f16
        tiling: key 1000, 19 rows a core, 19 a tile
        task_us: 5.51
        cores: 54
        alike: 54
        tensor_bytes: [2097152, 2097152, 32, 65536]
      - id: softmax_c2_950
        shape: 2048x2048
        dtype: f32
        tiling: key 1000, 37 rows a core, 6 a tile
        task_us: 15.89
        cores: 56
        alike: 55
        tensor_bytes: [16777216, 16777216, 32, 65536]
      - id: softmax_c3_950
        shape: 4096x4096
        dtype: bf16
        tiling: key 1000, 74 rows a core, 5 a tile
        task_us: 30.5
        cores: 56
        alike: 55
        tensor_bytes: [33554432, 33554432, 32, 65536]
      - id: softmax_c5_950
        shape: 8192x8192
        dtype: f32
        tiling: key 1000, 147 rows a core, 1 a tile
        task_us: 389.945
        cores: 56
        alike: 56
        repeated: 4
        tensor_bytes: [268435456, 268435456, 32, 65536]
      - id: softmax_c7_950
        shape: 1023x2047
        dtype: f16
        tiling: key 1000, 19 rows a core, 10 a tile
        task_us: 8.28
        cores: 54
        alike: 54
        tensor_bytes: [4188162, 4188162, 32, 65536]
      - id: softmax_c8_950
        shape: 2049x4097
        dtype: f32
        tiling: key 1000, 37 rows a core, 3 a tile
        task_us: 29.56
        cores: 56
        alike: 55
        tensor_bytes: [33579012, 33579012, 32, 65536]
      - id: softmax_c10_950
        shape: 1009x1021
        dtype: f16
        tiling: key 1000, 19 rows a core, 19 a tile
        task_us: 5.66
        cores: 54
        alike: 53
        tensor_bytes: [2060378, 2060378, 32, 65536]
      - id: softmax_c12_950
        shape: 11x13x17x4001
        dtype: bf16
        tiling: key 1000, 44 rows a core, 5 a tile
        task_us: 19.49
        cores: 56
        alike: 55
        tensor_bytes: [19452862, 19452862, 32, 65536]
      - id: softmax_c13_950
        shape: 1000003x2
        dtype: f16
        tiling: axis 1
        task_us: 20.23
        cores: 55
        alike: 55
        tensor_bytes: [4000012, 4000012, 0, 65536]
      - id: softmax_c14_950
        shape: 11x13x17x67x67
        dtype: f32
        tiling: key 1000, 2909 rows a core, 175 a tile
        task_us: 51.865
        cores: 56
        alike: 56
        tensor_bytes: [43651036, 43651036, 32, 65536]
      - id: softmax_c15_950
        shape: 3x7x11x13x1013
        dtype: bf16
        tiling: key 1000, 54 rows a core, 20 a tile
        task_us: 9.9
        cores: 56
        alike: 56
        tensor_bytes: [6084078, 6084078, 32, 65536]
      - id: softmax_c17_950
        shape: 255x8193
        dtype: f32
        tiling: key 1000, 5 rows a core, 1 a tile
        task_us: 9.12
        cores: 51
        alike: 51
        tensor_bytes: [8356860, 8356860, 32, 65536]
      - id: softmax_c18_950
        shape: 2x511x2049
        dtype: bf16
        tiling: key 1000, 19 rows a core, 10 a tile
        task_us: 8.19
        cores: 54
        alike: 54
        tensor_bytes: [4188156, 4188156, 32, 65536]
