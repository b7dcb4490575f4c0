#!/bin/sh
# `orderfile report` for clang: making the page, and opening it in headless Chromium.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../../../tests/support/browser.sh
. "$ROOT/tests/support/browser.sh"

set --
for scenario in hello arm containers debug preprocess syntax; do
	need_trace "$scenario"
	set -- "$@" "$CLANG/$scenario.trace"
done
orderfile generate -b "$CLANG/cc1" -o clang.order "$@"

table 'The report for clang, with six runs and an order file'
timed 1 orderfile report -b "$CLANG/cc1" --order clang.order -o report.html "$@"
figure 'Making it, CPU seconds' "$CPU"
figure 'Its size (MiB)' "$(ratio "$(wc -c <report.html)" 1048576)"

browser_start
for _ in 1 2 3; do
	browser_open report.html
	browser_eval 'new Promise(shown => requestAnimationFrame(() => shown(performance.now())))'
	ratio "$(cat value)" 1000
	browser_eval 'document.body.dataset.state'
	grep -qx '"ready"' value
done >seconds
figure 'Seconds from opening it until every section is complete' "$(median <seconds)" '<=' 2

browser_eval '{
	const box = document.querySelector("#coverage input"), start = performance.now();
	box.value = "sema template";
	box.dispatchEvent(new Event("input"));
	performance.now() - start;
}'
figure 'Seconds to search all function names' "$(ratio "$(cat value)" 1000)"
browser_stop
