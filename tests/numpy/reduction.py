from harness import main, op

op("reduce_sum_op", "900001 f32", "6x20x49 f32 axes=0:2", "700x83 bf16 axes=0")(lambda x, axes=None: x.sum(axes))
op("arg_max", "37x83", "70x83 f16 axes=0")(lambda x, axes=-1: x.argmax(axes))

main()
