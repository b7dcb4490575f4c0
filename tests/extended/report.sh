#!/bin/sh
# `orderfile report`, as headless Chromium shows it.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/browser.sh
. "$ROOT/tests/support/browser.sh"
# shellcheck source=../support/report_page.sh
. "$ROOT/tests/support/report_page.sh"

HOSTILE='</script><!--<img/src=x/onerror=document.body.remove()>&amp;'

setup_suite() {
	mkdir -p src/net src/ui
	part net 24 >src/net/socket.c
	part view 16 >src/ui/view.c
	part menu 8 >src/ui/menu.c
	write_main view_9 net_1 net_9 net_17 view_1 >src/main.c
	compile app src/main.c src/*/*.c
	orderfile record -o start.trace -- ./app
	orderfile record -o short.trace -- ./app short
	orderfile generate -o app.order start.trace
	orderfile generate --linker lld -o app.symbols start.trace
	compile app.ordered src/main.c src/*/*.c -Wl,--symbol-ordering-file=app.symbols
}

# pages_of ARGUMENT...: what `pages` counts for the first trace.
pages_of() {
	orderfile pages --format json "$@" | jq '.traces[0].pages'
}

# Reads the first map from its pixels: each page's lightness, or null if it has the blank colour.
read_map() {
	browser_eval "var lightnesses = () => {
		const canvas = all('canvas')[0], context = canvas.getContext('2d');
		const blank = getComputedStyle(document.body).getPropertyValue('--untouched').trim();
		const found = [];
		for (let y = 18; y < canvas.height; y += 36)
			for (let x = 18; x < canvas.width; x += 36) {
				const [r, g, b, opacity] = context.getImageData(x, y, 1, 1).data;
				const colour = '#' + ((1 << 24) + (r << 16) + (g << 8) + b).toString(16).slice(1);
				if (opacity) found.push(colour === blank ? null : 0.2126 * r + 0.7152 * g + 0.0722 * b);
			}
		return found;
	}; lightnesses()"
}

# page_of NAME: the number in the map of the page where a function of the unordered app starts.
page_of() {
	first=$(nm -n "$SUITE/app" | awk '$2 ~ /^[tT]$/ { print $1; exit }')
	echo $((0x$(nm "$SUITE/app" | sed -n "s/ T $1\$//p") / 4096 - 0x$first / 4096))
}

# mouse TYPE SELECTOR X Y: at a point measured from the corner of an element.
mouse() {
	# The browser drops input to a page that it has not drawn yet.
	browser_eval 'new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))'
	browser_eval "(({left, top}) => ({type: '$1', x: left + $3, y: top + $4,
		button: '$1' === 'mouseMoved' ? 'none' : 'left', clickCount: 1}))(all('$2')[0].getBoundingClientRect())"
	browser_call Input.dispatchMouseEvent "$(cat value)"
}

test_figures_maps_and_curve_agree_with_pages() {
	before=$(pages_of "$SUITE/start.trace")
	after=$(pages_of -b "$SUITE/app.ordered" "$SUITE/start.trace")
	[ "$after" -lt "$before" ]
	show "$SUITE/start.trace" "$SUITE/short.trace"
	expect_section layout "Before $before pages" "After (predicted) $after pages" \
		'made from these same traces' 'Floor: whole functions, packed 2 pages'
	expect_page 'texts("svg .label").sort()' "[\"After $after\",\"Before $before\",\"Floor 2\"]"
	expect_page 'texts("nav a")' '["Layout","Coverage"]'

	# The order of first touch shows in lightness alone, in both schemes.
	early=$(page_of net_1) late=$(page_of net_17)
	read_map
	expect_json value "(map(values) | length) == $before and .[$early] + 20 < .[$late]"
	browser_scheme dark
	browser_until "lightnesses()[$early] > lightnesses()[$late] + 20"
	expect_page 'lightnesses().filter(Boolean).length' "$before"

	mouse mouseMoved svg 0 50
	browser_until 'lightnesses().every(page => page === null)'
	expect_section tooltip 'After 0 functions'
	mouse mouseMoved h1 0 0
	browser_eval 'press("#layout .link", "short.trace")'
	expect_page 'lightnesses().filter(Boolean).length' "$(pages_of "$SUITE/short.trace")"

	browser_window 380 700
	browser_until 'document.documentElement.scrollWidth <= 380 && all("canvas")[0].width < 340'
	# The browser remarks on this test's reading of pixels.
	grep -v willReadFrequently browser-events >events && mv events browser-events
	finish
}

test_page_shows_its_functions_to_the_mouse_and_the_keyboard() {
	show "$SUITE/start.trace"
	address=$(nm "$SUITE/app" | sed -n 's/^0*\(.*\)... T net_9$/\1000/p')
	nm -S -t d "$SUITE/app" | awk -v page=$((0x$address)) \
		'NF == 4 && $1 < page + 4096 && $1 + $2 > page { print $4 }' | sort >expected
	x=$(($(page_of net_9) * 36 + 18))
	mouse mouseMoved canvas "$x" 18
	browser_until '!all("#tooltip")[0].hidden'
	expect_section tooltip "Page at 0x$address: 1 of 5 functions ran ● net_9 ○"
	mouse mousePressed canvas "$x" 18
	mouse mouseReleased canvas "$x" 18
	browser_until 'all("#layout table").length'
	browser_eval 'cells("#layout table", 0).sort()'
	jq -r '.[]' value >listed
	expect_same_file listed expected

	browser_call Input.dispatchKeyEvent '{"type": "keyDown", "key": "ArrowRight"}'
	browser_until '!all("#tooltip")[0].hidden'
	expect_section tooltip "Page at 0x$(printf %x $((0x$address + 4096)))"
	finish
}

test_coverage_by_directory_and_file_and_its_search() {
	show "$SUITE/start.trace"
	orderfile coverage --format json "$SUITE/start.trace" >coverage.json
	expect_section coverage "$(jq -r '.summary | "\(.covered) of \(.functions)"' coverage.json)"
	expect_section coverage "All sources, in $SUITE/src/" "Functions that ran $(
		orderfile coverage --summary "$SUITE/start.trace" | awk 'NR == 2 { print $3 }')"
	expect_page 'cells("#coverage table", 0).filter(name => name[0] !== "(")' \
		'["ui/","net/socket.c","main.c"]'
	expect_page 'formatPercent(coveredShare(2, 3))' '"66.6%"'
	expect_page 'cells("#coverage table", 2).slice(0, 2)' '["8.3%","12.5%"]'
	browser_eval 'press("#coverage .link", "ui/")'
	expect_section coverage 'view.c 16 12.5% 16 KiB 14 KiB' 'menu.c 8 0.0% 8 KiB 8 KiB' \
		'24 functions, 24 KiB' '15 of 24'
	browser_eval 'press("#coverage .button", "Show more")'
	expect_page 'all("#coverage table")[1].tBodies[0].rows.length' 24
	browser_eval 'set("#coverage input", "value", "VIEW.c _1")'
	expect_section coverage '8 functions, 8 KiB'
	browser_eval 'set("#coverage select", "selectedIndex", 2)'
	expect_section coverage '1 function, 1 KiB' 'view_1 view.c:1 1,024 ● Ran'
	browser_eval 'set("#coverage input", "value", "(.*")'
	expect_section coverage 'Nothing matches'

	long=/$(printf %080d 0)
	compile app "-ffile-prefix-map=$SUITE=$long" "$SUITE/src/main.c" "$SUITE"/src/*/*.c
	show -b app "$SUITE/start.trace"
	expect_section coverage "$long"
	browser_window 380 700
	browser_until 'all("canvas")[0].width < 340'
	expect_page 'document.documentElement.scrollWidth' 380
	finish
}

test_check_and_layouts_with_an_order_file() {
	before=$(pages_of "$SUITE/start.trace")
	after=$(pages_of -b "$SUITE/app.ordered" "$SUITE/start.trace")
	{ cat "$SUITE/app.order" && echo .text.long_gone; } >stale.order
	show --order stale.order "$SUITE/start.trace"
	expect_section layout 'predicted for stale.order' "After (predicted) $after pages"
	expect_section check '✗ app does not follow stale.order' 'Missing 1' long_gone

	show --order stale.order -b "$SUITE/app.ordered" "$SUITE/start.trace"
	expect_section check '✓ app.ordered follows stale.order' 'Misplaced 0'
	expect_section layout "As linked $after pages"
	expect_section notes 'matched by name'
	expect_equal "$(grep -c 'matched by name' stderr)" 1

	show -b "$SUITE/app.ordered" --before "$SUITE/app" "$SUITE/start.trace"
	expect_section layout "Before $before pages" "After $after pages" 'app.ordered as linked'
	expect_no_text section 'order alone'

	mkdir old
	sed 's/1023/511/' "$SUITE/src/net/socket.c" >socket.c
	compile old/app "$SUITE/src/main.c" socket.c "$SUITE"/src/ui/*.c
	show --before old/app "$SUITE/start.trace"
	expect_section layout 'old/app as linked' "$SUITE/app as linked" 'not due to order alone'
	finish
}

test_difference_from_the_last_release() {
	orderfile coverage --format json -o 1.0.json "$SUITE/start.trace"
	write_main view_9 net_1 net_2 net_17 view_1 >main.c
	part added 2 >added.c
	compile app main.c added.c "$SUITE/src/net/socket.c" "$SUITE/src/ui/view.c"
	orderfile record -o new.trace -- ./app
	printf '%s\n' main view_9 net_1 net_9 _ZN3boxIiE4openEv net_17 view_1 >old.order
	printf '%s\n' view_1 main view_9 net_1 net_2 net_17 >new.order
	show --baseline 1.0.json --order new.order --old-order old.order --old-binary "$SUITE/app" new.trace
	expect_section changes 'new.order against old.order' 'Names 6 was 7' 'Churn 37.5%' \
		'1 name added Function net_2' '2 names removed Function net_9 box<int>::open()' \
		'1 name moved Function From To view_1 7 1'
	expect_section changes 'No longer run 1' 'New and never run 2' 'Newly run 1' 'Removed 8' \
		'net_9 socket.c:9'
	browser_eval 'press("#changes summary", "left the binary")'
	browser_until 'all("#changes")[0].textContent.includes("menu_8")'
	finish
}

test_profile_of_a_full_log() {
	echo 'void net_1(void), net_2(void);
		int main(void) { for (int i = 0; i < 1500; i++) net_1(); net_2(); }' >main.c
	compile app -finstrument-functions main.c "$SUITE/src/net/socket.c" "$BUILD/lib/liborderfile-rt.a"
	ORDERFILE_LOG_MODE=full ORDERFILE_LOG_DIR=logs ./app
	show logs
	expect_section profile '3 functions' '1,502 calls' 'Own time'
	expect_page 'cells("#profile table", 0)' \
		"$(orderfile profile --format json logs | jq -c '[.functions[].name]')"
	browser_eval 'press("#profile th .link", "Calls")'
	expect_page 'cells("#profile table", 3)' '["1,500","1","1"]'
	browser_eval 'press("#profile th .link", "Calls")'
	expect_page 'cells("#profile table", 3)' '["1","1","1,500"]'

	echo 'main;net_1 30' >stacks.folded
	show -b app logs stacks.folded
	expect_section notes 'no profile' 'do not add up'
	finish
}

test_names_and_paths_stay_text() {
	directory='<b>&lt;'
	mkdir "$directory"
	objcopy --redefine-sym "net_1=$HOSTILE" --redefine-sym "net_2=$(printf 'bell\a\377')" \
		--redefine-sym net_3=_ZN3boxIiE4openEv "$SUITE/app" "$directory/<i>app"
	orderfile record -o '<u>.trace' -- "./$directory/<i>app"
	printf '%s\n' main "gone$HOSTILE" >'<s>.order'
	show --order '<s>.order' '<u>.trace' '<u>.trace'
	expect_page 'document.title' '"<i>app · orderfile report"'
	expect_section facts "$directory/<i>app"
	expect_section check "gone$HOSTILE" '<s>.order'
	browser_eval 'press("#coverage .button", "Show more")'
	expect_section coverage "$HOSTILE" 'bell\u{7}�' 'box<int>::open()'
	mouse mouseMoved canvas $(($(page_of net_1) * 36 + 18)) 18
	browser_until '!all("#tooltip")[0].hidden'
	expect_section tooltip "● $HOSTILE"
	expect_page 'all("img, b, i, u, s").length' 0
	finish
}

test_large_program_is_packed_and_many_runs_are_listed() {
	for i in $(seq 9000); do
		printf '%016x 0000000000000010 T a_function_with_a_long_name_%d\n' $((4096 + 16 * i)) "$i"
	done >big.nm
	echo a_function_with_a_long_name_8765 >ran.txt
	# shellcheck disable=SC2046
	show -b big.nm --input-format names $(yes ran.txt | head -n 40)
	expect_no_text report.html a_function_with_a_long_name_4321
	browser_eval 'set("#coverage input", "value", "name_8765")'
	expect_section coverage '1 of 9,000' 'no debug information' 'a_function_with_a_long_name_8765 16 ● Ran'
	browser_eval 'press("#layout .button", "Show more")'
	expect_page '[cells("#layout table", 0).length, all("#layout option").length]' '[40,32]'

	head -c $(($(wc -c <report.html) - 30)) report.html >cut.html
	browser_open cut.html
	expect_section sections 'cannot be shown in full' 'cut short'
	browser_stop
}

test_sampled_trace_is_not_passed_off_as_complete() {
	echo 'main;net_1 30' >stacks.folded
	show -b "$SUITE/app" stacks.folded
	expect_section layout 'does not show every function' 'does not say in which order'
	expect_section coverage 'may have run' 'Not seen'
	expect_no_text section 'Never ran'
	finish
}

test_page_is_self_contained_and_always_the_same() {
	orderfile report "$SUITE/start.trace" >one.html
	orderfile report -o two.html "$SUITE/start.trace"
	cmp one.html two.html
	expect_text one.html "default-src 'none'"
	expect_equal "$(grep -oE 'https?://[^"]*' one.html)" http://www.w3.org/2000/svg
}

test_failure_leaves_the_old_report() {
	echo old >report.html
	for option in --order --before --baseline --map; do
		expect_status 2 orderfile report "$option" absent -o report.html "$SUITE/start.trace"
		expect_text stderr absent
	done
	expect_status 2 orderfile report --page-size 1000 -o report.html "$SUITE/start.trace"
	expect_status 2 orderfile report --old-order "$SUITE/app.order" -o report.html "$SUITE/start.trace"
	expect_text stderr 'add --order'
	expect_lines report.html old
}

test_shipped_files_count_whether_or_not_they_ran() {
	mkdir stage
	cp "$SUITE/app" stage
	part spare 2 >spare.c
	compile stage/libspare.so -shared -fPIC spare.c
	show --shipped stage "$SUITE/start.trace"
	expect_page 'cells("#coverage table", 0)' '["stage/app","stage/libspare.so"]'
	expect_page 'texts("#coverage td").filter(text => text.startsWith("spare_")).sort()' \
		'["spare_1","spare_2"]'
}

run_tests "$@"
