// How NCCL and RCCL choose an algorithm, a protocol and channels for a call, with or without a tuner plugin.
//
// The choice is TREE (for an allreduce) or RING with LL up to STAND_IN_LL_BYTES, and then RING with SIMPLE. LL128,
// NVLS, CollNet and PAT are not offered. A call with the protocol STAND_IN_SLOW_PROTOCOL (0 or 2) takes 3 ms more.

#include "nccl_setup.h"

#include <vector>

namespace {

const std::vector<std::string> FUNCTIONS = {"Broadcast", "Reduce", "AllGather", "ReduceScatter", "AllReduce"};
const int ALGORITHMS = 7, PROTOCOLS = 3, TREE = 0, RING = 1, LL = 0, SIMPLE = 2, MOST_CHANNELS = 8;

struct Tuner {
  const char *name;
  void *init, *getCollInfo, *finalize;
};

// A communicator's share of the plugin.
struct Tuning {
  Tuner *tuner = nullptr;
  int abi = 0;
  void *context = nullptr;
};

// The library looks once in a process, and takes the latest interface that it knows. Those before 2.22 are left out.
Tuning startTuner(size_t ranks, size_t nodes) {
  static const Tuning found = [] {
    std::string chosen = variable("NCCL_TUNER_PLUGIN");
    void *plugin = dlopen(chosen.empty() ? "libnccl-tuner.so" : chosen.c_str(), RTLD_NOW | RTLD_LOCAL);
    plugin = plugin ? plugin : dlopen(("libnccl-tuner-" + chosen + ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
    int latest = 2 + (version() >= 22200) + (version() >= 22400) + (version() >= 22800) + (version() >= 23000);
    for (int abi = latest; plugin && abi >= 3; abi--) {
      if (auto *tuner = (Tuner *)dlsym(plugin, ("ncclTunerPlugin_v" + std::to_string(abi)).c_str())) {
        INFO(INIT | TUNING, "TUNER/Plugin: Using %s (v%d)", tuner->name, abi);
        return Tuning{tuner, abi};
      }
    }
    return Tuning{};
  }();
  Tuning tuning = found;
  using Logger = decltype(&logFormatted);
  if (tuning.abi >= 5) {
    ((int (*)(void **, uint64_t, size_t, size_t, Logger, void *, void *))tuning.tuner->init)(
        &tuning.context, 0, ranks, nodes, logFormatted, nullptr, nullptr);
  } else if (tuning.tuner) {
    ((int (*)(size_t, size_t, Logger, void **))tuning.tuner->init)(ranks, nodes, logFormatted, &tuning.context);
  }
  return tuning;
}

void finishTuner(const Tuning &tuning) {
  if (tuning.tuner) {
    ((int (*)(void *))tuning.tuner->finalize)(tuning.context);
  }
}

// Gives the protocol. The tuner is told of the whole message, and the log from 2.24 on of one rank's block.
int choose(const Tuning &tuning, int rank, const std::string &function, size_t wholeBytes, size_t blockBytes) {
  static const size_t llBytes = setting("STAND_IN_LL_BYTES", 24 << 10);
  int collective = std::find(FUNCTIONS.begin(), FUNCTIONS.end(), function) - FUNCTIONS.begin();
  float costs[ALGORITHMS * PROTOCOLS];
  std::fill(std::begin(costs), std::end(costs), -1);
  costs[RING * PROTOCOLS + LL] = wholeBytes <= llBytes ? 2 : 5;
  costs[RING * PROTOCOLS + SIMPLE] = 3;
  if (function == "AllReduce") {
    costs[TREE * PROTOCOLS + LL] = wholeBytes <= llBytes ? 1 : 5;
    costs[TREE * PROTOCOLS + SIMPLE] = 4;
  }
  int channels = 0;
  if (tuning.abi >= 4) {
    ((int (*)(void *, int, size_t, int, float **, int, int, int, int *))tuning.tuner->getCollInfo)(
        tuning.context, collective, wholeBytes, 1, (float **)costs, ALGORITHMS, PROTOCOLS, 0, &channels);
  } else if (tuning.tuner) {
    ((int (*)(void *, int, size_t, int, float **, int, int, int *))tuning.tuner->getCollInfo)(
        tuning.context, collective, wholeBytes, 1, (float **)costs, ALGORITHMS, PROTOCOLS, &channels);
  }
  auto cheaper = [](float one, float other) { return one >= 0 && (other < 0 || one < other); };
  int best = std::min_element(std::begin(costs), std::end(costs), cheaper) - costs;
  int algorithm = best / PROTOCOLS, protocol = best % PROTOCOLS;
  channels = std::clamp<size_t>(channels ? channels : wholeBytes >> 14, 1, MOST_CHANNELS);
  if (rank == 0 && version() >= 22400) {
    INFO(TUNING, "%s: %zu Bytes -> Algo %s proto %s channel{Lo..Hi}={0..%d}", function.c_str(), blockBytes,
         algorithm == TREE ? "TREE" : "RING", protocol == LL ? "LL" : "SIMPLE", channels - 1);
  } else if (rank == 0 && version() >= 22000) {
    INFO(TUNING, "%s%zu Bytes -> Algo %d proto %d time %f", version() >= 22300 ? (function + ": ").c_str() : "",
         wholeBytes, algorithm, protocol, costs[best]);
  }
  return protocol;
}

} // namespace
