add_executable(test_fuzz corpus_test.cpp targets.cpp)
target_link_libraries(test_fuzz PRIVATE test_support)
target_precompile_headers(test_fuzz REUSE_FROM test_support)
add_test(NAME fuzz COMMAND test_fuzz WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Needs Clang; the script `run` beside this file builds it.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp targets.cpp)
target_include_directories(fuzzer PRIVATE ..)
target_link_libraries(fuzzer PRIVATE semisup_static)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
