// Many problems, from any of the files that users have.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "base/document.h"
#include "planner/op_planner.h"
#include "readers/workloads/launches.h"

namespace tiletune {

// Still as text: a row is checked when it is tuned, so that a bad one stops no other.
struct WorkloadRow {
  std::string where;  // "model.csv: row 7"
  ProblemText problem;
  std::string count = "1";
  std::string stack_budget{};
  std::optional<double> profile_us{};  // what a profiler measured for one call
  std::vector<std::string> assumed{};  // attributes that the file did not have
  bool is_vector_time = false;         // of a profile, whose other rows are among the skipped

  [[nodiscard]] std::string title() const;
  // None without profile_us. Throws InputError for a bad count.
  [[nodiscard]] Launches launches() const;
  // What `skipped` must say of them, if they are vector time.
  [[nodiscard]] Json launch_facts() const;
};

enum class Skip {
  kMissing,  // a problem that was asked for, so the report is not whole without it
  kForeign,  // something else that a file holds, such as another op of a profile
};
inline Json skipped_row(const std::string& problem, const std::string& reason, Skip kind,
                        const Json& facts = Json::object()) {
  Json row{{"problem", problem}, {"reason", reason}, {"missing", kind == Skip::kMissing}};
  row.update(facts);
  return row;
}

struct Workload {
  std::vector<std::string> devices;
  std::vector<WorkloadRow> rows;
  Json skipped = Json::array();
  std::set<std::string> unused;  // what the files hold beside their problems, a sentence each

  // Throws InputError past the limit on rows.
  void add(WorkloadRow row);
  // If `read` throws InputError, the row is skipped and stops no other.
  void add(const std::string& where, const std::function<WorkloadRow()>& read);
  void note(std::string sentence);
  void skip(const std::string& problem, const std::string& reason, Skip kind = Skip::kForeign) {
    skipped.push_back(skipped_row(problem, reason, kind));
  }
};

// What a model's file leaves open.
struct ModelOptions {
  std::map<std::string, std::int64_t> dimensions;  // by their names
  std::optional<DType> dtype;                      // in place of its own float type
};

// Each is a workload as YAML, JSON or CSV, a profiler's export, a model, a folder that holds one of
// those two, a benchdnn batch, a oneDNN log, or the name of a built-in workload. Tells `notes` what
// it did not use. Throws InputError.
Workload read_workloads(const std::vector<std::string>& paths, std::ostream& notes,
                        const ModelOptions& model = {});

// Gives each row those of these attributes that its op has and that it lacks, or only assumes.
void supply_attributes(Workload& workload, const std::vector<std::string>& assignments);

// With equal rows merged, and the most time-consuming first.
Json workload_json(const Workload& workload);

}  // namespace tiletune
