#!/bin/bash
# Runs a tool with 2 GB of address space. AddressSanitizer alone reserves more, so it lifts the cap.
grep -q __asan_init "$(command -v "$1")" || ulimit -v 2097152
exec "$@"
