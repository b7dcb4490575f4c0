// The parts that every section is built from. Text only ever enters the page as text nodes.

/** @typedef {Node | string | null | undefined | false} Content */

/**
 * Control characters, and those that reverse the direction of text, as escapes.
 * @param {string} text
 */
function visible(text)
{
	return text.replace(/[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
		character => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/**
 * @param {Element} parent
 * @param {...Content} children
 */
function fill(parent, ...children)
{
	parent.replaceChildren();
	for (const child of children)
		if (child)
			parent.append(typeof child === "string" ? visible(child) : child);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {...Content} children
 */
function element(tag, classes, ...children)
{
	const made = document.createElement(tag);
	if (classes)
		made.className = classes;
	fill(made, ...children);
	return made;
}

/** @param {string} id */
function byId(id)
{
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text */
function code(text)
{
	return element("span", "code", text);
}

const NAME_START = 110, NAME_END = 70;

/**
 * A very long name keeps its two ends, where names differ, and a button shows the middle.
 * @param {string} name
 */
function longName(name)
{
	if (name.length < NAME_START + NAME_END + 20)
		return code(name);
	const more = button("link", "…", () => {
		fill(shown, name);
		reveal(shown);
	});
	more.setAttribute("aria-label", "Show the whole name");
	const shown =
		element("span", "code", name.slice(0, NAME_START), more, name.slice(-NAME_END));
	shown.title = visible(name);
	return shown;
}

/**
 * A message, with what it has in backticks as code.
 * @param {string} text
 */
function prose(text)
{
	return text.split(/`([^`]+)`/).map((part, index) => index % 2 ? code(part) : part);
}

/** @param {string | null | undefined | false} text nothing gives nothing */
function notice(text)
{
	return text && element("p", "notice", ...prose(text));
}

/**
 * Brings @target into view and gives it the focus, so that the keyboard goes on from there.
 * @param {HTMLElement} target
 * @param {ScrollLogicalPosition} block
 */
function reveal(target, block = "nearest")
{
	target.tabIndex = -1;
	target.focus({preventScroll: true});
	target.scrollIntoView({block});
}

/**
 * If @change takes away the part of @area that has the focus, @heir gets that.
 * @param {HTMLElement} area
 * @param {HTMLElement} heir
 * @param {() => void} change
 */
function keepingFocus(area, heir, change)
{
	const focused = document.activeElement, wasInside = area.contains(focused);
	change();
	if (wasInside && !focused?.isConnected)
		reveal(heir);
}

/**
 * @param {string} classes
 * @param {string} label
 * @param {() => void} action
 */
function button(classes, label, action)
{
	const made = element("button", classes, label);
	made.onclick = action;
	return made;
}

/** @param {number} share from 0 to 1 */
function shareBar(share)
{
	const filled = element("span", "");
	filled.style.width = `${100 * share}%`;
	return element("span", "", formatPercent(share), element("span", "bar", filled));
}

/** @typedef {{label: string, value: string, note?: string}} Figure */

/** @param {Figure[]} list */
function figures(list)
{
	return element("dl", "figures",
		...list.map(figure => element("div", "", element("dt", "", figure.label),
				    element("dd", "value", figure.value),
				    element("dd", "quiet", figure.note ?? ""))));
}

/**
 * A box whose content is made when it is first opened.
 * @param {Content[]} summary
 * @param {() => Content[]} content
 * @param {boolean} isOpen
 */
function disclosure(summary, content, isOpen)
{
	const body = element("div", "stack");
	const box = element("details", "", element("summary", "", ...summary), body);
	const build = () => {
		if (box.open && !body.firstChild)
			fill(body, ...content());
	};
	box.ontoggle = build;
	box.open = isOpen;
	build();
	return box;
}

/**
 * @param {string} label
 * @param {string[]} choices
 * @param {(index: number) => void} action
 */
function menu(label, choices, action)
{
	const made = element("select", "", ...choices.map(choice => element("option", "", choice)));
	made.setAttribute("aria-label", label);
	made.onchange = () => action(made.selectedIndex);
	return made;
}

/**
 * Adds a section to the page and to its contents.
 * @param {string} id
 * @param {string} title
 * @param {...Content} beside what shares a line with the title
 */
function addSection(id, title, ...beside)
{
	const section = element(
		"section", "", element("div", "row spread", element("h2", "", title), ...beside));
	section.id = id;
	byId("sections").append(section);
	byId("contents").append(sectionLink(title, id));
	return section;
}
