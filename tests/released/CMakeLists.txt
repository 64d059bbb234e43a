# Other tests read the stored samples. This one sees to it that they are still the released ones.
add_test(NAME released_files COMMAND sha256sum --check --quiet tests/released/samples.sha256
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# manual/ holds the programs of the previous release's manual, 0.2.0's. tests/python runs the one in Python.
add_executable(released_library manual/library.cpp)
target_link_libraries(released_library PRIVATE semisup::semisup)
target_compile_options(released_library PRIVATE -O0 -w)  # it cannot be mended for new warnings
add_test(NAME released_library COMMAND released_library WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND AND TARGET semisup_cli)
  add_test(NAME released_commands
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.py)
  set_tests_properties(released_commands PROPERTIES TIMEOUT 600 ENVIRONMENT
    "SEMISUP=$<TARGET_FILE:semisup_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/docs")
endif()
