# Short programs that the docs quote. The tests run them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE semisup::semisup)
  target_compile_options(example_${name} PRIVATE -O0)
  if(SEMISUP_BUILD_TESTS)
    add_test(NAME example_${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()

if(SEMISUP_BUILD_TESTS)
  add_test(NAME demo WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/demo $<TARGET_FILE:semisup_cli> ${CMAKE_CURRENT_BINARY_DIR})
endif()
