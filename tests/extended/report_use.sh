#!/bin/sh
# The report as people use it: on a phone, with the keyboard, and through links. A browser is slow to
# start, so each of the two tests takes every step.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/browser.sh
. "$ROOT/tests/support/browser.sh"
# shellcheck source=../support/report_page.sh
. "$ROOT/tests/support/report_page.sh"

# Its functions differ only at the end of a long name.
write_widgets() {
	echo 'namespace { namespace a_rather_long_namespace { template <int> struct deeply_nested_widget {'
	echo 'static void __attribute__((used, noinline)) paint() {} }; } }'
	echo 'template struct a_rather_long_namespace::deeply_nested_widget<1>;'
	echo 'template struct a_rather_long_namespace::deeply_nested_widget<2>;'
	echo "void $(printf 'very_%.0s' $(seq 40))long(int) {}"
}

setup_suite() {
	mkdir -p hidden/net hidden/ui
	part net 240 >hidden/net/socket.c
	part view 16 >hidden/ui/view.c
	echo 'void repaint(void) __attribute__((alias("view_2")));' >>hidden/ui/view.c
	write_widgets >hidden/ui/widgets.cc
	write_main view_9 net_1 net_90 net_170 view_1 >hidden/main.c
	compile app hidden/main.c hidden/*/*.c hidden/ui/widgets.cc
	orderfile record -o start.trace -- ./app
	orderfile record -o short.trace -- ./app short
	printf '%s\n' main view_9 net_1 view_2 repaint net_170 gone >app.order
	printf '%s\n' main net_2 >old.order
	orderfile measure --warm-only --runs 3 --format json -o measured.json app app
	orderfile report --order app.order --old-order old.order --measurement measured.json \
		-o report.html start.trace short.trace
}

# visit WIDTH HEIGHT [PLACE]: a fresh copy, so that no history or focus is left.
visit() {
	copy=$((${copy:-0} + 1))
	cp "$SUITE/report.html" "$copy.html"
	browser_window "$1" "$2"
	browser_open "$copy.html${3:-}"
	page_prepare
}

# click EXPRESSION: with the mouse, near the corner of that element.
click() {
	browser_eval "new Promise(drawn => {
		const node = $1;
		node.scrollIntoView({block: 'center'});
		const {left, top} = node.getBoundingClientRect();
		requestAnimationFrame(() => requestAnimationFrame(
			() => drawn(Math.round(left + 5) + ' ' + Math.round(top + 5))));
	})"
	# shellcheck disable=SC2046
	browser_click $(jq -r . value)
}

# enter EXPRESSION: presses Enter on that element.
enter() {
	browser_eval "$1.focus()"
	browser_key Enter
}

# expect_found TEXT COUNT
expect_found() {
	browser_eval "set('#coverage input', 'value', '$1')"
	browser_until "texts('#coverage [role=status]')[0].startsWith('$2 function')"
}

phone_shows_every_column_and_whole_names() {
	visit 390 650
	expect_page 'isInView(all(".headline")[0]) && isInView(all(".findings li")[0])' true
	browser_eval 'all("details").forEach(box => box.open = true)'
	browser_until 'all("details > div").every(body => body.firstChild)'
	expect_page 'document.documentElement.scrollWidth <= innerWidth' true
	expect_page 'all("td, th").filter(cell => cell.getBoundingClientRect().right > innerWidth - 12 ||
		cell.scrollWidth > cell.clientWidth + 1).map(cell => cell.textContent)' '[]'
	expect_found nested_widget 2
	expect_page 'all("#coverage td.wide .code").map(name => name.getBoundingClientRect().right < innerWidth &&
		name.innerText.slice(-12)).sort()' '["<1>::paint()","<2>::paint()"]'
	expect_found very_long 1
	expect_section coverage 'very_…_very' 'very_long(int)'
	enter 'named("#coverage td button", "…")'
	expect_section coverage "$(printf 'very_%.0s' $(seq 40))long(int)"
}

page_of_the_map_opens_in_view() {
	for width in 390 1248; do
		visit "$width" 650
		click 'all("canvas")[0]'
		browser_until 'all("#chosen-page td").length'
		expect_page 'isInView(all("#chosen-page h3")[0]) && isInView(all("#chosen-page td")[0])' true
		click 'named("#chosen-page button", "Close")'
		expect_page '[document.activeElement.tagName, all("#chosen-page")[0].hidden]' '["CANVAS",true]'
	done
}

map_answers_the_keyboard() {
	visit 1248 650
	browser_eval 'all("#layout select")[0].focus()'
	browser_key Tab
	browser_until '!all("#tooltip")[0].hidden'
	expect_section tooltip '● '
	browser_key Escape
	expect_page 'all("#tooltip")[0].hidden' true
	browser_key Enter
	browser_until 'document.activeElement.id === "chosen-page"'
	expect_section chosen-page 'no. 1'
	browser_key Escape
	expect_page '[document.activeElement.tagName, all("#chosen-page")[0].hidden]' '["CANVAS",true]'
	browser_key ArrowRight
	browser_until '!all("#tooltip")[0].hidden'
}

focus_stays_with_the_reader() {
	visit 1248 650
	enter 'named("#layout a", "short.trace")'
	expect_page '[document.activeElement.textContent, document.activeElement.getAttribute("aria-current")]' \
		'["short.trace","true"]'
	expect_section layout './app short'
	enter 'named("#coverage td a", "socket.c")'
	expect_page 'document.activeElement === all(".trail")[0] && isInView(document.activeElement)' true
	for shown in 15 215; do
		enter 'named("#coverage button", "Show more")'
		expect_page 'document.activeElement.sectionRowIndex' "$shown"
	done
	enter 'named("#coverage th button", "Bytes")'
	expect_page 'document.activeElement.textContent' '"Bytes ↓"'
	enter 'named("nav a", "Order check")'
	expect_page 'document.activeElement.id' '"check"'
}

search_finds_what_a_reader_knows_and_nothing_hidden() {
	visit 1248 900
	expect_found repaint 1
	expect_page 'cells("#coverage table", 0, 1).join().includes("repaint")' true
	expect_found view_2 1
	expect_found "$(nm "$SUITE/app" | grep -o '_Z.*ILi2E.*')" 1
	expect_section coverage 'deeply_nested_widget<2>::paint() also _Z'
	expect_found socket.c:170 1
	expect_section coverage 'net_170 socket.c:170'
	expect_found hidden 0
	expect_found 'ui/ view_16' 1
	expect_section coverage 'view_16 ui/view.c:16'
	expect_found /suite/ 0
}

place_survives_back_and_reload() {
	visit 1248 650
	click 'named("#coverage td a", "ui/")'
	click 'named("#coverage td a", "view.c")'
	expect_found view_1 8
	browser_reload
	page_prepare
	expect_page '[texts(".trail strong")[0], all("#coverage input")[0].value]' '["view.c","view_1"]'
	browser_eval location.hash
	link=$(jq -r . value)
	browser_eval 'history.back()'
	browser_until 'texts(".trail strong")[0] === "ui/" && !all("#coverage input")[0].value'
	browser_eval 'history.back()'
	browser_until 'texts(".trail strong")[0].startsWith("All sources")'

	visit 390 650 "$link&run=2"
	expect_section coverage 'view.c' '8 functions'
	expect_section layout './app short'
	expect_page 'isInView(all("#coverage h2")[0])' true
	visit 390 650 '#nowhere&path=%&run=x&module=y&show=z'
	expect_section coverage 'All sources'
}

check_explains_its_words() {
	visit 1248 900 '#check'
	expect_section check 'Order file line' 'The order file has 7 names, which stand for 6 functions'
	expect_page 'texts("#check .code").includes("orderfile link")' true
	expect_page 'document.body.innerText.includes("`")' false
}

take_every_step() {
	browser_start
	for step in phone_shows_every_column_and_whole_names page_of_the_map_opens_in_view \
		map_answers_the_keyboard focus_stays_with_the_reader \
		search_finds_what_a_reader_knows_and_nothing_hidden place_survives_back_and_reload \
		check_explains_its_words; do
		echo "$step"
		"$step"
		expect_page pageErrors '[]'
	done
	browser_stop
}

test_in_chromium() {
	take_every_step
}

test_in_firefox() {
	# shellcheck source=../support/firefox.sh
	. "$ROOT/tests/support/firefox.sh"
	take_every_step
}

run_tests "$@"
