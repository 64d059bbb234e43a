# The library loads this module from its own folder when it first meets a Parquet file.
add_library(semisup_parquet MODULE module.cpp)
target_compile_features(semisup_parquet PRIVATE cxx_std_20)
target_include_directories(semisup_parquet PRIVATE ../src)
target_include_directories(semisup_parquet SYSTEM PRIVATE ${SEMISUP_parquet_INCLUDE_DIR})
target_link_libraries(semisup_parquet PRIVATE ${SEMISUP_parquet_LIBRARY} ${SEMISUP_arrow_LIBRARY})
set_target_properties(semisup_parquet PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/.. INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(semisup_static semisup_parquet)
if(SEMISUP_INSTALL AND NOT SEMISUP_ARROW_RUNTIME)
  install(TARGETS semisup_parquet LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
