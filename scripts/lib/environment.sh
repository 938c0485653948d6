# shellcheck shell=bash
# Source this to use what scripts/setup found or installed. It sets root, PATH and, once there is a JDK 25, JAVA_HOME.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
if [ -d "$root/.deps/tools/bin" ]; then
    PATH=$PATH:$root/.deps/tools/bin
fi
if jdk=$("$root/scripts/find-jdk"); then
    export JAVA_HOME=$jdk
    PATH=$JAVA_HOME/bin:$PATH
fi
unset jdk
