# pytest runs the tests here; see `./run python`. One of them needs a C++ user of the library.
if(TARGET semisup_python)
  add_executable(label_table label_table.cpp)
  target_link_libraries(label_table PRIVATE semisup::semisup)
  target_compile_options(label_table PRIVATE -O0)
  add_dependencies(semisup_python label_table)
endif()
