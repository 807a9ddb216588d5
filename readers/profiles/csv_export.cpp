#include "readers/profiles/csv_export.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/text.h"
#include "readers/workloads/csv_table.h"

namespace tiletune {
namespace {

// msprof's name, and torch_npu's.
constexpr Columns kNameColumns = {"Op Name", "Name"};
constexpr Columns kTypeColumns = {"OP Type", "Type"};
constexpr Columns kUnitColumns = {"Task Type", "Accelerator Core"};
constexpr Columns kStartColumns = {"Task Start Time(us)", "Start Time(us)"};
constexpr Columns kDurationColumns = {"Task Duration(us)", "Duration(us)"};
// A 310P's, and a 910B's.
constexpr Columns kCubeColumns = {"mac_time(us)", "aic_mac_time(us)"};

// Where the columns of one file are.
class LaunchColumns {
 public:
  explicit LaunchColumns(const CsvHeader& header)
      : header_(header),
        file_(std::filesystem::path(header.origin).filename()),
        name_(header.place(kNameColumns)),
        type_(header.place(kTypeColumns)),
        unit_(header.place(kUnitColumns)),
        device_(header.place({"Device_id"})),
        start_(header.place(kStartColumns)),
        duration_(header.place(kDurationColumns)),
        cube_(header.place(kCubeColumns)) {
    for (std::size_t i = 0; i < operands_.size(); ++i)
      operands_[i] = header.place({kOperandColumns[i]});
    if (!operands_[0]) return;
    header.require(kTypeColumns);
    header.require({"Input Data Types"});
  }

  [[nodiscard]] LaunchText launch(std::size_t number, Cells row) const {
    const auto cell = [&](Place place) {
      return place && *place < row.size() ? std::string_view(row[*place]) : std::string_view();
    };
    LaunchText launch{file_, number, cell(name_), cell(type_), cell(unit_), cell(device_)};
    for (std::size_t i = 0; i < operands_.size(); ++i) launch.operands[i] = cell(operands_[i]);
    launch.start_us = figure(cell(start_));
    launch.cube_us = figure(cell(cube_));
    try {
      if (cell(duration_) != "N/A")
        launch.duration_us = parse_time(cell(duration_), "Duration", header_.has_decimal_comma());
    } catch (const InputError& error) {
      launch.flaw = error.what();
    }
    if (header_.has_no_room_for(row)) launch.flaw = "it has more cells than the header";
    return launch;
  }

 private:
  using Place = std::optional<std::size_t>;

  // These only refine a reading, so one that is no number is as good as none.
  [[nodiscard]] std::optional<double> figure(std::string_view cell) const {
    std::string text(cell);
    if (header_.has_decimal_comma()) std::ranges::replace(text, ',', '.');
    return to_real(text);
  }

  const CsvHeader& header_;
  std::string file_;
  Place name_, type_, unit_, device_, start_, duration_, cube_;
  std::array<Place, kOperandColumns.size()> operands_;
};

}  // namespace

// A profile can be larger than the memory that it deserves, so it is read in pieces.
bool read_csv_export(const std::filesystem::path& path, Tally& tally) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::ifstream file(path, std::ios::binary);
  std::string buffer(4 * kHeaderWithinBytes, '\0');
  const auto next = [&] {
    return std::string_view(buffer.data(), file.read(buffer.data(), std::ssize(buffer)).gcount());
  };
  std::string_view head = next();
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  if (head.find('\0') != std::string_view::npos) return false;
  const auto header = find_csv_header(head,
                                      {{"Op Name", "OP Type"},
                                       {"Name", "Type", "Duration(us)"},
                                       {"Input Shapes", "Input Data Types"},
                                       {"block_id", "sub_block_id"}},
                                      path.string());
  if (!header) return false;
  const LaunchColumns columns(*header);
  for_each_csv_row([&] { return head.empty() ? next() : std::exchange(head, {}); }, *header,
                   [&](std::size_t number, Cells row) { tally.add(columns.launch(number, row)); });
  if (file.bad()) throw InputError(path.string(), "it cannot be read to its end", "Copy it again");
  return true;
}

}  // namespace tiletune
