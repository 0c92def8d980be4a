cmake_minimum_required(VERSION 4.4)
project(my_phenoproof LANGUAGES CXX)

find_package(phenoproof 0.1 REQUIRED)
add_executable(my_phenoproof mean_difference.cpp)
target_link_libraries(my_phenoproof PRIVATE phenoproof::phenoproof)
