// A network plugin that moves no data. Its name is STAND_IN_PLUGIN_NAME, and STAND_IN_PLUGIN_DOES is what it does when
// it is loaded:
//
//   ucx     loads the real UCX, which installs its handlers as HPC-X's plugin has it do
//   take    installs handlers of its own
//   bypass  does so through libc's own sigaction, past whatever is preloaded
//   crash   loads UCX, and then writes to address 0

#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// The real NCCL would call the functions that follow the name in this table, so libnccl-net-idle.so hides it.
#ifdef IS_IDLE
static
#endif
    const char *ncclNetPlugin_v8;

static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTERM, SIGINT, SIGHUP, SIGUSR2};
static const char *does = "";

static void handler(int signal) { _exit(100 + signal); }

// Asks the kernel, which no preloaded library can answer for.
static void report(const char *when) {
  char held[64] = "";
  for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
    void *action[4];
    syscall(SYS_rt_sigaction, SIGNALS[i], NULL, action, sizeof(long));
    Dl_info owner;
    if (dladdr(action[0], &owner) && (action[0] == handler || strstr(owner.dli_fname, "libucs"))) {
      sprintf(held + strlen(held), " %d", SIGNALS[i]);
    }
  }
  fprintf(stderr, "%s, the plugin has:%s.\n", when, held);
}

__attribute__((constructor)) static void load(void) {
  ncclNetPlugin_v8 = getenv("STAND_IN_PLUGIN_NAME") ? getenv("STAND_IN_PLUGIN_NAME") : "IBext_v8";
  does = getenv("STAND_IN_PLUGIN_DOES") ? getenv("STAND_IN_PLUGIN_DOES") : "";
  if ((!strcmp(does, "ucx") || !strcmp(does, "crash")) && !dlopen("libucs.so.0", RTLD_NOW)) {
    _exit(99);
  }
  if (!strcmp(does, "crash")) {
    *(volatile int *)NULL = 0;
  }
  if (!strcmp(does, "take") || !strcmp(does, "bypass")) {
    __typeof__(sigaction) *install = strcmp(does, "take") ? dlsym(RTLD_NEXT, "sigaction") : sigaction;
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
      install(SIGNALS[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
  }
  if (*does) {
    report("loaded");
  }
}

__attribute__((destructor)) static void unload(void) {
  if (*does) {
    report("at the end");
  }
}
