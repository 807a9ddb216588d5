find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(TILETUNE_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Reference data for the conformance tests; they are skipped without it")

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC tiletune_cli csv)
target_compile_definitions(test_support PUBLIC TILETUNE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               TILETUNE_BINARY_DIR="${PROJECT_BINARY_DIR}"
                                               TILETUNE_SHARED_DIR="${TILETUNE_SHARED_DIR}")

file(GLOB replays CONFIGURE_DEPENDS accuracy/*.cpp)
list(FILTER replays EXCLUDE REGEX "(/main|_test)\\.cpp$")
add_library(accuracy STATIC ${replays})
target_link_libraries(accuracy PUBLIC test_support)
add_executable(tiletune_accuracy accuracy/main.cpp)
target_link_libraries(tiletune_accuracy PRIVATE accuracy)

# The examples of the guide to adding an op, each in the file that its first line names.
set(guide ${PROJECT_SOURCE_DIR}/docs/adding-an-op.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} text)
while(text MATCHES "```cpp\n// ([^\n]+)\n([^`]+)```(.*)")
  set(text "${CMAKE_MATCH_3}")
  file(GENERATE OUTPUT guide/${CMAKE_MATCH_1} CONTENT "${CMAKE_MATCH_2}")
endwhile()
include_directories(SYSTEM ${CMAKE_CURRENT_BINARY_DIR}/guide)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(tiletune_tests main.cpp tuner/random_problems.cpp ${tests})
# The work is in the libraries, and optimising the tests would double the build.
target_compile_options(tiletune_tests PRIVATE -O0)
target_compile_options(test_support PRIVATE -O0)
target_link_libraries(tiletune_tests PRIVATE accuracy GTest::gmock rapidcheck)
add_dependencies(tiletune_tests tiletune)
gtest_discover_tests(tiletune_tests DISCOVERY_TIMEOUT 60)

file(GLOB_RECURSE interface_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/ascendc/*.h)
add_custom_command(
  OUTPUT declared.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/declared.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/interfaces.cmake
  DEPENDS ${interface_headers} ${PROJECT_SOURCE_DIR}/cmake/interfaces.cmake
  VERBATIM)
add_executable(tiletune_interfaces reference/main.cpp reference/probes.cpp declared.cpp)
target_compile_options(tiletune_interfaces PRIVATE -O0)
target_link_libraries(tiletune_interfaces PRIVATE test_support)
add_dependencies(tiletune_tests tiletune_interfaces)
add_test(NAME Reference.ThePageIsCurrent
         COMMAND sh -c "\"$0\" | diff -u \"$1\" - || ! echo 'Run ./dev interfaces'"
                 $<TARGET_FILE:tiletune_interfaces> ${PROJECT_SOURCE_DIR}/docs/interfaces.md)

file(GLOB goldens CONFIGURE_DEPENDS golden/*.txt)
foreach(golden IN LISTS goldens)
  cmake_path(GET golden STEM name)
  add_test(NAME Golden.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/golden/replay.sh $<TARGET_FILE:tiletune> ${golden})
endforeach()

find_program(PYTHON_WITH_NUMPY python3 HINTS /usr/bin REQUIRED)
file(GLOB families CONFIGURE_DEPENDS numpy/*.py)
list(FILTER families EXCLUDE REGEX "/harness\\.py$")
foreach(family IN LISTS families)
  cmake_path(GET family STEM name)
  add_test(NAME NumPy.${name} COMMAND ${PYTHON_WITH_NUMPY} -B ${family} $<TARGET_FILE:tiletune>)
endforeach()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
add_executable(tiletune_bench ${benchmarks})
target_link_libraries(tiletune_bench PRIVATE test_support benchmark::benchmark_main)
add_dependencies(tiletune_bench tiletune)
set_source_files_properties(bench/plain_loops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(TILETUNE_SANITIZE STREQUAL address)
  # The parsers are compiled again, with the coverage that guides the fuzzer.
  set(parsers planner/problem/problem base/text base/expression readers/npy
              readers/workloads/onednn_files kernels/user/source/tokens
              kernels/user/source/rewriter kernels/user/source/arithmetic)
  list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.cpp")
  add_executable(tiletune_fuzz fuzz/main.cpp ${parsers})
  target_compile_options(tiletune_fuzz PRIVATE -fsanitize=fuzzer)
  target_link_options(tiletune_fuzz PRIVATE -fsanitize=fuzzer LINKER:--allow-multiple-definition)
  target_link_libraries(tiletune_fuzz PRIVATE tiletune_cli)
endif()

foreach(target test_support accuracy tiletune_tests tiletune_bench tiletune_interfaces)
  compile_by_folder(${target})
endforeach()
