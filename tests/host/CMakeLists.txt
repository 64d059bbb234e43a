# Debian can hold several builds of OpenBLAS at once, each in a folder of its own.
foreach(build openmp serial)
  set(folder /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-${build})
  if(EXISTS ${folder}/libopenblas.so.0)
    add_test(NAME openblas_${build} COMMAND test_foundation --run_test=host)
    set_tests_properties(openblas_${build} PROPERTIES ENVIRONMENT LD_LIBRARY_PATH=${folder})
  endif()
endforeach()
