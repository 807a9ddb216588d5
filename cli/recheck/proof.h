// What leaves tiletune as verified has the numbers that the report shows, and has passed the check
// of this very build. All calls throw InputError.
#pragma once

#include "base/outputs.h"
#include "cli/recheck/restored.h"
#include "results/export/exports.h"

namespace tiletune::cli {

// Refuses an entry whose knobs now give other numbers. If another build planned it for a built-in
// op, it takes today's numbers instead, which are those that today's kernel reads.
Candidate same_candidate(const Restored& restored, Json& entry);

// Verifies the entry's same_candidate() unless this build has done so, and updates the entry. Gives
// the failure, if any.
std::string renew_verdict(const Restored& restored, const Candidate& candidate, Json& entry);

// Leaves `best` and `best_drop_in` proved, or null if they never were. Refuses changed files and a
// winner that now fails; a drop-in that does is taken out, with a warning. The files that the proof
// rests on are protected from `outputs`.
struct Proved {
  std::vector<Winner> winners;
  std::vector<std::string> warnings;
};
Proved prove_winners(const Restored& restored, Json& result, Outputs& outputs);

// Nothing in an operator project zeroes the workspace. If the winner needs that, this warns of it,
// and adds the best of the ranking that does not, if there is one.
void add_stand_in(const Restored& restored, Json& result, Proved& proved);

// Renews the verdicts that the ranking has.
void renew_ranking(const Restored& restored, Json& result);

}  // namespace tiletune::cli
