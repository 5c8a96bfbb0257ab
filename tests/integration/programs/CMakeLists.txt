cmake_minimum_required(VERSION 3.13)
project(user C CXX)

find_package(${LIBRARY} 2.8 REQUIRED)
file(GLOB source ${LIBRARY}.c*)
add_executable(program ${source})
target_link_libraries(program ${LIBRARY}::${LIBRARY})
