# shellcheck shell=sh
# Drives headless Chromium through its DevTools pipe: JSON messages, each ended by a NUL.

# Starts a browser that ends with the calling shell, since it quits when its pipe is closed.
browser_start() {
	mkfifo to-browser from-browser
	browser_sandbox=
	[ "$(id -u)" -ne 0 ] || browser_sandbox=--no-sandbox
	{
		timeout 300 "${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run \
			--disable-background-networking --disable-component-update --disable-sync \
			--disable-dev-shm-usage --hide-scrollbars $browser_sandbox \
			--user-data-dir="$PWD/browser-profile" \
			--remote-debugging-pipe about:blank 3<to-browser 4>&1 >browser.log 2>&1 |
			stdbuf -o0 tr '\0' '\n'
	} >from-browser &
	browser_job=$!
	exec 8<from-browser 7>to-browser
	browser_message=0 browser_session=
	browser_call Target.createTarget '{"url": "about:blank"}'
	browser_call Target.attachToTarget "$(jq -c '.result + {flatten: true}' reply)"
	browser_session=",\"sessionId\":$(jq .result.sessionId reply)"
	browser_call Page.enable '{}'
	browser_call Log.enable '{}'
	browser_call Runtime.enable '{}'
	browser_call Emulation.setFocusEmulationEnabled '{"enabled": true}'
	browser_window 1248 900
}

browser_stop() {
	exec 7>&-
	cat <&8 >/dev/null
	exec 8<&-
	wait "$browser_job"
}

# browser_await START [TEXT]: reads up to the message that starts so and has the text, and leaves it
# in the file `reply`. The messages before it are added to the file `browser-events`.
browser_await() {
	while IFS= read -r browser_line <&8; do
		case $browser_line in
		"$1"*"${2:-}"*)
			printf '%s\n' "$browser_line" >reply
			return
			;;
		*) printf '%s\n' "$browser_line" >>browser-events ;;
		esac
	done
	echo "the browser has gone: $(tail -n 5 browser.log)" >&2
	return 1
}

# browser_send METHOD PARAMETERS
browser_send() {
	browser_message=$((browser_message + 1))
	printf '{"id":%d,"method":"%s","params":%s%s}\0' "$browser_message" "$1" "$2" \
		"$browser_session" >&7
}

# browser_call METHOD PARAMETERS
browser_call() {
	browser_send "$@"
	browser_await "{\"id\":$browser_message,"
	if grep -E '^\{"id":[0-9]+,"error"|"exceptionDetails":' reply >&2; then
		return 1
	fi
}

# browser_window WIDTH HEIGHT
browser_window() {
	browser_call Emulation.setDeviceMetricsOverride \
		"{\"width\": $1, \"height\": $2, \"deviceScaleFactor\": 1, \"mobile\": false}"
}

# browser_scheme light|dark
browser_scheme() {
	browser_call Emulation.setEmulatedMedia \
		"{\"features\": [{\"name\": \"prefers-color-scheme\", \"value\": \"$1\"}]}"
}

# browser_eval EXPRESSION: waits for its value, and leaves that in the file `value` as JSON.
browser_eval() {
	browser_call Runtime.evaluate \
		"$(jq -nc --arg code "$1" '{expression: $code, awaitPromise: true, returnByValue: true}')"
	jq -c .result.result.value reply >value
}

# browser_key NAME: presses Tab, Enter, Escape or ArrowRight.
browser_key() {
	case $1 in
	Tab) browser_code='"windowsVirtualKeyCode": 9' ;;
	Enter) browser_code='"windowsVirtualKeyCode": 13, "text": "\r"' ;;
	Escape) browser_code='"windowsVirtualKeyCode": 27' ;;
	ArrowRight) browser_code='"windowsVirtualKeyCode": 39' ;;
	esac
	for browser_type in keyDown keyUp; do
		browser_call Input.dispatchKeyEvent "{\"type\": \"$browser_type\", \"key\": \"$1\", $browser_code}"
	done
}

# browser_click X Y: at that point of the window.
browser_click() {
	for browser_type in mousePressed mouseReleased; do
		browser_call Input.dispatchMouseEvent \
			"{\"type\": \"$browser_type\", \"x\": $1, \"y\": $2, \"button\": \"left\", \"clickCount\": 1}"
	done
}

browser_reload() {
	browser_send Page.reload '{}'
	browser_await '{"method":"Page.frameNavigated"'
	browser_until 'document.body?.dataset.state'
}

# browser_until EXPRESSION: waits until it is true of the page.
browser_until() {
	browser_eval "(async () => {
		for (let tries = 0; !($1); tries++) {
			if (tries > 6000) throw new Error('it never came true');
			await new Promise(resolve => setTimeout(resolve, 5));
		}
	})()"
}

# browser_open FILE: opens a report of the current directory, and waits until it is built.
browser_open() {
	browser_send Page.navigate "$(jq -nc --arg url "file://$PWD/$1" '{url: $url}')"
	# The blank page that the tab starts with may be announced only now.
	browser_await '{"method":"Page.frameNavigated"' '"url":"file:'
	browser_until 'document.body?.dataset.state'
}
