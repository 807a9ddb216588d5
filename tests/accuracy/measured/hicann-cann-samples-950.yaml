repository: hicann/cann-samples
licence: CANN Open Software License 2.0
commit: a934ed9
chip: 950PR
chip_basis: stated for the softmax; the GELU names the family. Neither uses more than 32 cores
timed: task
tool: msprof
dtype: f32
launch: direct
kernels:
  - kernel: softmax_steps
    path: Samples/2_Performance/softmax_regbase_story/README.md
    work: A softmax of eight rows on each core, in eight steps from calls on tensors to one vector function.
    kinds: [rows]
    shape: 256x2048
    l2: cold
    l2_basis: the only launch of its program
    fitted: false  # a first launch has costs that later ones lack
    times:
      - id: softmax_step0_950
        tiling: membase
        task_us: 10.637
        vector_us: 3.286
        cores: 32
        alike: 32
        tensor_bytes: [2097152, 2097152]
      - id: softmax_step1_950
        tiling: vf fused
        task_us: 8.584
        vector_us: 2.823
        cores: 32
        alike: 32
        tensor_bytes: [2097152, 2097152]
      - id: softmax_step2_950
        tiling: binary fold
        task_us: 8.266
        vector_us: 2.338
        cores: 32
        alike: 32
        tensor_bytes: [2097152, 2097152]
      - id: softmax_step3_950
        tiling: multi row
        task_us: 7.747
        vector_us: 1.673
        cores: 32
        alike: 32
        tensor_bytes: [2097152, 2097152]
      - id: softmax_step4_950
        tiling: pipeline
        task_us: 7.689
        vector_us: 1.672
        cores: 32
        alike: 32
        tensor_bytes: [2097152, 2097152]
      - id: softmax_step5_950
        tiling: bigtile
        task_us: 7.476
        vector_us: 1.635
        cores: 32
        alike: 32
        tensor_bytes: [2097152, 2097152]
      - id: softmax_step6_950
        tiling: merged vf
        task_us: 7.492
        vector_us: 1.717
        cores: 32
        alike: 32
        tensor_bytes: [2097152, 2097152]
      - id: softmax_step7_950
        tiling: merged vf direct
        task_us: 7.284
        vector_us: 1.483
        cores: 32
        alike: 32
        tensor_bytes: [2097152, 2097152]
  - kernel: gelu_one_core
    path: Samples/1_Features/hardware_features/vector_function/README.md
    work: A GELU on one core, through queues, in double-buffered tiles of 8192.
    kinds: [elementwise]
    shape: 409600
    l2: warm
    l2_basis: "inferred: its program launches it five times"
    times:
      - id: gelu_without_function_950
        tiling: eight calls on tensors
        task_us: 69.2
        vector_us: 67.4
        cores: 1
        alike: 1
        tensor_bytes: [1638400, 1638400, 65536, 65536, 65536]
      - id: gelu_with_function_950
        tiling: one loop in registers
        task_us: 25.3
        vector_us: 23.7
        cores: 1
        alike: 1
        tensor_bytes: [1638400, 1638400, 65536, 65536, 65536]
