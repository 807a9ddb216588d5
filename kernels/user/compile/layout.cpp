#include "kernels/user/compile/layout.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <memory>

#include "base/errors.h"
#include "base/text.h"
#include "planner/problem/problem.h"

namespace tiletune::user {
namespace {

std::vector<Dwarf_Die> children_of(Dwarf_Die parent) {
  std::vector<Dwarf_Die> all;
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child))
    all.push_back(child);
  return all;
}

std::string_view name_in(Dwarf_Die die) {
  const char* name = dwarf_diename(&die);
  return name != nullptr ? name : "";
}

std::int64_t number_in(Dwarf_Die die, unsigned attribute, Dwarf_Word fallback = 0) {
  Dwarf_Attribute found;
  dwarf_formudata(dwarf_attr(&die, attribute, &found), &fallback);
  return static_cast<std::int64_t>(fallback);
}

// Behind any typedefs and qualifiers.
Dwarf_Die type_in(Dwarf_Die die) {
  Dwarf_Attribute found;
  Dwarf_Die type{};
  if (dwarf_formref_die(dwarf_attr(&die, DW_AT_type, &found), &type) != nullptr)
    dwarf_peel_type(&type, &type);
  return type;
}

std::optional<DType> dtype_of_die(Dwarf_Die type) {
  if (const std::string_view name = name_in(type); name.starts_with("Float16<tiletune::"))
    return name.find("Format<7>") != std::string_view::npos ? DType::kBf16 : DType::kF16;
  if (dwarf_tag(&type) != DW_TAG_base_type) return std::nullopt;
  const std::int64_t encoding = number_in(type, DW_AT_encoding);
  if (encoding == DW_ATE_boolean) return std::nullopt;
  const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
  const char letter = encoding == DW_ATE_float ? 'f' : is_signed ? 'i' : 'u';
  return dtype_named(fmt::format("{}{}", letter, 8 * dwarf_bytesize(&type)));
}

bool has_members(Dwarf_Die type) {
  const int tag = dwarf_tag(&type);
  return (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type) &&
         !dtype_of_die(type);
}

// `steps` counts all that was visited: nested unions can hold more members than bytes.
void add_members(Dwarf_Die type, Member outer, Layout& layout, std::int64_t& steps) {
  if (++steps > 4 * kStructBytes)
    throw InputError(outer.path, "the struct has too many members", "Pass them in a tensor");
  if (dwarf_tag(&type) == DW_TAG_array_type) {
    Dwarf_Word bytes = 0;
    dwarf_aggregate_size(&type, &bytes);
    for (const Dwarf_Die& range : children_of(type)) {
      outer.path += "[]";
      // GCC gives the last index, and clang the count.
      outer.extents.push_back(
          number_in(range, DW_AT_count, number_in(range, DW_AT_upper_bound, -1) + 1));
      bytes /= std::max<std::int64_t>(outer.extents.back(), 1);
      outer.strides_bytes.push_back(static_cast<std::int64_t>(bytes));
    }
    return add_members(type_in(type), outer, layout, steps);
  }
  if (!has_members(type)) {
    outer.dtype = dtype_of_die(type);
    outer.element_bytes = dwarf_bytesize(&type);
    return layout.push_back(outer);
  }
  const int usual_access =
      dwarf_tag(&type) == DW_TAG_class_type ? DW_ACCESS_private : DW_ACCESS_public;
  for (Dwarf_Die& part : children_of(type)) {
    const bool is_static = dwarf_hasattr(&part, DW_AT_declaration) != 0;
    if ((dwarf_tag(&part) != DW_TAG_member && dwarf_tag(&part) != DW_TAG_inheritance) ||
        is_static || number_in(part, DW_AT_accessibility, usual_access) != DW_ACCESS_public)
      continue;
    Member inner = outer;
    inner.offset_bytes += number_in(part, DW_AT_data_member_location);
    // Bases and anonymous unions have no name, and that inside a std::array is never written.
    if (!name_in(part).empty() && !name_in(type).starts_with("array<"))
      inner.path += fmt::format("{}{}", inner.path.empty() ? "" : ".", name_in(part));
    add_members(type_in(part), inner, layout, steps);
  }
}

}  // namespace

std::map<std::size_t, Layout> read_layouts(const std::filesystem::path& object,
                                           std::string_view prefix) {
  // The standard search for separate debug files would also ask servers.
  const auto no_other_file = [](auto... /*where*/) { return -1; };
  const Dwfl_Callbacks callbacks{nullptr, no_other_file, dwfl_offline_section_address, nullptr};
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&callbacks), dwfl_end);
  dwfl_report_offline(session.get(), "", object.c_str(), -1);
  dwfl_report_end(session.get(), nullptr, nullptr);
  Dwarf_Addr bias = 0;
  const Dwarf_Die* unit = dwfl_nextcu(session.get(), nullptr, &bias);
  if (unit == nullptr)
    throw InputError("compiler", "it wrote no debug information", "Name g++ or clang++ in CXX");
  std::map<std::size_t, Layout> layouts;
  for (const Dwarf_Die& holder : children_of(*unit)) {
    if (!name_in(holder).starts_with(prefix)) continue;
    const Dwarf_Die type = type_in(children_of(holder).at(0));
    std::int64_t steps = 0;
    if (has_members(type))
      add_members(type, {}, layouts[*to_integer(name_in(holder).substr(prefix.size()))], steps);
  }
  return layouts;
}

}  // namespace tiletune::user
