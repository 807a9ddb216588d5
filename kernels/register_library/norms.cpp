// The norms, their gradients, and Welford's running moments. All work in f32.
#include <array>

#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

// The operands that most norms have in these places.
struct Normed {
  Normed(const FunctionCall& call, int first_input)
      : y(call.operands[0]),
        mean(call.operands[1]),
        variance(call.operands[2]),
        x(call.operands[first_input]),
        gamma(call.operands[first_input + 1]),
        beta(call.operands[first_input + 2]),
        eps(number_of(call.operands[first_input + 3])) {}

  [[nodiscard]] Lanes rstd_of(const Lanes& variances) const { return 1 / root(variances + eps); }

  // With a gamma and a beta for each column.
  [[nodiscard]] Lanes scaled(Lanes values, const Strip& s) const {
    if (gamma.is_given() && beta.is_given())
      return multiply_add(values, load_floats(gamma, s.at, s), load_floats(beta, s.at, s));
    if (gamma.is_given()) values = values * load_floats(gamma, s.at, s);
    return beta.is_given() ? values + load_floats(beta, s.at, s) : values;
  }

  const Argument &y, &mean, &variance, &x, &gamma, &beta;
  double eps;
};

Lanes squared(const Lanes& x) { return x * x; }

// A round first sums all its rows. As the vendor's, it finds a row's factor anew for each vector.
void rms_norm(const FunctionCall& call) {
  const Argument &y = call.operands[0], &x = call.operands[1], &gamma = call.operands[2];
  const double eps = number_of(call.operands[3]), reciprocal = number_of(call.operands[4]);
  const auto round_rows = static_cast<std::uint32_t>(call.operands[5].bits);
  const Argument sums = part_of(call.temp, DType::kF32);
  require_temp(call, std::uint64_t{4} * std::min(round_rows, call.rows));
  for (std::uint32_t first = 0; first < call.rows; first += round_rows) {
    const std::uint32_t rows = std::min(round_rows, call.rows - first);
    const auto at = [&](std::uint32_t row, const Strip& s) {
      return std::int64_t{first + row} * call.pitch + s.at;
    };
    if (first > 0) await_loads();
    repeat(rows, [&](std::uint32_t row) {
      store_first(sums, row, total(LaneOp::kAdd, {call.columns}, [&](const Strip& s) {
                    return squared(load_floats(x, at(row, s), s));
                  }));
    });
    await_stores();
    repeat(rows, [&](std::uint32_t row) {
      in_strips({call.columns}, [&](const Strip& s) {
        const Lanes factor = e_to_the(ln(load_everywhere(sums, row) * reciprocal + eps) * -0.5);
        store(y, at(row, s), load_floats(x, at(row, s), s) * factor * load_floats(gamma, s.at, s),
              s);
      });
    });
  }
}

// Terms are scaled before they are summed, which could otherwise overflow. The vendor's LayerNorm
// divides each, and its DeepNorm multiplies.
void layer_norm(const FunctionCall& call) {
  const Normed n(call, 3);
  const Argument& gx = call.operands[7];
  const auto share = [&](const Lanes& term) {
    return gx.is_given() ? term * (1.0 / call.columns) : term / call.columns;
  };
  repeat(call.rows, [&](std::uint32_t row) {
    const std::int64_t start = std::int64_t{row} * call.pitch;
    const auto value = [&](const Strip& s) {
      const Lanes x = load_floats(n.x, start + s.at, s);
      return gx.is_given()
                 ? multiply_add(x, number_of(call.operands[8]), load_floats(gx, start + s.at, s))
                 : x;
    };
    const Lanes mean = total_everywhere(LaneOp::kAdd, {call.columns},
                                        [&](const Strip& s) { return share(value(s)); });
    const Lanes variance = total_everywhere(LaneOp::kAdd, {call.columns}, [&](const Strip& s) {
      return share(squared(value(s) - mean));
    });
    store_first(n.mean, row, mean);
    store_first(n.variance, row, variance);
    const Lanes deviation = root(variance + n.eps);
    in_strips({call.columns}, [&](const Strip& s) {
      store(n.y, start + s.at, n.scaled((value(s) - mean) / deviation, s), s);
    });
  });
}

void find_moments(const FunctionCall& call) {
  const Normed n(call, 4);
  const double reciprocal = 1.0 / call.columns;
  const auto average = [&](const Argument& to, std::uint32_t row, auto term) {
    store_first(to, row, total<2>(LaneOp::kAdd, {call.columns}, [&](const Strip& s) {
                  return term(load_floats(n.x, std::int64_t{row} * call.pitch + s.at, s)) *
                         reciprocal;
                }));
  };
  repeat(call.rows,
         [&](std::uint32_t row) { average(n.mean, row, [](const Lanes& x) { return x; }); });
  await_stores();
  repeat(call.rows, [&](std::uint32_t row) {
    const Lanes mean = load_everywhere(n.mean, row);
    average(n.variance, row, [&](const Lanes& x) { return squared(x - mean); });
  });
  await_stores();
}

void normalize(const FunctionCall& call) {
  const Normed n(call, 4);
  const Argument& rstds = call.operands[3];
  repeat(call.rows, [&](std::uint32_t row) {
    store_first(rstds, row, n.rstd_of(load_everywhere(n.variance, row)));
  });
  await_stores();
  repeat(call.rows, [&](std::uint32_t row) {
    const std::int64_t start = std::int64_t{row} * call.pitch;
    const Lanes mean = load_everywhere(n.mean, row), rstd = load_everywhere(rstds, row);
    in_strips({call.columns}, [&](const Strip& s) {
      store(n.y, start + s.at, n.scaled((load_floats(n.x, start + s.at, s) - mean) * rstd, s), s);
    });
  });
}

void batch_norm(const FunctionCall& call) {
  const Normed n(call, 3);
  in_strips({call.columns}, [&](const Strip& s) {
    const auto at = [&](std::uint32_t row) { return std::int64_t{row} * call.pitch + s.at; };
    Lanes mean = constant(0), variance = constant(0);
    repeat(call.rows, [&](std::uint32_t row) {
      mean = mean + load_floats(n.x, at(row), s) * (1.0 / call.rows);
    });
    repeat(call.rows, [&](std::uint32_t row) {
      variance = variance + squared(load_floats(n.x, at(row), s) - mean) * (1.0 / call.rows);
    });
    store(n.mean, s.at, mean, s);
    store(n.variance, s.at, variance, s);
    const Lanes rstd = n.rstd_of(variance);
    repeat(call.rows, [&](std::uint32_t row) {
      const Lanes standard = (load_floats(n.x, at(row), s) - mean) * rstd;
      store(n.y, at(row),
            multiply_add(standard, load_float_everywhere(n.gamma, row),
                         load_float_everywhere(n.beta, row)),
            s);
    });
  });
}

// A row is a channel. As on the chip, the padding of the channels enters the mean.
void group_norm(const FunctionCall& call) {
  const Normed n(call, 3);
  const double reciprocal = 1.0 / call.group / call.columns;
  repeat(call.rows / call.group, [&](std::uint32_t group) {
    const std::uint32_t first = group * call.group;
    const auto at = [&](std::uint32_t channel, const Strip& s) {
      return std::int64_t{first + channel} * call.pitch + s.at;
    };
    const Lanes mean =
        total_everywhere(LaneOp::kAdd, {call.group * call.pitch},
                         [&](const Strip& s) { return load_floats(n.x, at(0, s), s); }) *
        reciprocal;
    Lanes squares = constant(0);
    repeat(call.group, [&](std::uint32_t channel) {
      in_strips({call.columns}, [&](const Strip& s) {
        squares = apply(LaneOp::kAdd, squares, squared(load_floats(n.x, at(channel, s), s) - mean),
                        &s.mask);
      });
    });
    const Lanes variance =
        total_everywhere(LaneOp::kAdd, {64}, [&](const Strip&) { return squares; }) * reciprocal;
    store_first(n.mean, group, mean);
    store_first(n.variance, group, variance);
    const Lanes rstd = n.rstd_of(variance);
    repeat(call.group, [&](std::uint32_t channel) {
      const auto of_sample = static_cast<std::int64_t>((first + channel) % call.operands[7].bits);
      const Lanes gamma = load_float_everywhere(n.gamma, of_sample),
                  beta = load_float_everywhere(n.beta, of_sample);
      in_strips({call.pitch}, [&](const Strip& s) {
        store(n.y, at(channel, s),
              multiply_add((load_floats(n.x, at(channel, s), s) - mean) * rstd, gamma, beta), s);
      });
    });
  });
}

// With the formula of kernels/ascendc/lib/norm/layernorm_grad.h. As the vendor's, it finds 1/σ anew
// for each vector.
void layer_norm_grad(const FunctionCall& call) {
  const Argument &dx = call.operands[0], &normalised = call.operands[1], &dy = call.operands[2],
                 &x = call.operands[3], &gamma = call.operands[6];
  const double eps = number_of(call.operands[7]), reciprocal = number_of(call.operands[8]);
  repeat(call.rows, [&](std::uint32_t row) {
    const std::int64_t start = std::int64_t{row} * call.pitch;
    const Lanes variance = load_float_everywhere(call.operands[4], row),
                mean = load_float_everywhere(call.operands[5], row);
    Lanes g, n;
    const auto find_terms = [&](const Strip& s) {
      const Lanes rstd = 1 / root(variance + eps);
      g = load_floats(dy, start + s.at, s) * load_floats(gamma, s.at, s) * rstd;
      n = (load_floats(x, start + s.at, s) - mean) * rstd;
    };
    std::array sums{constant(0), constant(0), constant(0)};
    in_strips({call.columns}, [&](const Strip& s) {
      find_terms(s);
      sums = {apply(LaneOp::kAdd, sums[0], g * reciprocal, &s.mask),
              apply(LaneOp::kAdd, sums[1], n * reciprocal, &s.mask),
              apply(LaneOp::kAdd, sums[2], g * n * reciprocal, &s.mask)};
    });
    for (Lanes& sum : sums)
      sum = total_everywhere(LaneOp::kAdd, {64}, [&](const Strip&) { return sum; });
    const Lanes slope = sums[2], offset = sums[0] - sums[1] * slope;
    in_strips({call.columns}, [&](const Strip& s) {
      find_terms(s);
      store(normalised, start + s.at, n, s);
      store(dx, start + s.at, g - offset - n * slope, s);
    });
  });
}

void layer_norm_grad_beta(const FunctionCall& call) {
  in_strips({call.columns}, [&](const Strip& s) {
    Lanes for_gamma = constant(0), for_beta = constant(0);
    repeat(call.rows, [&](std::uint32_t row) {
      const std::int64_t at = std::int64_t{row} * call.pitch + s.at;
      const Lanes dy = load_floats(call.operands[3], at, s);
      for_gamma = for_gamma + dy * load_floats(call.operands[2], at, s);
      for_beta = for_beta + dy;
    });
    store(call.operands[0], s.at, for_gamma, s);
    store(call.operands[1], s.at, for_beta, s);
  });
}

// The lanes from `columns` up to `pitch` pass through.
void welford_update(const FunctionCall& call) {
  const Argument &means = call.operands[0], &squares = call.operands[1],
                 &old_means = call.operands[2], &old_squares = call.operands[3];
  in_strips({call.pitch - call.columns}, [&](const Strip& s) {
    const std::uint32_t at = call.columns + s.at;
    store(means, at, load(old_means, at, s), s);
    store(squares, at, load(old_squares, at, s), s);
  });
  in_strips({call.columns}, [&](const Strip& s) {
    const Lanes x = load_floats(call.operands[4], s.at, s), old_mean = load(old_means, s.at, s);
    const Lanes before = x - old_mean, mean = old_mean + before * number_of(call.operands[5]);
    store(squares, s.at, load(old_squares, s.at, s) + before * (x - mean), s);
    store(means, s.at, mean, s);
  });
}

// The first `group` lanes have the given counts, and the others that of the tail.
void welford_finalize(const FunctionCall& call) {
  const Argument &means = call.operands[2], &squares = call.operands[3];
  const auto samples = [&](const Strip& s) {
    if (s.at >= call.group) return constant(call.operands[5]);
    const Lanes head = load_floats(call.operands[4], s.at, s);
    return s.at + s.count <= call.group
               ? head
               : choose(first_lanes(call.group - s.at, 4), head, constant(call.operands[5]));
  };
  const Lanes mean = total_everywhere(LaneOp::kAdd, {call.columns}, [&](const Strip& s) {
    return load(means, s.at, s) * (samples(s) * number_of(call.operands[6]));
  });
  const Lanes variance = total(LaneOp::kAdd, {call.columns}, [&](const Strip& s) {
    return multiply_add(squared(load(means, s.at, s) - mean), samples(s), load(squares, s.at, s)) *
           number_of(call.operands[7]);
  });
  store_first(call.operands[0], 0, mean);
  store_first(call.operands[1], 0, variance);
}

}  // namespace

void run_norm(const FunctionCall& call) {
  if (call.function == Function::kLayerNormRstd) find_moments(call);
  switch (call.function) {
    case Function::kRmsNorm:
      return rms_norm(call);
    case Function::kLayerNorm:
      return layer_norm(call);
    case Function::kLayerNormRstd:
    case Function::kNormalize:
      return normalize(call);
    case Function::kBatchNorm:
      return batch_norm(call);
    case Function::kGroupNorm:
      return group_norm(call);
    case Function::kLayerNormGrad:
      return layer_norm_grad(call);
    case Function::kLayerNormGradBeta:
      return layer_norm_grad_beta(call);
    case Function::kWelfordUpdate:
      return welford_update(call);
    default:
      return welford_finalize(call);
  }
}

}  // namespace tiletune::register_library
