// A profile records no attributes. These tell from a row's shapes and formats which of the stored
// axes it works along, and which optional tensors it has. All throw InputError.
#pragma once

#include "planner/problem/task.h"

namespace tiletune::rowwise {

// Sets `axes` and `keepdims`, from the extents that the first result lacks.
void read_reduction(const Task& task, Reading& reading);
// Assumes the last axis, which FRACTAL_NZ stores as two.
void read_last_axis(const Task& task, Reading& reading);
// Sets `axes` to the last ones, which hold `length` elements together.
void read_row_axes(Reading& reading, std::int64_t length);

// Where the channels are, if both the format and their number leave it open.
enum class UsualChannels { kSecond, kLast };
// Sets `axes` to all but those of the channels.
void read_channel_axes(Reading& reading, std::int64_t channels,
                       UsualChannels usual = UsualChannels::kSecond);

void require_plain(const Reading& reading);

bool has_input(const Task& task, std::size_t index);
// A result that was not asked for is listed with no shape, or with no elements.
bool has_output(const Task& task, std::size_t index);
// Sets the switch has_INPUT.
void read_presence(const Task& task, Reading& reading, const std::string& input, std::size_t index);
// Those at `order`, in that order.
std::vector<Task::Operand> picked(const std::vector<Task::Operand>& operands,
                                  const std::vector<std::size_t>& order);

}  // namespace tiletune::rowwise
