// Where the reader is, kept in the address so that Back, reloading and links all work. It looks like
// #coverage&path=src/ui/&find=menu: the section, and then what the sections have been set to.

/** @typedef {Record<string, string>} Settings an empty value is the default */

/** @type {((settings: URLSearchParams) => void)[]} */
const placeListeners = [];

function readPlace()
{
	const [section, ...settings] = location.hash.slice(1).split("&");
	return {section, settings: new URLSearchParams(settings.join("&"))};
}

/**
 * @param {string} section
 * @param {Settings} changes
 * @param {URLSearchParams} settings
 */
function addressOf(section, changes, settings = new URLSearchParams())
{
	for (const [key, value] of Object.entries(changes))
		value ? settings.set(key, value) : settings.delete(key);
	return [`#${section}`, String(settings).replaceAll("%2F", "/")].filter(Boolean).join("&");
}

function announcePlace()
{
	placeListeners.forEach(listener => listener(readPlace().settings));
}

/**
 * @param {string} section
 * @param {Settings} changes
 * @param {boolean} isStep whether Back undoes it
 */
function goTo(section, changes, isStep)
{
	const address = addressOf(section, changes, readPlace().settings);
	history[isStep && address !== location.hash ? "pushState" : "replaceState"](
		null, "", address);
	announcePlace();
}

/**
 * Calls @listener now, and whenever the place changes.
 * @param {(settings: URLSearchParams) => void} listener
 */
function followPlace(listener)
{
	placeListeners.push(listener);
	listener(readPlace().settings);
}

/**
 * @param {Content} label
 * @param {string} section
 * @param {Settings} changes
 * @param {() => void} [then] what to do on arrival
 */
function placeLink(label, section, changes, then)
{
	const link = element("a", "link", label);
	link.href = addressOf(section, changes);
	link.onclick = event => {
		if (event.ctrlKey || event.metaKey || event.shiftKey)
			return;
		event.preventDefault();
		goTo(section, changes, true);
		then?.();
	};
	return link;
}

/**
 * @param {Content} label
 * @param {string} section
 */
function sectionLink(label, section)
{
	return placeLink(label, section, {}, () => reveal(byId(section), "start"));
}

function scrollToPlace()
{
	document.getElementById(readPlace().section)?.scrollIntoView();
}

addEventListener("popstate", announcePlace);
