// Numbers and paths as text. The page is in English, so its numbers are too.

const COUNT_FORMAT = new Intl.NumberFormat("en-US");

/** @param {number} count */
function formatCount(count)
{
	return COUNT_FORMAT.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun)
{
	return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} mean */
function formatMean(mean)
{
	return formatCount(mean < 100 ? Math.round(10 * mean) / 10 : Math.round(mean));
}

/** @param {number} mean */
function meanPages(mean)
{
	return `${formatMean(mean)} page${mean === 1 ? "" : "s"}`;
}

/**
 * @param {number} pages
 * @param {number} floor
 */
function formatOverFloor(pages, floor)
{
	return `${shareOf(pages, floor).toFixed(2)} × the floor`;
}

/** @param {number} nanoseconds */
function formatDuration(nanoseconds)
{
	const unit = Math.min(3, Math.floor(Math.log10(Math.max(nanoseconds, 1)) / 3));
	const number = unit ? (nanoseconds / 1000 ** unit).toFixed(2) : nanoseconds;
	return `${number} ${["ns", "µs", "ms", "s"][unit]}`;
}

/** @param {number} bytes */
function formatBytes(bytes)
{
	const units = ["B", "KiB", "MiB", "GiB"];
	let unit = 0;
	for (; bytes >= 1024 && unit + 1 < units.length; unit++)
		bytes /= 1024;
	return `${Number.isInteger(bytes) ? bytes : bytes.toFixed(1)} ${units[unit]}`;
}

/**
 * Only all is 100%, and only none is 0%.
 * @param {number} share
 */
function formatPercent(share)
{
	const shown = share > 0 && share < 1 ? Math.min(Math.max(share, 0.001), 0.999) : share;
	return `${(100 * shown).toFixed(1)}%`;
}

/**
 * @param {number} before
 * @param {number} after
 */
function formatChange(before, after)
{
	const sign = after < before ? "−" : after > before ? "+" : "";
	return sign + formatPercent(shareOf(Math.abs(after - before), before));
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} value
 */
function sum(items, value)
{
	return items.reduce((total, item) => total + value(item), 0);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function shareOf(part, whole)
{
	return whole ? part / whole : 0;
}

/**
 * Rounded down to a tenth of a percent, as `coverage` prints it.
 * @param {number} covered
 * @param {number} whole
 */
function coveredShare(covered, whole)
{
	return Math.floor(shareOf(1000 * covered, whole)) / 1000;
}

/** @param {string} path */
function fileName(path)
{
	return path.replace(/\/+$/, "").replace(/^.*\//s, "") || path;
}

/**
 * The longest directory that all the paths are in, with its slash.
 * @param {string[]} paths
 */
function sharedDirectory(paths)
{
	let shared = paths[0]?.replace(/[^/]*$/, "") ?? "";
	for (const path of paths)
		while (!path.startsWith(shared))
			shared = shared.replace(/[^/]*\/$/, "");
	return shared;
}

/**
 * The files' names, with directories where they have the same one.
 * @param {string[]} paths
 */
function shortNames(paths)
{
	const names = paths.map(fileName);
	return paths.map((path, index) => path.slice(sharedDirectory(
				 paths.filter((_, other) => names[other] === names[index]))
							     .length));
}

/** @param {string[]} names */
function listOf(names)
{
	const shown = names.length > 4
		? [...names.slice(0, 3), `${formatCount(names.length - 3)} more`]
		: names;
	return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown[0];
}
