#!/bin/sh
# Recording under the newer qemu in the conda prefix $CONDA_TOOLS.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"
# shellcheck source=../support/qemu.sh
. "$ROOT/tests/support/qemu.sh"

use_target aarch64
qemu=${CONDA_TOOLS:?name the conda prefix that has qemu-execve-aarch64}/bin/qemu-execve-aarch64

setup_suite() {
	build_guest
	build_host
}

test_threads_fork_exec_faults_and_sigkill() {
	expect_guest_recorded "$SUITE/guest"
}

test_libraries_and_one_that_replaces_another() {
	expect_libraries_recorded -R 1G "$SUITE/host"
}

test_exec_that_qemu_follows_by_itself() {
	expect_unchanged 42 "$qemu" -execve "$qemu" "$SUITE/guest" executes
}

run_tests "$@"
