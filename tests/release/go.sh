#!/bin/sh
# Go's linker takes no order, so no command may promise a gain or blame a flag of C compilers.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

test_go_is_named_and_gains_nothing() {
	printf '%s\n' 'package main' 'func main() { println(1) }' >main.go
	GOCACHE=$PWD/cache GOPATH=$PWD/path go build -o app main.go
	orderfile record -o trace -- ./app
	orderfile generate trace -o order
	expect_status 0 orderfile pages --format json --order order trace
	expect_json stdout '.traces[0] | .pages == .linked_pages and .pages > .floor'
	expect_text stderr 'Go code'
	expect_status 0 orderfile pages --order order trace
	expect_no_text stdout function-sections
	expect_status 1 orderfile check order app
	expect_text stderr 'Go code'
	expect_no_text stdout function-sections
}

run_tests "$@"
