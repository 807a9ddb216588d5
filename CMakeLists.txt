cmake_minimum_required(VERSION 3.22)
project(tiletune VERSION 0.1.0 LANGUAGES CXX)

option(TILETUNE_WERROR "Treat warnings as errors" OFF)
option(TILETUNE_TESTS "Build the tests and the benchmarks" ON)
set(TILETUNE_SANITIZE "" CACHE STRING "address (with undefined and the fuzzer) or thread; needs clang")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

find_package(Boost REQUIRED COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LIBDW dw REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})
# The chip rounds after every operation, and kernels read indices through pointer casts.
add_compile_options(-ffp-contract=off -fno-strict-aliasing)
add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${TILETUNE_WERROR}>:-Werror>)
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

if(TILETUNE_SANITIZE STREQUAL address)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -DTILETUNE_SANITIZE_ADDRESS)
  add_link_options(-fsanitize=address,undefined)
elseif(TILETUNE_SANITIZE STREQUAL thread)
  add_compile_options(-O1 -fsanitize=thread -DTILETUNE_SANITIZE_THREAD -DTILETUNE_PLAIN_THREADS)
  add_link_options(-fsanitize=thread)
endif()

# Reading the libraries' headers is most of the work of the compiler and of clang-tidy, so it is
# done once a folder. File-local names must therefore differ within a folder.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(REPLACE ${PROJECT_SOURCE_DIR}/ "" folder "${folder}")
    # These stay whole, subfolders and all: the emulator so that the path of an instruction can be
    # inlined, and the others because their headers are slow to compile.
    if(NOT folder MATCHES "^(planner/(formula|patterns/fused)|readers/(models|profiles)|results/overview)")
      string(REGEX REPLACE "^(kernels/(emulator|user|project|ops/[a-z0-9]+)|planner|readers|tuner|results|cli)/.*"
             "\\1" folder "${folder}")
    endif()
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  # This twin is never built unless named. It gives each file its own entry in
  # compile_commands.json, which editors need.
  add_library(${target}_by_file OBJECT EXCLUDE_FROM_ALL ${sources})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    set_property(TARGET ${target}_by_file PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}>)
  endforeach()
endfunction()

# A library of the sources in some folders that no earlier one has. It links, and includes from,
# only those before it.
function(tiletune_library name)
  cmake_parse_arguments(its "" "" "FOLDERS;LINKS" ${ARGN})
  list(TRANSFORM its_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${its_FOLDERS})
  list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/cli/main.cpp ${taken})
  set(taken ${taken} ${sources} PARENT_SCOPE)
  add_library(tiletune_${name} STATIC ${sources})
  target_link_libraries(tiletune_${name} PUBLIC ${its_LINKS})
  compile_by_folder(tiletune_${name})
endfunction()

tiletune_library(base FOLDERS base LINKS fmt::fmt nlohmann_json::nlohmann_json yaml-cpp TBB::tbb)
tiletune_library(planner FOLDERS planner LINKS tiletune_base ZLIB::ZLIB)
tiletune_library(emulator FOLDERS kernels/emulator kernels/judge LINKS tiletune_planner hwy::hwy Boost::context)
tiletune_library(kernels FOLDERS kernels LINKS tiletune_emulator OpenCL::OpenCL ${LIBDW})
tiletune_library(readers FOLDERS readers LINKS tiletune_kernels csv SQLite::SQLite3)
tiletune_library(tuner FOLDERS tuner LINKS tiletune_readers)
tiletune_library(results FOLDERS results LINKS tiletune_tuner)
tiletune_library(cli FOLDERS cli LINKS tiletune_results CLI11::CLI11)
# Eigen is slow to compile, so only these two files read it.
target_link_libraries(tiletune_tuner PRIVATE Eigen3::Eigen)
set_source_files_properties(tuner/calibration/fit.cpp tuner/calibration/account.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(tiletune_results PUBLIC TILETUNE_VERSION="${PROJECT_VERSION}")
# Unrolls the short loops over pipes and operands, which every emulated instruction passes, and
# vectorises those of the test data and the references. GCC 12 then misjudges a loop of fmt.
foreach(name emulator kernels)
  target_compile_options(tiletune_${name} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fpeel-loops;-ftree-vectorize;-Wno-stringop-overflow>")
endforeach()
# With sanitizers, optimising takes longer than it saves, except where most of the work is done.
if(TILETUNE_SANITIZE STREQUAL address)
  foreach(name base emulator)
    target_compile_options(tiletune_${name} PRIVATE -O1)
  endforeach()
endif()
# These only read and format text, and take half as long to compile this way.
foreach(folder readers results cli)
  target_compile_options(tiletune_${folder} PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)
endforeach()

add_executable(tiletune cli/main.cpp)
target_link_libraries(tiletune PRIVATE tiletune_cli)
include(cmake/install.cmake)
include(cmake/onnx.cmake)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     configs/*.yaml results/*.html results/*.css results/*.js results/*.in
     kernels/*.asc.h kernels/*.cl
     planner/*_tiling.h planner/*_lookup.h kernels/*_tiling.h kernels/*_lookup.h
     planner/*_host.h kernels/*_host.h planner/*.formula kernels/*.query kernels/ascendc/*.h
     kernels/emulator/isa.h kernels/emulator/extended_isa.h kernels/emulator/terms.h kernels/emulator/values/float_formats.h
     kernels/emulator/registers/register.h kernels/emulator/registers/unit.h kernels/emulator/registers/*_isa.h
     planner/problem/dtype.h planner/problem/type_set.h planner/device/feature*.h
     planner/temp_sizes/temp_need.h)
# What decides a result, so that a cache can tell one build from another.
file(GLOB_RECURSE model CONFIGURE_DEPENDS base/* planner/* kernels/* readers/* tuner/* results/*)
string(REPLACE ";" "," model_list "${model}")
string(REPLACE ";" "," embedded_list "${embedded}")
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${embedded_list} -DMODEL=${model_list}
          -DOUTPUT=${PROJECT_BINARY_DIR}/embedded.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded} ${model} cmake/embed.cmake cmake/embedded.cpp.in
  VERBATIM)
target_sources(tiletune_base PRIVATE embedded.cpp)
set_source_files_properties(embedded.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
# Highway includes these files again for each instruction set.
file(GLOB lane_sources kernels/emulator/values/lane_*.cpp)
set_source_files_properties(${lane_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(tiletune_kernels PUBLIC kernels/ascendc)
target_compile_definitions(tiletune_kernels PUBLIC TILETUNE_LIBRARY_ON_DEMAND)
# A user's kernel is loaded as a library, and must see the program's per-core variables. Host
# code that is being tuned asks the program for its numbers.
foreach(symbol block_idx block_num _ZN8tiletune3emu12running_coreE tiletune_knob_value
               tiletune_run_in_registers)
  target_link_options(tiletune_kernels INTERFACE LINKER:--export-dynamic-symbol=${symbol})
endforeach()

if(TILETUNE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
