# Cross-compiles for Arm against the packages that `./dev cross` unpacks in TILETUNE_SYSROOT.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TILETUNE_SYSROOT)
set(CMAKE_PREFIX_PATH ${TILETUNE_SYSROOT}/usr)
set(libraries ${TILETUNE_SYSROOT}/usr/lib/aarch64-linux-gnu:${TILETUNE_SYSROOT}/lib/aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${TILETUNE_SYSROOT}/usr/lib/aarch64-linux-gnu -Wl,-rpath-link,${libraries}")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=${libraries})
