# The released examples and sample files are built and read by other tests. This one sees to it that
# they are still the released ones.
add_test(NAME released_files COMMAND sha256sum --check --quiet tests/released/unchanged.sha256
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND AND TARGET semisup_cli)
  foreach(release 0.1.0 0.2.0)
    add_test(NAME released_surface_${release}
      COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/surface.py
              $<TARGET_FILE:semisup_cli> ${CMAKE_CURRENT_SOURCE_DIR}/surface-${release}.json
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endif()
