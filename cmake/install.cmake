include(GNUInstallDirs)
install(TARGETS tiletune)
install(DIRECTORY configs/schemas configs/kernels DESTINATION ${CMAKE_INSTALL_DATADIR}/tiletune)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES packaging/tiletune.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/tiletune.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME tiletune)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tiletune developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tiling explorer for Ascend NPU and GPU kernels")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Lists the tilings of a kernel, runs them on an emulator, and verifies, ranks\nand exports them.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For a user's kernel: the compiler, addr2line, and clang-query for the device dialect.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | c++-compiler, binutils, clang-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd")
include(CPack)
