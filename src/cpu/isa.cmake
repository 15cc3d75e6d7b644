# The loops are compiled once per instruction set, and the choice is made at init.
set(PHENOMRT_ISAS portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND PHENOMRT_ISAS avx2 avx512)
endif()

# Makes the object library NAME_ISA for each instruction set, and adds its objects to TARGET.
function(phenomrt_add_loops target name)
  set(avx2_flags -mavx2 -mfma)
  set(avx512_flags -mavx512f -mavx512dq -mavx2 -mfma)
  foreach(isa IN LISTS PHENOMRT_ISAS)
    string(TOUPPER ${isa} upper)
    add_library(${name}_${isa} OBJECT ${ARGN})
    target_link_libraries(${name}_${isa} PUBLIC phenomrt_private)
    target_compile_definitions(${name}_${isa} PUBLIC PRT_ISA=${isa} PRT_LANES_${upper})
    target_compile_options(${name}_${isa} PUBLIC ${${isa}_flags} -ffp-contract=fast)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}_${isa}>)
  endforeach()
endfunction()
