# Each is also a test, of what it prints.
function(sinew_example name prints)
  add_executable(example_${name} ${name}.cpp)
  sinew_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN})
endfunction()

sinew_example(play "hand is [01]\\.[0-9]+ m" sinew::formats sinew::motion)
sinew_example(queue "jab lands.*kick lands" sinew::formats sinew::motion)
sinew_example(attach "badge is at" sinew::formats sinew::motion)
sinew_example(ik "0\\.0 mm from" sinew::formats)
sinew_example(arm "Drew 5 shapes" sinew::render PkgConfig::stb)
