add_executable(test_stream agreement_test.cpp large_test.cpp precision_test.cpp shards_test.cpp)
target_link_libraries(test_stream PRIVATE test_support)
target_precompile_headers(test_stream REUSE_FROM test_support)
add_test(NAME stream COMMAND test_stream WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(MPI_FOUND)
  target_sources(test_stream PRIVATE ranks_test.cpp)
  add_dependencies(test_stream semisup_cli)
  # The ranks talk through shared memory, and their launcher through the loopback interface.
  set(settings OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
               OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
               SEMISUP=$<TARGET_FILE:semisup_cli> MPIRUN=${MPIEXEC_EXECUTABLE}
               LSAN_OPTIONS=detect_leaks=0)  # Open MPI keeps its memory to the end
  set_tests_properties(stream PROPERTIES ENVIRONMENT "${settings}")
endif()
