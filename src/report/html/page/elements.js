// The parts that every section is built from. Text only ever enters the page as text nodes.

/** @typedef {Node | string | null | false} Content */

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
 * Calls @action with a test for text that has all the words typed so far, in any case.
 * @param {string} label
 * @param {(matches: (text: string) => boolean) => void} action
 */
function searchBox(label, action)
{
	const box = element("input", "");
	box.type = "search";
	box.placeholder = label;
	box.setAttribute("aria-label", label);
	box.oninput = () => {
		const words = box.value.split(/\s+/).filter(Boolean).map(
			word => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
		action(text => words.every(word => word.test(text)));
	};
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
	const link = element("a", "", title);
	link.href = `#${id}`;
	byId("contents").append(link);
	return section;
}

/**
 * Shows lines beside a point of the window, on the side that has room.
 * @param {number} x
 * @param {number} y
 * @param {Content[]} lines
 */
function showTooltip(x, y, lines)
{
	const tooltip = byId("tooltip"), margin = 16;
	fill(tooltip, ...lines);
	tooltip.hidden = false;
	const {clientWidth, clientHeight} = document.documentElement;
	const left = Math.min(x + margin, clientWidth - tooltip.offsetWidth - 4);
	const fitsBelow = y + margin + tooltip.offsetHeight < clientHeight;
	const top = fitsBelow ? y + margin : y - margin - tooltip.offsetHeight;
	tooltip.style.left = `${Math.max(4, left)}px`;
	tooltip.style.top = `${Math.max(4, top)}px`;
}

function hideTooltip()
{
	byId("tooltip").hidden = true;
}
