import numpy as np
from harness import main, op

op("sub", "5x37x83:37x1", "9001:9001", "1", "70x9:9 f16:f32", "7x1x5:3x1 i32")(np.subtract)
op("where", "37x1:37x83:83 f32", "9:9:9 f32")(np.where)
op("less", "50:1 i64", "7x9:1 i64", "37x83:37x1")(np.less)


@op("dropout_do_mask", "9001", "3x5")
def dropout_do_mask(x, mask, keep_prob):
    return np.unpackbits(mask, bitorder="little")[: x.size].reshape(x.shape) * x / keep_prob


main()
