if(NOT SEMISUP_INSTALL)
  return()
endif()

install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME semisup)

# The manual page is the program's own help, so the program must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT semisup.1.gz
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manual $<TARGET_FILE:semisup_cli> semisup.1.gz
    DEPENDS semisup_cli write-manual COMMENT "Writing the manual page" VERBATIM)
  add_custom_target(semisup_manual ALL DEPENDS semisup.1.gz)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/semisup.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_PACKAGE_CONTACT unspecified CACHE STRING "The Maintainer field of the .deb")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_DESCRIPTION "Classifies rows from a few labeled and many unlabeled ones.
Holds the command line, and the C++ library with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The headers include Armadillo's; the program does not need them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libarmadillo-dev)
include(CPack)
