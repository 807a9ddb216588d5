// The candidates of the ops that can reduce over a middle axis.
#pragma once

#include "planner/npu/common_columns_tiling.h"
#include "planner/npu/members.h"
#include "planner/problem/parameter.h"
#include "planner/search/bounds.h"

namespace tiletune {

struct ColumnKnobs {
  std::uint32_t cores, tile, buffers, width;
};

Parameter width_knob();

// Usual tiles have at most `most_tile` elements.
Family column_family(const tiling::Columns& whole, std::int64_t most_tile, const Problem& problem,
                     const Device& device, const Work& work);
ColumnKnobs column_knobs(const Fields& knobs);

// What a first attempt would be: all cores and the largest double-buffered tile that `fits`.
ColumnKnobs plain_column_knobs(const tiling::Columns& whole, const Device& device,
                               const std::function<bool(ColumnKnobs)>& fits);

// Its classes, steps and lower bound.
void describe_columns(Candidate& candidate, const tiling::Columns& c, const tiling::Deal& deal,
                      const Problem& problem, const Device& device, std::int64_t passes);

Range outer_range_of(const tiling::Columns& c, const tiling::Deal& deal, std::int64_t core);
Fields column_fields(const tiling::Columns& c, const tiling::Deal& deal);
void add_column_members(Members& all, const tiling::Columns& c);

// Throws InputError: the vendor's calls reduce only the last axis.
void refuse_call_over_columns(const Problem& problem);

}  // namespace tiletune
