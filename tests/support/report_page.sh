# shellcheck shell=sh
# Programs to make reports of, and ways to read the page. Source it after browser.sh.

# part NAME COUNT: a source file of functions NAME_1 and so on, each of exactly 1 KiB.
part() {
	for i in $(seq "$2"); do
		echo "void $1_$i(void) { __asm__(\".fill 1023, 1, 0x90\"); }"
	done
}

# compile OUTPUT SOURCE... FLAG...
compile() {
	compile_output=$1
	shift
	gcc -O1 -g -fcf-protection=none -ffunction-sections -fuse-ld=lld -o "$compile_output" "$@"
}

# write_main NAME...: a program that calls these, or with an argument only the last of them.
write_main() {
	printf 'void %s(void);\n' "$@"
	echo 'int main(int count, char **arguments) { if (count < 2) {'
	printf '%s();\n' "$@" | sed '$s/^/}/'
	echo '}'
}

# Gives the page that is open some functions for tests to call.
page_prepare() {
	expect_page 'document.body.dataset.state' '"ready"'
	browser_eval "void Object.assign(window, {
		pageErrors: [],
		onerror: error => pageErrors.push(error),
		onunhandledrejection: event => pageErrors.push(String(event.reason)),
		all: selector => [...document.querySelectorAll(selector)],
		texts: selector => all(selector).map(node => node.textContent),
		cells: (table, column, index = 0) =>
			[...all(table)[index].tBodies[0].rows].map(row => row.cells[column].textContent),
		named: (selector, text) => all(selector).find(node => node.textContent.includes(text)),
		press: (selector, text) => named(selector, text).click(),
		set: (selector, property, value) => {
			all(selector)[0][property] = value;
			for (const type of ['input', 'change']) all(selector)[0].dispatchEvent(new Event(type));
		},
		isInView: node => (({top, bottom}) => top > -1 && bottom > top && bottom < innerHeight + 1)(
			node.getBoundingClientRect()),
	})"
}

# show ARGUMENT...: makes a report and opens it.
show() {
	expect_status 0 orderfile report -o report.html "$@"
	[ -p to-browser ] || browser_start
	browser_open report.html
	page_prepare
}

# expect_page EXPRESSION JSON
expect_page() {
	browser_eval "$1"
	expect_equal "$(cat value)" "$2"
}

# expect_section ID TEXT...
expect_section() {
	browser_eval "document.getElementById('$1').innerText.replace(/\\s+/g, ' ')"
	jq -r . value >section
	shift
	expect_text section "$@"
}

finish() {
	expect_no_text browser-events exceptionThrown Log.entryAdded
	browser_stop
}
