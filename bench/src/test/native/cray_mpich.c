// Cray MPICH 8 as far as it differs from the MPICH that this library links. Built with IS_GTL, its GPU Transport Layer.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef IS_GTL
void mpix_gtl_init(void) {}
#else

int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided);

int MPI_Get_library_version(char *text, int *length) {
  *length = sprintf(text, "MPI VERSION    : CRAY MPICH version 8.1.28.29 (ANL base 3.4a2)\n");
  return 0;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  const char *enabled = getenv("MPICH_GPU_SUPPORT_ENABLED");
  if (enabled && atoi(enabled) && !dlsym(RTLD_DEFAULT, "mpix_gtl_init")) {
    fprintf(stderr, "MPIDI_CRAY_init: GPU_SUPPORT_ENABLED is requested, but GTL library is not linked\n");
    abort();
  }
  return PMPI_Init_thread(argc, argv, required, provided);
}
#endif
