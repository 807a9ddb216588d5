# Writes OUTPUT, which defines case_programs() from the instruction cases in CASES, if that exists.
set(entries "")
if(EXISTS "${CASES}")
  file(READ "${CASES}" document)
  string(JSON count LENGTH "${document}" cases)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON case GET "${document}" cases ${index})
    string(JSON id GET "${case}" id)
    string(JSON tier GET "${case}" tier)
    if(NOT tier EQUAL 1)
      continue()
    endif()
    string(APPEND entries "{\"${id}\", [](const NamedTensors& tensors) {\n")

    string(JSON count LENGTH "${case}" buffers)
    math(EXPR last_buffer "${count} - 1")
    foreach(buffer RANGE ${last_buffer})
      string(JSON name MEMBER "${case}" buffers ${buffer})
      string(JSON space GET "${case}" buffers ${name} space)
      string(JSON type GET "${case}" buffers ${name} type)
      string(APPEND entries "  const auto ${name} = tensors.${space}<${type}>(\"${name}\");\n")
    endforeach()

    string(JSON count LENGTH "${case}" calls)
    math(EXPR last_call "${count} - 1")
    foreach(call RANGE ${last_call})
      string(JSON statement GET "${case}" calls ${call})
      string(APPEND entries "  ${statement} PipeBarrier<PIPE_ALL>();\n")
    endforeach()
    string(APPEND entries "}},\n")
  endforeach()
endif()
file(WRITE "${OUTPUT}" "#include \"tests/kernels/case_programs.h\"
namespace tiletune::test {
using namespace AscendC;
// NOLINTNEXTLINE(readability-function-size): it is all data
CasePrograms case_programs() { return {\n${entries}}; }
}\n")
