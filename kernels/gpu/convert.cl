// An element on its way: widened, scaled, and rounded to the nearest value of the destination's
// type, ties to even. Integers saturate, with 0 for NaN.

enum { F16, BF16, F32, I8, U8, I32 = 7, F64 = 11, F8_E4M3, F8_E5M2 };

// `specials` is the first code, without its sign, that is no finite number.
FUNCTION real_t decode_float(int bits, int fraction_bits, int bias, int specials) {
  const int size = bits & 0x7f;
  const int exponent = max(size >> fraction_bits, 1);
  real_t value = ldexp((real_t)(size - ((exponent - 1) << fraction_bits)),
                       exponent - bias - fraction_bits);
  if (size >= specials) value = size == 0x7c ? INFINITY : NAN;
  return bits & 0x80 ? -value : value;
}

// The code of a size that is no NaN; a carry out of the fraction raises the exponent by itself.
FUNCTION int encode_size(real_t size, int fraction_bits, int bias, int specials) {
  if (isinf(size)) return specials;
  const int exponent = max(ilogb(size), 1 - bias);
  const int code = (min(exponent + bias - 1, 256) << fraction_bits) +
                   (int)rint(ldexp(size, fraction_bits - exponent));
  return min(code, specials);
}

FUNCTION real_t decode(src_bits bits) {
  if (SRC_TYPE == F16) return from_half(bits);
  if (SRC_TYPE == BF16) return as_float((uint)bits << 16);
  if (SRC_TYPE == F32) return as_float((uint)bits);
  if (SRC_TYPE == F8_E4M3) return decode_float(bits, 3, 7, 0x7f);
  if (SRC_TYPE == F8_E5M2) return decode_float(bits, 2, 15, 0x7c);
#if !defined(__OPENCL_VERSION__) || SRC_TYPE == 11
  if (SRC_TYPE == F64) return as_double((ulong)bits);
#endif
  if (SRC_TYPE == I8) return (int)(bits ^ 0x80) - 0x80;
  return to_real((real_t)(int)bits);
}

FUNCTION dst_bits encode(real_t value) {
  const bool is_nan = isnan(value);
  const bool negative = signbit(value);
  if (DST_TYPE == F16) return is_nan ? 0x7e00 : to_half(value);
  if (DST_TYPE == BF16) {
    return is_nan ? 0x7fc0 : encode_size(fabs(value), 7, 127, 0x7f80) | (negative ? 0x8000 : 0);
  }
  if (DST_TYPE == F32) return is_nan ? 0x7fc00000 : as_uint((float)value);
  if (DST_TYPE == F8_E4M3) {
    const int code = is_nan ? 0x7f : encode_size(fabs(value), 3, 7, 0x7f);
    return code != 0x7f && negative ? code | 0x80 : code;
  }
  if (DST_TYPE == F8_E5M2) {
    return is_nan ? 0x7e : encode_size(fabs(value), 2, 15, 0x7c) | (negative ? 0x80 : 0);
  }
#if !defined(__OPENCL_VERSION__) || DST_TYPE == 11
  if (DST_TYPE == F64) return is_nan ? 0x7ff8000000000000 : as_ulong((double)value);
#endif
  const int whole = is_nan ? 0 : convert_int_sat_rte(value);
  if (DST_TYPE == I8) return min(max(whole, -128), 127) & 0xff;
  return DST_TYPE == U8 ? min(max(whole, 0), 255) : (uint)whole;
}

FUNCTION dst_bits converted(src_bits bits, int scale) {
  return RAW ? bits : encode(to_real(decode(bits) * as_float(scale)));
}
