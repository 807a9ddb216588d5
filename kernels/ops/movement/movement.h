// The ops that move elements without changing them, and what they share.
#pragma once

#include "kernels/patterns/copy/copy_op.h"

namespace tiletune::movement {

using copying::Definition;
using copying::host;
using copying::Index;
using copying::kFilling;
using copying::list_attribute;
using copying::make_op;
using copying::optional_list;
using copying::Origin;
using copying::position_in;

Op copy();
Op transpose();
Op as_strided();
Op broadcast_to();
Op tile();
Op repeat_interleave();
Op depth_to_space();
Op space_to_depth();
Op slice();
Op slice_grad();
Op pad();
Op flip();
Op roll();
Op concat();
Op stack();
Op split();
Op unstack();
Op trans_data();

// A negative one counts from the end. Without a fallback it is required.
Parameter axis_attribute(std::string meaning, std::optional<Value> fallback = {});
std::size_t axis_in(const Problem& problem, std::size_t rank);
// A list with one number for each axis of the first input.
Shape list_or(const Problem& problem, std::string_view attribute, std::int64_t otherwise);

// A scalar's is 1. Throws InputError for an empty tensor.
Shape shape_of(const Task::Operand& operand);
// Blocked tensors can be taken as they are stored if all have one format. Throws InputError if not.
void require_one_format(const Reading& reading);
// Sets the attribute to the first choice, which is assumed unless it is the only one.
void choose(Reading& reading, std::string_view attribute, const Shape& choices);

}  // namespace tiletune::movement
