# shellcheck shell=bash source=/dev/null
# Sourced. Goes to the project's root, and fetches the engines.
cd "$(dirname "${BASH_SOURCE[0]}")/../../.." || exit
source test/engines/prometheus/fetch.sh
source test/engines/prometheus/current.sh
export PYTHONPATH=$PWD/test/engines/prometheus:$PWD/test/bench:$PWD/test/Inputs:${PYTHONPATH:-}
