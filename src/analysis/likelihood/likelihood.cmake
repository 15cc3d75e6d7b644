# Adds the detector response and the likelihoods to the library.
set(here src/analysis/likelihood)
target_sources(phenomrt PRIVATE
  ${here}/checks.c ${here}/component.c ${here}/cpu.c ${here}/detector.c ${here}/evaluate.c
  ${here}/load.c ${here}/marginalisation.c)
phenomrt_add_loops(phenomrt likelihood ${here}/loops.c)
if(PHENOMRT_HAS_CUDA)
  target_sources(phenomrt PRIVATE
    cuda/likelihood/run.c cuda/likelihood/points.cu cuda/likelihood/sums.cu)
else()
  target_sources(phenomrt PRIVATE cuda/likelihood/absent.c)
endif()
