# CMake's FindArmadillo sets variables only. The build and the installed package share this target.
if(NOT TARGET semisup::armadillo)
  add_library(semisup::armadillo INTERFACE IMPORTED GLOBAL)
  target_include_directories(semisup::armadillo INTERFACE ${ARMADILLO_INCLUDE_DIRS})
  target_link_libraries(semisup::armadillo INTERFACE ${ARMADILLO_LIBRARIES})
endif()
