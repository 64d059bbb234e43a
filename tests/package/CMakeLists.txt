# A project outside the checkout, which takes semisup in each of the ways that users do.
foreach(way installed subdirectory fetched)
  if(way STREQUAL installed AND NOT SEMISUP_INSTALL)
    continue()
  endif()
  add_test(NAME package_${way}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
            -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
            -DARMADILLO_INCLUDE_DIR=${ARMADILLO_INCLUDE_DIR} -DARMADILLO_LIBRARY=${ARMADILLO_LIBRARY}
            "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
endforeach()

add_test(NAME package_exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports $<TARGET_FILE:semisup>
                                      ${PROJECT_SOURCE_DIR}/lib/include/semisup)

if(TARGET semisup_manual)
  add_test(NAME package_help
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/help $<TARGET_FILE:semisup_cli>
            ${PROJECT_BINARY_DIR}/apps/package/semisup.1.gz
            ${PROJECT_SOURCE_DIR}/apps/package/completion.bash)
endif()
