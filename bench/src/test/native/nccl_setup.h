// What NCCL and RCCL do before data moves, as far as it has a bearing on their caller: settings, the log, plugins, the
// choice of a network and of an algorithm.
//
// STAND_IN_NCCL_VERSION is the version. STAND_IN_NETWORK=IB gives the host an adapter. STAND_IN_INIT_SECONDS is how
// long a communicator takes to start. With STAND_IN_FATAL, RCCL fails to start and logs that text.

#pragma once

#include "host_runtime.h"

#include <algorithm>
#include <atomic>
#include <cstdarg>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <mutex>
#include <string>
#include <unistd.h>

namespace {

const int INVALID_USAGE = 5;
const std::string LIBRARY = IS_RCCL ? "rccl" : "nccl";

std::string lastError;
std::atomic<bool> logsInfo;

int version() { return setting("STAND_IN_NCCL_VERSION", 22707); }

// The configuration file fills in what the environment lacks.
std::string variable(const char *name) {
  static std::once_flag once;
  std::call_once(once, [] {
    std::ifstream file(getenv("NCCL_CONF_FILE") ? getenv("NCCL_CONF_FILE") : "");
    for (std::string key, value; getline(file, key, '=') && getline(file, value);) {
      setenv(key.c_str(), value.c_str(), 0);
    }
  });
  return getenv(name) ? getenv(name) : "";
}

// The subsystems of the log. Up to 2.26 a reset without the variable leaves them as they were.
enum Subsystem : unsigned long { INIT = 1, COLL = 2, TUNING = 0x40, ALL = ~0UL };
std::atomic<unsigned long> subsystems{INIT};
std::atomic<bool> readsLogSettings{true};
std::mutex logLock;
FILE *logFile = stdout;

void readLogSettings() {
  std::lock_guard<std::mutex> held(logLock);
  if (!readsLogSettings) {
    return;
  }
  logsInfo = !strcasecmp(variable("NCCL_DEBUG").c_str(), "INFO");
  std::string names = variable("NCCL_DEBUG_SUBSYS");
  unsigned long named = 0;
  for (auto [name, bit] : {std::pair{"INIT", INIT}, {"COLL", COLL}, {"TUNING", TUNING}, {"ALL", ALL}}) {
    named |= strcasestr(names.c_str(), name) ? bit : 0UL;
  }
  if (!names.empty() || version() >= 22700) {
    subsystems = names.empty() ? (unsigned long)INIT : names[0] == '^' ? ~named : named;
  }
  if (logFile != stdout) {
    fclose(logFile);
  }
  logFile = variable("NCCL_DEBUG_FILE").empty() ? stdout : fopen(getenv("NCCL_DEBUG_FILE"), "w");
  readsLogSettings = false;
}

// From 2.27 on the settings are read only when there is something to log.
void resetLog() {
  readsLogSettings = true;
  if (version() < 22700) {
    readLogSettings();
  }
}

bool logs(unsigned long subsystem) {
  if (readsLogSettings) {
    readLogSettings();
  }
  return logsInfo && (subsystem & subsystems);
}

void log(const std::string &level, const std::string &message) {
  readLogSettings();
  std::lock_guard<std::mutex> held(logLock);
  fprintf(logFile, "host:%d:%d [0] %s %s\n", getpid(), getpid(), level.c_str(), message.c_str());
  fflush(logFile);
}

// With the arguments that a plugin gives it.
void logFormatted(int, unsigned long subsystem, const char *, int, const char *format, ...) {
  if (logs(subsystem)) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    log("NCCL INFO", message);
  }
}

#define INFO(subsystem, ...) logFormatted(3, subsystem, __func__, __LINE__, __VA_ARGS__)

void info(const std::string &message) { INFO(INIT, "%s", message.c_str()); }

int warn(const std::string &message, int result) {
  log("init.cc:1 NCCL WARN", lastError = message);
  return result;
}

// The name of the network plugin, which is the first field of its table, or else empty.
std::string loadPlugin() {
  std::string chosen = variable("NCCL_NET_PLUGIN");
  std::string stem = "lib" + LIBRARY + "-net";
  void *plugin = dlopen(chosen.empty() ? (stem + ".so").c_str() : chosen.c_str(), RTLD_NOW);
  if (!plugin && !chosen.empty()) {
    plugin = dlopen((stem + "-" + chosen + ".so").c_str(), RTLD_NOW);
  }
  auto *name = plugin ? (const char **)dlsym(plugin, "ncclNetPlugin_v8") : nullptr;
  if (!name) {
    info("NET/Plugin: Could not find: " + stem + ".so.");
    return "";
  }
  info(std::string("NET/Plugin: Loaded net plugin ") + *name + " (v8)");
  if (!strcmp(*name, "Libfabric")) {
    info("NET/OFI Selected provider is " + variable("FI_PROVIDER") + ", fabric is efa-direct (found 4 nics)");
  }
  return *name;
}

// The first of the plugin, verbs and sockets that NCCL_NET allows, or else empty.
std::string chooseNetwork() {
  bool verbs = variable("STAND_IN_NETWORK") == "IB" && variable("NCCL_IB_DISABLE") != "1";
  for (std::string name : {loadPlugin(), std::string(verbs ? "IB" : ""), std::string("Socket")}) {
    if (!name.empty() && (variable("NCCL_NET").empty() || variable("NCCL_NET") == name)) {
      return name;
    }
  }
  return "";
}

// As the search for rings on a node with many adapters does, only deeper.
__attribute__((noinline)) void searchTopology() {
  volatile char stack[16 << 20];
  for (size_t top = sizeof stack; top > 0; top -= 1024) {
    stack[top - 1] = 0;
  }
}

// Before 2.24 an algorithm that a collective lacks gives way to the ring.
int checkAlgorithm(const std::string &function) {
  std::string algorithm = variable("NCCL_ALGO");
  bool lacking = (algorithm == "Tree" && function != "AllReduce") ||
                 (algorithm == "PAT" && function != "AllGather" && function != "ReduceScatter");
  if (!lacking || version() < 22400) {
    return 0;
  }
  return warn("Error : no algorithm/protocol available for function " + function +
                  " with datatype ncclFloat32. NCCL_ALGO was set to " + algorithm + ".",
              INVALID_USAGE);
}

} // namespace
