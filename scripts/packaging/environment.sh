# shellcheck shell=bash
# In the tarball this stands in for the checkout's scripts/lib/environment.sh, and leads to the tarball's Java and jars.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export JAVA_HOME=$root/lib/runtime
: "${COLLBENCH_JAR:=$root/lib/bench.jar}" "${COLLBENCH_CONTRACT:=$root/lib/contract.jar}"
