# The ONNX project's library, for readers/models/onnx/. Its own CMake targets are not used, since
# they would hand their definitions to every file of the program.
find_library(LIBONNX onnx REQUIRED)
find_library(LIBONNX_PROTO onnx_proto REQUIRED)
find_library(LIBPROTOBUF protobuf REQUIRED)
# Only the tests call libonnx, for its text parser. The program need not load it as it starts.
target_link_libraries(tiletune_readers PUBLIC -Wl,--push-state,--as-needed ${LIBONNX} -Wl,--pop-state
                                              ${LIBONNX_PROTO} ${LIBPROTOBUF})
